"""The numbers behind the drawings: an axis for ratings, and a bot's habits beside the field's."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Self

from arena.league.standings import Standing
from arena.report.habits import LOSSES, ODDS_BANDS, Habits

_TICK_STEPS = (10, 20, 50, 100, 200, 500, 1000, 2000)
_MOST_TICKS = 5

Share = tuple[int, int]  # a part, and its whole


@dataclass(frozen=True)
class Axis:
    low: float
    high: float

    @classmethod
    def around(cls, intervals: Sequence[tuple[float, float]]) -> Self:
        low, high = min((low for low, _ in intervals), default=1400), max((high for _, high in intervals), default=1600)
        margin = max((high - low) * 0.04, 5)
        return cls(low - margin, high + margin)

    @classmethod
    def for_standings(cls, rows: Sequence[Standing]) -> Self:
        """A bot that never wins is left off the scale: it would squeeze all the others into one corner."""
        winners = [row for row in rows if row.wins]
        return cls.around([(row.low, row.high) for row in (winners if len(winners) > 1 else rows) if row.rated])

    @property
    def ticks(self) -> range:
        step = next((step for step in _TICK_STEPS if self.high - self.low <= step * _MOST_TICKS), _TICK_STEPS[-1])
        return range(math.ceil(self.low / step) * step, math.floor(self.high) + 1, step)

    def at(self, elo: float) -> str:
        """As an SVG length."""
        return f"{min(max((elo - self.low) / (self.high - self.low), 0), 1):.1%}"


class Comparison(NamedTuple):
    label: str
    own: Share
    field: Share


def compare_habits(own: Habits, field: Habits) -> dict[str, list[Comparison]]:
    def row(label: str, share: Callable[[Habits], Share]) -> Comparison:
        return Comparison(label, share(own), share(field))

    def lost_by(cause: str, habits: Habits) -> Share:
        return habits.dice_lost[cause], habits.dice_lost.total()

    def challenged_at(band: int, habits: Habits) -> Share:
        return habits.challenged[band], habits.faced[band]

    return {
        "losses": [row(words.capitalize(), partial(lost_by, cause)) for cause, words in LOSSES.items()],
        "moves": [
            row("Bids that were false", lambda h: (h.false_bids, h.bids)),
            row("Bids under 50% likely", lambda h: (h.long_shots, h.bids)),
            row("Bids that it challenged", lambda h: (h.challenged.total(), h.faced.total())),
            row("Challenges that were right", lambda h: (h.challenged_rightly.total(), h.challenged.total())),
            row("Spot ons that were right", lambda h: (h.right_spot_ons, h.spot_ons)),
        ],
        "challenges": [row(f"{odds} likely", partial(challenged_at, band)) for band, odds in enumerate(ODDS_BANDS)],
    }
