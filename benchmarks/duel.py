"""The duel's error rate and length, on simulated deals, with the rule that `arena duel` uses."""

import itertools
import math
from collections import Counter
from statistics import NormalDist, mean

import numpy as np
from tabulate import tabulate

from arena.intake.bots import load_bot
from arena.lab.duels.contest import DuelVerdict
from arena.lab.duels.gauntlet import Field, contest_of
from arena.ratings.elo import ELO_PER_LOGIT
from arena.referee.block import BLOCK_DEALS

_MARGIN = 10
_MAX_GAMES = 50_000
_DUELS = 100
_STAND_IN = load_bot("house:honest")  # It never plays.


def simulate(
    gap: float, swing: float, generator: np.random.Generator, *, gauntlet: bool = False
) -> tuple[DuelVerdict, int, bool]:
    """Each bot's form has the standard deviation `swing`, in logits. Shared dice are taken to save nothing.

    In a gauntlet, B is level with the one rival. Returns the verdict, the games, and whether the interval holds.
    """
    noise = math.sqrt(2) * swing * np.array([NormalDist().inv_cdf((step + 0.5) / 200) for step in range(200)])
    true_rate = float(np.mean(1 / (1 + np.exp(-gap / ELO_PER_LOGIT - noise))))
    duel = contest_of(_STAND_IN, _STAND_IN, Field([_STAND_IN], 2) if gauntlet else None, _MARGIN, is_length_fixed=False)
    while not duel.games or not (duel.is_over() or duel.games >= _MAX_GAMES):
        leads = np.array([gap, 0][: len(duel.tables)])[:, None, None] / ELO_PER_LOGIT
        forms = leads + math.sqrt(2) * swing * generator.normal(size=(len(leads), 1, 2))
        won = generator.random((len(leads), BLOCK_DEALS, 2)) < 1 / (1 + np.exp(-forms))
        duel.games += won.size
        duel.take_in(list(np.stack([2 - won, 1 + won], axis=3)))
    return duel.verdict, duel.games, duel.lead.low <= (true_rate - 0.5) * (1 if gauntlet else 2) <= duel.lead.high


def main() -> None:
    print(f"{_DUELS:,} duels a row:")
    generator = np.random.default_rng(1)
    rows = []
    cases = [(0, 0), (0.15, 0), (0.8, 0), (0, 10), (0, 30), (0, 100), (0.4, 100)]
    for gauntlet, (swing, gap) in itertools.product([False, True], cases):
        duels = (simulate(gap, swing, generator, gauntlet=gauntlet) for _ in range(_DUELS))
        verdicts, games, covered = zip(*duels, strict=True)
        shares = [Counter(verdicts)[each] / _DUELS for each in ("a_stronger", "b_stronger", "no_difference")]
        figures = [*(f"{share:.1%}" for share in [*shares, mean(covered)]), f"{mean(games):,.0f}"]
        rows.append(["gauntlet" if gauntlet else "direct", swing, gap, *figures])
    header = ["Kind", "Swing", "True gap", "A", "B", "No difference", "Interval holds", "Mean games"]
    print(tabulate(rows, header, tablefmt="github"))


if __name__ == "__main__":
    main()
