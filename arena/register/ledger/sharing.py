"""Whose work is whose.

Work belongs to the person who handed it in, and so does a choice of what plays. A team shares all that its people have.
Whoever leaves takes their own along, and keeps what the team handed in while they were in it.
"""

from collections.abc import Iterator
from datetime import datetime

from arena.register.ledger.facts import Chosen, HandIn
from arena.register.ledger.lateness import happened
from arena.register.ledger.people import Entry, Person

Deed = HandIn | Chosen


def deeds_of(entry: Entry) -> list[list[Deed]]:
    """List the hand-ins and choices that count for an entry: the team's own, and then what each guest brought along.

    Each list is in the order of time. Whoever has been there longest is no guest, though they may have come as one.
    """
    hosts = [stay.person for position, stay in enumerate(entry.present) if position == 0 or not stay.as_guest]
    guests = [stay.person for stay in entry.present if stay.person not in hosts]
    listed: set[int] = set()
    lists = []
    for people in hosts, *([guest] for guest in guests):
        held = {deed.id: (moment, deed) for person in people for moment, deed in held_by(person)}
        new = [(moment, deed) for moment, deed in held.values() if deed.id not in listed]
        lists.append([deed for _, deed in sorted(new, key=_order_in_time)])
        listed.update(held)
    return lists


def _order_in_time(dated: tuple[datetime, Deed]) -> tuple[datetime, int, int]:
    moment, deed = dated
    return moment, deed.sequence if isinstance(deed, HandIn) else 0, deed.id


def held_by(person: Person) -> Iterator[tuple[datetime, Deed]]:
    """Yield a person's own deeds, and those of each team-mate from while the two were in one entry."""
    yield from _done_by(person)
    for own_stay in (stay for alias in person.selves for stay in alias.stays):
        for mates_stay in own_stay.entry.stays:
            if mates_stay.person is not own_stay.person:
                for moment, deed in _done_by(mates_stay.person):
                    if own_stay.covers(moment) and mates_stay.covers(moment):
                        yield moment, deed


def _done_by(person: Person) -> Iterator[tuple[datetime, Deed]]:
    for alias in person.selves:
        numbered = [hand_in for hand_in in alias.hand_ins if hand_in.sequence]
        for hand_in in alias.hand_ins:
            yield _latest_moment(hand_in, numbered), hand_in
        for choice in alias.choices:
            yield choice.time, choice


def _latest_moment(hand_in: HandIn, numbered: list[HandIn]) -> datetime:
    """Work came before all that its course site gave a higher number, even if Arena got that first."""
    if not hand_in.sequence:
        return happened(hand_in)
    return min(happened(other) for other in numbered if other is hand_in or other.sequence > hand_in.sequence)
