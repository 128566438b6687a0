"""Tells when two spellings of a person's name, or of an id, are the same."""

import functools
import re
import unicodedata

# The Latin letters that Unicode doesn't split into a plain letter and an accent.
_PLAIN = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "\u0131": "i", "æ": "ae", "œ": "oe", "þ": "th"})
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
# The signs that writers often leave out: accents, Hebrew's and Arabic's vowel points, and choices of a glyph.
# Any other sign is a letter, as the vowels of राम and रमा are.
_OPTIONAL_SIGNS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0670\ufe00-\ufe0f\U000e0100-\U000e01ef]")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]")
_BETWEEN_WORDS = re.compile(r"[\s,._-]+")
_NAME_ENDING = re.compile(r"(jr|sr|ii|iii|iv)\.?", re.IGNORECASE)
_GROUPED_DIGITS = re.compile(r"\d{1,3}([,.' \u2019]\d{3})+")
# What Moodle calls a student whom it mustn't name, as bare letters, and their number.
_PARTICIPANT = re.compile(
    r"(?:participante?|teilnehmer(?:in)?|partecipante|deelnemer|delta[kg]er|deltagare|osallistuja|uczestnik)(\d*)"
)


def letters(text: str) -> str:
    """Keep only the letters and digits, in lower case and without accents."""
    if text.isascii():
        return _without_punctuation(text.lower())
    decomposed = unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN)
    return _without_punctuation(_OPTIONAL_SIGNS.sub("", decomposed))


def words(text: str) -> list[str]:
    """Split a name into words, each as its bare `letters`."""
    return [letters(word) for word in _BETWEEN_WORDS.split(text)]


def accented_words(name: str) -> list[str]:
    """Split a name into words, first name first. They keep their accents, but not their case or punctuation."""
    folded = unicodedata.normalize("NFKC", first_name_first(name)).casefold()
    return list(filter(None, map(_without_punctuation, _BETWEEN_WORDS.split(folded))))


def first_name_first(name: str) -> str:
    """Turn "Lee, Ann" into "Ann Lee"."""
    last, _, first = (part.strip() for part in name.rpartition(","))
    if not last or _NAME_ENDING.fullmatch(first):
        return name
    return f"{first} {last}".strip()


@functools.lru_cache(maxsize=10_000)
def spellings(name: str) -> frozenset[str]:
    """List the loose spellings of a name. Two names are alike if they have one in common.

    Canvas runs a name together, last name first, and may drop its accented letters. Any word may start the last name.
    """
    name = unicodedata.normalize("NFC", name).lower()
    forms = {name}
    if not name.isascii():
        forms.add(name.translate(_UMLAUTS))
        unaccented = name.encode("ascii", "ignore").decode()
        if len(letters(unaccented)) > len(letters(name)) / 2:
            forms.add(unaccented)
    found = set()
    for form in forms:
        parts = words(form)
        found.update(rotations(parts))
        found.add("".join(sorted(parts)))
    return frozenset(found - {""})


def rotations(parts: list[str]) -> list[str]:
    """Run the words together, starting with each in turn."""
    return ["".join(parts[start:] + parts[:start]) for start in range(len(parts))]


def may_be_one_person(name: str, other: str) -> bool:
    """Say no only if two names have nothing in common, as a group's and a member's don't."""
    if not name or not other or is_blind(name) or is_blind(other):
        return True
    if not spellings(name).isdisjoint(spellings(other)):
        return True
    return any(len(word) > 1 for word in set(words(name)) & set(words(other)))


def is_blind(name: str) -> bool:
    """Say whether this is Moodle's stand-in for a name, such as "Participant 101"."""
    return bool(_PARTICIPANT.fullmatch(letters(name)))


def participant_number(cell: str) -> str | None:
    """Take the 101 out of Moodle's "Participant 101"."""
    found = _PARTICIPANT.fullmatch(letters(cell))
    return (found[1] or None) if found else None


def id_key(identifier: str) -> str:
    """Spell an id so that it survives a spreadsheet, which drops leading zeros and may group digits."""
    if _GROUPED_DIGITS.fullmatch(identifier):
        identifier = re.sub(r"\D", "", identifier)
    return identifier.casefold().lstrip("0") or "0"


def _without_punctuation(text: str) -> str:
    if text.isalnum():
        return text
    return _NOT_ALPHANUMERIC.sub(lambda sign: sign[0] if unicodedata.category(sign[0]).startswith("M") else "", text)
