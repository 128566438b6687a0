"""Finds the people or the entry that somebody has typed."""

import difflib
from typing import NamedTuple

from arena.config.yaml_file import suggestion
from arena.course.people.details import Details, is_named_in
from arena.course.people.matching import who_fits
from arena.course.remedies import AddAnEntrant, BringBack, SeeTheClaims, SeeTheClass
from arena.errors import ArenaError
from arena.intake.bots import name_key
from arena.register import placing
from arena.register.change import Change
from arena.register.ledger.ledger import Ledger
from arena.register.ledger.people import Entry, Person
from arena.register.names import is_taken, submittable_name
from arena.register.spelling import first_name_first, letters
from arena.text import listing

_LEAST_LIKENESS = 0.7
_MOST_SUGGESTED = 3

Who = str | int  # what somebody typed, or the number by which the register knows a person


class Found(NamedTuple):
    entry: Entry
    people: list[Person]  # all of the entry's, if it was the entry that was named

    @property
    def members(self) -> list[Person]:
        return [person for person in self.people if not person.is_dropped]

    def one_person(self) -> Person:
        if len(self.people) > 1:
            raise ArenaError(f"{self.entry.name} is the bot of {self.entry.whose()}; name one of them")
        return self.people[0]

    def refuse_a_claim(self) -> None:
        """Nobody else's work may reach a claim that isn't confirmed."""
        if all(person.is_unconfirmed for person in self.people):
            raise ArenaError(f"{self.entry.name} is the bot of a claim that has not been confirmed.", SeeTheClaims())

    def require_in_the_class(self) -> None:
        self.refuse_a_claim()
        if not self.members:
            raise ArenaError(f"{self.people[0]} was dropped from the class", BringBack(handle_of(self.people[0])))


class NobodyFits(ArenaError):
    pass


def details_of(person: Person) -> Details:
    return Details(person.name, person.ids, person.email, person.accounts)


def handle_of(person: Person) -> str:
    """Give the best text by which to find somebody again."""
    return person.shown_id or person.email or person.name


def gives_away(name: str, person: Person) -> bool:
    """Whether a bot's name, which is public, says who somebody is."""
    return any(is_named_in(details_of(alias), name) for alias in person.selves if not alias.is_nameless)


def text_for(who: Who, found: Found) -> str:
    """Give a text by which a remedy can find them again."""
    return who if isinstance(who, str) else handle_of(found.people[0])


def find(ledger: Ledger, who: Who, *, loosely: bool = True) -> Found:
    """Go by an entry's name, or a person's id, address or name. A name may be spelt `loosely` if nothing else fits.

    An unconfirmed claim is found only by its bot or its number, since what it typed may be somebody else's.
    """
    if isinstance(who, int):
        return _numbered(ledger, who)
    details = {person: details_of(person) for person in _without_claims(ledger)}
    found = [Found(person.entry, [person]) for person in who_fits(who, details, loosely=False)]
    entry = ledger.entry_named(who)
    if entry and entry.people and all(other.entry is not entry for other in found):
        found.append(Found(entry, entry.people))
    if loosely and not found:
        found = [Found(person.entry, [person]) for person in who_fits(who, details)]
    if len(found) > 1:
        fits = [f"{listing([str(person) for person in one.people])} with the bot {one.entry.name}" for one in found]
        raise ArenaError(f"'{who}' fits several: {listing(fits, most=20)}; give an id, an address or a bot's name")
    if found:
        return found[0]
    reason = why_nobodys(ledger, who)
    if reason:
        raise NobodyFits(reason)
    claims = who_fits(who, {person: details_of(person) for person in ledger.people() if person.is_open_claim})
    if claims:
        bots = listing([claim.entry.name for claim in claims])
        message = f"'{who}' is only what an unconfirmed claim typed; name it by its bot, {bots}."
        raise NobodyFits(message, SeeTheClaims())
    known = {name: None for person in details for name in (person.name, person.entry.name)}
    close = suggestion(who, known)
    if close.startswith("did"):
        raise NobodyFits(f"no bot or person in this league is called '{who}'; {close}")
    raise NobodyFits(f"no bot or person in this league is called '{who}'", SeeTheClass())


def person_for(change: Change, who: str, *, add: bool = False, is_a_files_name: bool = False) -> Found:
    """Find whose work or token comes under this name. With no class list, or with `add`, it may be a newcomer's.

    A file's name needs no `add` unless it is like somebody's, since it may never have been meant for a person's.
    """
    found = meant_by(change.ledger, who)
    if found:
        found.require_in_the_class()
        return found
    ledger = change.ledger
    if is_taken(ledger, who):
        raise ArenaError(f"{_why_taken(ledger, who)}; use another name")
    if not add and any(person.listed for person in ledger.people()):
        nearest = _nearest(change, who)
        refusal = f"nobody in the class, and no bot, is called '{who}'"
        if nearest:
            raise NobodyFits(f"{refusal}; the nearest: {listing(nearest)}.", AddAnEntrant())
        if not is_a_files_name:
            raise NobodyFits(f"{refusal}.", SeeTheClass(), AddAnEntrant())
    name = submittable_name(who)
    author = placing.enrol(change, "nameless")
    entry = placing.give_an_entry(change, author, name, "borrowed")
    if change.personal_names.says_who(name):
        placing.cover(change, entry)
    return Found(entry, [author])


def _without_claims(ledger: Ledger) -> list[Person]:
    return [person for person in ledger.people() if not person.is_unconfirmed]


def _numbered(ledger: Ledger, number: int) -> Found:
    """Find an entrant by their number. They may have turned out to be somebody else since it was read."""
    person = ledger.owners_of(number)[0] if number in ledger.everyone else None
    if person is None or not person.stays or person.is_erased:
        raise NobodyFits("this person is no longer in the league", SeeTheClass())
    return Found(person.entry, [person])


def meant_by(ledger: Ledger, who: str) -> Found | None:
    """Go by a WHO, but take no bot's name loosely: `Bot A` and `A Bot` may be two."""
    known = {person: details_of(person) for person in _without_claims(ledger) if not person.is_nameless}
    entry = ledger.entry_named(who)
    if entry and entry.people:
        # Of two namesakes, one may have a bot under the name that they share. Any other clash is for `find` to refuse.
        namesakes = who_fits(who, known, loosely=False)
        if not namesakes or any(person.entry is entry for person in namesakes):
            return Found(entry, entry.people)
    try:
        return find(ledger, who, loosely=bool(who_fits(who, known)))
    except NobodyFits:
        return None


def _nearest(change: Change, who: str) -> list[str]:
    """Describe the few people whose details, or whose bots' names of today or before, are most like a text."""
    typed = letters(first_name_first(who))
    named = {change.person(person.id) for person in change.personal_names.named_in(who)}
    likeness = {}
    for person in _without_claims(change.ledger):
        texts = [person.name, *person.ids, person.email or "", person.entry.name, *person.entry.former_names]
        best = max(difflib.SequenceMatcher(a=typed, b=letters(text)).ratio() for text in texts)
        if best >= _LEAST_LIKENESS or person in named:
            likeness[person] = best
    nearest = sorted(likeness, key=lambda person: -likeness[person])[:_MOST_SUGGESTED]
    return [person.name if person.is_nameless else f"{person} with the bot {person.entry.name}" for person in nearest]


def _why_taken(ledger: Ledger, name: str) -> str | None:
    for bot in ledger.listed_bots:
        if name_key(bot.name) == name_key(name):
            return f"the name '{bot.name}' belongs to a bot that the tournament file lists"
    return why_nobodys(ledger, name)


def why_nobodys(ledger: Ledger, name: str) -> str | None:
    """If a name is kept for a bot that has no people, say why."""
    for bot in ledger.listed_bots:
        if name_key(bot.name) == name_key(name):
            return f"'{bot.name}' was not submitted: it is listed in the tournament file, so change it there"
    entry = ledger.entry_named(name)
    if entry is None or entry.people:
        return None
    former = [ledger.owners_of(stay.person.id)[0] for stay in entry.stays]
    former = [person for person in former if not person.is_erased]
    if former:
        return f"'{entry.name}' was the bot of {former[-1]}, whose bot is now {former[-1].entry.name}"
    return f"the name '{entry.name}' is kept for the games of an erased bot"
