"""Turns a bot's scores into an estimate and a verdict. Every comparison in the lab comes from here. It plays nothing.

It allows for two kinds of luck, just as the standings do: that of the dice, which lasts for a deal, and that of form,
which lasts for a leg. So a match between two bots, read once, gets the interval that `elo.rate` gives it.
"""

import math
from statistics import NormalDist
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import astuple

from arena.ratings.elo import CAUTION, PRIOR_DEALS, PRIOR_DRAWS, SWING_CAUTION, Z95
from arena.ratings.form import Spread, form_of_a_pair
from arena.ratings.share import with_interval
from arena.ratings.tally import Floats

Direction = Literal["stronger", "weaker", "undecided"]

_CHANCE_WRONG = 0.05
# Looks at the same games overlap, so k of them cost as much as k ** 0.75 separate ones. That follows Pocock's bounds.
_COST_OF_LOOKS = 0.75


class Estimate(NamedTuple):
    """A figure with its 95% interval."""

    mean: float
    low: float
    high: float

    def direction(self, even: float = 0) -> Direction:
        """Say on which side of `even` the whole interval lies."""
        if self.low > even:
            return "stronger"
        if self.high < even:
            return "weaker"
        return "undecided"


class _Sums(Struct, frozen=True):
    """An analysis of variance, deals by legs, added up over some blocks."""

    blocks: int = 0
    deals: int = 0
    games: int = 0
    points: float = 0
    own_points: float = 0  # the bot's own, where `points` are for its lead over another
    leg_sizes: int = 0  # the sum of the squares of the legs' lengths
    of_blocks: float = 0  # the sum of each block's points squared, over its deals
    within_blocks: float = 0  # the squared gaps of the deals' points from their block's mean
    between_legs: float = 0
    luck_of_legs: float = 0  # what `between_legs` would be by the dice alone
    leg_freedom: int = 0
    leg_deals: int = 0  # the length of a leg, for each degree of freedom

    def plus(self, other: "_Sums") -> "_Sums":
        return _Sums(*(ours + theirs for ours, theirs in zip(astuple(self), astuple(other), strict=True)))


class Comparison(Struct):
    """The evidence so far. It is a few sums, which msgspec can store, so that games can be added later."""

    tables: dict[int, _Sums] = {}
    is_paired: bool = False

    def add(self, scores: Floats, others: Floats | None = None, *, table: int = 0) -> None:
        """Take in a block: `scores[deal, leg]`, from 0 to 1. `others` are another bot's, in the same seats and dice.

        Blocks against other rivals go under another `table`, so that the gap between rivals isn't taken for luck.
        """
        if not scores.size:
            return
        self.is_paired = others is not None
        points = scores if others is None else (1 + scores - others) / 2
        self.tables[table] = self.tables.get(table, _Sums()).plus(_sums_of(points, float(scores.sum())))

    @property
    def games(self) -> int:
        """The number of games that the bot has played."""
        return self._total.games

    @property
    def shares(self) -> tuple[float, float]:
        """The bot's mean score, and that of the other bot, or else of its rivals."""
        return _shares(self._total)

    def share(self, looks: int | None = 1) -> Estimate:
        """Estimate the bot's mean score, where no other bot's scores were added.

        The interval holds over so many `looks`, at about even steps, even if play stops at one that is clear. A contest
        of fixed length has one. With None it holds however often it is read.
        """
        total = self._total
        if not total.games:
            return Estimate(0.5, 0, 1)
        mean = total.points / total.games
        fitted = self.fitted_share
        information = (total.games + PRIOR_DRAWS) * fitted * (1 - fitted)
        # The second part keeps the interval open when the games show no spread.
        dice = self._dice(fitted) + information * PRIOR_DEALS / (PRIOR_DEALS + 2 * information)
        swings = total.leg_sizes * form_of_a_pair(self._spreads(), self._response())
        if looks is None:
            return Estimate(*with_interval(mean, total.games, dice, swings)[:3])
        errors = -NormalDist().inv_cdf(_CHANCE_WRONG / 2 / looks**_COST_OF_LOOKS)
        margin = errors * math.sqrt(CAUTION * dice + SWING_CAUTION * swings) / information
        logit = math.log(fitted / (1 - fitted))
        # With few legs the model of form understates wild swings. A match is left as the standings have it.
        least_margin = self._margin_over_legs(dice) if self.is_paired else 0
        low = min(_chance(logit - margin), mean - least_margin)
        high = max(_chance(logit + margin), mean + least_margin)
        return Estimate(mean, max(low, 0), min(high, 1))

    def lead(self, looks: int | None = 1) -> Estimate:
        """Estimate the first of `shares` less the second. `looks` is as for `share`."""
        return Estimate(*(2 * figure - 1 for figure in self.share(looks)))

    @property
    def fitted_share(self) -> float:
        """The mean score as the ratings see it: with half a drawn game, so that a sweep has an Elo."""
        total = self._total
        return (total.points + PRIOR_DRAWS / 2) / (total.games + PRIOR_DRAWS)

    @property
    def legs_differ(self) -> bool:
        """Whether the legs are further apart than the dice would put them once in a thousand contests."""
        spreads = [spread for spread in self._spreads() if spread.freedom and spread.luck]
        freedom = sum(spread.freedom for spread in spreads)
        if not freedom:
            return any(spread.mean_square > 1 for spread in self._spreads())  # Whole legs went opposite ways.
        # One game more or less is never a difference, though it may be all the luck that there was.
        ratio = sum(spread.freedom * spread.mean_square / (spread.luck + 1 / spread.games) for spread in spreads)
        variance = 2 / (9 * freedom)  # Wilson and Hilferty's form of the chi-squared test
        return bool((ratio / freedom) ** (1 / 3) > 1 - variance + NormalDist().inv_cdf(0.999) * math.sqrt(variance))

    @property
    def _total(self) -> _Sums:
        return _Sums(*map(sum, zip(*map(astuple, self.tables.values()), strict=True)))

    def _dice(self, fitted: float) -> float:
        """Measure the variance that the dice give to the total of the points."""
        total = self._total
        if total.deals > total.blocks:
            return total.within_blocks * total.deals / (total.deals - total.blocks)
        # A block of one deal has no spread of its own, but its distance from the mean shows as much.
        expected = fitted * total.games / total.deals
        return total.of_blocks - 2 * expected * total.points + total.deals * expected**2

    def _spreads(self) -> list[Spread]:
        """Measure how far apart the legs of a block are, and the blocks of a table."""
        total = self._total
        if total.deals == total.blocks:
            return []
        freedom = total.leg_freedom
        per_freedom = 1 / max(freedom, 1)
        legs = Spread(
            total.between_legs * per_freedom, freedom, total.luck_of_legs * per_freedom, total.leg_deals * per_freedom
        )
        freedom = total.blocks - len(self.tables)
        between = total.of_blocks - sum(table.points**2 / table.deals for table in self.tables.values())
        luck = total.within_blocks / (total.deals - total.blocks)
        return [legs, Spread(between / max(freedom, 1), freedom, luck, total.games / total.blocks)]

    def _margin_over_legs(self, dice: float) -> float:
        """Work out half of Student's 95% interval for the mean, which takes the legs' spread just as it was seen."""
        total = self._total
        spreads = [spread for spread in self._spreads() if spread.freedom]
        freedom = sum(spread.freedom for spread in spreads)
        if not freedom:
            return 0
        form = sum(spread.freedom * (spread.mean_square - spread.luck) / spread.games for spread in spreads) / freedom
        # The start of the series for Student's quantile. It is within 4% from three degrees of freedom on.
        errors = Z95 * (1 + (Z95**2 + 1) / (4 * freedom) + (5 * Z95**4 + 16 * Z95**2 + 3) / (96 * freedom**2))
        return errors * math.sqrt(max(dice + total.leg_sizes * form, 0)) / total.games

    def _response(self) -> float:
        """Work out how far a logit of form moves a game's points, as a root mean square over the tables."""
        squares = 0.0
        for table in self.tables.values():
            ours, theirs = (share * (1 - share) for share in _shares(table))
            squares += (ours**2 + theirs**2) / 4 if self.is_paired else ours**2
        return math.sqrt(squares / len(self.tables))


def _sums_of(points: Floats, own_points: float) -> _Sums:
    deals, legs = points.shape
    whole = float(points.sum())
    centred = points - whole / points.size
    within_block = float((centred.sum(axis=1) ** 2).sum())
    between_legs = float((centred.sum(axis=0) ** 2).sum()) / deals
    left_over = max(float((centred**2).sum()) - between_legs - within_block / legs, 0)
    freedom = legs - 1 if deals > 1 else 0
    return _Sums(
        blocks=1,
        deals=deals,
        games=points.size,
        points=whole,
        own_points=own_points,
        leg_sizes=legs * deals**2,
        of_blocks=whole**2 / deals,
        within_blocks=within_block,
        between_legs=between_legs if freedom else 0,
        luck_of_legs=left_over / (deals - 1) if freedom else 0,
        leg_freedom=freedom,
        leg_deals=freedom * deals,
    )


def _shares(sums: _Sums) -> tuple[float, float]:
    if not sums.games:
        return 0.5, 0.5
    others_points = sums.games + sums.own_points - 2 * sums.points
    return sums.own_points / sums.games, others_points / sums.games


def _chance(logit: float) -> float:
    return (1 + math.tanh(logit / 2)) / 2
