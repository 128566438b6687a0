"""Finds the changes of move that would gain most.

Among thousands of groups of turns, some look like leaks by luck. So each piece of advice is chosen on half of the
deals, and then tested and measured on the other half, which had no say in choosing it.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.game import Rules
from arena.lab.review.clusters import Clusters
from arena.lab.review.facts import conditions
from arena.lab.review.turns import Turns
from arena.lab.review.verdicts import AdviceVerdict, Change, verdict_on
from arena.ratings.elo import Z95
from arena.ratings.tally import Counts, Floats
from arena.referee.advice import MOVES, Advice, Condition, MoveKind
from arena.store.games import PlayedGame
from arena.store.sample import spread

MOST_LEAKS = 3
_CHANGES = list(itertools.permutations(MOVES, 2))
_SURE = NormalDist().inv_cdf(1 - 0.05 / len(_CHANGES))  # Each change is tested once, and they share 5% of false alarms.
_LEAST_GAIN = 0.02
_FEWEST_DEALS = 10  # with a turn that the advice changes; below that, an interval means little
_SHORTLIST = 30
_KEPT_A_CONDITION = 0.93  # of an advice's promise, so that a condition is added only if it earns its place
_EXAMPLES = 3


class Example(NamedTuple):
    game: str
    round: int  # from 0


class Leak(NamedTuple):
    """`gain` is in dice a game, on top of the leaks before it, and `margin` is half of its 95% interval."""

    advice: Advice
    gain: float
    margin: float
    is_exact: bool
    rounds_a_game: float
    lost: float  # the share of those rounds in which it lost a die
    would_be_right: float  # the share of the advised calls that would be right, or of the raises that would be true
    examples: list[Example]
    tested: tuple[Change, ...] = ()

    @property
    def verdict(self) -> AdviceVerdict:
        return verdict_on(self.tested)


class FaultLeak(NamedTuple):
    """`gain` is the dice a game that its faults cost the bot."""

    games: int
    gain: float
    margin: float
    examples: list[Example]


def find_leaks(turns: Turns, games: Sequence[PlayedGame], rules: Rules, clusters: Clusters) -> Iterator[Leak]:
    """Each is mended in `turns` before the next is looked for."""
    measures = clusters.deal % 2 == 1
    untried = [change for change in _CHANGES if rules.spot_on or "spot_on" not in change]
    for _ in range(MOST_LEAKS):
        choices = [choice for change in untried if (choice := _choose(turns, ~measures[turns.game], *change))]
        for _, advice in sorted(choices, reverse=True):
            untried.remove((advice.move, advice.instead))
            if leak := _confirm(advice, turns, games, measures, clusters):
                yield leak
                turns.change(_changed_by(advice, turns), advice.instead)
                break
        else:
            return


def _choose(turns: Turns, chooses: NDArray[np.bool_], move: MoveKind, instead: MoveKind) -> tuple[float, Advice] | None:
    """The most promising advice of up to two conditions, with its promise."""
    open_to_it = np.flatnonzero(chooses & _could_change(turns, move, instead))
    if not len(open_to_it):
        return None
    options: list[tuple[Condition, ...]] = [(), *((each,) for each in conditions(_highest(turns, open_to_it)))]
    holds = np.array([_holds(when, turns, open_to_it) for when in options])
    gains = _gains(turns, open_to_it, instead)

    # Two products rate every pair of conditions, though they count a round once for each of its turns.
    ones = holds.astype(np.float32)
    sums, squares = ((ones * each.astype(np.float32)) @ ones.T for each in (gains, gains**2))
    rough = np.triu(sums - np.sqrt(squares), 1)
    best_pairs = np.argsort(-rough, axis=None, kind="stable")[:_SHORTLIST]
    shortlist = [(0, single) for single in range(len(options))] + [divmod(int(at), len(options)) for at in best_pairs]

    def promise(pair: tuple[int, int]) -> float:
        first, second = pair
        gains = _gains(turns, turns.first_of_each_round(open_to_it[holds[first] & holds[second]]), instead)
        return float(gains.sum() - math.sqrt(gains @ gains)) * _KEPT_A_CONDITION ** len(
            options[first] + options[second]
        )

    best = max(shortlist, key=promise)
    return (promise(best), Advice(move, instead, options[best[0]] + options[best[1]])) if promise(best) > 0 else None


def _confirm(
    advice: Advice, turns: Turns, games: Sequence[PlayedGame], measures: NDArray[np.bool_], clusters: Clusters
) -> Leak | None:
    changed = _changed_by(advice, turns)
    changed = changed[measures[turns.game[changed]]]
    if len(set(clusters.deal[turns.game[changed]])) < _FEWEST_DEALS:
        return None
    gains, measured = _gains(turns, changed, advice.instead), int(measures.sum())
    gain, error = clusters.mean(turns.game[changed], gains, measures.astype(int))
    if advice.instead == "raise":
        error = math.sqrt(error**2 + turns.doubt_of_raises(changed) / measured**2)
    if gain < max(_SURE * error, _LEAST_GAIN):
        return None
    is_exact = advice.instead != "raise" and not turns.is_estimate[changed].any()
    would_be_right = turns.would_be_right[advice.instead][changed]
    telling = changed[(gains > 0) & would_be_right & ~turns.is_estimate[changed]]
    examples = _some([Example(games[turns.game[at]].id, int(turns.round_number[at])) for at in telling])
    shares = float(turns.has_lost[changed].mean()), float(would_be_right.mean())
    return Leak(advice, gain, Z95 * error, is_exact, len(changed) / measured, *shares, examples)


def find_faults(games: Sequence[PlayedGame], name: str, clusters: Clusters) -> FaultLeak | None:
    lost, examples = np.zeros(len(games)), []
    for index, game in enumerate(games):
        seat = game.bots.index(name)
        for number, played in enumerate(game.rounds):
            if played.call == "fault" and seat in played.losers:
                lost[index] += played.dice_lost()[seat]
                examples.append(Example(game.id, number))
    if not examples:
        return None
    gain, error = clusters.mean(np.arange(len(games)), lost, np.ones(len(games), dtype=int))
    return FaultLeak(len({each.game for each in examples}), gain, Z95 * error, _some(examples))


def _some(examples: list[Example]) -> list[Example]:
    return spread(list({each.game: each for each in examples}.values()), _EXAMPLES)


def _changed_by(advice: Advice, turns: Turns) -> Counts:
    open_to_it = np.flatnonzero(_could_change(turns, advice.move, advice.instead))
    return turns.first_of_each_round(open_to_it[_holds(advice.when, turns, open_to_it)])


def _could_change(turns: Turns, move: MoveKind, instead: MoveKind) -> NDArray[np.bool_]:
    could: NDArray[np.bool_] = (turns.move == move) & (turns.can_raise | (instead != "raise"))
    return could


def _holds(when: Sequence[Condition], turns: Turns, at: Counts) -> NDArray[np.bool_]:
    holds = np.ones(len(at), dtype=bool)
    for fact, at_least, cut in when:
        holds &= (turns.facts[fact][at] >= cut) == at_least
    return holds


def _highest(turns: Turns, at: Counts) -> list[float]:
    return [values[at].max() for values in turns.facts.values()]


def _gains(turns: Turns, at: Counts, instead: MoveKind) -> Floats:
    gains: Floats = turns.would_bring[instead][at] - turns.result[at]
    return gains
