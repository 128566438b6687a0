"""An axis on which ratings are drawn."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from arena.contests.league.standings import Standing

_TICK_STEPS = (5, 10, 20, 50, 100, 200, 500, 1000, 2000)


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
