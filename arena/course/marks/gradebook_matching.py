"""Says which person each row of a gradebook is. What is in doubt stays unmatched."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from arena.course.marks.gradebook_table import Listed
from arena.course.people.sender import Sender
from arena.register.records import Person
from arena.register.spelling import id_key, spellings
from arena.text import listing


class RowMatches(NamedTuple):
    people: dict[Listed, Person]
    doubts: dict[Listed, str]  # with the reason
    by_name: list[Listed]  # those of `people` with nothing else to go by


def match_rows(rows: Sequence[Listed], people: Sequence[Person]) -> RowMatches:
    """By id, address or username, or else by a name that nothing contradicts."""
    matches = RowMatches({}, {}, [])
    named = {row: [each for each in people if spellings(each.name) & spellings(row.name)] for row in rows}
    identified = {row: [each for each in people if _identifies(row, each, each in named[row])] for row in rows}
    candidates = {}
    for row, found in identified.items():
        if found and named[row] and set(found).isdisjoint(named[row]):
            matches.doubts[row] = f"its id or address fits {_who(found)}, but its name fits {_who(named[row])}"
        elif found:
            candidates[row] = [each for each in found if each in named[row]] or found
    _settle(candidates, "id or address", matches)

    taken, candidates = {person for found in candidates.values() for person in found}, {}
    for row in (each for each in named if not identified[each]):
        free = [person for person in named[row] if person not in taken]
        if fitting := [person for person in free if not _contradicts(row, person)]:
            candidates[row] = fitting
        elif free:
            matches.doubts[row] = f"its name fits {_who(free)}, but its id or address is another"
    repeats = Counter(rows)  # With an id, they are one student in two sections. With a name alone, nobody can tell.
    _settle(candidates, "name", matches, [row for row in candidates if repeats[row] > 1 and str(row) == row.name])
    matches.by_name.extend(row for row in candidates if row in matches.people)
    return matches


def _identifies(row: Listed, person: Person, has_the_name: bool) -> bool:
    address, site_ids = person.email or "", person.site_ids
    # Blackboard's id is the username. A file that no site named may be named by its author's id.
    usernames = [site_ids.get("blackboard", ""), site_ids.get("username", "")]
    handles = [*person.ids, address, *usernames, "" if person.is_nameless else person.name]
    if _overlap([*row.ids, *row.emails, *row.usernames], handles):
        return True
    # Moodle numbers its groups as it does its participants, and only a class list tells them apart.
    has_another_name = bool(row.name) and not Sender(row.name).may_be(person.name)
    may_be_a_group = row.site == "moodle" and person.position is None and has_another_name
    if _overlap([row.site_id], [site_ids.get(row.site, "")]) and not may_be_a_group:
        return True
    if (has_the_name or not row.name) and _overlap(row.usernames, [address.partition("@")[0]]):
        return True
    # A site's number may be somebody else's id at the school, so across systems the name must agree too.
    return has_the_name and _overlap([row.site_id, *row.ids, *row.usernames], [*person.ids, *site_ids.values()])


def _contradicts(row: Listed, person: Person) -> bool:
    """Whether both have a detail of the same kind. As it didn't identify them, it differs."""
    has_username = row.usernames and "blackboard" in person.site_ids
    return (
        bool((row.ids and person.ids) or (row.emails and person.email) or has_username) or row.site in person.site_ids
    )


def _overlap(some: Iterable[str], others: Iterable[str]) -> bool:
    return not {id_key(each) for each in some if each}.isdisjoint(id_key(each) for each in others if each)


def _settle(candidates: dict[Listed, list[Person]], by: str, matches: RowMatches, twice: Sequence[Listed] = ()) -> None:
    claims = Counter(person for row in [*candidates, *twice] for person in candidates[row])
    for row, found in candidates.items():
        if len(found) > 1:
            matches.doubts[row] = f"its {by} fits {_who(found)}"
        elif claims[found[0]] > 1:
            matches.doubts[row] = f"its {by} fits {_who(found)}, and so does another row's"
        else:
            matches.people[row] = found[0]


def _who(people: Iterable[Person]) -> str:
    return listing(list(map(str, people)))
