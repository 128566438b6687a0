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
from arena.protocol import Move

_ALIKE = 0.97
_ALIKE_AT_LEAST = 0.9  # for bots that play at random: the low end of the interval
_LEAST_TURNS = 150
_NO_ANSWER = 0
_CHALLENGE = -1
_SPOT_ON = -2

Codes = NDArray[np.int64]  # [attempt, turn]; a bid is above 0


class Likeness(NamedTuple):
    """The share of turns that got the same move from two bots.

    If that was left to chance, it is measured against how often each bot repeats its own move, and has a margin.
    """

    share: float
    turns: int
    margin: float = 0.0


class Following(NamedTuple):
    given: str
    share: float
    is_cut_off_moved: bool


class PlayComparison:
    """Compares the bots' answers with each other's, and with those of the programs that anyone may use.

    Those programs' answers are `given`. Both mappings go by name.
    """

    def __init__(
        self, bots: Mapping[str, Sequence[Answers]], given: Mapping[str, Sequence[Answers]], asked: Questionnaire
    ) -> None:
        everyone = {name: _codes(attempts) for name, attempts in bots.items()}
        self._bots = {name: codes for name, codes in everyone.items() if codes.all(0).sum() >= _LEAST_TURNS}
        self._given = {name: _codes(attempts) for name, attempts in given.items()}
        self._orders = _by_doubt(asked)
        self.too_few_answers = [name for name in bots if name not in self._bots]
        self.followers: dict[str, Following] = {}
        for name, codes in self._bots.items():
            following = self._following(codes)
            if following:
                self.followers[name] = following

    def likeness(self, first: str, second: str) -> Likeness | None:
        """Measure how alike two bots play, or return None if they answered too few turns."""
        both_answered = first in self._bots and second in self._bots
        return _likeness(self._bots[first], self._bots[second]) if both_answered else None

    def copies(self) -> Iterator[tuple[str, str]]:
        """Find the pairs that nearly always make the same move."""
        for first, second in itertools.combinations(self._bots, 2):
            found = self.likeness(first, second)
            if found and found.share + found.margin / 2 >= _ALIKE and found.share - found.margin >= _ALIKE_AT_LEAST:
                yield first, second

    def _following(self, codes: Codes) -> Following | None:
        """Find the given bot that these answers follow most closely, if any is close enough."""
        as_it_is = []
        with_cut_off_moved = []
        for name, given in self._given.items():
            likeness = _likeness(codes, given)
            if likeness is None:
                continue
            if likeness.share + likeness.margin >= _ALIKE:
                as_it_is.append(Following(name, likeness.share, is_cut_off_moved=False))
            share = self._with_any_cut_off(codes, given)
            if share >= _ALIKE:
                with_cut_off_moved.append(Following(name, share, is_cut_off_moved=True))
        return max(as_it_is or with_cut_off_moved, key=lambda following: following.share, default=None)

    def _with_any_cut_off(self, codes: Codes, given: Codes) -> float:
        """Find the share of its moves that are the given bot's, if that challenged below another figure of doubt.

        Moving that figure is the first change that anyone makes, and two people easily pick the same.
        """
        mine = codes[0]
        theirs = given[0]
        answered = (mine != _NO_ANSWER) & (theirs != _NO_ANSWER)
        both_raise = (mine > 0) & (theirs > 0)
        if both_raise.sum() < (mine > 0).sum() / 2:
            return 0.0
        wrong_below = answered & (mine != _CHALLENGE)
        wrong_above = answered & np.where(both_raise, mine != theirs, mine < 0)
        # With the cut-off at the bottom, every turn is above it. Each turn that it then passes changes the count.
        changes = wrong_below.astype(int) - wrong_above
        best_change = min(np.cumsum(changes[order]).min() for order in self._orders)
        wrong = wrong_above.sum() + min(0, best_change)
        return float(1 - wrong / answered.sum())


def _codes(attempts: Sequence[Answers]) -> Codes:
    """Turn a bot's answers into numbers, so that they can be compared as arrays."""
    return np.array([[_code(move) for move in answers] for answers in attempts])


def _code(move: Move | None) -> int:
    if isinstance(move, Bid):
        return 1 + hash(move) % 2**62  # An illegal bid is an answer like any other, and may hold any number.
    return {None: _NO_ANSWER, "challenge": _CHALLENGE, "spot_on": _SPOT_ON}[move]


def _likeness(first: Codes, second: Codes) -> Likeness | None:
    """Compare two bots on the turns that both answered twice, or return None if those are too few."""
    answered = first.all(0) & second.all(0)
    turns = int(answered.sum())
    if turns < _LEAST_TURNS:
        return None
    first = first[:, answered]
    second = second[:, answered]
    with_one_seed = float((first == second).mean())
    with_each_other = (first == second[::-1]).mean(0)
    with_itself = ((first == first[::-1]).mean(0) + (second == second[::-1]).mean(0)) / 2
    if with_one_seed >= _ALIKE or with_itself.all() or not with_itself.any():
        return Likeness(with_one_seed, turns)
    share = float(with_each_other.mean() / with_itself.mean())
    margin = 2 * float((with_each_other - share * with_itself).std() / with_itself.mean()) / math.sqrt(turns)
    return Likeness(min(share, 1.0), turns, margin)


def _by_doubt(asked: Questionnaire) -> list[NDArray[np.intp]]:
    """Order the turns from the least believable bid to the most: by chance, and by dice expected, as starters do."""
    doubts = []
    for *_, hand, total, bid, ones in asked.questions:
        if bid is None:
            doubts.append((math.inf, math.inf))
        else:
            matching_faces = 2 if ones_are_wild_for(bid.face, ones) else 1
            hidden = (total - len(hand)) * matching_faces / 6
            expected = count_matches([hand], bid.face, ones) + hidden
            doubts.append((chance_true(bid, hand, total, ones), expected - bid.quantity))
    return list(np.argsort(np.array(doubts), axis=0, kind="stable").T)
