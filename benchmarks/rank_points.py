"""Whether rank points are fair: the same for bots that play alike, and more for a bot that is 50 Elo better.

Stand-ins of known strength play the finals of simulated classes of 30, under `rank: 20`. The ratings, the extra games,
the ties and the points all come from Arena's own code.
"""

import itertools
import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from tabulate import tabulate

from arena.contests.final import extra_games
from arena.contests.league.standings import leads_for_marks, told_apart
from arena.course.marks.marks import share_for_rank
from arena.course.marks.results import place_in
from arena.game import Rules
from arena.ratings.elo import ELO_PER_LOGIT
from arena.ratings.tally import Counts, Floats, Tally, tally_block
from arena.referee.block import Block, Conditions, Identity, Limits
from arena.referee.records import FAULT_KINDS
from arena.schedule.schedule import Match, Schedule
from arena.store.finals import Final
from arena.store.tallies import Totals
from benchmarks.final import lead_for
from benchmarks.simulated_bots import World

_CLASSES = 100
_STUDENTS = 30
_POINTS = 20
_DEALS = 200  # a match, as by default
_GAP = 50
_CONDITIONS = Conditions("benchmark", Rules(), Limits(), sandboxed=True)

# The bots of a class, by their positions.
_STARTERS = (0, 1, 2, 3)  # the starter, in four different files
_NEAR_COPIES = range(4, 10)
_ALIKE = {
    "starters": list(itertools.combinations(_STARTERS, 2)),
    "near-copies": [(4, 5), (6, 7)],
    "other bots": [(10, 11), (12, 13)],
}
_BETTER = {"the starter": [(14, 0)], "another bot": [(15, 16)]}
_BASELINES = (-150, 0, 200)


def draw_class(generator: np.random.Generator) -> Floats:
    """Draw each bot's Elo above the starter. A third of the class is the starter, or within about 25 Elo of it."""
    elo = generator.normal(100, 200, _STUDENTS)
    elo[list(_STARTERS)] = 0
    elo[_NEAR_COPIES] = generator.normal(0, 25, len(_NEAR_COPIES))
    for bot, other in itertools.chain(*_ALIKE.values()):
        elo[bot] = elo[other]
    for bot, other in itertools.chain(*_BETTER.values()):
        elo[bot] = elo[other] + _GAP
    return np.concatenate([elo, _BASELINES])


class Outcome(NamedTuple):
    points: list[float]  # each student's
    extra_games: float  # as a share of the regular ones


class SimulatedFinal:
    """A final of bots with these ratings, of which the first `students` are the class."""

    def __init__(
        self, elo: Floats, students: int, generator: np.random.Generator, seats: int = 2, same_moves: Sequence[int] = ()
    ) -> None:
        self._generator = generator
        self._same_moves = set(same_moves)
        strength = elo * lead_for(1 / (1 + math.exp(-_GAP / ELO_PER_LOGIT)), 0) / _GAP
        no_effect = np.zeros((len(elo), len(elo)))
        self._world = World(strength, np.zeros(len(elo)), no_effect, no_effect)
        bots = tuple(Identity(f"bot{number:02}", str(number)) for number in range(len(elo)))
        tables = itertools.combinations(range(len(bots)), seats)
        matches = tuple(Match(str(table), table) for table in tables)
        schedule = Schedule("class", _CONDITIONS, "secret", seats, _DEALS, None, bots, matches)
        field = tuple(range(students))
        self.final = Final(1, "", schedule, field, field, (), _POINTS / 100, extra_games.MOST_GAMES)
        self._positions = {bot: position for position, bot in enumerate(bots)}
        self._tallies: dict[tuple[int, ...], Tally] = {}

    def play(self) -> Outcome:
        final = self.final
        regular = extra_games.regular_blocks(final)
        totals = self._add(regular)
        extra = extra_games.blocks_for_open_ranks(final, leads_for_marks(final.schedule, totals))
        totals = self._add(extra)
        ranks = dict.fromkeys(final.field, 1)  # The plain rank earns nothing, so it isn't worked out.
        apart = told_apart(final.schedule, totals, final.field)
        places = [place_in(ranks, found.bot, found) for found in apart]
        points = [round(_POINTS * share_for_rank(place)[0], 2) for place in places]
        return Outcome(points, len(extra) / len(regular))

    def _add(self, blocks: Sequence[Block]) -> Totals:
        """Play these blocks, and give the totals of all so far."""
        for block in blocks:
            table = tuple(self._positions[bot] for bot in block.bots)
            tally = tally_block(self._places(table, block.number))
            self._tallies[table] = self._tallies[table].plus(tally) if table in self._tallies else tally
        schedule = self.final.schedule
        stacked = Tally(*map(np.array, zip(*(self._tallies[match.bots] for match in schedule.matches), strict=True)))
        games = stacked.rated[:, :1].astype(np.int64)
        faults = np.zeros((*schedule.tables.shape, len(FAULT_KINDS)), dtype=np.int64)
        return Totals(stacked, games, np.zeros_like(schedule.tables), faults)

    def _places(self, table: tuple[int, ...], number: int) -> Counts:
        places = self._world.play_block(np.array(table), b"", number, _CONDITIONS.dice_version, self._generator)
        if len(table) == 2 and self._same_moves.issuperset(table):
            places[:, 1] = places[:, 0, ::-1]  # The second leg is the same game, with the bots swapped.
        return places


def _figures(same_moves: Sequence[int]) -> dict[str, float]:
    """Play the classes. Bots that play alike are equally strong, but move at random, unless they are `same_moves`."""
    generator = np.random.default_rng(1)
    finals = (
        SimulatedFinal(draw_class(generator), _STUDENTS, generator, same_moves=same_moves) for _ in range(_CLASSES)
    )
    outcomes = [final.play() for final in finals]
    points = np.array([outcome.points for outcome in outcomes])

    def gaps(pairs: Iterable[tuple[int, int]]) -> Floats:
        return np.concatenate([points[:, bot] - points[:, other] for bot, other in pairs])

    figures = {}
    for kind, pairs in ({"all pairs": list(itertools.chain(*_ALIKE.values()))} | _ALIKE).items():
        figures[f"Alike, and within one point: {kind}"] = float(np.mean(abs(gaps(pairs)) <= 1))
    for kind, pairs in _BETTER.items():
        figures[f"{_GAP} Elo better than {kind}, and gets more"] = float(np.mean(gaps(pairs) > 0))
    figures["The four starters get the same points"] = float(np.mean(np.ptp(points[:, _STARTERS], axis=1) == 0))
    figures["Extra games"] = float(np.mean([outcome.extra_games for outcome in outcomes]))
    return figures


def main() -> None:
    with_same_moves = _figures(_STARTERS)
    with_random_moves = _figures(())
    rows = [[name, f"{figure:.1%}", f"{with_random_moves[name]:.1%}"] for name, figure in with_same_moves.items()]
    print(tabulate(rows, ["The starters", "make the same moves", "move at random"], disable_numparse=True))


if __name__ == "__main__":
    main()
