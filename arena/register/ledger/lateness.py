"""How late a hand-in is."""

from datetime import datetime, timedelta
from typing import NamedTuple

from arena.config.deadline import Deadline
from arena.register.ledger.facts import Excused, HandIn, Timing


class Allowance(NamedTuple):
    """The time that an entry has."""

    league_deadline: Deadline | None
    extension: Deadline | None  # the latest that one of its people has
    excuse: Excused | None  # likewise
    takes_late_work: bool = False  # The marks have a price for it.

    @property
    def is_extended(self) -> bool:
        """An extension never gives less time than the class has."""
        if not self.extension or not self.league_deadline:
            return False
        return self.extension.end > self.league_deadline.end

    @property
    def deadline(self) -> Deadline | None:
        return self.extension if self.is_extended else self.league_deadline

    def excuses(self, hand_in: HandIn) -> bool:
        return self.excuse is not None and happened(hand_in) <= self.excuse.time

    def days_late(self, hand_in: HandIn) -> int:
        """Count each day begun. Work that is late by an unknown time is one day late."""
        if hand_in.timing in ("on_time", "unknown") or self.excuses(hand_in):
            return 0
        if hand_in.timing == "late":
            # Whoever called it late may not have known of the extension, within which Arena already had it.
            own_deadline = self.deadline or self.extension  # A course site may have one where the league has none.
            is_covered = self.extension and own_deadline and hand_in.arrived < own_deadline.end
            return 0 if is_covered else 1
        deadline = self.deadline
        if deadline is None or hand_in.arrived < deadline.end:
            return 0
        return _days_begun(deadline, hand_in.arrived) if hand_in.timing == "at" else 1

    def is_in_doubt(self, hand_in: HandIn) -> bool:
        """Whether work that is late for the class, by an unknown time, may have been in time for this entry."""
        has_no_time = hand_in.timing in ("late", "by")
        return has_no_time and self.extension is not None and self.days_late(hand_in) > 0


def happened(hand_in: HandIn) -> datetime:
    """Give the latest moment at which it can have come. A time that was given for the future moves nothing."""
    return min(hand_in.arrived, hand_in.time)


def timing_when_called_late(deadline: Deadline | None, moment: datetime) -> Timing:
    """Where the deadline explains why the organiser calls work late, moving the deadline can put it right."""
    return "by" if deadline and moment >= deadline.end else "late"


def _days_begun(deadline: Deadline, moment: datetime) -> int:
    """A late day ends at the deadline's clock time in its zone, so it has 25 hours when the clocks go back."""
    end_of_day = deadline.end.astimezone(deadline.start.tzinfo)
    days = max(1, (moment - deadline.end).days)
    while moment >= end_of_day + timedelta(days=days):  # Adding days to a local time keeps its clock time.
        days += 1
    return days
