"""Looks up equilibrium play for two players with very few dice.

A table is indexed by [history, column, hand]. Bids only rise, so a history is a set of them: bit `rank` for each.
Its columns hold the odds, in 255ths, of the raise that led to that history, and of each call in answer to it.
"""

from pathlib import Path

import numpy as np
from odds import Array
from spaces import all_bids, all_hands

from arena.sdk import CHALLENGE, SPOT_ON, Move, Rules, Turn

RAISE_COLUMN, CHALLENGE_COLUMN, SPOT_ON_COLUMN = range(3)


def table_name(rules: Rules, opener_dice: int, rival_dice: int) -> str:
    return f"{rules.ones}-{'spot' if rules.spot_on else 'nospot'}-{opener_dice}-{rival_dice}"


class Endgames:
    def __init__(self, path: Path) -> None:
        self._path = path
        with np.load(path) as file:
            self._solved = set(file)
        self._tables: dict[str, Array] = {}  # unpacked when first needed, for a quick start

    def odds(self, turn: Turn) -> dict[Move, int]:
        """The odds of each move. Empty if the round isn't solved, or the mover has strayed from the solution."""
        own_dice, played = len(turn.dice), turn.bids
        rival_dice = turn.total - own_dice
        name = table_name(turn.rules, *((rival_dice, own_dice) if len(played) % 2 else (own_dice, rival_dice)))
        if np.count_nonzero(turn.counts) > 2 or name not in self._solved:
            return {}
        if name not in self._tables:
            with np.load(self._path) as file:
                self._tables[name] = file[name]
        table = self._tables[name][..., all_hands(own_dice, turn.rules).numbers[tuple(turn.dice)]]
        bids = all_bids(turn.total, turn.rules)
        history = sum(1 << bids.rank(bid) for bid in played)
        odds: dict[Move, int] = {CHALLENGE: table[history, CHALLENGE_COLUMN], SPOT_ON: table[history, SPOT_ON_COLUMN]}
        for rank in range(history.bit_length(), len(bids.in_order)):
            odds[bids.in_order[rank]] = table[history | 1 << rank, RAISE_COLUMN]
        return {move: int(weight) for move, weight in odds.items() if weight}
