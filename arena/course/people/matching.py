"""Says which student on the class list each submission is from. What is in doubt stays unmatched."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from arena.course.people.class_list import Student
from arena.course.people.sender import Sender
from arena.register.spelling import id_key, letters, spellings
from arena.text import listing


class Matches(NamedTuple):
    students: dict[Sender, Student]
    unmatched: dict[Sender, str]  # with the reason
    groups: set[Sender]  # Each has a team's name, and is matched to a member whose id it may not have.


def match_students(senders: list[Sender], class_list: list[Student]) -> Matches:
    """By id, or else by name."""
    index, matches = _Index(class_list), Matches({}, {}, set())
    named = {sender: index.named(sender) for sender in senders}
    by_id, by_team = {}, {}
    for sender in senders:
        found, team = index.identified(sender), index.team(sender)
        if team and not named[sender] & team and not (found & team and sender.site == "canvas"):
            # Only Canvas gives a group's files the id of a person.
            if others := named[sender] or (found if sender.site == "canvas" else None):
                matches.unmatched[sender] = f"it fits the team of {_who(team)}, but also {_who(others)}"
            else:
                by_team[sender] = {min(team, key=lambda student: student.line)}
        elif found and named[sender] and not found & named[sender]:  # The list's ids may be of another system.
            matches.unmatched[sender] = f"its id fits {_who(found)}, but its name fits {_who(named[sender])}"
        elif found:
            by_id[sender] = found & named[sender] or found
    _settle(by_id, "id", matches)
    _settle(by_team, "team", matches)
    matches.groups.update(by_team)

    taken = set(matches.students.values())
    rest = [sender for sender in senders if sender not in matches.students and sender not in matches.unmatched]
    found_by_name = {sender: named[sender] or _by_other_names(sender, class_list) for sender in rest}
    _settle({sender: found - taken or found for sender, found in found_by_name.items()}, "name", matches)
    return matches


class _Index:
    def __init__(self, class_list: list[Student]) -> None:
        def by(keys: Callable[[Student], Iterable[str]]) -> dict[str, set[Student]]:
            index = defaultdict(set)
            for student in class_list:
                for key in filter(None, keys(student)):
                    index[key].add(student)
            return index

        self._ids = by(lambda student: map(id_key, student.ids))
        self._marks = by(lambda student: student.marks)
        self._emails = by(lambda student: [(student.email or "").casefold()])
        self._logins = by(_logins)
        self._names = by(lambda student: spellings(student.name))
        self._teams = by(lambda student: [letters(student.team or "")])
        self._long_names = by(  # Brightspace may put a login, an id or a group before the name.
            lambda student: [
                spelling
                for first in filter(None, [*_logins(student), *student.ids, student.team])
                for spelling in spellings(f"{first} {student.name}")
            ]
        )

    def named(self, sender: Sender) -> set[Student]:
        indexes = [self._names, self._long_names] if sender.site == "brightspace" else [self._names]
        return {student for index in indexes for each in spellings(sender.name) for student in index[each]}

    def team(self, sender: Sender) -> set[Student]:
        return self._teams[letters(sender.name)] if sender.site not in ("", "gradescope") else set()

    def identified(self, sender: Sender) -> set[Student]:
        with_id = self._ids[id_key(sender.id or sender.name)]  # A file may be named by its author's id.
        match sender.site:
            case "moodle":  # The number may be a group's. It is no school's id, though a list may give it as one.
                marked = {student for student in self._marks[sender.mark] if sender.may_be(student.name)}
                return marked or with_id & self.named(sender)
            case "brightspace":
                return with_id & self.named(sender)
            case "github":  # An account that is spelt like somebody's login need not be theirs.
                return self._marks[sender.mark]
            case "blackboard":
                return self._marks[f"username {sender.id}".lower()] or with_id or self._logins[str(sender.id).lower()]
            case "gradescope":
                with_email = self._emails[(sender.email or "").casefold()]
                return with_id & with_email or with_id | with_email
            case _:
                return with_id


def _logins(student: Student) -> list[str]:
    usernames = [mark.removeprefix("username ") for mark in student.marks if mark.startswith("username ")]
    return [*usernames, (student.email or "").lower(), (student.email or "").lower().partition("@")[0]]


def _by_other_names(sender: Sender, class_list: list[Student]) -> set[Student]:
    """A file that no course site named may have its author's address, their login or its bot's name."""
    if sender.site or not (name := letters(sender.name)):
        return set()
    return {student for student in class_list if name in map(letters, [*_logins(student), student.bot or ""])}


def _settle(candidates: dict[Sender, set[Student]], by: str, matches: Matches) -> None:
    taken = set(matches.students.values())
    for sender, found in candidates.items():
        if not found:
            matches.unmatched[sender] = (
                "it is anonymous" if sender.is_anonymous else "nobody on the list has its id or name"
            )
        elif len(found) > 1:
            matches.unmatched[sender] = f"its {by} fits {_who(found)}"
        elif found <= taken or list(candidates.values()).count(found) > 1:
            matches.unmatched[sender] = f"its {by} fits {_who(found)}, and so does another submission"
        else:
            (matches.students[sender],) = found


def _who(students: set[Student]) -> str:
    return listing(sorted(f"{each.name} ({each.id})" if each.id else each.name for each in students))
