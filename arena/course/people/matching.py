"""Says which known person is meant by a row, a sender or a typed text. What is in doubt stays unmatched.

Every function is pure. It takes the known people as `Details` under keys of the caller's choice, such as the register's
ids, and answers with those keys:

    match_class_list(rows, people)    the rows of a new class list, which may correct what is known
    match_senders(senders, people)    a download's senders. For a list that comes after the work, `people` are its rows
    possible_authors(senders, people) all whom an unmatched sender may be
    match_gradebook(rows, people)     the rows of a gradebook
    who_fits(text, people)            a typed WHO

A known person needs a `name`, and may have `ids`, an `email` and `accounts`. Give them their `bot` too, for a row or a
file to be known by it, and their `team`, for a group's submission to be.

Each source has a table of rules, which are tried in order on all that is still unmatched. A rule picks people by the
`Clues`. Of several, it keeps the closest, so an exact spelling wins. It makes a match if one person is left, whom
nothing else claims by the same rule. Nobody is matched twice, and the order of the rows makes no difference.
"""

import os
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Generic, NamedTuple, TypeVar

from arena.course.people.clues import Clues, Directory, Found
from arena.course.people.details import Details
from arena.course.people.sender import Sender
from arena.errors import ArenaError
from arena.text import listing

Key = TypeVar("Key", bound=Hashable)


class _Rule(NamedTuple):
    by: str  # what a reason calls it
    picks: Callable[[Clues], Found]
    may_pass: bool = False  # What it can't decide goes on to the next rule. Otherwise that is in doubt.
    minds_the_name: bool = False  # It is in doubt if the name is not theirs, but somebody else's.


def _identified(clues: Clues) -> Found:
    return clues.id | clues.address | (clues.foreign_id & clues.name)


def _name_rules(*unless_another: str, may_pass: bool = False) -> tuple[_Rule, _Rule]:
    """Go by the exact name, or by a loose spelling if nobody has the exact one."""

    def exact(clues: Clues) -> Found:
        return clues.without_another(clues.exact_name, *unless_another)

    def loose(clues: Clues) -> Found:
        return exact(clues) or clues.without_another(clues.name, *unless_another)

    return _Rule("name", exact, may_pass), _Rule("name", loose, may_pass)


def _only_a_bot(clues: Clues) -> Found:
    """Pick by the bot's name, where neither side has anything better."""
    row = clues.details
    if row.ids or row.email or row.team:
        return set()
    return clues.without_another(clues.without_any(clues.bot, "id", "address"), "username")


# A list may correct any one detail, so two that agree count for more than one that differs.
_CLASS_LIST_RULES = (
    _Rule("id", lambda clues: clues.id & clues.name, may_pass=True),
    _Rule("address", lambda clues: clues.address & clues.name, may_pass=True),
    _Rule("address", lambda clues: clues.without_another(clues.address, "id"), may_pass=True),
    _Rule("bot", lambda clues: clues.bot & clues.name, may_pass=True),
    _Rule("id", lambda clues: clues.foreign_id & clues.name, may_pass=True),
    *_name_rules("id", "address", "username", may_pass=True),
    _Rule("id", lambda clues: clues.id | clues.moodle_number, may_pass=True, minds_the_name=True),
    _Rule("bot", _only_a_bot, may_pass=True),
    *_name_rules("id", "address", "username"),
)
# A site's id need not be the school's, so one that differs says nothing against a name.
_SENDER_RULES = (
    _Rule("id", _identified, minds_the_name=True),
    _Rule("id", lambda clues: clues.login, minds_the_name=True),
    _Rule("account", lambda clues: clues.cloned_account if clues.site else set(), minds_the_name=True),
    *_name_rules(),
    _Rule("name", lambda clues: set() if clues.site or clues.name else clues.named_after_login | clues.named_after_bot),
    _Rule("account", lambda clues: set() if clues.name else clues.cloned_account),
)
_GRADEBOOK_RULES = (
    _Rule("id or address", _identified, minds_the_name=True),
    _Rule("id or address", lambda clues: clues.named_by_id, minds_the_name=True),
    _Rule("username", lambda clues: set() if clues.details.name else clues.login),
    *_name_rules("id", "address", "username", "canvas", "moodle"),
)


def match_class_list(rows: Sequence[Details], people: Mapping[Key, Details]) -> dict[Details, Key]:
    """Say who each row of a class list is. The rows that are left out are newcomers.

    Raises ArenaError for a row that may or may not be somebody known.
    """
    keys = list(people)
    directory = Directory(people.values())
    outcome = _apply(_CLASS_LIST_RULES, {number: Clues(row, directory) for number, row in enumerate(rows)})
    if outcome.doubts:
        number = min(outcome.doubts)
        raise _unclear_row(rows[number], outcome.doubts[number], directory)
    return {rows[number]: keys[place] for number, place in sorted(outcome.matched.items())}


@dataclass
class SenderMatches(Generic[Key]):
    """Each sender is in just one of these."""

    people: dict[Sender, Key] = field(default_factory=dict)
    # These have a team's name, and an id that is no member's own. The members are in the order that they were given.
    groups: dict[Sender, list[Key]] = field(default_factory=dict)
    unmatched: dict[Sender, str] = field(default_factory=dict)  # with the reason, as in "its name fits A and B"


def match_senders(senders: Sequence[Sender], people: Mapping[Key, Details]) -> SenderMatches[Key]:
    """Say which person or team each submission of one download is from."""
    keys = list(people)
    directory = Directory(people.values())
    senders = list(dict.fromkeys(senders))
    clones = _accounts_of_clones(senders)
    clues = [Clues(sender.details, directory, sender.site, clones.get(sender, "")) for sender in senders]
    teams = [frozenset(_team_of(own)) for own in clues]
    claims = Counter(teams)
    outcome = _apply(_SENDER_RULES, {number: own for number, own in enumerate(clues) if not teams[number]})

    matches: SenderMatches[Key] = SenderMatches()
    for number, sender in enumerate(senders):
        team = teams[number]
        if number in outcome.matched:
            matches.people[sender] = keys[outcome.matched[number]]
        elif not team:
            doubt = outcome.doubts.get(number)
            matches.unmatched[sender] = _why_unmatched(sender, clues[number], doubt, directory)
        elif others := clues[number].name or (clues[number].id if sender.site == "canvas" else None):
            members = _who(team, directory)
            matches.unmatched[sender] = f"it fits the team of {members}, but also {_who(others, directory)}"
        elif claims[team] > 1:
            matches.unmatched[sender] = f"it fits the team of {_who(team, directory)}, and so does another submission"
        else:
            matches.groups[sender] = [keys[place] for place in sorted(team)]
    return matches


def possible_authors(senders: Sequence[Sender], people: Mapping[Key, Details]) -> dict[Sender, list[Key]]:
    """For each sender, find everybody whom any rule picks, however many that is."""
    keys = list(people)
    directory = Directory(people.values())
    clones = _accounts_of_clones(senders)
    authors = {}
    for sender in senders:
        clues = Clues(sender.details, directory, sender.site, clones.get(sender, ""))
        found = _team_of(clues).union(*(rule.picks(clues) for rule in _SENDER_RULES))
        authors[sender] = [keys[place] for place in sorted(found)]
    return authors


@dataclass
class RowMatches(Generic[Key]):
    """A row that is in neither `people` nor `doubts` is a stranger's."""

    people: dict[Details, Key] = field(default_factory=dict)
    doubts: dict[Details, str] = field(default_factory=dict)  # with the reason
    by_name: list[Details] = field(default_factory=list)  # those of `people` with nothing else to go by


def match_gradebook(rows: Sequence[Details], people: Mapping[Key, Details]) -> RowMatches[Key]:
    """Say who each row of a gradebook is: by id, address or account, or else by a name that nothing contradicts."""
    keys = list(people)
    directory = Directory(people.values())
    # Rows that are alike are one student in two sections, if they have an id. With a name alone, nobody can tell.
    first_alike: dict[Details, int] = {}
    numbers = [
        first_alike.setdefault(replace(row, line=0), number) if row.identifier else number
        for number, row in enumerate(rows)
    ]
    clues = {number: Clues(rows[number], directory) for number in numbers}
    outcome = _apply(_GRADEBOOK_RULES, clues)

    matches: RowMatches[Key] = RowMatches()
    for row, number in zip(rows, numbers, strict=True):
        if number in outcome.matched:
            matches.people[row] = keys[outcome.matched[number]]
            if outcome.matched_by[number] == "name":
                matches.by_name.append(row)
        elif number in outcome.doubts:
            matches.doubts[row] = outcome.doubts[number].in_words(directory, "another row's")
        elif namesakes := _closest(clues[number].name, clues[number]) - outcome.taken:
            matches.doubts[row] = f"its name fits {_who(namesakes, directory)}, but its id or address is another"
    return matches


def who_fits(text: str, people: Mapping[Key, Details], *, loosely: bool = True) -> list[Key]:
    """Find all who have this id, address, account or name, in the order that they were given.

    If nobody has, a name may be spelt `loosely`: with other punctuation, or else with other accents or word order.
    """
    keys = list(people)
    clues = Clues(Details(text.strip()), Directory(people.values()))
    found = clues.typed_id | clues.literal_name
    if loosely and not found:
        found = clues.exact_name or clues.name
    return [keys[place] for place in sorted(found)]


class _Doubt(NamedTuple):
    by: str
    fits: Found
    named: Found | None = None  # the others, whose name it has

    def in_words(self, directory: Directory, rival: str) -> str:
        reason = f"its {self.by} fits {_who(self.fits, directory)}"
        if self.named:
            return f"{reason}, but its name fits {_who(self.named, directory)}"
        return reason if len(self.fits) > 1 else f"{reason}, and so does {rival}"


@dataclass
class _Outcome:
    """What the rules made of each row or sender, by its number."""

    matched: dict[int, int] = field(default_factory=dict)
    matched_by: dict[int, str] = field(default_factory=dict)
    doubts: dict[int, _Doubt] = field(default_factory=dict)
    taken: Found = field(default_factory=set)  # They are matched, or a rule couldn't decide about them.


def _apply(rules: Sequence[_Rule], asked: Mapping[int, Clues]) -> _Outcome:
    outcome = _Outcome()
    for rule in rules:
        candidates = {}
        for number, clues in asked.items():
            if number in outcome.matched or number in outcome.doubts:
                continue
            found = rule.picks(clues) - outcome.taken
            if not found:
                continue
            named = clues.name - outcome.taken
            if rule.minds_the_name and named and named.isdisjoint(found):
                outcome.doubts[number] = _Doubt(rule.by, found, named)
            else:
                candidates[number] = _closest(found, clues)
        _settle(rule, candidates, outcome)
    return outcome


def _closest(found: Found, clues: Clues) -> Found:
    if len(found) > 1:
        for closer in clues.id & clues.address, clues.name, clues.exact_name, clues.literal_name:
            found = found & closer or found
    return found


def _settle(rule: _Rule, candidates: Mapping[int, Found], outcome: _Outcome) -> None:
    claims = Counter(place for found in candidates.values() for place in found)
    for number, found in candidates.items():
        place = min(found)
        if len(found) == 1 and claims[place] == 1:
            outcome.matched[number] = place
            outcome.matched_by[number] = rule.by
            outcome.taken.add(place)
        elif not rule.may_pass:
            outcome.doubts[number] = _Doubt(rule.by, found)
            outcome.taken.update(found)


def _accounts_of_clones(senders: Sequence[Sender]) -> dict[Sender, str]:
    """Find each clone's account. Where no site named them, it is what follows the start that their names share."""
    accounts = {sender: sender.id or "" for sender in senders if sender.site == "github"}
    hyphenated = [sender for sender in senders if not sender.site and "-" in sender.name]
    start = os.path.commonprefix([sender.name for sender in hyphenated])  # noqa: RUF071
    shared, hyphen, _ = start.rpartition("-")
    if hyphen and len(hyphenated) > 1:
        accounts |= {sender: sender.name.removeprefix(f"{shared}-") for sender in hyphenated}
    return accounts


def _team_of(clues: Clues) -> Found:
    """Find the members of the team that a submission is named after, unless it is one member's own."""
    if clues.site == "gradescope":  # It names the members.
        return set()
    if not clues.site:
        is_a_teams_bot = len(clues.named_after_bot) > 1 and not (clues.id or clues.name)
        return clues.named_after_bot if is_a_teams_bot else set()
    team = clues.named_after_team
    has_a_members_id = clues.site == "canvas" and team & clues.id  # Only Canvas gives a group's files a person's id.
    return set() if has_a_members_id or team & clues.name else team


def _why_unmatched(sender: Sender, clues: Clues, doubt: _Doubt | None, directory: Directory) -> str:
    if doubt:
        return doubt.in_words(directory, "another submission")
    for rule in _SENDER_RULES:
        if taken := rule.picks(clues):
            return _Doubt(rule.by, taken).in_words(directory, "another submission")
    return "it is anonymous" if sender.is_anonymous else "nobody on the list has its id or name"


def _unclear_row(row: Details, doubt: _Doubt, directory: Directory) -> ArenaError:
    person = directory.people[min(doubt.fits)]
    if doubt.named:
        namesake = directory.people[min(doubt.named)]
        return ArenaError(
            f"line {row.line} of the class list has the id of {person}, but the name of {namesake}; "
            "to say who is meant, add their address or their bot's name to the row"
        )
    return ArenaError(
        f"line {row.line} of the class list may or may not be {person}, since the name is shared; "
        "to say who is meant, add their id, their address or their bot's name to the row"
    )


def _who(found: Iterable[int], directory: Directory) -> str:
    return listing(sorted(str(directory.people[place]) for place in found))
