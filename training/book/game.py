"""One round between the book and a rival, as arrays. A win is +1 and a loss -1."""

from typing import NamedTuple

import numpy as np

from bots.champion.brain.base.book import Chapter
from bots.champion.brain.basics.odds import Array, odds_up_to
from bots.champion.brain.basics.spaces import all_bids, all_hands

# Now and then the rival makes a natural move instead of its best. Without that, the book would have no reason to
# punish a mistake, and would answer most of an ordinary bot's bids with a call that merely does no harm.
SLIPS = 0.03
_KEENNESS, _JUMPING, _SPOT_ON = 6, 0.35, 0.3


class Game(NamedTuple):
    """A rival's *option* is a bid's rank or, after those, a challenge and spot on."""

    quantity: Array
    face: Array
    can_open: Array
    spot_on: float  # 0 if the rules forbid it, so that it always loses
    own_held: Array  # [face, hand]
    own_chance: Array
    rival_held: Array
    rival_chance: Array
    slips: float
    natural: Array  # [standing bid + 1, option, matches held]: the odds of a slip
    natural_scale: Array  # [standing bid + 1, hand]: what turns those odds into chances


def make_game(chapter: Chapter, slips: float) -> Game:
    bids = all_bids(chapter.dice + chapter.rival_dice, chapter.rules)
    own, rival = (all_hands(dice, chapter.rules) for dice in (chapter.dice, chapter.rival_dice))
    count, needed = len(bids.face), bids.quantity[:, None] - np.arange(chapter.rival_dice + 1)
    true, exact = odds_up_to(chapter.dice + chapter.rival_dice).of(needed, chapter.dice, bids.sides[:, None])
    natural, scale = np.zeros((count + 1, count + 2, needed.shape[1])), np.zeros((count + 1, len(rival.chance)))
    for standing in range(-1, count):
        legal = np.arange(count) > standing if standing >= 0 else bids.can_open
        jump = np.maximum(bids.quantity - (bids.quantity[standing] if standing >= 0 else 1) - 1, 0)
        odds = natural[standing + 1]
        odds[:count] = np.exp(_KEENNESS * true) * (legal * _JUMPING**jump)[:, None]
        if standing >= 0:
            odds[count] = np.exp(_KEENNESS * (1 - true[standing]))
            odds[count + 1] = np.exp(_KEENNESS * exact[standing]) * _SPOT_ON * chapter.spot_on
        held = rival.held[np.append(bids.face, [bids.face[standing]] * 2)]
        scale[standing + 1] = slips / np.take_along_axis(odds, held, axis=1).sum(0)
    return Game(
        quantity=np.ascontiguousarray(bids.quantity, np.int64),
        face=np.ascontiguousarray(bids.face, np.int64),
        can_open=bids.can_open,
        spot_on=float(chapter.spot_on),
        own_held=own.held.astype(np.uint8),
        own_chance=own.chance.astype(np.float32),
        rival_held=rival.held.astype(np.uint8),
        rival_chance=rival.chance.astype(np.float32),
        slips=slips,
        natural=natural.astype(np.float32),
        natural_scale=scale.astype(np.float32),
    )
