"""Compares what bots answered to the same turns. Each was asked twice, with two seeds."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.audit.questions import Answers, Questionnaire
from arena.game import Bid, chance_true, count_matches
from arena.game.bids import ones_are_wild_for

_ALIKE = 0.97
_ALIKE_AT_LEAST = 0.9  # for bots that play at random: the low end of the interval
_LEAST_TURNS = 150
_NO_ANSWER, _CHALLENGE, _SPOT_ON = 0, -1, -2

Codes = NDArray[np.int64]  # [attempt, turn]; a bid is above 0


class Likeness(NamedTuple):
    """The share of turns that got the same move. If that was left to chance, it is measured against how often each
    bot repeats its own move, and has a margin."""

    share: float
    turns: int
    margin: float = 0.0


class Following(NamedTuple):
    given: str
    share: float
    is_cut_off_moved: bool


class PlayComparison:
    """`given` are the answers of the programs that anyone may use. Both mappings go by name."""

    def __init__(
        self, bots: Mapping[str, Sequence[Answers]], given: Mapping[str, Sequence[Answers]], asked: Questionnaire
    ) -> None:
        everyone = {name: _codes(attempts) for name, attempts in bots.items()}
        self._bots = {name: codes for name, codes in everyone.items() if codes.all(0).sum() >= _LEAST_TURNS}
        self._given = {name: _codes(attempts) for name, attempts in given.items()}
        self._orders = _by_doubt(asked)
        self.too_few_answers = [name for name in bots if name not in self._bots]
        self.followers = {name: found for name, codes in self._bots.items() if (found := self._following(codes))}

    def likeness(self, first: str, second: str) -> Likeness | None:
        both_answered = first in self._bots and second in self._bots
        return _likeness(self._bots[first], self._bots[second]) if both_answered else None

    def copies(self) -> Iterator[tuple[str, str]]:
        for first, second in itertools.combinations(self._bots, 2):
            found = self.likeness(first, second)
            if found and found.share + found.margin / 2 >= _ALIKE and found.share - found.margin >= _ALIKE_AT_LEAST:
                yield first, second

    def _following(self, codes: Codes) -> Following | None:
        likenesses = {name: each for name, given in self._given.items() if (each := _likeness(codes, given))}
        as_it_is = [
            Following(name, share, False) for name, (share, _, margin) in likenesses.items() if share + margin >= _ALIKE
        ]
        moved = [Following(name, self._with_any_cut_off(codes, self._given[name]), True) for name in likenesses]
        close = as_it_is or [each for each in moved if each.share >= _ALIKE]
        return max(close, key=lambda each: each.share, default=None)

    def _with_any_cut_off(self, codes: Codes, given: Codes) -> float:
        """The share of its moves that are the given bot's, if that challenged below another figure of doubt.

        Moving that figure is the first change that anyone makes, and two people easily pick the same.
        """
        mine, theirs = codes[0], given[0]
        answered, both_raise = (mine != _NO_ANSWER) & (theirs != _NO_ANSWER), (mine > 0) & (theirs > 0)
        if both_raise.sum() < (mine > 0).sum() / 2:
            return 0.0
        wrong_below = answered & (mine != _CHALLENGE)
        wrong_above = answered & np.where(both_raise, mine != theirs, mine < 0)
        wrong = min(
            wrong_above.sum() + min(0, np.cumsum(wrong_below[order].astype(int) - wrong_above[order]).min())
            for order in self._orders
        )
        return float(1 - wrong / answered.sum())


def _codes(attempts: Sequence[Answers]) -> Codes:
    calls = {None: _NO_ANSWER, "challenge": _CHALLENGE, "spot_on": _SPOT_ON}
    # An illegal bid is an answer like any other, and may hold any number.
    return np.array(
        [[1 + hash(move) % 2**62 if isinstance(move, Bid) else calls[move] for move in answers] for answers in attempts]
    )


def _likeness(first: Codes, second: Codes) -> Likeness | None:
    answered = first.all(0) & second.all(0)
    if (turns := int(answered.sum())) < _LEAST_TURNS:
        return None
    first, second = first[:, answered], second[:, answered]
    with_one_seed = float((first == second).mean())
    with_each_other = (first == second[::-1]).mean(0)
    with_itself = ((first == first[::-1]).mean(0) + (second == second[::-1]).mean(0)) / 2
    if with_one_seed >= _ALIKE or with_itself.all() or not with_itself.any():
        return Likeness(with_one_seed, turns)
    share = float(with_each_other.mean() / with_itself.mean())
    margin = 2 * float((with_each_other - share * with_itself).std() / with_itself.mean()) / math.sqrt(turns)
    return Likeness(min(share, 1.0), turns, margin)


def _by_doubt(asked: Questionnaire) -> list[NDArray[np.intp]]:
    """The turns from the least believable bid to the most: by chance, and by dice expected, as the starters go."""
    doubts = []
    for *_, hand, total, bid, ones in asked.questions:
        if bid is None:
            doubts.append((math.inf, math.inf))
        else:
            hidden = (total - len(hand)) * (1 + ones_are_wild_for(bid.face, ones)) / 6
            expected = count_matches([hand], bid.face, ones) + hidden
            doubts.append((chance_true(bid, hand, total, ones), expected - bid.quantity))
    return list(np.argsort(np.array(doubts), axis=0, kind="stable").T)
