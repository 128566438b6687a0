"""Decides which of two bots is stronger, and when a duel has played enough to say."""

from typing import Literal

from arena.intake.bots import Bot
from arena.lab.duels.contest import Contest
from arena.lab.duels.field import Field
from arena.ratings.comparison import Estimate
from arena.ratings.share import elo_between

DuelVerdict = Literal["a_stronger", "b_stronger", "no_difference", "undecided"]


class Duel(Contest):
    """A against B. With `not_worse`, the only question is whether A is at most so many Elo behind."""

    def __init__(
        self,
        a: Bot,
        b: Bot,
        rivals: Field | None = None,
        *,
        is_length_fixed: bool,
        margin: float = 0,
        not_worse: float | None = None,
    ) -> None:
        super().__init__([a, b], rivals)
        self.may_stop_early = not is_length_fixed
        self.margin = margin
        self.not_worse = not_worse

    @property
    def lead(self) -> Estimate:
        """The share of its rivals that A finished ahead of, less B's."""
        return self.ahead.lead(looks=None if self.may_stop_early else 1)

    @property
    def gap(self) -> Estimate:
        """The lead in Elo."""
        lead = self.lead
        if self.field:
            middle = sum(self.ahead.shares) / 2
            return Estimate(*(elo_between(middle + figure / 2, middle - figure / 2) for figure in lead))
        shares = self.ahead.fitted_share, (1 + lead.low) / 2, (1 + lead.high) / 2
        return Estimate(*map(elo_between, shares))

    @property
    def verdict(self) -> DuelVerdict:
        if self.unplayable:
            return "undecided"
        gap = self.gap
        if gap.low > 0:
            return "a_stronger"
        if gap.high < 0:
            return "b_stronger"
        return "no_difference" if -self.margin < gap.low and gap.high < self.margin else "undecided"

    @property
    def is_not_worse(self) -> bool:
        return self.not_worse is not None and not self.unplayable and self.gap.low >= -self.not_worse

    @property
    def unplayable(self) -> bool:
        """Neither bot can play, so more games would tell nothing. One fault ends a game, so they may share them."""
        faults = [side.faults for side in self.sides]
        return sum(faults) > 0.9 * self.games and min(faults) > self.games / 4

    def is_over(self) -> bool:
        if self.unplayable:
            return True
        if not self.may_stop_early or not self.games:
            return False
        if self.not_worse is None:
            return self.verdict != "undecided"
        return self.is_not_worse or self.gap.high < -self.not_worse
