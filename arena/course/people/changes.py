"""The organiser's changes to the class. Each runs inside a `roll_call`, and returns what it did, in sentences."""

from collections.abc import Iterator

from arena.config.deadline import Deadline
from arena.config.tournament import Tournament
from arena.course.people.details import Details
from arena.course.people.sync import personal_names, sync_class
from arena.errors import ArenaError
from arena.register import feedback, people, uploads, versions
from arena.register.folder import submittable_name
from arena.register.records import Entry
from arena.register.register import Register
from arena.text import listing, plural


def sync(register: Register, students: list[Details]) -> list[str]:
    done, entries = sync_class(register, students), {entry.id: entry for entry in register.entries()}
    said = [f"Added {person}, with the bot {entries[person.entry].name}." for person in done.added] + done.changes
    said = [*(said or ["Nothing has changed."]), *done.notes]
    if done.left_out:
        left_out = listing(list(map(str, done.left_out)), most=len(done.left_out))
        said.append(f"Not on this list, and still in the class: {left_out}. `arena entrants drop` takes someone out.")
    return said + personal_names([entries[person.entry] for person in done.added], "student")


def rename(register: Register, who: str, name: str) -> list[str]:
    entry, name = people.find(register, who).entry, submittable_name(name)
    if name == entry.name:
        return [f"The bot is named {name} already, so nothing has changed."]
    if (holder := register.entry_named(name)) and holder.id != entry.id:
        why = f"it is the bot of {holder.whose()}" if holder.people else people.nobodys(register, holder)
        raise ArenaError(f"the name '{holder.name}' is taken: {why}")
    if entry.role != "entered":
        raise ArenaError(people.nobodys(register, entry))
    versions.rename(register, {entry.id: name})
    return [f"Renamed {entry.name} to {name}. It keeps its games, versions, history and tokens."]


def team(register: Register, first: str, others: list[str]) -> list[str]:
    host, *guests = (people.find(register, who) for who in (first, *others))
    for found in host, *guests:
        if not found.members:
            raise ArenaError(f"{found.people[0]} was dropped from the class; `arena entrants drop --undo` ends that")
    said, anchor = [], host.members[0].id
    for person in {person.id: person for found in guests for person in found.members}.values():
        entry, person = register.entry_today(anchor), register.person(person.id)
        if person.entry != entry.id:
            said.append(f"{person} has joined {entry.name}. {people.join(register, person, entry)}".strip())
    entry = register.entry_today(anchor)
    members = listing(list(map(str, entry.members)))
    return [*(said or ["Nothing has changed."]), f"{entry.name} is the bot of {members}, who share its grade."]


def split_team(register: Register, leavers: list[str]) -> list[str]:
    said = []
    for person in [people.find(register, who).one_person() for who in leavers]:
        if len((old := register.entry_today(person.id)).people) == 1:
            said.append(f"{person} has no team-mate, and keeps {old.name}.")
        else:
            new = people.leave(register, register.person(person.id))
            state = f"whose version {new.playing.number} plays again" if new.playing else "which has no version playing"
            said.append(f"{person} has left {old.name}. Their bot is {new.name}, {state}.")
    return said


def extend(register: Register, league: Tournament, who: str, deadline: Deadline | None) -> list[str]:
    entry = people.find(register, who).entry
    register.update("entries", entry.id, deadline=deadline and deadline.words)
    said = [f"The deadline of {_with_people(entry)} is now {deadline.words if deadline else 'that of the league'}."]
    if deadline and league.deadline and deadline.end < league.deadline.end:
        said.append(f"That is before the league's own, {league.deadline.words}.")
    said += _lateness_changes(register, league, entry)
    if (playing := (entry := register.entry(entry.id)).playing) and entry.is_late(playing.arrival, league.deadline):
        said.append(f"Version {playing.number}, which plays, counts as late. `arena entrants excuse` would end that.")
    return said


def excuse(register: Register, league: Tournament, who: str, *, undo: bool) -> list[str]:
    entry = people.find(register, who).entry
    for table in "versions", "uploads":
        register.query(f"UPDATE {table} SET excused = ? WHERE entry = ?", not undo, entry.id)
    if undo:
        return [f"{_with_people(entry)} is no longer excused.", *_lateness_changes(register, league, entry)]
    changes = list(_lateness_changes(register, league, entry)) or ["No version was late."]
    return [f"What has been handed in so far for {_with_people(entry)} counts as on time.", *changes]


def use(register: Register, league: Tournament, who: str, number: int) -> list[str]:
    entry = people.find(register, who).entry
    if entry.role != "entered":
        raise ArenaError(people.nobodys(register, entry))
    if entry.is_dropped:
        raise ArenaError(f"{entry.name} was dropped from the class; `arena entrants drop --undo` ends that")
    if not (version := entry.version_numbered(number)):
        raise ArenaError(f"{entry.name} has no version {number}; it has {plural(len(entry.versions), 'version')}")
    if not people.play_again(register, entry, version):
        raise ArenaError(f"version {number} of {entry.name} never played, and its files have been moved away")
    uploads.overtake(register, entry)
    how = "late" if entry.is_late(version.arrival, league.deadline) else "on time"
    if version.is_playing:
        return [f"Version {number} of {entry.name} plays already. It was {how}."]
    instead = f", in place of version {entry.playing.number}" if entry.playing else ""
    return [f"Version {number} of {entry.name} plays again{instead}. It was {how}."]


def drop(register: Register, who: str, *, undo: bool) -> list[str]:
    before, named = people.find(register, who)
    if not (changed := [person for person in named if person.dropped == undo]):
        return [
            f"Nothing has changed: {listing(list(map(str, named)))} {'was not' if undo else 'was already'} dropped."
        ]
    people.set_dropped(register, changed, dropped=not undo)
    after, whom = register.entry(before.id), listing(list(map(str, changed)))
    if undo:
        plays = [f"Version {after.playing.number} of {after.name} plays."] if after.playing else []
        return [f"Brought {whom} back into the class.", *plays]
    said = [f"Dropped {whom} from the class and its grades. Their token is refused, and --undo brings them back."]
    if after.members:
        return [*said, f"{after.name} stays, as the bot of {listing(list(map(str, after.members)))}."]
    return said + [f"{after.name} is withdrawn."] * bool(before.playing)


def comment(register: Register, who: str | None, text: str | None) -> list[str]:
    """With no `who` it is for the whole class. With no `text` it is removed."""
    readers = people.find(register, who).people if who is not None else None
    for person in [each.id for each in readers] if readers else [None]:
        feedback.set_comment(register, person, text)
    whom = listing(list(map(str, readers))) if readers else "the whole class"
    said = f"The feedback of {whom} will have this comment." if text else f"There is now no comment for {whom}."
    if feedback.readers(register):
        return [said, f"What is released stays as it was until: {register.paths.command('grades')} --release"]
    return [said]


def _with_people(entry: Entry) -> str:
    return entry.name if all(person.is_nameless for person in entry.people) else f"{entry.name}, by {entry.whose()},"


def _lateness_changes(register: Register, league: Tournament, before: Entry) -> Iterator[str]:
    after = register.entry(before.id)
    for old, new in zip(before.versions, after.versions, strict=True):
        if (is_late := after.is_late(new.arrival, league.deadline)) != before.is_late(old.arrival, league.deadline):
            yield f"Version {new.number} is now {'late' if is_late else 'on time'}."
