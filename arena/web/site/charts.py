"""The numbers behind the drawings: an axis for ratings, and a bot's habits beside the field's."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from arena.contests.league.standings import Standing
from arena.report.habits import LOSSES, ODDS_BANDS, Habits

_TICK_STEPS = (5, 10, 20, 50, 100, 200, 500, 1000, 2000)

Ratio = tuple[int, int]  # a part, and its whole


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    most_steps: int = 5  # between ticks, so that their labels have room

    @classmethod
    def around(cls, intervals: Sequence[tuple[float, float]], most_steps: int = 5) -> Self:
        low, high = min((low for low, _ in intervals), default=1400), max((high for _, high in intervals), default=1600)
        margin = max((high - low) * 0.04, 5)
        return cls(low - margin, high + margin, most_steps)

    @classmethod
    def for_standings(cls, rows: Sequence[Standing]) -> Self:
        """A bot that never wins is left off the scale: it would squeeze all the others into one corner."""
        winners = [row for row in rows if row.wins]
        return cls.around([(row.low, row.high) for row in (winners if len(winners) > 1 else rows) if row.rated])

    @property
    def ticks(self) -> range:
        step = next((step for step in _TICK_STEPS if self.high - self.low <= step * self.most_steps), _TICK_STEPS[-1])
        return range(math.ceil(self.low / step) * step, math.floor(self.high) + 1, step)

    def at(self, elo: float) -> str:
        """As an SVG length."""
        return f"{min(max((elo - self.low) / (self.high - self.low), 0), 1):.1%}"


class Comparison(NamedTuple):
    label: str
    own: Ratio
    field: Ratio


def compare_habits(own: Habits, field: Habits) -> dict[str, list[Comparison]]:
    with_calza = bool(own.dice_won_back or field.dice_won_back)
    theirs = _shares(field, with_calza)
    return {
        group: [Comparison(label, share, theirs[group][label]) for label, share in shares.items()]
        for group, shares in _shares(own, with_calza).items()
    }


def _shares(of: Habits, with_calza: bool) -> dict[str, dict[str, Ratio]]:
    return {
        "losses": {words.capitalize(): (of.dice_lost[cause], of.dice_lost.total()) for cause, words in LOSSES.items()},
        "moves": {
            "Bids that were false": (of.false_bids, of.bids),
            "Bids under 50% likely": (of.long_shots, of.bids),
            "Bids that it challenged": (of.challenged.total(), of.faced.total()),
            "Challenges that were right": (of.challenged_rightly.total(), of.challenged.total()),
            "Spot ons that were right": (of.right_spot_ons, of.spot_ons),
            **({"Spot ons that won a die back": (of.dice_won_back, of.spot_ons)} if with_calza else {}),
        },
        "challenges": {f"{odds} likely": (of.challenged[band], of.faced[band]) for band, odds in enumerate(ODDS_BANDS)},
    }
