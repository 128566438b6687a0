"""A turn as numbers, and a number as a move. Trained bots depend on both, so neither ever changes.

Bots import this in the sandbox, so it uses nothing but NumPy and the SDK. An observation is, in order:

    hand      6                 your dice that show each face
    standing  6                 the standing bid's quantity, at its face
    seats     7 * seats         from yours on: the seat's dice, then the most of each face that it has bid this round
    bids      6 * seats * dice  1 for each bid of this round, in the order of the actions
"""

import operator
from typing import Literal, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from arena.sdk import CHALLENGE, SPOT_ON, Bid, Rules, Turn

CHALLENGE_ACTION, SPOT_ON_ACTION, FIRST_BID = 0, 1, 2
STANDING_AT, SEATS_AT, SEAT_WIDTH = 6, 12, 7


def action_count(seats: int, rules: Rules) -> int:
    return FIRST_BID + 6 * seats * rules.dice


def bids_at(seats: int) -> int:
    return SEATS_AT + SEAT_WIDTH * seats


def observation_size(seats: int, rules: Rules) -> int:
    return bids_at(seats) + 6 * seats * rules.dice


def bid_action(quantity: int, face: int) -> int:
    return FIRST_BID + 6 * (quantity - 1) + face - 1


def observe(turn: Turn) -> NDArray[np.float32]:
    """What the environments show a player in this position."""
    seats = len(turn.counts)
    seen = np.zeros(observation_size(seats, turn.rules), np.float32)
    by_seat = seen[SEATS_AT : bids_at(seats)].reshape(seats, SEAT_WIDTH)
    seen[:STANDING_AT] = [turn.dice.count(face) for face in range(1, 7)]
    if standing := turn.bid:
        seen[STANDING_AT + standing.face - 1] = standing.quantity
    by_seat[:, 0] = turn.counts[turn.seat :] + turn.counts[: turn.seat]
    for seat, quantity, face in turn.bids:
        by_seat[(seat - turn.seat) % seats, face] = quantity
        seen[bids_at(seats) + bid_action(quantity, face) - FIRST_BID] = 1
    return seen


def action_mask(turn: Turn) -> NDArray[np.bool_]:
    """True for each action that is legal."""
    mask = np.zeros(action_count(len(turn.counts), turn.rules), np.bool_)
    if turn.bid:
        mask[CHALLENGE_ACTION], mask[SPOT_ON_ACTION] = True, turn.rules.spot_on
    too_many = bid_action(turn.total + 1, 1)
    for lowest in turn.raises:
        mask[bid_action(*lowest) : too_many : 6] = True
    return mask


def move_of(action: SupportsIndex) -> Bid | Literal["challenge", "spot_on"]:
    """The move that an action stands for, at any table. It may not be legal."""
    try:
        number = operator.index(action)
    except TypeError:
        raise TypeError(f"an action must be one integer, not {action!r}") from None
    if number == CHALLENGE_ACTION:
        return CHALLENGE
    if number == SPOT_ON_ACTION:
        return SPOT_ON
    quantity, face = divmod(number - FIRST_BID, 6)
    return Bid(quantity + 1, face + 1)
