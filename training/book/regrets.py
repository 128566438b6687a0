"""What the two sweeps of counterfactual regret minimisation share. They take all hands at once, compiled by Numba.

Each player picks its moves in proportion to their regrets, which never fall below 0 and fade a little each time.
Values are *counterfactual*: summed over the other player's hands, each weighted by its chance of getting there.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from bots.champion.brain.basics.odds import Array
from training.book.game import Game
from training.book.tree import Branches, Pages, Tree, countings, first_branches

TINY = np.float32(1e-15)  # in each regret, so that a player with none picks evenly
ZERO = np.float32(0)
NEVER = 1e-12  # a chance of getting somewhere

compiled = njit(fastmath=True, error_model="numpy", cache=True)
inlined = njit(fastmath=True, error_model="numpy", forceinline=True)


class Scratch(NamedTuple):
    first: Array  # each page's first branch
    counting: Array  # each branch's
    own_reach: Array  # [branch, own hand]
    own_mass: Array  # [branch, face, matches held]: that reach, added up
    own_value: Array  # [branch, own hand]
    is_reached: Array  # [branch]: by the book
    rival_reach: Array  # [page, rival's hand]
    rival_value: Array


def make_scratch(tree: Tree, game: Game) -> Scratch:
    count = len(tree.branches.bid)
    return Scratch(
        first=first_branches(tree),
        counting=countings(tree, game),
        own_reach=np.zeros_like(tree.branches.regret),
        own_mass=np.zeros((count, 6, tree.branches.leaf_regret.shape[2]), np.float32),
        own_value=np.zeros_like(tree.branches.regret),
        is_reached=np.zeros(count, bool),
        rival_reach=np.zeros_like(tree.pages.rival_regret),
        rival_value=np.zeros_like(tree.pages.rival_regret),
    )


@inlined
def add_up(by_hand: Array, held: Array, by_matches: Array) -> None:
    by_matches[:] = 0
    for hand in range(len(by_hand)):
        by_matches[held[hand]] += by_hand[hand]


@inlined
def call_values(game: Game, spot_on: float, bid: int, bidder: Array, out: Array) -> None:
    """`out[call, the caller's matches]`, against the `bidder`'s chance of each number of matches."""
    whole = ZERO
    for matches in range(len(bidder)):
        whole += bidder[matches]
    for held in range(out.shape[1]):
        needed, short = game.quantity[bid] - held, ZERO
        for matches in range(min(needed, len(bidder))):
            short += bidder[matches]
        out[0, held] = 2 * short - whole
        out[1, held] = (2 * spot_on * bidder[needed] if 0 <= needed < len(bidder) else 0) - whole


@inlined
def called_values(game: Game, spot_on: float, bid: int, calls: Array, out: Array) -> None:
    """Adds to `out[the bidder's matches]`, against `calls[call, the caller's matches]`."""
    whole = ZERO
    for matches in range(calls.shape[1]):
        whole += calls[0, matches] + calls[1, matches]
    for held in range(len(out)):
        needed, lost = game.quantity[bid] - held, ZERO
        for matches in range(min(needed, calls.shape[1])):
            lost += calls[0, matches]
        if 0 <= needed < calls.shape[1]:
            lost += spot_on * calls[1, needed]
        out[held] += whole - 2 * lost


@inlined
def ending_faces(game: Game, branches: Branches, branch: int, faces: Array, odds: Array) -> None:
    """The face of each option that ends the round, or -1; and `odds[face, matches]`, their regrets added up."""
    bids, standing = len(game.face), branches.bid[branch]
    odds[:] = 0
    for option in range(bids + 2):
        if option >= bids:
            faces[option] = game.face[standing] if standing >= 0 else -1
        else:
            is_legal = option > standing if standing >= 0 else game.can_open[option]
            faces[option] = game.face[option] if is_legal and branches.child[branch, option] < 0 else -1
        if faces[option] >= 0:
            for held in range(odds.shape[1]):
                odds[faces[option], held] += branches.option_regret[branch, option, held] + TINY


@inlined
def rival_scale(pages: Pages, branches: Branches, branch: int, odds: Array, out: Array) -> None:
    """One over the sum of each hand's regrets."""
    out[:] = 0
    for face in range(6):
        if odds[face, 0] > 0:
            for hand in range(len(out)):
                out[hand] += branches.face_regret[branch, face, hand] + TINY
    for child in branches.child[branch]:
        if child >= 0:
            for hand in range(len(out)):
                out[hand] += pages.rival_regret[child, hand] + TINY
    for hand in range(len(out)):
        out[hand] = 1 / out[hand]


@inlined
def own_scale(pages: Pages, branches: Branches, scratch: Scratch, page: int, out: Array) -> None:
    can_call = np.float32(page > 0)
    for hand in range(len(out)):
        out[hand] = can_call * (pages.call_regret[page, 0, hand] + pages.call_regret[page, 1, hand] + 2 * TINY)
    for branch in range(scratch.first[page], scratch.first[page + 1]):
        for hand in range(len(out)):
            out[hand] += branches.regret[branch, hand] + TINY
    for hand in range(len(out)):
        out[hand] = 1 / out[hand]


@inlined
def updated(regret: np.float32, fade: np.float32, gain: np.float32) -> np.float32:
    return max(regret * fade + gain, ZERO)
