"""Has the network play a share of the rival's rounds, which makes the book a *restricted Nash response*.

A pure equilibrium only draws with a rival that is good but not perfect. This one gives up a little safety to beat it.
"""

import random

import numpy as np

from arena.game import PlacedBid, lowest_raises
from arena.sdk import CHALLENGE, SPOT_ON, Turn
from bots.champion.brain.base.book import PASS, Chapter
from bots.champion.brain.base.network import Weights, forward
from bots.champion.brain.base.view import View, features, legal_actions, moves_of, view_of
from bots.champion.brain.basics.odds import Array
from bots.champion.brain.basics.spaces import all_bids, all_hands
from training.book.tree import Tree

_RARE = 2e-4  # of a hand's chance. It is followed no further.

Ranks = tuple[int, ...]


class Sparring:
    def __init__(self, chapter: Chapter, weights: Weights, share: float) -> None:
        self._chapter, self._weights = chapter, weights
        self._bids = all_bids(chapter.dice + chapter.rival_dice, chapter.rules)
        self._hands = all_hands(chapter.rival_dice, chapter.rules)
        self._odds = share / (1 - share)  # against the rival that the solver plays
        self._known: dict[Ranks, Array] = {}

    def fill(self, tree: Tree) -> None:
        """Writes its moves into the branches that are new."""
        pages, branches = tree
        histories: list[Ranks] = []
        known, self._known = self._known, {}
        for branch, (page, bid) in enumerate(zip(branches.page.tolist(), branches.bid.tolist(), strict=True)):
            before, standing = (histories[pages.parent[page]], int(pages.standing[page])) if page else ((), PASS)
            histories.append(ranks := (*before, standing, bid))
            if ranks not in known:
                known[ranks] = self._moves(ranks, self._known[before][standing] if page else self._hands.chance)
                faces = np.append(self._bids.face, [self._bids.face[bid]] * 2)
                by_matches = self._hands.holds[faces] @ known[ranks][..., None]
                branches.sparring[branch] = self._odds * by_matches[..., 0]
            self._known[ranks] = known[ranks]

    def _moves(self, ranks: Ranks, reach: Array) -> Array:
        """[option, hand]: the chance that it has that hand, gets here and makes that move."""
        count = len(self._bids.face)
        moves = np.zeros((count + 2, len(reach)), np.float32)
        if len(hands := np.flatnonzero(reach > _RARE * self._hands.chance)):
            one = view_of(self._turn([rank for rank in ranks if rank != PASS]))
            view = View(*(field.repeat(len(hands), axis=0) for field in one))._replace(held=self._hands.held.T[hands])
            chances = forward(self._weights, features(view), legal_actions(view)).policy
            actions = np.flatnonzero(legal_actions(one)[0])
            numbers = {move: number for number, move in enumerate([*self._bids.in_order, CHALLENGE, SPOT_ON])}
            options = np.array([numbers[move] for move in moves_of(one, actions)])
            moves[options[:, None], hands] = chances.T[actions] * reach[hands]
        return moves

    def _turn(self, ranks: list[int]) -> Turn:
        """The network sits in seat 0."""
        chapter, made = self._chapter, [self._bids.in_order[rank] for rank in ranks]
        bids = [PlacedBid((len(made) - position) % 2, *bid)._asdict() for position, bid in enumerate(made)]
        raises = lowest_raises(made[-1] if made else None, chapter.dice + chapter.rival_dice, chapter.rules.ones)
        table = {"game": 0, "round": 0, "seat": 0, "dice": [], "counts": [chapter.rival_dice, chapter.dice]}
        return Turn(table | {"bids": bids, "raises": [bid._asdict() for bid in raises]}, chapter.rules, random.Random())
