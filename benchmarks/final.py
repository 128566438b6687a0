"""How often a final's verdicts are right, and what they cost, in simulated classes of 30 with two baselines.

The final's own planner asks for the blocks, and stand-ins of known strength play them. Ranks aren't simulated: every
match is counted twice, which is the most that open ranks can cost.
"""

import functools
import math
from collections import Counter

import numpy as np
from tabulate import tabulate

from arena.contests.final import extra_games
from arena.course.marks.verdicts import judge
from arena.game import Rules
from arena.ratings.head_to_head import HeadToHead
from arena.ratings.share import Share
from arena.ratings.tally import Tally, tally_block
from arena.referee.block import BLOCK_DEALS, Block, Conditions, Identity, Limits
from arena.schedule.schedule import Match, Schedule
from arena.store.finals import Final
from benchmarks.simulated_bots import World

_CLASSES, _STUDENTS, _GAMES = 60, 30, 2 * BLOCK_DEALS
_PLANTED = (0.53, 0.47, 0.5)  # Three students of each class win this share against the first baseline, for each.
_RIGHT = {0.53: "yes", 0.47: "no"}
_PAIR = np.array([0, 1])
_BOTS = Identity("student", "1"), Identity("baseline", "2")
_CONDITIONS = Conditions("benchmark", Rules(), Limits(), sandboxed=True)


class Pair:
    """A student, so many logits above a baseline."""

    def __init__(self, lead: float, swing: float, generator: np.random.Generator) -> None:
        self._world = World(np.array([lead, 0]), np.array([swing, 0]), np.zeros((2, 2)), np.zeros((2, 2)))
        self._generator, self.games = generator, 0

    def play_block(self) -> Tally:
        self.games += _GAMES
        return tally_block(self._world.play_block(_PAIR, b"", 0, 1, self._generator))

    def in_a_final(self) -> Share | None:
        match = Match(Block(_CONDITIONS, _BOTS, 0, 1).match, (0, 1))
        schedule = Schedule("class", _CONDITIONS, "secret", 2, BLOCK_DEALS, None, _BOTS, (match,))
        test = extra_games.settle(Final(1, "", schedule, (0,), (0,), (1,), 0, extra_games.MOST_GAMES), 0, 1)
        wanted = next(test)
        try:
            while True:
                wanted = test.send([self.play_block() for _ in wanted])
        except StopIteration as end:
            share: Share | None = end.value
            return share

    def in_a_league(self, games: int) -> Share | None:
        total = functools.reduce(Tally.plus, (self.play_block() for _ in range(games // _GAMES)))
        return HeadToHead(2, _PAIR[None], Tally(*(part[None] for part in total))).share(0, 1)


@functools.cache
def lead_for(share: float, swing: float) -> float:
    """The legs of a deal swap the dice, so these don't cancel within a game."""
    generator, draws = np.random.default_rng(0), 2_000_000
    luck = math.sqrt(2 * 0.7**2 + swing**2) * generator.normal(size=draws) + 0.85 * generator.logistic(size=draws)
    return float(np.quantile(np.concatenate([luck, -luck]), share))


def _games_for_everyone(swing: float, generator: np.random.Generator) -> int:
    """The lowest `games` at which a league gets a bot at 53% right nine times in ten."""
    for games in range(1000, 40_000, 400):
        shares = (Pair(lead_for(0.53, swing), swing, generator).in_a_league(games) for _ in range(200))
        if sum(judge(share).verdict == "yes" for share in shares) >= 180:
            return games
    raise AssertionError("no number of games would do")


def _row(kind: str, swing: float) -> list[str]:
    generator, verdicts, extra = np.random.default_rng(1), Counter[tuple[float, str]](), 0
    for _ in range(_CLASSES):
        planted = _PLANTED * 3
        leads = [*(lead_for(each, swing) for each in planted), *generator.normal(0, 0.8, _STUDENTS - len(planted))]
        for baseline in 0, -0.7:
            for student, lead in enumerate(leads):
                pair = Pair(lead - baseline, swing, generator)
                verdict = judge(pair.in_a_final()).verdict
                extra += pair.games - _GAMES
                if not baseline and student < len(planted):
                    verdicts[planted[student], verdict] += 1
    matches, raised = math.comb(_STUDENTS + 2, 2), _games_for_everyone(swing, generator)
    games = 2 * matches * _GAMES + extra / _CLASSES
    shares = (f"{verdicts[each, _RIGHT.get(each, 'yes')] / (3 * _CLASSES):.1%}" for each in _PLANTED)
    return [kind, *shares, f"{games:,.0f}", f"{raised:,}", f"{games / (matches * raised):.0%}"]


def main() -> None:
    rows = [_row("steady", 0), _row("form swings by 0.2 logits", 0.2)]
    header = ["Bots", "53%: yes", "47%: no", "50%: yes", "Games", "Or raise games to", "Share of those games"]
    print(tabulate(rows, header, disable_numparse=True))


if __name__ == "__main__":
    main()
