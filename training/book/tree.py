"""The part of a round's tree that the book covers, with the solver's regrets. It grows where play goes.

A *page* is a turn at which the book may raise. A *branch* is one of its raises, and so a turn of the rival. The rival
may make any move there. Each of its bids leads to another page, or to a *leaf*, where the book must call. Pages come
after their parents, and a page's branches are consecutive.
"""

import math
from typing import NamedTuple

import numpy as np

from bots.champion.brain.base.book import PASS
from bots.champion.brain.basics.odds import Array
from training.book.game import Game

_FEW_DICE = 4  # With no more on the table, a page offers every raise.
_HIGHEST_JUMP = 0.45  # of the dice on the table. Beyond that, it offers only the next quantity.


class Pages(NamedTuple):
    parent: Array  # a branch, or -1
    standing: Array  # a rank, or -1
    age: Array
    call_regret: Array  # [page, call, own hand]
    call_sum: Array  # Each sum adds up to the average strategy.
    rival_regret: Array  # [page, rival's hand]: for the bid that leads here
    rival_sum: Array  # [page]: how often the rival plays to get here


class Branches(NamedTuple):
    page: Array
    bid: Array
    child: Array  # [branch, rival's bid]: a page, or -1 for a leaf
    regret: Array  # [branch, own hand]
    sum: Array
    leaf_regret: Array  # [branch, rival's bid, matches held, call]
    leaf_sum: Array
    leaf_loss: Array  # [branch, rival's bid]: how much of the book's losing happens there
    # A rival's move that ends the round turns only on its matches of one face. So it picks a face, and then an option.
    face_regret: Array  # [branch, face, rival's hand]
    option_regret: Array  # [branch, option, matches held]
    sparring: Array  # the same: the weight with which the network makes that move


class Tree(NamedTuple):
    pages: Pages
    branches: Branches


def first_page(game: Game, opens: bool) -> Tree:
    raises = _raises(game, -1) if opens else [PASS]
    return Tree(_new_pages(game, np.array([-1]), np.array([-1])), _new_branches(game, [0] * len(raises), raises))


def grown(tree: Tree, game: Game, more_branches: int) -> Tree:
    """With pages in place of the leaves that lose most. Both players start there from how they played before."""
    pages, branches = tree
    loss = np.where(branches.child < 0, branches.leaf_loss, 0)[:, :-1]  # The highest bid can't be raised.
    parent, standing = np.unravel_index(np.argsort(-loss, axis=None, kind="stable")[:more_branches], loss.shape)
    sizes = np.array([len(_raises(game, bid)) for bid in range(loss.shape[1])])
    chosen = (sizes[standing].cumsum() <= more_branches) & (loss[parent, standing] > 0)
    parent, standing = parent[chosen], standing[chosen]

    new, face, rows = _new_pages(game, parent, standing), game.face[standing], np.arange(len(parent))[:, None]
    counting = countings(tree, game)[parent]
    calls = branches.leaf_regret[parent, standing] / len(game.own_chance)
    new.call_regret[:] = calls[rows, game.own_held[counting, face]].swapaxes(1, 2)
    same_face = np.append(game.face, [-1, -1]) == face[:, None]
    same_face[:, -2:] = (game.face[branches.bid[parent]] == face)[:, None]
    options = branches.option_regret[parent]
    share = options[rows[:, 0], standing] / np.maximum((options * same_face[..., None]).sum(1), 1e-20)
    new.rival_regret[:] = branches.face_regret[parent, face] * share[rows, game.rival_held[counting, face]]
    branches.option_regret[parent, standing] = 0
    branches.child[parent, standing] = numbers = len(pages.parent) + np.arange(len(parent))
    more = _new_branches(
        game, numbers.repeat(sizes[standing]), [bid for each in standing for bid in _raises(game, each)]
    )
    return Tree(
        Pages(*map(np.concatenate, zip(pages, new, strict=True))),
        Branches(*map(np.concatenate, zip(branches, more, strict=True))),
    )


def reopened(tree: Tree, game: Game, traffic: Array, more_branches: int) -> Tree:
    """With every raise on offer again at the busiest pages. Play has changed, so one that was cut may be needed."""
    pages, branches = tree
    first = first_branches(tree)
    more_pages: list[int] = []
    more_bids: list[int] = []
    for page in np.argsort(-traffic[1:], kind="stable") + 1:
        missing = sorted({*_raises(game, pages.standing[page])} - {*branches.bid[first[page] : first[page + 1]]})
        if len(more_bids) + len(missing) > more_branches:
            break
        more_pages += [page] * len(missing)
        more_bids += missing
        pages.age[page] *= not missing
    joined = Branches(*map(np.concatenate, zip(branches, _new_branches(game, more_pages, more_bids), strict=True)))
    order = np.lexsort((joined.bid, joined.page))
    number = np.append(np.argsort(order), -1)
    return Tree(pages._replace(parent=number[pages.parent]), Branches(*(each[order] for each in joined)))


def pruned(tree: Tree, keep: Array) -> Tree:
    """With only these branches, and without all that follows the others."""
    pages, branches = tree
    keep, keep_page = keep.copy(), np.ones(len(pages.parent), bool)
    first = first_branches(tree)
    for page in range(1, len(keep_page)):
        keep_page[page] = keep[pages.parent[page]]
        keep[first[page] : first[page + 1]] &= keep_page[page]
    page_number, branch_number = (np.append(each.cumsum() - 1, -1) for each in (keep_page, keep))
    pages, branches = Pages(*(each[keep_page] for each in pages)), Branches(*(each[keep] for each in branches))
    return Tree(
        pages._replace(parent=branch_number[pages.parent]),
        branches._replace(page=page_number[branches.page], child=page_number[branches.child].astype(np.int32)),
    )


def first_branches(tree: Tree) -> Array:
    """Of each page, and then the number of branches."""
    return np.searchsorted(tree.branches.page, np.arange(len(tree.pages.parent) + 1))


def countings(tree: Tree, game: Game) -> Array:
    """Give the counting that holds at each branch, which follows from the round's first bid."""
    pages, branches = tree
    counting = np.zeros(len(branches.bid), np.int64)
    if not game.counting_after.any():
        return counting
    for branch, (page, bid) in enumerate(zip(branches.page.tolist(), branches.bid.tolist(), strict=True)):
        if not page:
            # While the rival has still to open, any counting will do, since a bid on ones counts alike in both.
            counting[branch] = 0 if bid == PASS else game.counting_after[bid]
        elif branches.bid[pages.parent[page]] == PASS:
            counting[branch] = game.counting_after[pages.standing[page]]
        else:
            counting[branch] = counting[pages.parent[page]]
    return counting


def _raises(game: Game, standing: int) -> list[int]:
    """List the raises that a page offers: the lowest on each face, and the jumps that aren't absurd."""
    total = int(game.quantity.max())
    legal = np.flatnonzero(np.arange(len(game.face)) > standing if standing >= 0 else game.can_open)
    if total <= _FEW_DICE:
        return list(legal.tolist())
    highest = max(math.ceil(_HIGHEST_JUMP * total), game.height[standing] + 1 if standing >= 0 else 0)
    is_offered = game.height[legal] <= highest
    _, lowest_on_a_face = np.unique(game.face[legal], return_index=True)
    is_offered[lowest_on_a_face] = True
    return list(legal[is_offered].tolist())


def _zeros(*shape: int) -> Array:
    return np.zeros(shape, np.float32)


def _new_pages(game: Game, parent: Array, standing: Array) -> Pages:
    count, own, rival = len(parent), len(game.own_chance), len(game.rival_chance)
    calls = _zeros(count, 2, own)
    return Pages(parent, standing, np.zeros(count, int), calls, calls.copy(), _zeros(count, rival), _zeros(count))


def _new_branches(game: Game, page: Array | list[int], bid: list[int]) -> Branches:
    count, bids, own, rival = len(bid), len(game.face), len(game.own_chance), len(game.rival_chance)
    leaves = count, bids, int(game.own_held.max()) + 1, 2
    return Branches(
        page=np.array(page, int),
        bid=np.array(bid, int),
        child=np.full((count, bids), -1, np.int32),
        regret=_zeros(count, own),
        sum=_zeros(count, own),
        leaf_regret=_zeros(*leaves),
        leaf_sum=_zeros(*leaves),
        leaf_loss=_zeros(count, bids),
        face_regret=_zeros(count, 6, rival),
        option_regret=_zeros(count, bids + 2, int(game.rival_held.max()) + 1),
        sparring=_zeros(count, bids + 2, int(game.rival_held.max()) + 1),
    )
