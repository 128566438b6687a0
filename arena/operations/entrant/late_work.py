"""Tells an entrant what late work costs, in a league whose marks have a price for it."""

from datetime import datetime, timedelta
from typing import NamedTuple

from arena.register.ledger.facts import HandIn
from arena.register.ledger.lateness import Allowance
from arena.register.ledger.work import Attempt, Terms, Work
from arena.text import plural

_TIMELY_WORK_COUNTS = "The last version that came on time still counts if it earns more."


class LateCost(NamedTuple):
    words: str
    rises: datetime  # when the next late day begins


def cost_of_uploading(work: Work | None, terms: Terms, moment: datetime) -> LateCost | None:
    """Say what a new version would lose if it came now, for this entry or for anybody with no extension."""
    allowance = work.allowance if work else Allowance(terms.deadline, extension=None, excuse=None)
    deadline = allowance.deadline
    days = allowance.days_late(HandIn(time=moment, senders=(), source="site", arrived=moment, timing="at"))
    if not deadline or not days or not terms.late_per_day:
        return None
    sentences = [f"The deadline was {deadline.words}.", f"A new version would now be {_days_and_cost(days, terms)}."]
    if work is None or _has_timely_work(work):
        sentences.append(_TIMELY_WORK_COUNTS)
    rises = deadline.end.astimezone(deadline.start.tzinfo) + timedelta(days=days)
    return LateCost(" ".join(sentences), rises)


def lateness_of(attempt: Attempt, work: Work, terms: Terms) -> str:
    """Say how late an upload is as things stand, and what that costs. Of one that isn't, say nothing."""
    if attempt.state == "refused" or work.is_shut_out(attempt.hand_in):
        return ""
    version = work.version_with(attempt.digest)
    days = version.days_late if version else work.allowance.days_late(attempt.hand_in)
    if not days:
        return ""
    opening = "It counts as late" if version else "If it is a new version, it counts as late"
    if not terms.late_per_day:
        return f"{opening}."
    cost = f"{opening}: it is {_days_and_cost(days, terms)}."
    return f"{cost} {_TIMELY_WORK_COUNTS}" if _has_timely_work(work) else cost


def _days_and_cost(days: int, terms: Terms) -> str:
    share = min(1, days * terms.late_per_day)
    return f"{plural(days, 'day')} late, which takes {100 * share:g}% off its mark"


def _has_timely_work(work: Work) -> bool:
    return any(not version.is_late for version in work.versions)
