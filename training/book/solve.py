"""Solves one chapter: by turns it improves both strategies, cuts the raises that go unused, and grows the tree.

The rival may make any move, and so heads for the leaves at which having to call hurts most. Those become pages.
Where it goes most, the raises that were cut get another try.
"""

from typing import NamedTuple

import numpy as np

from bots.champion.brain.base.book import SURE, Page, history
from bots.champion.brain.basics.odds import Array
from training.book.book_sweep import improve_book
from training.book.game import Game
from training.book.regrets import make_scratch
from training.book.rival_sweep import improve_rival
from training.book.sparring import Sparring
from training.book.tree import Tree, countings, first_branches, first_page, grown, pruned, reopened

_STAGES, _STAGES_AT_FULL_SIZE, _FIRST_BRANCHES = 14, 5, 150


class Effort(NamedTuple):
    branches: int
    iterations: int  # in each stage
    least_use: float  # A raise is cut if a smaller share of the hands on its page make it.
    steps: int  # Odds are rounded to so many, which must divide SURE. Fewer make the pages smaller.


def solve(game: Game, opens: bool, effort: Effort, seed: int, sparring: Sparring | None = None) -> dict[int, Page]:
    """Give the pages, by their histories. The seed decides only how their odds are rounded."""
    branches, iterations, least_use, steps = effort
    tree = first_page(game, opens)
    sizes = np.geomspace(min(_FIRST_BRANCHES, branches), branches, _STAGES - _STAGES_AT_FULL_SIZE).astype(int)
    for size in [*sizes, *[branches] * _STAGES_AT_FULL_SIZE]:
        _iterate(game, tree, iterations, sparring)
        tree.pages.age[:] += 1
        is_young = tree.pages.age[tree.branches.page] < 2
        tree = pruned(tree, is_young | (tree.branches.page == 0) | (_use(tree) >= least_use))
        room = max(size - len(tree.branches.bid), size // 8)
        tree = grown(reopened(tree, game, tree.pages.rival_sum * _hands_there(tree), size // 8), game, room)
    _iterate(game, tree, 2 * iterations, sparring)
    tree = pruned(tree, _use(tree) >= least_use)
    _iterate(game, tree, 4 * iterations, sparring)
    return _pages(game, tree, steps, np.random.default_rng(seed))


def _iterate(game: Game, tree: Tree, iterations: int, sparring: Sparring | None) -> None:
    pages, branches = tree
    if sparring:
        sparring.fill(tree)
    for sums in pages.call_sum, pages.rival_sum, branches.sum, branches.leaf_sum, branches.leaf_loss:
        sums[:] = 0
    scratch = make_scratch(tree, game)
    for step in range(1, iterations + 1):
        fade, weight = np.float32(1 - 1 / ((step + 5) ** 1.5 + 1)), np.float32((step / iterations) ** 2)
        improve_rival(game, pages, branches, scratch, fade, weight)
        improve_book(game, pages, branches, scratch, fade, weight)
        pages.rival_sum[:] += weight * scratch.rival_reach.sum(1)


def _hands_there(tree: Tree) -> Array:
    """How often the book's own play gets to each page."""
    pages, branches = tree
    return np.asarray(np.bincount(branches.page, branches.sum.sum(1), len(pages.parent)) + pages.call_sum.sum((1, 2)))


def _use(tree: Tree) -> Array:
    """Each branch's share of the hands that get to its page."""
    return np.asarray(tree.branches.sum.sum(1) / np.maximum(_hands_there(tree)[tree.branches.page], 1e-30))


def _pages(game: Game, tree: Tree, steps: int, rng: np.random.Generator) -> dict[int, Page]:
    pages, branches = tree
    first = first_branches(tree)
    counting = countings(tree, game)
    matches = np.arange(branches.leaf_sum.shape[2])
    holds = game.own_held[:, game.face].swapaxes(1, 2)[..., None] == matches  # [counting, hand, bid, matches]
    may_call_spot_on = game.own_spot_on > 0
    reached = {-1: (0, np.ones(len(game.own_chance), bool))}  # by branch: its history, and the hands that make it
    written = {}
    for page in (page for page, parent in enumerate(pages.parent) if parent in reached):
        before, hands = reached[pages.parent[page]]
        edges, after = np.arange(first[page], first[page + 1]), before | history([int(pages.standing[page])])
        sums = np.vstack([pages.call_sum[page], branches.sum[edges]]).astype(float)
        if not may_call_spot_on:
            sums[:2] = sums[:2].sum(0), 0 * sums[1]
        sums[0, sums.sum(0) == 0] = 1
        weights = _rounded(sums / sums.sum(0), steps, rng) * hands
        is_used = weights[2:].any(1)
        edges, weights = edges[is_used], weights[np.append([True, True], is_used)]
        leaves = branches.leaf_sum[edges].astype(float)
        share_spot_on = may_call_spot_on * leaves[..., 1] / np.maximum(leaves.sum(-1), 1e-30)
        spot_on = np.rint(steps * share_spot_on) * (SURE // steps)
        is_needed = np.einsum("eh,ehbm->ebm", weights[2:] > 0, holds[counting[edges]])
        written[after] = Page(branches.bid[edges], weights, (spot_on * is_needed).swapaxes(1, 2))
        reached |= {
            edge: (after | history([int(branches.bid[edge])]), row > 0)
            for edge, row in zip(edges, weights[2:], strict=True)
        }
    return written


def _rounded(chances: Array, steps: int, rng: np.random.Generator) -> Array:
    """Round to whole numbers that add up to SURE for each hand, and are right on average."""
    running = np.floor(steps * chances.cumsum(0).round(9) + rng.uniform(0.01, 0.99, chances.shape[1]))
    return np.asarray(np.diff(running, axis=0, prepend=0).astype(int) * (SURE // steps))
