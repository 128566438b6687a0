"""How often a duel's interval holds the truth, how wide it is, and how long a duel takes to decide.

Simulated deals go through the code that `arena duel` uses. For real bots, one long duel stands for all the games that
there could be, and short duels are drawn from its blocks.
"""

import itertools
import math
from collections import Counter
from collections.abc import Callable
from statistics import NormalDist, mean
from typing import NamedTuple

import numpy as np
from tabulate import tabulate

from arena.cores import available_cores
from arena.engine.engine import local_engine
from arena.intake.bots import Bot, load_bot
from arena.intake.preparation import prepare_play
from arena.lab.duels.contest import play
from arena.lab.duels.duel import Duel
from arena.lab.duels.field import Field
from arena.ratings.elo import ELO_PER_LOGIT
from arena.ratings.tally import Counts
from arena.referee.block import BLOCK_DEALS
from arena.store.tallies import places_by_bot
from benchmarks.common import BOTS

_MARGIN = 10
_MAX_GAMES = 50_000
_OPEN_DUELS = 100
_FIXED_DUELS = 500
_LENGTHS = 400, 800, 2000  # games
_SWINGS_AND_GAPS = (0, 0), (0.15, 0), (0.8, 0), (0, 30), (0, 100), (0.4, 100), (0.8, 250)  # logits and Elo
_REAL_LAPS = 40
_LEARNER = str(BOTS / "learner.py")
_REAL_BOTS = [
    ("house:threshold", "house:bluffer"),
    (_LEARNER, "house:threshold"),
    (_LEARNER, "house:reader", "house:threshold"),
]
_STAND_IN = load_bot("house:honest")  # It never plays.
generator = np.random.default_rng(1)


class Source(NamedTuple):
    """Where a duel's laps come from."""

    name: str
    bots: list[Bot]  # A, B, and the rival if there is one
    true_lead: float
    draw_lap: Callable[[], list[Counts]]

    @property
    def is_against(self) -> bool:
        return len(self.bots) > 2

    def duel(self, games: int, *, is_length_fixed: bool) -> Duel:
        duel = duel_of(self.bots, is_length_fixed=is_length_fixed)
        while duel.games < games and not duel.is_over():
            duel.add_places(self.draw_lap())
        return duel


def duel_of(bots: list[Bot], *, is_length_fixed: bool) -> Duel:
    a, b, *rivals = bots
    return Duel(a, b, Field(rivals, 2) if rivals else None, is_length_fixed=is_length_fixed, margin=_MARGIN)


def simulated(swing: float, gap: float, *, is_against: bool) -> Source:
    """Each bot's form has the standard deviation `swing`. Shared dice save nothing, and B is level with the rival."""
    spread = math.sqrt(2) * swing
    forms = spread * np.array([NormalDist().inv_cdf((step + 0.5) / 200) for step in range(200)])
    true_share = float(np.mean(1 / (1 + np.exp(-gap / ELO_PER_LOGIT - forms))))
    leads = np.array([gap, 0] if is_against else [gap])[:, None, None] / ELO_PER_LOGIT

    def draw_lap() -> list[Counts]:
        logits = leads + spread * generator.normal(size=(len(leads), 1, 2))
        won = generator.random((len(leads), BLOCK_DEALS, 2)) < 1 / (1 + np.exp(-logits))
        return list(np.stack([2 - won, 1 + won], axis=3))

    true_lead = true_share - 0.5 if is_against else 2 * true_share - 1
    return Source(f"swing {swing}, gap {gap}", [_STAND_IN] * (3 if is_against else 2), true_lead, draw_lap)


def real(*references: str) -> Source:
    """Play one long duel, to draw laps from."""
    bots = list(map(load_bot, references))
    duel = duel_of(bots, is_length_fixed=True)
    conditions, programs = prepare_play(duel.bots, None, sandboxed=True, seed="coverage")
    with local_engine(programs, conditions, 2, available_cores()) as engine:
        laps = play([duel], engine, conditions, _REAL_LAPS * BLOCK_DEALS)
        pool = [[places_by_bot(block, packed.read_games()) for block, packed in lap] for lap in laps]
    name = ", ".join(bot.name for bot in duel.bots)
    return Source(name, bots, duel.lead.mean, lambda: pool[generator.integers(len(pool))])


def fixed_length(source: Source, games: int) -> str:
    """Measure how often the interval holds, and its mean half-width in the points that the duel prints."""
    leads = [source.duel(games, is_length_fixed=True).lead for _ in range(_FIXED_DUELS)]
    holds = mean(lead.low <= source.true_lead <= lead.high for lead in leads)
    half_width = mean(lead.high - lead.low for lead in leads) / (2 if source.is_against else 4)
    return f"{holds:.1%}, ±{100 * half_width:.1f}"


def open_ended(source: Source) -> list[str]:
    """Measure the share of each verdict, how often the last interval holds, and the mean length."""
    duels = [source.duel(_MAX_GAMES, is_length_fixed=False) for _ in range(_OPEN_DUELS)]
    verdicts = Counter(duel.verdict for duel in duels)
    shares = [verdicts[verdict] / len(duels) for verdict in ("a_stronger", "b_stronger", "no_difference")]
    holds = mean(duel.lead.low <= source.true_lead <= duel.lead.high for duel in duels)
    return [*(f"{share:.1%}" for share in [*shares, holds]), f"{mean(duel.games for duel in duels):,.0f}"]


def show(title: str, header: list[str], sources: list[Source], cells: Callable[[Source], list[str]]) -> None:
    rows = [["--against" if source.is_against else "direct", source.name, *cells(source)] for source in sources]
    print(title, tabulate(rows, ["Kind", "Bots", *header], tablefmt="github"), "", sep="\n", flush=True)


def main() -> None:
    cases = itertools.product([False, True], _SWINGS_AND_GAPS)
    stand_ins = [simulated(*case, is_against=is_against) for is_against, case in cases]
    show(
        f"With --games: how often the interval holds, and its half-width in points, in {_FIXED_DUELS:,} duels a cell",
        [f"{games:,} games" for games in _LENGTHS],
        [*stand_ins, *itertools.starmap(real, _REAL_BOTS)],
        lambda source: [fixed_length(source, games) for games in _LENGTHS],
    )
    header = ["A", "B", "No difference", "Interval holds", "Mean games"]
    show(f"Until it can tell, in {_OPEN_DUELS:,} duels a row", header, stand_ins, open_ended)


if __name__ == "__main__":
    main()
