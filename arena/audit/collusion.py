"""Finds bots that do each other more favours than they do the rest.

Honest bots treat rivals differently too, above all those that learn. So a difference counts only as far as it exceeds
luck, the giver's moods, the way that it varies between its other rivals, and the way that everybody treats the taker.
Rates are compared as angles, the arcsine of their root, since the noise of an angle is the same at any rate.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from operator import attrgetter
from statistics import NormalDist, median
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from arena.audit.favours import FAVOURS, Count, Favour, Favours, Key
from arena.ratings.tally import Flags, Floats

_FALSE_ALARMS = 0.005  # a league, if the differences were normal. Their tails are longer.
_LEAST_CHANCES = 30
_LEAST_TO_COMPARE = 3
_LEAST_SPREAD = {"spares": 0.08, "feeds": 0.06, "eases": 0.1}  # between the ways that a bot treats its rivals
_UNKNOWN_SPREAD = 0.15  # counts as one more rival, so it matters most in a small league
_WORTH_CALLING = 0.6
_NEARLY_ALWAYS = 0.85
_MOSTLY = 0.5
_CLEARLY_MORE = 0.15
_SUPPORTING = 1.5  # standard errors

_FIGURES = attrgetter("chances", "favours", "false_bids", "own_dice", "others_dice")

Partners = tuple[str, str]


class Evidence(NamedTuple):
    favour: Favour
    giver: str
    taker: str
    chances: int
    rate: float
    usual_rate: float  # towards the other bots, in the same situations
    false_bids: float  # the share of the chances to spare
    own_dice: float  # the share of the favours after which the giver lost the round
    others_dice: float  # what the favours beyond the usual rate cost the other bots
    standard_errors: float
    examples: list[tuple[str, int]]  # games and rounds


class _Difference(NamedTuple):
    evidence: Evidence
    angle: float
    noise: float


class _Rates(NamedTuple):
    """Each array goes by taker."""

    chances: Floats
    rate: Floats
    usual_rate: Floats  # towards the other takers, in the same situations
    counted: Flags  # by situation too: those in which there was enough to compare


def find_collusion(favours: Favours) -> dict[Partners, list[Evidence]]:
    """Find the pairs whose favours to each other are beyond chance, each with the evidence."""
    found = [evidence for kind in FAVOURS for evidence in _weigh(kind, favours)]
    bar = NormalDist().inv_cdf(1 - _FALSE_ALARMS / max(len(found), 1))
    pairs: dict[Partners, list[Evidence]] = defaultdict(list)
    for evidence in found:
        if evidence.standard_errors >= _SUPPORTING:
            first, second = sorted([evidence.giver, evidence.taker])
            pairs[first, second].append(evidence)
    return {pair: case for pair, case in sorted(pairs.items()) if _strength(case) >= bar}


def _strength(case: list[Evidence]) -> float:
    """Measure the strongest sign against a pair, in standard errors."""
    strengths = [evidence.standard_errors for evidence in case if _needs_no_return(evidence)]
    for kind in FAVOURS:
        both_ways = [evidence.standard_errors for evidence in case if evidence.favour == kind]
        if len(both_ways) == 2:
            strengths.append(sum(both_ways) / math.sqrt(2))
    return max(strengths, default=0.0)


def _needs_no_return(favour: Evidence) -> bool:
    """Say whether a favour counts even if only one of the two does it.

    What did the giver no harm may be sound play at that table, so it counts only if both bots do it.
    """
    if favour.favour == "spares":  # A call would have lost only to a true bid.
        return favour.rate >= _NEARLY_ALWAYS or favour.own_dice >= 1 - favour.false_bids + _CLEARLY_MORE
    return favour.favour == "feeds" and favour.own_dice >= _MOSTLY


def _weigh(kind: Favour, favours: Favours) -> Iterator[Evidence]:
    """Weigh each giver's favours of one kind to each taker, beyond the way that everybody treats that taker."""
    by_giver: dict[str, dict[Key, Count]] = defaultdict(dict)
    for key, count in favours.counts[kind].items():
        giver, _, _, _ = key
        by_giver[giver][key] = count
    by_taker: dict[str, list[_Difference]] = defaultdict(list)
    for giver, counts in by_giver.items():
        for difference in _Giver(kind, giver, counts).differences():
            by_taker[difference.evidence.taker].append(difference)
    for taker, differences in by_taker.items():
        for evidence, angle, noise in differences:
            by_other_givers = [other.angle for other in differences if other.evidence is not evidence]
            by_everybody = median(by_other_givers or [0.0])
            standard_errors = (angle - max(0.0, by_everybody)) / noise
            examples = [(game, number) for _, game, number in favours.examples[kind, evidence.giver, taker]]
            yield evidence._replace(standard_errors=standard_errors, examples=examples)


class _Giver:
    """One bot's favours of one kind. The arrays go by taker and situation."""

    def __init__(self, kind: Favour, name: str, counts: Mapping[Key, Count]) -> None:
        self._kind = kind
        self._name = name
        self._takers = _numbered([taker for _, taker, _, _ in counts])
        situations = _numbered([situation for _, _, _, situation in counts])
        legs = _numbered([(taker, leg) for _, taker, leg, _ in counts])
        cells = [(self._takers[taker], situations[situation]) for _, taker, _, situation in counts]
        # These three have an item for each count: its taker and situation, its leg, and its figures.
        self._cells = tuple(np.array(cells).T)
        self._legs = np.array([legs[taker, leg] for _, taker, leg, _ in counts])
        self._counts = np.array(list(map(_FIGURES, counts.values())), float)
        sums = np.zeros((len(self._takers), len(situations), self._counts.shape[1]))
        np.add.at(sums, self._cells, self._counts)
        self._chances, self._favours, self._false_bids, self._own_dice, self._others_dice = sums.transpose(2, 0, 1)
        # Where a rival's bids are often true, a bot may learn to trust it, so those bids show nothing.
        self._telling = self._false_bids >= (_WORTH_CALLING if kind == "spares" else 0) * self._chances

    def differences(self) -> Iterator[_Difference]:
        """Compare how it treats each taker with how it treats the others, where it had enough chances."""
        moods, legs_share = self._moods()
        for name, taker in self._takers.items():
            others = np.arange(len(self._takers)) != taker
            chances, rate, usual, counted = (by_taker[taker] for by_taker in self._against_the_usual(others))
            if chances < _LEAST_CHANCES:
                continue
            others_dice = self._others_dice[taker] @ counted * (1 - usual / rate) if rate > usual else 0
            evidence = Evidence(
                favour=self._kind,
                giver=self._name,
                taker=str(name),
                chances=int(chances),
                rate=float(rate),
                usual_rate=float(usual),
                false_bids=float(self._false_bids[taker] @ counted / chances),
                own_dice=float(self._own_dice[taker] @ counted / max(chances * rate, 1)),
                others_dice=float(others_dice),
                standard_errors=0.0,  # known only once the other givers are weighed
                examples=[],
            )
            luck = max(1 / (4 * chances), moods * legs_share[taker])
            noise = math.sqrt(luck + self._spread(others) ** 2)
            yield _Difference(evidence, float(_angle(rate) - _angle(usual)), noise)

    def _against_the_usual(self, among: Flags) -> _Rates:
        """Set each taker's rate beside that of the rest of these takers, in the same situations."""
        rests_chances = among @ self._chances - among[:, None] * self._chances
        rests_favours = among @ self._favours - among[:, None] * self._favours
        counted = self._telling & (rests_chances >= _LEAST_TO_COMPARE)
        chances = (self._chances * counted).sum(1)
        favours = (self._favours * counted).sum(1)
        usual_favours = (self._chances * counted * rests_favours / np.maximum(rests_chances, 1)).sum(1)
        return _Rates(chances, _rate(favours, chances), _rate(usual_favours, chances), counted)

    def _spread(self, among: Flags) -> float:
        """Measure how far its treatment varies among these takers.

        The one that it favours most is left out, so that a second friend doesn't hide the first.
        """
        rates = self._against_the_usual(among)
        gaps = _angle(rates.rate) - _angle(rates.usual_rate)
        gaps = np.sort(gaps[among & (rates.chances >= _LEAST_CHANCES)])[:-1]
        spread = math.sqrt((gaps @ gaps + _UNKNOWN_SPREAD**2) / (len(gaps) + 1))
        return max(_LEAST_SPREAD[self._kind], spread)

    def _moods(self) -> tuple[float, Floats]:
        """Measure the variance between its legs with one taker, and how much of it is left in each taker's mean."""
        chances, favours = (self._counts[:, :2] * self._telling[self._cells][:, None]).T
        expected = chances * _rate(self._favours, self._chances)[self._cells]
        leg_chances = np.bincount(self._legs, chances)
        leg_rates = _rate(np.bincount(self._legs, favours), leg_chances)
        expected_rates = _rate(np.bincount(self._legs, expected), leg_chances)
        gaps = _angle(leg_rates) - _angle(expected_rates)
        leg_takers = np.zeros(len(leg_chances), int)
        leg_takers[self._legs] = self._cells[0]
        totals = np.bincount(leg_takers, leg_chances)
        shares = np.bincount(leg_takers, leg_chances**2) / np.maximum(totals, 1) ** 2
        variance = leg_chances @ gaps**2 / max(totals @ (1 - shares), 1)
        return float(variance), shares


def _rate(favours: ArrayLike, chances: ArrayLike) -> Floats:
    """Divide favours by chances, giving 0 where there were none."""
    return np.divide(favours, np.maximum(chances, 1))


def _angle(rate: Floats) -> Floats:
    return np.arcsin(np.sqrt(np.clip(rate, 0, 1)))


def _numbered(items: list[Hashable]) -> dict[Hashable, int]:
    """Number the distinct items from 0, in the order in which they first come."""
    return {item: number for number, item in enumerate(dict.fromkeys(items))}
