"""Says which person in the register each row of a class list is, even if the row corrects some of their details."""

from collections import Counter
from collections.abc import Callable
from typing import get_args

from arena.course.people.class_list import Student
from arena.course.people.matching import match_students
from arena.course.people.sender import Sender, Site
from arena.errors import ArenaError
from arena.intake.bots import name_key
from arena.register.records import Entry, Person
from arena.register.spelling import id_key, spellings

Fits = Callable[[Student, Person], bool]


def recognise(students: list[Student], entries: list[Entry]) -> dict[Student, Person]:
    """Among those who have been on a list before. Two details that agree count for more than one that differs."""
    bots = {entry.id: name_key(entry.name) for entry in entries}
    people = [person for entry in entries for person in entry.people if person.position is not None]
    found: dict[Student, Person] = {}

    def same_bot(student: Student, person: Person) -> bool:
        return bool(student.bot) and name_key(student.bot) in (bots[person.entry], name_key(person.listed_bot or ""))

    def is_unknown_but_for_a_bot(student: Student, person: Person) -> bool:
        return not (student.ids or student.email or student.team or person.ids or person.email)

    def settle(fits: Fits) -> None:
        taken = {person.id for person in found.values()}
        free = [person for person in people if person.id not in taken]
        pairs = [(each, person) for each in students if each not in found for person in free if fits(each, person)]
        counts = Counter(side for student, person in pairs for side in (student, person.id))
        found.update((student, person) for student, person in pairs if counts[student] == counts[person.id] == 1)

    settle(lambda student, person: _same_id(student, person) and same_name(student, person))
    settle(lambda student, person: _same_email(student, person) and same_name(student, person))
    settle(lambda student, person: _same_email(student, person) and not _other_id(student, person))
    settle(lambda student, person: same_bot(student, person) and same_name(student, person))
    settle(lambda student, person: same_name(student, person) and not _is_another(student, person))
    _refuse_crossed(students, people, found)
    settle(_same_id)
    settle(lambda student, person: same_bot(student, person) and is_unknown_but_for_a_bot(student, person))
    _refuse_unclear_namesakes(students, people, found)
    return found


def find_doubles(students: list[Student], entries: list[Entry]) -> dict[Student, Person]:
    """Among those who came without a list: from a download, or as a bot's name alone."""
    unlisted = [(entry, each) for entry in entries for each in entry.members if each.position is None]
    senders = {_as_sender(person): person for _, person in unlisted if not person.is_nameless}
    matches = match_students(list(senders), students)
    found = {student: senders[each] for each, student in matches.students.items() if each not in matches.groups}
    nameless = {name_key(entry.name): each for entry, each in unlisted if each.is_nameless and entry.role == "entered"}
    for student in sorted(students, key=lambda student: not student.bot):
        if student not in found and (person := nameless.pop(name_key(student.bot or student.name), None)):
            found[student] = person
    return found


def same_name(student: Student, person: Person) -> bool:
    return not spellings(student.name).isdisjoint(spellings(person.name))


def _same_id(student: Student, person: Person) -> bool:
    is_marked = not {*student.marks}.isdisjoint(person.known_as)
    # A participant's number may be somebody else's id at the school.
    not_ids = [each for each in student.not_ids if not each.isdigit() or same_name(student, person)]
    return is_marked or not {*map(id_key, [*student.ids, *not_ids])}.isdisjoint(map(id_key, person.ids))


def _other_id(student: Student, person: Person) -> bool:
    return bool(student.ids and person.ids) and not _same_id(student, person)


def _same_email(student: Student, person: Person) -> bool:
    return bool(student.email) and name_key(student.email) == name_key(person.email or "")


def _is_another(student: Student, person: Person) -> bool:
    """Whether a namesake is known to be somebody else."""
    return _other_id(student, person) or bool(student.email and person.email and not _same_email(student, person))


def _refuse_crossed(students: list[Student], people: list[Person], found: dict[Student, Person]) -> None:
    free = [person for person in people if person not in found.values()]
    for student in (each for each in students if each not in found):
        with_id = [person for person in free if _same_id(student, person)]
        named = [person for person in free if same_name(student, person)]
        if with_id and named and not set(with_id) & set(named):
            raise ArenaError(
                f"line {student.line} of the class list has the id of {with_id[0]}, but the name of {named[0]}; "
                "to say who is meant, add their address or their bot's name to the row"
            )


def _refuse_unclear_namesakes(students: list[Student], people: list[Person], found: dict[Student, Person]) -> None:
    free = [person for person in people if person not in found.values()]
    for student in (each for each in students if each not in found):
        if fits := [each for each in free if same_name(student, each) and not _is_another(student, each)]:
            raise ArenaError(
                f"line {student.line} of the class list may or may not be {fits[0]}, since the name is shared; "
                "to say who is meant, add their id, their address or their bot's name to the row"
            )


def _as_sender(person: Person) -> Sender:
    for site in get_args(Site):
        if site in person.site_ids:
            return Sender(person.name, site, person.site_ids[site])
    return Sender(person.name)
