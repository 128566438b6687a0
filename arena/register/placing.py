"""Moves people between entries. Who shares which work then follows from the facts, in `ledger.sharing`.

An entry's games go by its key. So wherever one side has played and the other hasn't, everybody goes on in the entry
that has, and no game is played again.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from arena.intake.bots import name_key
from arena.register.change import Change
from arena.register.ledger.facts import LONG_AGO, Enrolled, NameOrigin, Opened, Placed, Renamed, Role, Tied
from arena.register.ledger.people import Entry, Person
from arena.register.names import free_name, is_taken
from arena.register.neutral_names import draw_name


def enrol(change: Change, role: Role) -> Person:
    return change.ledger.everyone[change.add(Enrolled(role=role)).id]


def give_an_entry(change: Change, person: Person, wanted_name: str | None, origin: NameOrigin = "typed") -> Entry:
    """Put somebody in a new entry, under the wanted name or one like it. With none, it gets a neutral name."""
    if wanted_name:
        opened = Opened(name=_free(change, wanted_name), origin=origin)
    else:
        opened = Opened(name=_neutral_name(change, person), origin="neutral")
    entry = change.ledger.all_entries[change.add(opened).id]
    change.add(Placed(person=person.id, entry=entry.id))
    return entry


def rename(change: Change, entry: Entry, name: str, origin: NameOrigin = "typed") -> None:
    if name != entry.name:
        change.add(Renamed(entry=entry.id, name=name, origin=origin))


def cover(change: Change, entry: Entry) -> None:
    """Give a bot a neutral name in place of one that says who somebody is."""
    rename(change, entry, _neutral_name(change, next(iter(entry.people), None)), "cover")


def cover_personal_names(change: Change) -> list[Entry]:
    """Cover each name that nobody typed as a bot's, and that has turned out to say who somebody is."""
    exposed = [entry for entry in change.ledger.all_entries.values() if _exposes_somebody(change, entry)]
    for entry in exposed:
        cover(change, entry)
    return exposed


def join(change: Change, person: Person, team: Entry, *, as_guest: bool) -> Entry:
    """Let somebody share a team's bot. Returns the entry that they are all in, which has the team's name."""
    own = person.entry
    if own is team:
        return team
    if _should_go_on_in(change, own, person, instead_of=team):
        _move_everybody(change, team, into=own)
        team = own
    change.add(Placed(person=person.id, entry=team.id, as_guest=as_guest))
    return team


def leave(change: Change, person: Person) -> None:
    """Take somebody out of their team, and back to the entry that they had. A pair is then as it was before."""
    team = person.entry
    others = [stay.person for stay in team.present if stay.person is not person]
    is_founder = team.stays[0].person is person
    if is_founder and len(others) == 1 and _entry_left_by(others[0]):
        _go_back(change, others[0])
        change.add(Placed(person=person.id, entry=team.id))
    else:
        _go_back(change, person)


def tie(
    change: Change, sender: Person, people: Sequence[Person], *, lends_accounts: bool = True, is_firm: bool = False
) -> None:
    """Record who a sender is. Its work, and all that was decided about it, is then theirs."""
    owner = people[0]
    own = sender.entry if sender.stays and not sender.tie else None
    takes_its_place = own is not None and not owner.stays
    goes_on_there = own is not None and bool(owner.stays) and _should_go_on_in(change, own, sender, owner.entry)
    has_team_mates = own is not None and len(own.people) > 1
    owners = tuple(person.id for person in people)
    for alias in list(sender.aliases):
        assert alias.tie
        still_owners = [other for other in alias.tie.people if other != sender.id and other not in owners]
        change.add(replace(alias.tie, time=LONG_AGO, people=(*owners, *still_owners)))
    change.add(Tied(person=sender.id, people=owners, lends_accounts=lends_accounts, is_firm=is_firm))
    if own is None:
        return
    if takes_its_place:
        change.add(Placed(person=owner.id, entry=own.id))
    elif goes_on_there:
        _move_everybody(change, owner.entry, into=own)
    elif has_team_mates and len(owner.entry.people) == 1:
        join(change, owner, own, as_guest=False)


def untie(change: Change, claim: Person) -> None:
    """Let a claim stand for itself again, alone in its own entry and under a neutral name."""
    own = claim.entry
    change.add(Tied(person=claim.id, people=()))
    if own.present:
        _vacate(change, own)
    holder = change.ledger.entry_named(own.first_name)
    is_free = holder is None or holder is own or not holder.people
    rename(change, own, own.first_name if is_free else _neutral_name(change, claim), "neutral")
    change.add(Placed(person=claim.id, entry=own.id))


def _vacate(change: Change, entry: Entry) -> None:
    """Move everybody back to the entry from which they came, or else to a new one."""
    earlier = _entry_left_by(entry.present[0].person)
    if earlier is None:
        opened = change.add(Opened(name=_neutral_name(change), origin="neutral"))
        earlier = change.ledger.all_entries[opened.id]
    for stay in entry.present:
        change.add(Placed(person=stay.person.id, entry=earlier.id, as_guest=stay.as_guest))
    if entry.name != entry.first_name:  # The name is theirs, and not the claim's.
        _take_over_name(change, earlier, entry.name, entry.name_origin)


def _should_go_on_in(change: Change, own: Entry, person: Person, instead_of: Entry) -> bool:
    """Whether somebody has an entry to themselves, and the only work so far."""
    is_alone = [stay.person for stay in own.present] == [person]
    return is_alone and bool(change.work(own).versions) and not change.work(instead_of).versions


def _move_everybody(change: Change, source: Entry, *, into: Entry) -> None:
    """The entry takes their name along with them."""
    for stay in source.present:
        change.add(Placed(person=stay.person.id, entry=into.id, as_guest=stay.as_guest))
    _take_over_name(change, into, source.name, source.name_origin)


def _take_over_name(change: Change, entry: Entry, name: str, origin: NameOrigin) -> None:
    """A cover is a plain neutral name wherever else it is used."""
    rename(change, entry, name, "neutral" if origin == "cover" else origin)


def _go_back(change: Change, person: Person) -> None:
    team = person.entry
    earlier = _entry_left_by(person)
    if earlier is None:
        give_an_entry(change, person, _name_from_the_list(change, person))
        return
    change.add(Placed(person=person.id, entry=earlier.id))
    holders = [entry for entry in change.ledger.entries() if name_key(entry.name) == name_key(earlier.name)]
    if team in holders and team.former_names:  # The team had borrowed the name.
        before = team.namings[-2]
        _take_over_name(change, team, _free(change, before.name), before.origin)
    elif len(holders) > 1:
        _take_over_name(change, earlier, _free(change, earlier.name), earlier.name_origin)
    elif _was_hidden(change, earlier.name):
        cover(change, earlier)
    cover_personal_names(change)


def _name_from_the_list(change: Change, person: Person) -> str | None:
    name = person.listed.bot if person.listed else None
    return None if not name or is_taken(change.ledger, name) or _was_hidden(change, name) else name


def _was_hidden(change: Change, name: str) -> bool:
    """Whether a bot has given up this name, which says who somebody is. It mustn't come back by itself."""
    was_given_up = any(name in entry.former_names for entry in change.ledger.all_entries.values())
    return was_given_up and change.personal_names.may_say_who(name)


def _exposes_somebody(change: Change, entry: Entry) -> bool:
    if entry.name_origin == "typed":
        return False
    rows = [person.listed for person in entry.people if person.listed]
    if any(name_key(entry.name) == name_key(name) for row in rows for name in (row.bot, row.team) if name):
        return False  # The class list has since given the very same name.
    names = change.personal_names
    if entry.name_origin == "borrowed":
        return names.says_who(entry.name)
    # A neutral name may share a word with a latecomer's, and say nothing of them.
    return bool(names.called(entry.name)) or not names.named_in(entry.name).isdisjoint(entry.people)


def _neutral_name(change: Change, owner: Person | None = None) -> str:
    """What somebody typed at the class's link counts only for their own bot, or they could use up all the words."""

    def is_usable(name: str) -> bool:
        named = change.personal_names.named_in(name)
        names_somebody = any(person is owner or person.tie or not person.came_by_link for person in named)
        return not names_somebody and not is_taken(change.ledger, name)

    return draw_name(is_usable)


def _entry_left_by(person: Person) -> Entry | None:
    """Find the last entry that they were in, and that nobody is in now."""
    return next((stay.entry for stay in reversed(person.stays) if not stay.entry.present), None)


def _free(change: Change, name: str) -> str:
    return free_name(name, lambda candidate: is_taken(change.ledger, candidate))
