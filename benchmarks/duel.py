"""The duel's error rate and length, on simulated deals, with the rule that `arena duel` uses."""

import math
from collections import Counter
from statistics import NormalDist, mean

import numpy as np
from tabulate import tabulate

from arena.ratings.sequential import Verdict, estimate_gap
from arena.referee.block import BLOCK_DEALS

_MARGIN = 10
_MAX_GAMES = 50_000
_DUELS = 1000


def win_rate(elo: float) -> float:
    return 1 / (1 + 10 ** (-elo / 400))


def simulate(gap: float, saving: float, generator: np.random.Generator) -> tuple[Verdict, int, bool]:
    """`saving` is how many times fewer games mirroring needs: 1 is for independent games.

    Returns the verdict, the games played, and whether the final interval holds the true gap.
    """
    rate = win_rate(gap)
    decisive = 2 * rate * (1 - rate) / saving + (2 * rate - 1) ** 2  # the chance that one bot wins both legs
    chances = [(decisive - (2 * rate - 1)) / 2, 1 - decisive, (decisive + (2 * rate - 1)) / 2]
    deals = np.zeros(3, dtype=int)
    while True:
        deals += generator.multinomial(BLOCK_DEALS, chances)
        estimate, games = estimate_gap(deals.tolist()), 2 * int(deals.sum())
        if (verdict := estimate.verdict(_MARGIN)) != "undecided" or games >= _MAX_GAMES:
            return verdict, games, estimate.low <= gap <= estimate.high


def main() -> None:
    z = NormalDist().inv_cdf(0.975) + NormalDist().inv_cdf(0.95)
    fixed = math.ceil((z / 2 / (win_rate(_MARGIN) - 0.5)) ** 2)
    print(f"A fixed-length test of independent games needs {fixed:,} for {_MARGIN} Elo. {_DUELS:,} duels a row:")
    generator = np.random.default_rng(1)
    rows = []
    for saving in 1, 2:
        for gap in 0, 10, 30, 100:
            verdicts, games, covered = zip(*(simulate(gap, saving, generator) for _ in range(_DUELS)), strict=True)
            shares = [Counter(verdicts)[each] / _DUELS for each in ("a_stronger", "b_stronger", "no_difference")]
            length = [f"{mean(games):,.0f}", f"1/{fixed / mean(games):.1f}"]
            rows.append([saving, gap, *(f"{share:.1%}" for share in [*shares, mean(covered)]), *length])
    header = ["Mirroring saves", "True gap", "A", "B", "No difference", "Interval holds", "Mean games", "Of fixed"]
    print(tabulate(rows, header, tablefmt="github"))


if __name__ == "__main__":
    main()
