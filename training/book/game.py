"""One round between the book and a rival, as arrays. A win is +1 and a loss -1."""

from typing import NamedTuple

import numpy as np

from bots.champion.brain.base.book import Chapter
from bots.champion.brain.basics.odds import Array, odds_up_to
from bots.champion.brain.basics.spaces import all_bids, all_hands
from training.book.round_rules import SpotOn, countings_of, openings_of

# Now and then the rival makes a natural move instead of its best. Without that, the book would have no reason to
# punish a mistake, and would answer most of an ordinary bot's bids with a call that merely does no harm.
SLIPS = 0.03
_KEENNESS, _JUMPING, _SPOT_ON = 6, 0.35, 0.3


class Game(NamedTuple):
    """A rival's *option* is a bid's rank or, after those, a challenge and spot on.

    A *counting* says which dice match each face. There is one, unless the opening bid decides whether ones are wild.
    """

    quantity: Array
    face: Array
    height: Array  # the quantity, with ones doubled where they are bid in halves
    can_open: Array
    counting_after: Array  # [opening bid]
    own_spot_on: float  # see SpotOn
    rival_spot_on: float
    own_held: Array  # [counting, face, hand]
    own_chance: Array
    rival_held: Array
    rival_chance: Array
    slips: float
    natural: Array  # [counting, standing bid + 1, option, matches held]: the odds of a slip
    natural_scale: Array  # [counting, standing bid + 1, hand]: what turns those odds into chances


def make_game(chapter: Chapter, spot_on: SpotOn, slips: float) -> Game:
    """Lay out a chapter's round. `slips` is the share of the rival's moves that are merely natural."""
    bids = all_bids(chapter.dice + chapter.rival_dice, chapter.rules)
    can_open, counting_after = openings_of(chapter)
    own = [all_hands(chapter.dice, rules) for rules in countings_of(chapter)]
    rival = [all_hands(chapter.rival_dice, rules) for rules in countings_of(chapter)]
    natural, natural_sums = zip(*(_natural_moves(chapter, counting) for counting in range(len(own))), strict=True)
    is_halved = (bids.face == 0) & (chapter.ones == "halve")
    return Game(
        quantity=np.ascontiguousarray(bids.quantity, np.int64),
        face=np.ascontiguousarray(bids.face, np.int64),
        height=np.where(is_halved, 2 * bids.quantity, bids.quantity),
        can_open=can_open,
        counting_after=counting_after,
        own_spot_on=spot_on.own,
        rival_spot_on=spot_on.rival,
        own_held=np.array([hands.held for hands in own], np.uint8),
        own_chance=own[0].chance.astype(np.float32),
        rival_held=np.array([hands.held for hands in rival], np.uint8),
        rival_chance=rival[0].chance.astype(np.float32),
        slips=slips,
        natural=np.array(natural, np.float32),
        natural_scale=(slips / np.array(natural_sums)).astype(np.float32),
    )


def _natural_moves(chapter: Chapter, counting: int) -> tuple[Array, Array]:
    """Give the odds of the moves of a rival that favours likely bids and small steps, and their sum for each hand."""
    rules = countings_of(chapter)[counting]
    total = chapter.dice + chapter.rival_dice
    bids = all_bids(total, rules)
    hands = all_hands(chapter.rival_dice, rules)
    can_open, _ = openings_of(chapter)
    count = len(bids.face)
    needed = bids.quantity[:, None] - np.arange(chapter.rival_dice + 1)
    true, exact = odds_up_to(total).of(needed, chapter.dice, bids.sides[:, None])

    natural = np.zeros((count + 1, count + 2, needed.shape[1]))
    sums = np.zeros((count + 1, len(hands.chance)))
    for standing in range(-1, count):
        legal = np.arange(count) > standing if standing >= 0 else can_open
        jump = np.maximum(bids.quantity - (bids.quantity[standing] if standing >= 0 else 1) - 1, 0)
        odds = natural[standing + 1]
        odds[:count] = np.exp(_KEENNESS * true) * (legal * _JUMPING**jump)[:, None]
        if standing >= 0:
            odds[count] = np.exp(_KEENNESS * (1 - true[standing]))
            odds[count + 1] = np.exp(_KEENNESS * exact[standing]) * _SPOT_ON * chapter.spot_on
        held = hands.held[np.append(bids.face, [bids.face[standing]] * 2)]
        sums[standing + 1] = np.take_along_axis(odds, held, axis=1).sum(0)
    return natural, sums
