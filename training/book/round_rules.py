"""What the rules mean for one chapter's round, beyond the order of its bids."""

from typing import NamedTuple

import numpy as np

from arena.sdk import Rules
from bots.champion.brain.base.book import Chapter
from bots.champion.brain.base.prospects import Position, Prospects
from bots.champion.brain.basics.odds import Array
from bots.champion.brain.basics.spaces import SMALL_HAND, all_bids, round_rules


class SpotOn(NamedTuple):
    """What a right spot on is worth to its caller, on a scale on which a lost round is 0 and a won round 1."""

    own: float  # if the book calls it
    rival: float


def spot_on_in(chapter: Chapter, prospects: Prospects) -> SpotOn:
    """Say what a right spot on is worth. Where the rules forbid it, it counts as a loss, so that nobody calls it."""
    if not chapter.calza:
        return SpotOn(own=float(chapter.spot_on), rival=float(chapter.spot_on))
    # A calza wins a die back and opens the next round, which may be worth more or less than winning the round.
    dice, rival_dice, _ = chapter.position
    won, lost = prospects.after_a_round(chapter.position)
    after_own = prospects.at(Position(min(dice + 1, SMALL_HAND), rival_dice, opens=True))
    after_rivals = prospects.at(Position(dice, min(rival_dice + 1, SMALL_HAND), opens=False))
    return SpotOn(own=(after_own - lost) / (won - lost), rival=(won - after_rivals) / (won - lost))


def countings_of(chapter: Chapter) -> list[Rules]:
    """Give the rules by which dice may be counted in this round. Only `ones: opening` has a second kind."""
    if chapter.ones == "opening":
        return [chapter.rules, round_rules("plain", chapter.spot_on)]
    return [chapter.rules]


def openings_of(chapter: Chapter) -> tuple[Array, Array]:
    """Say for each bid whether it may open the round, and which of `countings_of` then holds."""
    bids = all_bids(chapter.dice + chapter.rival_dice, chapter.rules)
    ends_wild_ones = (bids.face == 0) & (chapter.ones == "opening")
    return bids.can_open | ends_wild_ones, ends_wild_ones.astype(np.int64)
