"""Solves every endgame that is small enough, and packs the strategies as the champion's tables."""

from itertools import product

import numpy as np
from endgames import table_name
from odds import Array
from spaces import all_bids
from tqdm import tqdm

from arena.game.rules import ONES_OPTIONS, Rules
from training.solver import Round, solve

MOST_BIDS = 15  # each further bid doubles the tree


def solve_endgames(iterations: int, most_dice: int) -> dict[str, Array]:
    endgames = [
        (rules, dice)
        for rules in (Rules(ones=ones, spot_on=spot_on) for ones in ONES_OPTIONS for spot_on in (True, False))
        for dice in product(range(1, most_dice), repeat=2)
        if sum(dice) <= most_dice and len(all_bids(sum(dice), rules).in_order) <= MOST_BIDS
    ]
    tables = {}
    for rules, (opener_dice, rival_dice) in tqdm(endgames, "endgames", unit="table"):
        game = Round(rules, (opener_dice, rival_dice))
        tables[table_name(rules, opener_dice, rival_dice)] = _packed(game, solve(game, iterations))
    return tables


def _packed(game: Round, strategies: list[Array]) -> Array:
    """One table holds both players, as each entry is a move of only one. Moves never reached are left at zero."""
    table = np.zeros((*strategies[0].shape[:2], max(len(hands.in_order) for hands in game.hands)), np.uint8)
    for player, strategy in enumerate(strategies):
        odds = np.rint(255 * strategy)
        reached = game.at_decisions(game.reach(player, odds / 255)) > 0
        table[..., : strategy.shape[2]] += (odds * reached).astype(np.uint8)
    return table.swapaxes(0, 1)
