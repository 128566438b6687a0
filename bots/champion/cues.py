"""What may sway a rival's move, as features whose weights are learnt for each rival.

A move's score is a sum of parts, each of which depends on only two things, such as the bid and the matches held.
So the odds of every move from every hand are a product of a few small tables, which is what makes search affordable.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from odds import Array, odds_up_to
from spaces import Bids, Hands, all_bids, all_hands

from arena.sdk import PlacedBid, Rules

LONGEST_JUMP = 7
TALK_MEMORY = 12  # bids

# Where each part sits among the features of a bid, and among those of a call.
MAKING, LIKING, STEP, BID_TALK = slice(0, 18), slice(18, 23), slice(23, 30), slice(30, 34)
FACING, BEST_RAISE, CALL_TALK = slice(0, 22), slice(22, 23), slice(23, 27)


class Cues(NamedTuple):
    """For a player with a given number of dice, at a table with a given total."""

    bids: Bids
    hands: Hands
    making: Array  # [cell, feature]: of making a bid. A cell is a bid and a number of matches held.
    facing: Array  # [cell, feature]: of having to answer it
    cell: Array  # [bid, hand]
    best_raise: Array  # [bid, hand]: how likely the likeliest raise is
    liking: Array  # [face, hand, feature]
    step: Array  # [standing bid + 1, bid]: a row of STEPS, or -1 for an illegal raise


def _stack(*columns: Array | float) -> Array:
    return np.stack(np.broadcast_arrays(*columns), axis=-1, dtype=np.float32)


@cache
def cues_for(dice: int, total: int, rules: Rules) -> Cues:
    bids, hands, hidden = all_bids(total, rules), all_hands(dice, rules), total - dice
    held, face, sides = np.arange(dice + 1), bids.face[:, None], bids.sides[:, None]
    needed = bids.quantity[:, None] - held
    odds = odds_up_to(total)
    true, exact = odds.of(needed, hidden, sides)
    trusting_true, trusting_exact = odds.of(needed - 1, hidden - 1, sides)  # if one hidden die is known to match
    excess = np.clip((needed - hidden * sides / 6) / np.sqrt(hidden), -3, 3)
    # Chances are scaled up, so that the prior lets them matter most. Ramps add up to any curve, such as a step.
    ramps = [np.clip(8 * true - start, 0, 1) for start in range(8)]
    shared = 4 * true, 4 * trusting_true, 2 * excess, needed <= 0, needed == 1, needed > hidden, held == 0, face == 0
    making = _stack(*shared, *ramps[::2], needed.clip(0, 12), needed < 0, excess**2, held, held == 1, face / 2)
    facing = _stack(*shared, *ramps, 4 * exact, 4 * trusting_exact, needed == 0, held / 2, 2 / hidden, 2.0)

    cell = np.arange(len(face))[:, None] * (dice + 1) + hands.held[bids.face]
    best_raise = np.zeros(cell.shape, np.float32)
    best_raise[:-1] = np.maximum.accumulate(true.take(cell)[:0:-1])[::-1]
    making, facing = (table.reshape(true.size, -1) for table in (making, facing))
    return Cues(bids, hands, making, facing, cell, 4 * best_raise, _liking(dice, rules), _steps(total, rules))


@cache
def _liking(dice: int, rules: Rules) -> Array:
    """How each face compares with the rest of the hand."""
    held = all_hands(dice, rules).held
    ordinary = held if rules.ones == "plain" else held[1:]
    faces = np.arange(6)[:, None]
    lowest_best, highest_best = 6 - len(ordinary) + ordinary.argmax(0), 5 - ordinary[::-1].argmax(0)
    most, least = held == ordinary.max(0), held == ordinary.min(0)
    return _stack(most, least, faces == lowest_best, faces == highest_best, held == held[0])


def _step_features() -> Array:
    jump, same_face, same_quantity, smallest = np.indices((LONGEST_JUMP + 1, 2, 2, 2)).reshape(4, -1)
    return _stack(jump, jump > 0, jump > 1, same_face, same_face & (jump == 0), same_quantity, smallest)


STEPS = _step_features()


@cache
def _steps(total: int, rules: Rules) -> Array:
    """A raise's jump is how far its quantity exceeds the lowest that is legal for its face."""
    bids = all_bids(total, rules)
    ranks = np.arange(len(bids.face))
    standing = np.arange(-1, len(ranks))[:, None]
    passed = np.vstack([np.zeros(6, int), np.eye(6, dtype=int)[bids.face].cumsum(0)])  # quantities of each face
    jump = np.clip(bids.quantity - 1 - passed[:, bids.face], 0, LONGEST_JUMP)
    same_face, same_quantity = ((standing >= 0) & (part[standing] == part) for part in (bids.face, bids.quantity))
    kind = 8 * jump + 4 * same_face + 2 * same_quantity + (ranks == standing + 1)
    return np.where((ranks > standing) & ((standing >= 0) | bids.can_open), kind, -1).astype(np.int8)


def talk(earlier: Sequence[PlacedBid], seat: int) -> Array:
    """[face, feature]: whether `seat` has bid each face, whether and how many others have, and if it was bid last.

    `earlier` stops short of the standing bid, so that one table serves for every bid that might come to stand.
    """
    features = np.zeros((6, 4), np.float32)
    own, backed, backers, last = features.T
    for bidder, face in {(bid.seat, bid.face - 1) for bid in earlier[-TALK_MEMORY:]}:
        if bidder == seat:
            own[face] = 1
        else:
            backed[face] = 1
            backers[face] += 0.5
    if earlier:
        last[earlier[-1].face - 1] = 1
    return features
