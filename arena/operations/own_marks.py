"""Lets the teacher give somebody a mark of their own."""

import math
import re

from arena.course.people.finding import Who, find
from arena.errors import ArenaError
from arena.league import OpenLeague
from arena.operations.outcome import Outcome, deciding
from arena.register.ledger.facts import Overridden
from arena.text import printable

MOST_POINTS = 100_000


def read_points(text: str, what: str = "a mark") -> float:
    """Read a mark that somebody has typed, with a decimal point or a decimal comma."""
    if not re.fullmatch(r"\d{1,6}([.,]\d{1,2})?", text.strip(), re.ASCII):
        raise ArenaError(f"{what} must be a number with at most two decimals, such as 0 or 87.5")
    return float(text.replace(",", "."))


def give_mark(league: OpenLeague, who: Who, points: float, reason: str) -> Outcome:
    """Set one person's mark, whatever their bot earns. Their feedback shows it with the reason."""
    scheme = league.tournament.marks
    if scheme is None:
        raise ArenaError(f"this league gives no marks; add to {league.paths.file} a line such as marks: {{sound: 10}}")
    if not math.isfinite(points) or not 0 <= points <= MOST_POINTS:
        raise ArenaError(f"a mark must be a number from 0 to {MOST_POINTS:,}")
    reason = printable(" ".join(reason.split()))
    if not reason:
        raise ArenaError("a mark of your own needs a reason, which the student will read")
    points = round(points, 2)
    with deciding(league, "mark") as (change, outcome):
        found = find(change.ledger, who)
        found.require_in_the_class()
        person = found.one_person()
        change.add(Overridden(person=person.id, mark=points, reason=reason))
        outcome.say(f"{person} now has {points:g} of {scheme.out_of:g}, whatever their bot earns.")
        if points > scheme.out_of:
            outcome.say("That is more than full marks.")
        if len(person.entry.members) > 1:
            outcome.say("It is theirs alone: the rest of their team keep their marks.")
    return outcome


def take_back_mark(league: OpenLeague, who: Who) -> Outcome:
    """Let somebody's mark follow from their bot again."""
    with deciding(league, "mark") as (change, outcome):
        person = find(change.ledger, who).one_person()
        overridden = [alias for alias in person.selves if alias.override]
        for alias in overridden:
            change.add(Overridden(person=alias.id, mark=None))
        if overridden:
            outcome.say(f"The mark of {person} follows from their bot again.")
        else:
            outcome.say(f"Nothing has changed: {person} has no mark of your own.")
    return outcome
