"""One round as the champion sees it, for every hand that it may hold."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from brain.basics.odds import Array
from brain.basics.spaces import all_bids, all_hands

from arena.game import lowest_raises
from arena.sdk import CHALLENGE, SPOT_ON, Move, PlacedBid, Turn

Ranks = tuple[int, ...]  # of the bids so far
Odds = Callable[[Ranks, Array], Array]  # [move, hand]: the champion's chances, for the hands with these numbers


class Seat:
    """A move is numbered by its rank, and the two calls come after the bids."""

    def __init__(self, own_turn: Turn) -> None:
        self._own_turn, self.number = own_turn, 1 - own_turn.seat
        self.dice, self.rival_dice = own_turn.counts[self.number], len(own_turn.dice)
        self.bids, self.hands = all_bids(own_turn.total, own_turn.rules), all_hands(self.dice, own_turn.rules)
        self.moves: list[Move] = [*self.bids.in_order, CHALLENGE, SPOT_ON]

    def turn(self, ranks: Ranks, hand: int = 0) -> Turn:
        own, made = self._own_turn, [self.bids.in_order[rank] for rank in ranks]
        bids = [PlacedBid((self.number + len(made) - position) % 2, *bid) for position, bid in enumerate(made)]
        raises = lowest_raises(made[-1] if made else None, own.total)
        table = {"game": 0, "round": 0, "seat": self.number, "dice": self.hands.in_order[hand], "counts": own.counts}
        lists = {"bids": [bid._asdict() for bid in bids], "raises": [bid._asdict() for bid in raises]}
        return Turn(table | lists, own.rules, own.random)

    def hand_by_hand(self, odds: Callable[[Turn], Mapping[Move, float]], ranks: Ranks, hands: Sequence[int]) -> Array:
        turn, table = self.turn(ranks), np.zeros((len(self.moves), len(hands)))
        for column, hand in enumerate(hands):
            turn.dice = list(self.hands.in_order[hand])
            for move, weight in odds(turn).items():
                table[self.moves.index(move), column] = weight
        return np.asarray(table / np.maximum(table.sum(0), 1e-30))
