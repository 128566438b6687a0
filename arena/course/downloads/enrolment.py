"""Says which person in the register each submission of a download is from, and adds those who are new."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from arena.course.downloads.download import HandIn
from arena.course.people.details import Details, with_accounts
from arena.course.people.matching import SenderMatches, match_senders
from arena.course.people.sender import Sender
from arena.course.people.spelling import id_key
from arena.errors import ArenaError
from arena.intake.bots import name_key
from arena.register import people
from arena.register.names import add_entry, free_name, names_in_use
from arena.register.records import Person
from arena.register.register import Register
from arena.text import listing, printable

_ONCE_NAMED = {
    "canvas": "Once Canvas shows the names, download and import again",
    "moodle": "Once Moodle shows the names, give its grading worksheet as the class list",
}


class Enrolled(NamedTuple):
    people: dict[Sender, int]
    unmatched: dict[Sender, str]  # submissions that fit nobody on the class list, and why
    notes: list[str]


def enrol(register: Register, hand_ins: list[HandIn], credits: Sequence[tuple[str, str]] = ()) -> Enrolled:
    """`credits` are the organiser's word: a submission's name or id, and somebody whose work it is."""
    return _Enrolment(register, hand_ins).run(credits)


def handle(sender: Sender, senders: list[Sender]) -> str:
    """What `--credit` knows it by."""
    return sender.shown_name if len(_called(sender.shown_name, senders)) == 1 else sender.id or sender.shown_name


def senders_of(hand_ins: list[HandIn]) -> list[Sender]:
    return list(dict.fromkeys(sender for each in hand_ins for sender in (each.sender, *each.mates)))


class _Enrolment:
    def __init__(self, register: Register, hand_ins: list[HandIn]) -> None:
        self._register, self._hand_ins, self._senders = register, hand_ins, senders_of(hand_ins)
        self._notes: list[str] = []
        self._holders: dict[str, list[Person]] = defaultdict(list)
        for person in register.people():
            for mark in person.known_as:
                self._holders[mark].append(person)
        earlier_marks = {each.sender: each.earlier_marks for each in hand_ins}
        known = {sender: self._known(sender, earlier_marks.get(sender, [])) for sender in self._senders}
        self._found = {sender: person for sender, person in known.items() if person}

    def run(self, credits: Sequence[tuple[str, str]]) -> Enrolled:
        register, found = self._register, self._found
        credited = self._credited(credits)
        pinned = {each for each, person in found.items() if each.pin in person.known_as and person.position is not None}
        class_list = _class_list(register)
        rest = [each for each in self._senders if each not in credited and each not in pinned]
        matches = match_senders(rest, class_list) if class_list else SenderMatches()
        matched = matches.people | {sender: members[0] for sender, members in matches.groups.items()}
        for sender, row in matched.items():
            self._give(sender, register.person(row), is_its_id=sender not in matches.groups)
        for sender, (person, *mates) in credited.items():
            is_its_id = not mates and (sender.site != "moodle" or sender.may_be(person.name))
            self._give(sender, person, is_its_id=is_its_id)
            self._remember(person.id, [sender.pin])
            for mate in mates:
                self._join(mate.id, person.id)
        settled = {*matched, *credited, *pinned}
        found |= _namesakes([each for each in self._senders if each not in found], register.people(), found)
        rows = {sender: found[sender].id if sender in settled else self._unsettled(sender) for sender in self._senders}
        for hand_in in self._hand_ins:
            if hand_in.sender.is_anonymous:
                self._remember(rows[hand_in.sender], hand_in.upload_marks)
            if hand_in.mates:
                rows[hand_in.sender] = self._form_team([rows[each] for each in (hand_in.sender, *hand_in.mates)])
        for sender in rest:
            self._mention_a_strange_name(sender, register.person(rows[sender]))
        nameless = [each for each in rest if each.is_anonymous and each.name == register.person(rows[each]).name]
        for site in sorted({each.site for each in nameless}):
            self._notes.append(f"Some of the work is anonymous. {_ONCE_NAMED[site]}, and each bot goes to its author.")
        unmatched = {
            each: why for each, why in matches.unmatched.items() if register.person(rows[each]).position is None
        }
        return Enrolled(rows, unmatched, self._notes)

    def _known(self, sender: Sender, earlier_marks: list[str]) -> Person | None:
        def is_no_group(person: Person) -> bool:
            """Moodle numbers groups and participants alike. Somebody who also has it as an id was matched by that."""
            return sender.may_be(person.name) or id_key(sender.id or "") in map(id_key, person.ids)

        marked = [each for each in self._holders[sender.account] if sender.site != "moodle" or is_no_group(each)]
        earlier = [person for mark in earlier_marks for person in self._holders[mark]]
        return next(iter([*self._holders[sender.pin], *marked, *earlier]), None)

    def _credited(self, credits: Sequence[tuple[str, str]]) -> dict[Sender, list[Person]]:
        credited = defaultdict(list)
        for name, who in credits:
            if len(called := _called(name, self._senders)) != 1:
                known = listing(list(map(str, called or self._senders)))
                problem = "several submissions; give the id of one" if called else "no submission; there are"
                raise ArenaError(f"--credit: '{name}' fits {problem}: {known}")
            found = people.find(self._register, who)
            credited[called[0]].append((found.members or found.people)[0])
        return credited

    def _give(self, sender: Sender, person: Person, *, is_its_id: bool) -> None:
        """What an earlier import made of the submission gives way."""
        register, earlier = self._register, self._found.get(sender)
        if earlier and earlier.id != person.id:
            kept = [mark for mark in register.person(earlier.id).known_as if mark not in (sender.account, sender.pin)]
            register.update("people", earlier.id, known_as=kept)
            if earlier.position is None and not person.dropped:
                had_work = bool(register.entry_today(person.id).versions)
                note = people.merge(register, register.person(earlier.id), register.person(person.id)) * had_work
                self._found.update({each: person for each, other in self._found.items() if other.id == earlier.id})
                self._notes.append(f"What {earlier} handed in is from {person}. {note}".strip())
            elif register.person(earlier.id).entry != register.person(person.id).entry:
                command = register.paths.command("withdraw", register.entry_today(earlier.id).name)
                self._notes.append(
                    f"An earlier import took the submission of {person} for that of {earlier}. "
                    f"Unless it has been replaced there, withdraw it: {command}"
                )
        self._remember(person.id, [sender.account] * is_its_id)
        self._found[sender] = person

    def _unsettled(self, sender: Sender) -> int:
        """Of a sender whom neither the class list nor the organiser accounts for."""
        person = self._found.get(sender)
        row = person.id if person else _newcomer(self._register, sender, self._notes)
        if person and person.position is None and sender.id and not {sender.account, sender.pin} & {*person.known_as}:
            self._register.update("people", row, name=sender.shown_name)  # It had only a file's name, or a code.
        if sender.email and not (person and person.email):
            self._register.update("people", row, email=printable(sender.email))
        is_anothers = any(each.id != row for each in self._holders[sender.account])
        self._remember(row, [sender.pin if is_anothers else sender.account])
        return row

    def _remember(self, row: int, marks: list[str]) -> None:
        self._register.update("people", row, known_as=with_accounts(self._register.person(row).known_as, marks))

    def _form_team(self, rows: list[int]) -> int:
        """Returns who stands for it. A team that the organiser made or split stays as it is."""
        register = self._register
        first, *mates = [row for row in rows if not register.person(row).dropped] or rows[:1]
        for row in mates:
            person, own, team = register.person(row), register.entry_today(row), register.entry_today(first)
            query = "SELECT 1 FROM past_members WHERE (person = ? AND entry = ?) OR (person = ? AND entry = ?)"
            is_apart = len(own.members) > 1 or register.query(query, row, team.id, first, own.id)
            if own.id != team.id and is_apart:
                command = register.paths.command("entrants team", team.name, person.shown_id or person.name)
                self._notes.append(f"{person} handed in with {team.name}, but isn't in that team. To join: {command}")
            else:
                self._join(row, first)
        return first

    def _join(self, row: int, host: int) -> None:
        person, team = self._register.person(row), self._register.entry_today(host)
        if person.entry != team.id:
            note = people.join(self._register, person, team)
            self._notes.append(f"{person} has joined the team of {team.name}. {note}".strip())

    def _mention_a_strange_name(self, sender: Sender, person: Person) -> None:
        """It may be a group's, whose other members would count as missing."""
        is_alone = len(self._register.entry(person.entry).members) == 1
        is_strange = not (sender.is_anonymous or sender.may_be(person.name) or person.listed_team)
        if sender.site in ("canvas", "moodle") and person.position is not None and is_alone and is_strange:
            command = self._register.paths.command("entrants team", person.shown_id or person.name, "WHO")
            self._notes.append(
                f"{sender} is credited to {person} by its id alone. If it is a group's, add the others: {command}"
            )


def _called(name: str, senders: list[Sender]) -> list[Sender]:
    return [each for each in senders if name == each.id] or [each for each in senders if name == each.shown_name]


def _class_list(register: Register) -> dict[int, Details]:
    """By their rows in the register. A file that is named after a team's bot is its first member's."""
    return {
        person.id: replace(
            person.details,
            bot=entry.name if person == (entry.members or entry.people)[0] else None,
            team=None if person.dropped else person.listed_team or entry.name * (len(entry.members) > 1),
        )
        for entry in register.entries()
        for person in entry.people
        if person.position is not None
    }


def _namesakes(senders: list[Sender], everyone: list[Person], found: dict[Sender, Person]) -> dict[Sender, Person]:
    """A name alone will do if only one has it on either side, and no ids say that they are two people."""
    claimed = {person.id for person in found.values()}
    free = [person for person in everyone if person.id not in claimed and person.position is None and person.known_as]
    now, then = (Counter(name_key(each.name) for each in side) for side in (senders, free))
    namesakes = {
        name_key(each.name): each for each in free if now[name_key(each.name)] == then[name_key(each.name)] == 1
    }
    is_new_assignment = not found and len(namesakes) > 1  # Moodle numbers its participants anew for each one.
    return {
        sender: person
        for sender in senders
        if (person := namesakes.get(name_key(sender.name)))
        and (sender.site not in person.site_ids or (sender.site == "moodle" and is_new_assignment))
    }


def _newcomer(register: Register, sender: Sender, notes: list[str]) -> int:
    """A bot that came by this name alone is theirs."""
    entry = register.entry_named(sender.name)
    if entry and entry.role == "entered" and [person.is_nameless for person in entry.people] == [True]:
        register.update("people", entry.people[0].id, name=sender.shown_name)
        return entry.people[0].id
    name = free_name(sender.shown_name, names_in_use(register))
    if entry:
        notes.append(f"The name '{entry.name}' was taken, so {sender} plays as '{name}'.")
    return register.insert("people", entry=add_entry(register, name), name=sender.shown_name)
