"""Says which student on the class list each submission is from. What is in doubt stays unmatched."""

from collections import defaultdict
from typing import NamedTuple

from arena.season.class_list import Student
from arena.season.importing.download import Sender
from arena.season.spelling import id_key, letters, spellings
from arena.text import listing


class Matches(NamedTuple):
    students: dict[Sender, Student]
    unmatched: dict[Sender, str]  # with the reason


def match_students(senders: list[Sender], class_list: list[Student]) -> Matches:
    """By id, or else by name."""
    with_id: dict[str, set[Student]] = defaultdict(set)
    with_name: dict[str, set[Student]] = defaultdict(set)
    for student in class_list:
        for identifier in student.ids:
            with_id[id_key(identifier)].add(student)
        for spelling in spellings(student.name):
            with_name[spelling].add(student)
    named = {each: {one for spelling in spellings(each.name) for one in with_name[spelling]} for each in senders}

    matches = Matches({}, {})
    by_id = {}
    for sender in senders:
        found = with_id[id_key(sender.id or sender.name)]  # A file may be named by its author's id.
        if found and named[sender] and not found & named[sender]:  # The list's ids may be of another system.
            matches.unmatched[sender] = f"its id is on {_lines(found)}, but its name is on {_lines(named[sender])}"
        elif found:
            by_id[sender] = found & named[sender] or found
    _settle(by_id, "id", matches)

    taken = set(matches.students.values())
    rest = [sender for sender in senders if sender not in matches.students and sender not in matches.unmatched]
    found_by_name = {sender: named[sender] or _by_other_names(sender, class_list) for sender in rest}
    _settle({sender: found - taken or found for sender, found in found_by_name.items()}, "name", matches)
    return matches


def _by_other_names(sender: Sender, class_list: list[Student]) -> set[Student]:
    """A file that no course site named may have its author's address or its bot's name."""
    if sender.site or not (name := letters(sender.name)):
        return set()
    return {
        student
        for student in class_list
        if name in map(letters, [student.email or "", (student.email or "").partition("@")[0], student.bot or ""])
    }


def _settle(candidates: dict[Sender, set[Student]], by: str, matches: Matches) -> None:
    taken = set(matches.students.values())
    for sender, found in candidates.items():
        if not found:
            matches.unmatched[sender] = "nobody on the list has its id or name"
        elif len(found) > 1:
            matches.unmatched[sender] = f"its {by} fits {_lines(found)}"
        elif found <= taken or list(candidates.values()).count(found) > 1:
            matches.unmatched[sender] = f"its {by} fits {_lines(found)}, and so does another submission"
        else:
            (matches.students[sender],) = found


def _lines(students: set[Student]) -> str:
    numbers = sorted(student.line for student in students)
    return f"line{'s' * (len(numbers) > 1)} {listing(list(map(str, numbers)))}"
