"""Whether a bot beats a baseline."""

import math
from typing import Literal, NamedTuple

from arena.ratings.share import Share
from arena.referee.block import BLOCK_DEALS
from arena.rounding import percentage, rounded
from arena.schedule.schedule import Schedule

_ROOM = 1.5  # An interval that is this much narrower than the gap will probably clear it.
_MOST_TIMES_THE_GAMES = 100


class Beats(NamedTuple):
    share: float | None = None
    low: float | None = None
    high: float | None = None
    verdict: Literal["yes", "no", "undecided"] = "undecided"
    games_to_settle: int | None = None  # a value for `games`, if one within reason would do
    games: int = 0

    def in_words(self) -> str:
        if self.share is None:
            return "undecided: they haven't met" if self.verdict == "undecided" else self.verdict
        share, low, high = (percentage(figure or 0, 1, 0.5) for figure in (self.share, self.low, self.high))
        words = f"{self.verdict}, {share} ({low} to {high})"
        if self.verdict != "undecided":
            return words
        return f"{words}; " + (f"try games: {self.games_to_settle}" if self.games_to_settle else "too close to settle")


def judge(found: Share | None, schedule: Schedule | None = None) -> Beats:
    """Without a schedule, there will be no more games."""
    if found is None:
        return Beats()
    figures = round(found.share, 4), rounded(found.low, 4, 0.5), rounded(found.high, 4, 0.5)
    if found.low > 0.5 or found.high < 0.5:
        return Beats(*figures, "yes" if found.low > 0.5 else "no", games=found.games)
    gap, margin = abs(found.share - 0.5), max(found.high - found.share, found.share - found.low)
    if not schedule or _ROOM * margin > gap * math.sqrt(_MOST_TIMES_THE_GAMES):
        return Beats(*figures, games=found.games)
    block = BLOCK_DEALS * schedule.seats
    games = schedule.games_per_match * (_ROOM * margin / gap) ** 2
    return Beats(*figures, "undecided", math.ceil(games / block) * block, found.games)
