"""Brings the register into line with a class list.

It drops nobody. A bot's name, a team or a deadline changes only when the list says something new of it, so an old list
never undoes a command.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import get_args

from arena.config.deadline import read_time
from arena.course.people.details import Details, with_accounts
from arena.course.people.matching import match_class_list, match_senders
from arena.course.people.sender import Sender, Site
from arena.course.people.spelling import id_key, is_blind, spellings
from arena.intake.bots import name_key
from arena.register import people, versions
from arena.register.names import add_entry, free_name, names_in_use
from arena.register.records import Entry, Person
from arena.register.register import Register
from arena.text import listing, plural


@dataclass
class Synced:
    people: list[Person] = field(default_factory=list)  # one for each row
    added: list[Person] = field(default_factory=list)
    changes: list[str] = field(default_factory=list)  # to those who were known
    notes: list[str] = field(default_factory=list)
    left_out: list[Person] = field(default_factory=list)


def sync_class(register: Register, students: list[Details]) -> Synced:
    """Inside a `roll_call`."""
    return _Sync(register, students).run()


def personal_names(entries: list[Entry], of: str) -> list[str]:
    """A sentence on the bots whose public names give their people away, if there are any."""
    names = {entry.name: None for entry in entries if any(person.is_named_in(entry.name) for person in entry.people)}
    shown = listing(list(names), most=3)
    sentence = (
        f"The site will show {plural(len(names), 'bot')} under the {of}'s own name, id or address: {shown}. "
        "A `bot` column in the class list gives other names."
    )
    return [sentence] if names else []


class _Sync:
    def __init__(self, register: Register, students: list[Details]) -> None:
        self._register, self._students, self._done = register, students, Synced()
        self._before: dict[Details, Person] = {}  # as they were, if they were known
        self._rows: dict[Details, int] = {}

    def run(self) -> Synced:
        register, done = self._register, self._done
        self._identify()
        for student, person in self._before.items():
            self._correct(student, person)
        self._regroup()
        self._rename()
        for student in sorted(self._students, key=lambda student: not student.bot):  # A chosen name has first pick.
            if student not in self._rows:
                self._rows[student] = self._add(student)
        self._set_deadlines()
        self._put_in_order()
        everyone = {person.id: person for person in register.people()}
        done.people = [everyone.pop(self._rows[student]) for student in self._students]
        done.added = [
            person for each, person in zip(self._students, done.people, strict=True) if each not in self._before
        ]
        done.left_out = [person for person in everyone.values() if person.position is not None and not person.dropped]
        done.notes += self._notes()
        return done

    def _identify(self) -> None:
        entries = self._register.entries()
        self._before = _recognise(self._students, entries)
        for student, double in _find_doubles(self._students, entries).items():
            if not (person := self._before.get(student)):
                self._before[student] = double
                self._done.changes.append(f"The bot {self._bot_of(double)} is that of {student.name}.")
            elif not (
                person.dropped
                or person.imported
                or set(person.known_as) - set(student.accounts)
                or (double.is_nameless and self._register.entry_today(person.id).versions)
            ):
                self._done.changes.append(f"The bot {self._bot_of(double)} was handed in by {student.name}.")
                self._done.changes += filter(None, [people.merge(self._register, double, person)])
        self._free_marks()
        self._before = {student: self._register.person(person.id) for student, person in self._before.items()}
        self._rows = {student: person.id for student, person in self._before.items()}

    def _free_marks(self) -> None:
        """A mark that the list gives to one person is nobody else's. A blind worksheet's stand-in for them is them."""
        register, owners = self._register, {mark: student for student in self._students for mark in student.accounts}
        listed = {person.id for person in self._before.values()}
        for holder in register.people():
            for mark in holder.known_as:
                if mark not in owners or ((owner := self._before.get(owners[mark])) and owner.id == holder.id):
                    continue
                if owner and is_blind(holder.name) and holder.id not in listed and not owner.dropped:
                    had_work = bool(register.entry_today(owner.id).versions)
                    note = people.merge(register, register.person(holder.id), register.person(owner.id)) * had_work
                    self._done.changes.append(f"{holder.name} is {owner}. {note}".strip())
                    break
                pin = [Sender(holder.name, id=mark.partition(" ")[2]).pin] * (holder.position is None)
                kept = [each for each in register.person(holder.id).known_as if each != mark]
                register.update("people", holder.id, known_as=sorted(kept + pin))

    def _correct(self, student: Details, person: Person) -> None:
        given = set(map(id_key, student.ids))
        # Releases up to 1.1.0 took Moodle's number, and Classroom's name or address, for an id.
        not_ids = (dict(student.site_ids).get("moodle"), student.name, student.email)
        others = tuple(each for each in person.ids if id_key(each) not in given and each not in not_ids)
        is_replaced = bool(given) and given.isdisjoint(map(id_key, person.ids))
        ids, email = student.ids + (() if is_replaced else others), student.email or person.email
        name, known_as = _name(student, person), with_accounts(person.known_as, list(student.accounts))
        self._register.update("people", person.id, name=name, ids=ids, email=email, known_as=known_as)
        details = ("name", person.name, name), ("id", *(*person.ids, None)[:1], *(*ids, None)[:1])
        for what, old, new in *details, ("address", person.email, email):
            if new and old != new and person.position is not None:
                self._done.changes.append(f"The {what} of {person} is now {new}.")

    def _regroup(self) -> None:
        register = self._register
        moved = {
            person.id: student.team
            for student, person in self._before.items()
            if student.team is not None and not person.dropped and name_key(student.team) != _team(person)
        }
        for entry in register.entries():  # The largest part of a team that splits keeps its entry.
            parts = {
                each.id: name_key(moved.get(each.id, _team(each))) or each.id for each in entry.members if _team(each)
            }
            votes = Counter(parts[row] for row in sorted(parts, key=lambda row: row in moved))
            for person in entry.members:
                if person.id in moved and person.id in parts and parts[person.id] != votes.most_common(1)[0][0]:
                    people.leave(register, person)
                    self._done.changes.append(f"{person} has left the team of {entry.name}.")
        for row, team in moved.items():
            register.update("people", row, listed_team=team or None)
        teams = defaultdict(list)
        for person in sorted(register.people(), key=lambda person: person.id in moved):
            if _team(person) and not person.dropped:
                teams[_team(person)].append(person)
        for first, *others in teams.values():
            for person in others:
                if (
                    person.id in moved
                    and (entry := register.entry_today(first.id)).id != register.entry_today(person.id).id
                ):
                    note = people.join(register, register.person(person.id), entry)
                    self._done.changes.append(f"{person} has joined the team of {entry.name}. {note}".strip())

    def _rename(self) -> None:
        wanted: dict[int, str] = {}
        for student, person in sorted(self._before.items(), key=lambda each: not each[0].bot):
            entry = self._register.entry_today(person.id)
            follows_its_author = not student.bot and _name(student, person) != person.name == entry.name
            if entry.role == "entered" and ((student.bot and student.bot != person.listed_bot) or follows_its_author):
                wanted.setdefault(entry.id, student.bot or student.name)
            self._register.update("people", person.id, listed_bot=student.bot or person.listed_bot)
        old = {row: self._register.entry(row).name for row in wanted}
        wanted = {row: name for row, name in wanted.items() if name != old[row]}
        in_use, new = names_in_use(self._register) - {name_key(old[row]) for row in wanted}, {}
        for row, name in wanted.items():
            new[row] = free_name(name, in_use)
            in_use.add(name_key(new[row]))
        versions.rename(self._register, new := {row: name for row, name in new.items() if name != old[row]})
        self._done.changes += [f"The bot {old[row]} is now named {name}." for row, name in new.items()]

    def _add(self, student: Details) -> int:
        register, team = self._register, name_key(student.team or "")
        mates = register.query("SELECT listed_team, entry FROM people WHERE listed_team NOT NULL AND NOT dropped")
        entry = next((entry for listed, entry in mates if name_key(listed) == team), None)
        entry = entry or add_entry(register, free_name(_wanted_name(student), names_in_use(register)))
        details = {
            "name": student.name,
            "ids": student.ids,
            "email": student.email,
            "known_as": sorted(student.accounts),
        }
        return register.insert(
            "people", entry=entry, listed_bot=student.bot, listed_team=student.team or None, **details
        )

    def _set_deadlines(self) -> None:
        changed = set()
        for student, row in self._rows.items():
            person = self._register.person(row)
            if student.deadline is not None and student.deadline != (person.listed_deadline or ""):
                self._register.update("people", row, listed_deadline=student.deadline or None)
                changed.add(person.entry)
        for entry in map(self._register.entry, sorted(changed)):
            deadline = people.latest(
                *(read_time(each.listed_deadline) for each in entry.people if each.listed_deadline)
            )
            self._register.update("entries", entry.id, deadline=deadline and deadline.words)
            self._done.changes.append(
                f"The deadline of {entry.name} is now {deadline.words if deadline else 'that of the league'}."
            )

    def _put_in_order(self) -> None:
        """A whole list sets the order of the class. Otherwise newcomers go last."""
        query = "SELECT id FROM people WHERE position NOT NULL AND NOT dropped ORDER BY position"
        earlier, listed = self._register.column(query), [self._rows[student] for student in self._students]
        order = listed if set(earlier) <= set(listed) else list(dict.fromkeys(earlier + listed))
        for position, row in enumerate(order):
            self._register.update("people", row, position=position)

    def _notes(self) -> Iterator[str]:
        done = self._done
        for student, person in zip(self._students, done.people, strict=True):
            entry, is_new = self._register.entry_today(person.id), student not in self._before
            if person.dropped:
                undo = self._register.paths.command("entrants drop", person.shown_id or person.name)
                yield f"{person} is on the list, but was dropped, and stays out. To bring them back: {undo} --undo"
            elif (student.bot or is_new) and len(entry.people) == 1 and entry.name != (wanted := _wanted_name(student)):
                yield f"The bot of {student.name} (line {student.line}) is named '{entry.name}', and not '{wanted}'."
            for namesake in (each for each in done.left_out if is_new and _same_name(student, each)):
                yield (
                    f"{person} was taken for another person than {namesake}. If they are one, erase the newcomer, "
                    f"and give the list again with the bot's name {self._bot_of(namesake)} in their row."
                )

    def _bot_of(self, person: Person) -> str:
        return self._register.entry_today(person.id).name


def _recognise(students: list[Details], entries: list[Entry]) -> dict[Details, Person]:
    """Find the students among those who have been on a list before."""
    listed_bots = {name_key(student.bot) for student in students if student.bot}
    everyone, details = {}, {}
    for entry in entries:
        for person in entry.people:
            if person.position is not None:
                bot = person.listed_bot if name_key(person.listed_bot or "") in listed_bots else entry.name
                everyone[person.id] = person
                details[person.id] = replace(person.details, bot=bot)
    return {student: everyone[row] for student, row in match_class_list(students, details).items()}


def _find_doubles(students: list[Details], entries: list[Entry]) -> dict[Details, Person]:
    """Find the students among those who came without a list: from a download, or as a bot's name alone."""
    unlisted = [(entry, each) for entry in entries for each in entry.members if each.position is None]
    senders = {_as_sender(person): person for _, person in unlisted if not person.is_nameless}
    matches = match_senders(list(senders), {student: student for student in students})
    found = {student: senders[sender] for sender, student in matches.people.items()}
    nameless = {name_key(entry.name): each for entry, each in unlisted if each.is_nameless and entry.role == "entered"}
    for student in sorted(students, key=lambda student: not student.bot):
        if student not in found and (person := nameless.pop(name_key(student.bot or student.name), None)):
            found[student] = person
    return found


def _as_sender(person: Person) -> Sender:
    for site in get_args(Site):
        if site in person.site_ids:
            return Sender(person.name, site, person.site_ids[site])
    return Sender(person.name)


def _same_name(student: Details, person: Person) -> bool:
    return not spellings(student.name).isdisjoint(spellings(person.name))


def _name(student: Details, person: Person) -> str:
    return person.name if is_blind(student.name) and not is_blind(person.name) else student.name


def _team(person: Person) -> str:
    return name_key(person.listed_team or "")


def _wanted_name(student: Details) -> str:
    return student.bot or student.team or student.name
