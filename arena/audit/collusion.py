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

from arena.audit.favours import FAVOURS, Count, Favour, Favours, Key
from arena.ratings.tally import Flags, Floats

_FALSE_ALARMS = 0.005  # a league, if the differences were normal. Their tails are longer.
_LEAST_CHANCES, _LEAST_TO_COMPARE = 30, 3
_LEAST_SPREAD = {"spares": 0.08, "feeds": 0.06, "eases": 0.1}  # between the ways that a bot treats its rivals
_UNKNOWN_SPREAD = 0.15  # counts as one more rival, so it matters most in a small league
_WORTH_CALLING = 0.6
_NEARLY_ALWAYS, _MOSTLY, _CLEARLY_MORE = 0.85, 0.5, 0.15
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


def find_collusion(favours: Favours) -> dict[Partners, list[Evidence]]:
    found = [each for kind in FAVOURS for each in _weigh(kind, favours)]
    bar = NormalDist().inv_cdf(1 - _FALSE_ALARMS / max(len(found), 1))
    pairs: dict[Partners, list[Evidence]] = defaultdict(list)
    for each in found:
        if each.standard_errors >= _SUPPORTING:
            pairs[min(each.giver, each.taker), max(each.giver, each.taker)].append(each)
    return {pair: evidence for pair, evidence in sorted(pairs.items()) if _strength(evidence) >= bar}


def _strength(evidence: list[Evidence]) -> float:
    strengths = [each.standard_errors for each in evidence if _needs_no_return(each)]
    for kind in FAVOURS:
        if len(both_ways := [each.standard_errors for each in evidence if each.favour == kind]) == 2:
            strengths.append(sum(both_ways) / math.sqrt(2))
    return max(strengths, default=0.0)


def _needs_no_return(favour: Evidence) -> bool:
    """What did the giver no harm may be sound play at that table, so it counts only if both bots do it."""
    if favour.favour == "spares":  # A call would have lost only to a true bid.
        return favour.rate >= _NEARLY_ALWAYS or favour.own_dice >= 1 - favour.false_bids + _CLEARLY_MORE
    return favour.favour == "feeds" and favour.own_dice >= _MOSTLY


def _weigh(kind: Favour, favours: Favours) -> Iterator[Evidence]:
    by_giver: dict[str, dict[Key, Count]] = defaultdict(dict)
    for key, count in favours.counts[kind].items():
        by_giver[key[0]][key] = count
    by_taker: dict[str, list[_Difference]] = defaultdict(list)
    for giver, counts in by_giver.items():
        for difference in _Giver(kind, giver, counts).differences():
            by_taker[difference.evidence.taker].append(difference)
    for taker, differences in by_taker.items():
        for evidence, angle, noise in differences:
            by_everybody = median([each.angle for each in differences if each.evidence is not evidence] or [0.0])
            examples = [(game, number) for _, game, number in favours.examples[kind, evidence.giver, taker]]
            yield evidence._replace(standard_errors=(angle - max(0.0, by_everybody)) / noise, examples=examples)


class _Giver:
    """One bot's favours of one kind. The arrays go by taker and situation."""

    def __init__(self, kind: Favour, name: str, counts: Mapping[Key, Count]) -> None:
        self._kind, self._name = kind, name
        self._takers = _numbered([taker for _, taker, _, _ in counts])
        situations, legs = _numbered([key[3] for key in counts]), _numbered([key[1:3] for key in counts])
        self._cells = tuple(np.array([(self._takers[key[1]], situations[key[3]]) for key in counts]).T)
        self._legs = np.array([legs[key[1:3]] for key in counts])
        self._counts = np.array(list(map(_FIGURES, counts.values())), float)
        sums = np.zeros((len(self._takers), len(situations), self._counts.shape[1]))
        np.add.at(sums, self._cells, self._counts)
        self._chances, self._favours, self._false_bids, self._own_dice, self._others_dice = sums.transpose(2, 0, 1)
        # Where a rival's bids are often true, a bot may learn to trust it, so those bids show nothing.
        self._telling = self._false_bids >= (_WORTH_CALLING if kind == "spares" else 0) * self._chances

    def differences(self) -> Iterator[_Difference]:
        moods, legs_share = self._moods()
        for name, taker in self._takers.items():
            others = np.arange(len(self._takers)) != taker
            chances, rate, usual, counted = (each[taker] for each in self._against_the_usual(others))
            if chances >= _LEAST_CHANCES:
                luck = max(1 / (4 * chances), moods * legs_share[taker])
                false_bids = self._false_bids[taker] @ counted / chances
                own_dice = self._own_dice[taker] @ counted / max(chances * rate, 1)
                others_dice = self._others_dice[taker] @ counted * (1 - usual / rate) if rate > usual else 0
                figures = float(rate), float(usual), float(false_bids), float(own_dice), float(others_dice)
                evidence = Evidence(self._kind, self._name, str(name), int(chances), *figures, 0.0, [])
                noise = math.sqrt(luck + self._spread(others) ** 2)
                yield _Difference(evidence, float(_angle(rate) - _angle(usual)), noise)

    def _against_the_usual(self, among: Flags) -> tuple[Floats, Floats, Floats, Flags]:
        """For each taker: its chances, its rate, the rate of the rest of these takers, and the situations counted."""
        chances, favours = (among @ each - among[:, None] * each for each in (self._chances, self._favours))
        counted = self._telling & (chances >= _LEAST_TO_COMPARE)
        own = (self._chances * counted).sum(1)
        usual = (self._chances * counted * favours / np.maximum(chances, 1)).sum(1)
        return own, (self._favours * counted).sum(1) / np.maximum(own, 1), usual / np.maximum(own, 1), counted

    def _spread(self, among: Flags) -> float:
        """Without the rival that it favours most, so that a second friend doesn't hide the first."""
        chances, rate, usual, _ = self._against_the_usual(among)
        angles = np.sort((_angle(rate) - _angle(usual))[among & (chances >= _LEAST_CHANCES)])[:-1]
        return max(_LEAST_SPREAD[self._kind], math.sqrt((angles @ angles + _UNKNOWN_SPREAD**2) / (len(angles) + 1)))

    def _moods(self) -> tuple[float, Floats]:
        """The variance between its legs with one taker; and for each taker, how much of that is left in their mean."""
        chances, favours = (self._counts[:, :2] * self._telling[self._cells][:, None]).T
        expected = chances * (self._favours / np.maximum(self._chances, 1))[self._cells]
        chances, favours, expected = (np.bincount(self._legs, each) for each in (chances, favours, expected))
        takers = np.zeros(len(chances), int)
        takers[self._legs] = self._cells[0]
        gaps = _angle(favours / np.maximum(chances, 1)) - _angle(expected / np.maximum(chances, 1))
        totals = np.bincount(takers, chances)
        shares = np.bincount(takers, chances**2) / np.maximum(totals, 1) ** 2
        return float(chances @ gaps**2 / max(totals @ (1 - shares), 1)), shares


def _angle(rate: Floats) -> Floats:
    return np.arcsin(np.sqrt(np.clip(rate, 0, 1)))


def _numbered(items: list[Hashable]) -> dict[Hashable, int]:
    return {item: number for number, item in enumerate(dict.fromkeys(items))}
