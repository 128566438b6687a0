"""A reply to the champion's networks: Bayes' rule on their bids, and then one reply ahead from the likeliest raises.

A value is the reader's chance of winning the game. A *reach* is the chance that the champion has each hand and has
played as it has.
"""

from functools import cache, lru_cache
from math import log
from random import Random

import numpy as np
from brain.base.network import forward
from brain.base.policy import Policy
from brain.base.view import View, features, legal_actions, moves_of, view_of
from brain.basics.odds import FACES, Array
from brain.basics.spaces import all_hands, round_rules
from mirror import Mirror, Seat

from arena.game import lowest_raises
from arena.sdk import CHALLENGE, SPOT_ON, Bid, Move, PlacedBid, Rules, Turn

OPENINGS_TRIED = 15
RAISES_TRIED = 5
COST_OF_A_RANK = 0.01  # Small raises are tried first.
GUESSED_RISK = 0.2  # that a later raise goes wrong although it is true
DOUBT = 1e-6  # No bid rules a hand out.
RARE_REPLY = 1e-3


class NetworkReply:
    """Lasts for one turn. Arrays are by [bid, the champion's hand]."""

    def __init__(self, mirror: Mirror, turn: Turn) -> None:
        self._policy = mirror.policy
        self._turn = turn
        self._seat = Seat(turn)
        self._played = tuple(Bid(bid.quantity, bid.face) for bid in turn.bids)
        its_dice, own_dice, _ = self._seat.position
        self._won = _chance_of_the_game(own_dice, its_dice - 1)
        self._lost = _chance_of_the_game(own_dice - 1, its_dice)

        has_calza = mirror.seats_with_a_calza(turn)
        self._has_calza = self._seat.number in has_calza
        own_calza = _chance_of_the_game(min(own_dice + 1, turn.rules.dice), its_dice)
        its_calza = _chance_of_the_game(own_dice, min(its_dice + 1, turn.rules.dice))
        held = np.array([turn.held(face) for face in FACES])
        bids = self._seat.bids
        surplus = (self._seat.hands.held + held[:, None])[bids.face] - bids.quantity[:, None]
        self._if_challenged = np.where(surplus >= 0, self._won, self._lost)
        self._if_spotted = np.where(surplus == 0, its_calza if self._has_calza else self._lost, self._won)
        self._calls: dict[Move, Array] = {CHALLENGE: np.where(surplus < 0, self._won, self._lost)}
        if turn.rules.spot_on:
            self._calls[SPOT_ON] = np.where(
                surplus == 0, own_calza if turn.seat in has_calza else self._won, self._lost
            )

    def move(self) -> Move:
        """Give the best of the calls and the likeliest raises."""
        played = self._played
        bids = self._seat.bids
        reach = self._seat.hands.chance
        for position in range((len(played) + 1) % 2, len(played), 2):
            reach = reach * (self._odds(played[:position]).get(played[position], 0) + DOUBT)
        reach = reach / reach.sum()

        values: dict[Move, float] = {}
        if played:
            standing = self._seat.ranks[-1]
            values = {call: worth[standing] @ reach for call, worth in self._calls.items()}
            raises = np.arange(standing + 1, len(bids.face))
        else:
            raises = np.flatnonzero(bids.can_open)
        promise = self._if_challenged[raises] @ reach - COST_OF_A_RANK * (self._won - self._lost) * raises
        likeliest = raises[np.argsort(-promise, kind="stable")]
        for rank in likeliest[: RAISES_TRIED if played else OPENINGS_TRIED]:
            values[bids.in_order[rank]] = self._value_of_raise(rank, reach)
        return max(values, key=values.__getitem__)

    def _value_of_raise(self, rank: int, reach: Array) -> float:
        bids = self._seat.bids
        value = 0.0
        for reply, chances in self._odds((*self._played, bids.in_order[rank])).items():
            after = reach * chances
            if reply == CHALLENGE:
                value += self._if_challenged[rank] @ after
            elif reply == SPOT_ON:
                value += self._if_spotted[rank] @ after
            else:
                value += self._value_of_answering(bids.rank(reply), after)
        return value

    def _value_of_answering(self, rank: int, reach: Array) -> float:
        chance = float(reach.sum())
        if chance <= RARE_REPLY:
            return chance * (self._won + self._lost) / 2
        if_challenged = (self._if_challenged[rank + 1 :] @ reach).max(initial=0)
        raising = (1 - GUESSED_RISK) * if_challenged + GUESSED_RISK * self._lost * chance
        return float(max(raising, *(worth[rank] @ reach for worth in self._calls.values())))

    def _odds(self, played: tuple[Bid, ...]) -> dict[Move, Array]:
        its_dice, own_dice, _ = self._seat.position
        return _network_odds(self._policy, self._turn.rules, (its_dice, own_dice), played, calza=self._has_calza)


@cache
def _chance_of_the_game(own_dice: int, its_dice: int) -> float:
    """Guess it from a chance of each round, which is 60% with equal hands and 80% with five dice against one."""
    if not own_dice or not its_dice:
        return float(own_dice > 0)
    chance = 0.6 + 0.2 * log(own_dice / its_dice, 5)
    if_won = _chance_of_the_game(own_dice, its_dice - 1)
    if_lost = _chance_of_the_game(own_dice - 1, its_dice)
    return chance * if_won + (1 - chance) * if_lost


@lru_cache(4000)
def _network_odds(
    policy: Policy, rules: Rules, counts: tuple[int, int], played: tuple[Bid, ...], *, calza: bool
) -> dict[Move, Array]:
    """Give the chance of each move from each hand, for a champion in seat 0."""
    placed = [PlacedBid((len(played) - position) % 2, *bid) for position, bid in enumerate(played)]
    raises = lowest_raises(played[-1] if played else None, sum(counts), rules.ones)
    message = {
        "game": 0,
        "round": 0,
        "seat": 0,
        "dice": [2] * counts[0],
        "counts": counts,
        "bids": [bid._asdict() for bid in placed],
        "raises": [bid._asdict() for bid in raises],
    }
    view = view_of(Turn(message, rules, Random(0)), calza=calza)
    held = all_hands(counts[0], round_rules(rules.ones, rules.spot_on)).held.T
    views = View(*(field.repeat(len(held), axis=0) for field in view))._replace(held=held)

    wide = calza or rules.ones in ("lowest", "opening")
    weights = policy._wide_weights if wide else policy._weights
    chances = forward(weights, features(views, wide=wide), legal_actions(views)).policy
    actions = np.flatnonzero(legal_actions(view))
    return dict(zip(moves_of(view, actions), chances.T[actions], strict=True))
