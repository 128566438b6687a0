"""Finds who is meant, and moves people between entries and in and out of the class."""

from pathlib import Path
from typing import NamedTuple

from arena.config.deadline import Deadline
from arena.config.yaml_file import suggestion
from arena.course.people.matching import who_fits
from arena.errors import ArenaError
from arena.intake.bots import name_key
from arena.register import versions
from arena.register.names import add_entry, free_name, names_in_use
from arena.register.records import EnteredVersion, Entry, Person
from arena.register.register import Register
from arena.register.uploads import IN_THE_QUEUE
from arena.text import listing


class Found(NamedTuple):
    entry: Entry
    people: list[Person]  # all of the entry's, if it was the entry that was named

    @property
    def members(self) -> list[Person]:
        return [person for person in self.people if not person.dropped]

    def one_person(self) -> Person:
        if len(self.people) > 1:
            raise ArenaError(f"{self.entry.name} is the bot of {self.entry.whose()}; name one of them")
        return self.people[0]


class NobodyFits(ArenaError):
    pass


def find(register: Register, who: str, *, loosely: bool = True) -> Found:
    """By an entry's name, or by a person's id, address or name. A name may be spelt `loosely` if nothing else fits."""
    entries, wanted = [entry for entry in register.entries() if entry.people or entry.role != "erased"], name_key(who)
    everyone = {person.id: Found(entry, [person]) for entry in entries for person in entry.people}
    details = {row: found.people[0].details for row, found in everyone.items()}
    found = [everyone[row] for row in who_fits(who, details, loosely=False)]
    named = [each for each in entries if name_key(each.name) == wanted and all(each is not one.entry for one in found)]
    found += [Found(entry, entry.people) for entry in named if entry.people or not found]
    if loosely and not found:
        found = [everyone[row] for row in who_fits(who, details)]
    if len(found) > 1:
        fits = [f"{listing(list(map(str, each.people)))} with the bot {each.entry.name}" for each in found]
        raise ArenaError(f"'{who}' fits several: {listing(fits, most=20)}; give an id, an address or a bot's name")
    if not found:
        known = {name: None for entry in entries for person in entry.people for name in (person.name, entry.name)}
        close = suggestion(who, known)
        fix = close if close.startswith("did") else f"see {register.paths.command('entrants list')}"
        raise NobodyFits(f"no bot or person in this league is called '{who}'; {fix}")
    if not found[0].people:
        raise NobodyFits(nobodys(register, found[0].entry))
    return found[0]


def nobodys(register: Register, entry: Entry) -> str:
    """Why this entry has no people."""
    if entry.role in ("listed", "house"):
        return f"'{entry.name}' was not submitted: it is listed in {register.paths.file}, so change it there"
    former = list(map(register.person, register.column("SELECT person FROM past_members WHERE entry = ?", entry.id)))
    if not former:
        return f"the name '{entry.name}' is kept for the games of an erased bot"
    return f"'{entry.name}' was the bot of {former[-1]}, whose bot is now {register.entry(former[-1].entry).name}"


def join(register: Register, person: Person, team: Entry) -> str:
    """Says what became of their own work, if they had any."""
    own = register.entry(person.entry)
    if own.id == team.id:
        return ""
    for each in person, *team.people:  # A nameless person goes by their entry's name, which is now to be shared.
        register.update("people", each.id, name=each.name)
    is_alone = len(own.people) == 1 and own.role == "entered"
    deadline = latest(team.deadline, own.deadline if is_alone else None)
    if is_alone and own.versions and not team.versions and team.role == "entered":
        _dissolve(register, team, into=own)  # The only work so far is theirs, so the team goes on with it.
        versions.rename(register, {own.id: team.name})
        register.update("entries", own.id, deadline=deadline and deadline.words)
        return f"The team had handed in nothing, so it goes on with the work of {person.name}."
    register.update("entries", team.id, deadline=deadline and deadline.words)
    if team.versions:  # as their finished uploads don't replace the team's bot either
        register.query("UPDATE uploads SET overtaken = 1 WHERE person = ?", person.id)
    if is_alone and not own.versions:
        _dissolve(register, own, into=team)
        return ""
    register.query(f"UPDATE uploads SET entry = ? WHERE person = ? AND {IN_THE_QUEUE}", team.id, person.id)
    kept = _move_out(register, person, own, team.id)
    return f"Their own bot {own.name} is withdrawn, and kept as {kept}." if kept else ""


def leave(register: Register, person: Person) -> Entry:
    """Out of their team, and back to the entry that they had, or to a new one. The team keeps its work."""
    team = register.entry(person.entry)
    former = register.column("SELECT entry FROM past_members WHERE person = ?", person.id)
    own = next((entry for entry in map(register.entry, reversed(former)) if not entry.people), None)
    in_use = names_in_use(register)
    name = person.listed_bot if person.listed_bot and name_key(person.listed_bot) not in in_use else person.name
    row = own.id if own else add_entry(register, free_name(name, in_use))
    _move_out(register, person, team, row)
    if not person.dropped:
        _resume(register, register.entry(row))
    return register.entry(row)


def merge(register: Register, double: Person, person: Person) -> str:
    """They have turned out to be one person. Says what `join` says."""
    note = join(register, double, register.entry(person.entry))
    for table in "tokens", "uploads", "past_members", "feedback_pages", "upload_names", "version_names", "tries":
        register.query(f"UPDATE {table} SET person = ? WHERE person = ?", person.id, double.id)
    register.query("UPDATE OR IGNORE drafts SET person = ? WHERE person = ?", person.id, double.id)
    known_as, imported = sorted({*person.known_as, *double.known_as}), person.imported
    if not imported and register.entry_today(person.id).version_with(double.imported):
        imported = double.imported
    register.update("people", person.id, known_as=known_as, imported=imported)
    register.query("DELETE FROM people WHERE id = ?", double.id)
    return note


def set_dropped(register: Register, people: list[Person], *, dropped: bool) -> None:
    """They are of one entry. Its bot plays for as long as it has anyone in the class."""
    before = register.entry(people[0].entry)
    for person in people:
        register.update("people", person.id, dropped=dropped)
    after = register.entry(before.id)
    if after.is_dropped and not before.is_dropped:
        _suspend(register, after)
    elif before.is_dropped and not after.is_dropped:
        _resume(register, after)


def play_again(register: Register, entry: Entry, version: EnteredVersion) -> bool:
    """False if its files are gone."""
    if program := versions.program_of(register, version):
        versions.keep(register, entry, version, program, plays=True)
    return program is not None


def latest(*deadlines: Deadline | None) -> Deadline | None:
    return max(filter(None, deadlines), key=lambda deadline: deadline.end, default=None)


def _move_out(register: Register, person: Person, old: Entry, new: int) -> Path | None:
    register.update("people", person.id, entry=new)
    register.query("DELETE FROM past_members WHERE person = ? AND entry IN (?, ?)", person.id, old.id, new)
    register.insert("past_members", person=person.id, entry=old.id)
    if register.entry(old.id).members or not old.members:
        return None
    return _suspend(register, old)


def _suspend(register: Register, entry: Entry) -> Path | None:
    register.update("entries", entry.id, comeback=entry.playing and entry.playing.number)
    return versions.retire(register, entry)


def _resume(register: Register, entry: Entry) -> None:
    register.update("entries", entry.id, comeback=None)
    if not entry.playing and (version := entry.version_numbered(entry.comeback)):
        play_again(register, entry, version)


def _dissolve(register: Register, entry: Entry, into: Entry) -> None:
    """Of an entry with no versions."""
    versions.retire(register, entry)  # A file that was spoilt by hand would otherwise bring it back.
    for table in "people", "uploads", "past_members", "tries":
        register.query(f"UPDATE {table} SET entry = ? WHERE entry = ?", into.id, entry.id)
    register.query("DELETE FROM entries WHERE id = ?", entry.id)
