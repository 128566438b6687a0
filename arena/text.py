"""Wording helpers, and the one place that decodes strangers' text and makes it safe for a terminal."""

import datetime
import functools
import hashlib
import importlib.util
import math
import re
import shlex
import sys
import unicodedata
from collections.abc import Sequence

# Controls, line separators and lone surrogates; and the marks that reorder the text around them.
_UNSAFE_CATEGORIES = {"Cc", "Zl", "Zp", "Cs"}
_REORDERING = set("\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def unicode_text(data: bytes) -> str | None:
    """None unless it is UTF-8, UTF-16 or UTF-32. Code pages are left out, as valid UTF-8 is then taken for one."""
    from charset_normalizer import from_bytes  # It is slow to import.

    # Without a mark, the library can't tell short UTF-16 from UTF-8, nor which way round it is.
    unmarked = "utf_8" if 0 not in data[:2] else "utf_16_le" if data[0] else "utf_16_be"
    # Under a threshold it refuses text that looks odd, as names do.
    reading = from_bytes(data, cp_isolation=["utf_16", "utf_32", unmarked], threshold=math.inf).best()
    return None if reading is None else str(reading).lstrip("\ufeff")


def is_unsafe(character: str) -> bool:
    return character in _REORDERING or unicodedata.category(character) in _UNSAFE_CATEGORIES


def printable(text: str) -> str:
    """The text with control characters spelt out. Newlines and tabs stay."""
    return "".join(ascii(each)[1:-1] if each not in "\n\t" and is_unsafe(each) else each for each in text)


def csv_bytes(text: str) -> bytes:
    """Make a file of a CSV's text. Without the byte-order mark, Excel garbles accents."""
    return f"{printable(text)}\n".encode("utf-8-sig", "backslashreplace")


def plural(number: int, noun: str, many: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else many or noun + 's'}"


def listing(items: Sequence[str], most: int = 8) -> str:
    """'a, b and c', cut short after `most` items."""
    shown = [*items[:most], f"{len(items) - most:,} more"] if len(items) > most else list(items)
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def choice(items: Sequence[str]) -> str:
    """'a, b or c'."""
    return " or ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def for_a_shell(*words: str) -> str:
    """Windows's shells share only double quotes, and need none for a backslash."""
    if sys.platform != "win32":
        return shlex.join(words)
    return " ".join(
        word if re.fullmatch(r"[\w.:/\\=+-]+", word) else '"{}"'.format(word.replace('"', '""')) for word in words
    )


def command_line(command: Sequence[str], *arguments: str) -> str:
    """A command to paste into a shell, whatever its last arguments hold."""
    end_of_options = ["--"] if any(argument.startswith("-") for argument in arguments) else []
    return for_a_shell(*command, *end_of_options, *arguments)


def install_line(requirement: str) -> str:
    """What adds a package to Arena's own environment. One that uv made has no pip."""
    if importlib.util.find_spec("pip"):
        return for_a_shell(sys.executable, "-m", "pip", "install", requirement)
    return for_a_shell("uv", "pip", "install", "--python", sys.executable, requirement)


def last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2]


def duration(seconds: float) -> str:
    """To about two figures, in the unit that a person would choose."""
    for unit, size, below in ("ms", 0.001, 1), ("s", 1, 90), ("min", 60, 90 * 60), ("hours", 3600, 48 * 3600):
        if seconds < below:
            return f"{seconds / size:.{1 if seconds / size < 9.95 else 0}f} {unit}"
    return f"{seconds / 86_400:,.0f} days"


def timestamp(moment: datetime.datetime) -> str:
    """As times are stored: in UTC, and so that they sort as text."""
    return f"{moment.astimezone(datetime.UTC).replace(tzinfo=None).isoformat(timespec='seconds')}Z"


def now() -> str:
    return timestamp(datetime.datetime.now(datetime.UTC))


def to_the_minute(stored: str) -> str:
    """A stored time, such as 2027-03-01T09:30:59Z, as 2027-03-01 09:30."""
    return stored[:16].replace("T", " ")


@functools.cache
def slug(name: str) -> str:
    """A bot's name in an address or a file's name. A name that had to be changed gets a hash, to keep it apart."""
    plain = re.sub(r"[^a-z0-9_]+", "_", name.lower())
    return name if plain == name else f"{plain.strip('_') or 'bot'}-{hashlib.sha256(name.encode()).hexdigest()[:8]}"
