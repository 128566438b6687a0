"""Looks up play that is close to equilibrium, for two players with up to five dice each.

The book has a *chapter* for each family of rules, pair of dice counts and seat, and in that a *page* for each
sequence of bids at which it may raise. After any other sequence it only calls, and which call depends only on the
matches that it holds. So those answers are kept on the page before, with the raise that led to them.
"""

import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from arena.sdk import CHALLENGE, SPOT_ON, Move, Rules, Turn

from ..basics.odds import Array
from ..basics.spaces import all_bids, all_hands, round_rules
from .prospects import Position, Prospects

CALLS = 2  # the first rows of a page's weights: challenge and spot on
PASS = -1  # the only "raise" on the first page of a chapter in which the rival opens
SURE = 255
INDEX_FILE = "book-index.npz"
PAGES_FILE = "book-pages.npy"


class Chapter(NamedTuple):
    ones: str
    spot_on: bool
    dice: int
    rival_dice: int
    opens: bool
    calza: bool = False

    @property
    def rules(self) -> Rules:
        return round_rules(self.ones, self.spot_on)

    @property
    def position(self) -> Position:
        return Position(self.dice, self.rival_dice, self.opens)

    @property
    def name(self) -> str:
        return "-".join(map(str, self))


class Page(NamedTuple):
    raises: Array  # their ranks
    weights: Array  # [call or raise, hand]. A hand that never gets here has none.
    spot_on: Array  # [raise, matches held, the rival's reply]: the odds of that call, out of SURE, and else a challenge

    def packed(self) -> bytes:
        parts = [len(self.raises)], self.raises + 1, self.weights, self.spot_on
        return zlib.compress(b"".join(np.asarray(part, np.uint8).tobytes() for part in parts), 9, -15)


def history(ranks: list[int]) -> int:
    """Bids only rise, so a sequence of them is a set: one bit for each rank."""
    return sum(1 << rank for rank in ranks if rank != PASS)


def chapter_of(rules: Rules, position: Position) -> Chapter:
    return Chapter(rules.ones, rules.spot_on, *position, calza=rules.calza)


class Book:
    """Each page is compressed alone and read when it is needed, so that the start is quick and so is every move."""

    def __init__(self, folder: Path) -> None:
        self._pages = np.asarray(np.load(folder / PAGES_FILE, mmap_mode="r"))
        with np.load(folder / INDEX_FILE) as file:
            self._histories = file["histories"]
            self._ends = file["ends"]
            starts = file["chapter_starts"].tolist()
            self._chapters = dict(zip(file["chapters"].tolist(), map(slice, starts, starts[1:]), strict=True))
            self._values = dict(zip(self._chapters, file["values"].tolist(), strict=True))

    def covers(self, rules: Rules, counts: Sequence[int]) -> bool:
        """Say whether it has a chapter for a round with these dice. It knows only rounds that cost one die."""
        playing = [count for count in counts if count]
        if len(playing) != 2 or rules.stake(0, sum(playing), max(playing)) > 1:
            return False
        return chapter_of(rules, Position(playing[0], playing[1], opens=True)).name in self._chapters

    def value(self, chapter: Chapter) -> float:
        """Give what it gets from a round at the least, where a win is +1 and a loss -1."""
        return float(self._values[chapter.name])

    def prospects(self, rules: Rules) -> Prospects:
        """Give the least chances with which it wins a game, from any round that it covers."""
        return Prospects(lambda position: self.value(chapter_of(rules, position)), rules.opener)

    def page(self, chapter: Chapter, after: int) -> Page | None:
        pages = self._chapters[chapter.name]
        number = pages.start + int(self._histories[pages].searchsorted(np.uint64(after)))
        if number == pages.stop or int(self._histories[number]) != after:
            return None
        return unpack(self._pages[self._ends[number] : self._ends[number + 1]].tobytes(), chapter)

    def odds(self, turn: Turn) -> dict[Move, int]:
        """The odds of each move. Empty if the book doesn't cover this turn."""
        if not self.covers(turn.rules, turn.counts):
            return {}
        played = turn.bids
        dice = len(turn.dice)
        chapter = chapter_of(turn.rules, Position(dice, turn.total - dice, opens=len(played) % 2 == 0))
        bids = all_bids(turn.total, chapter.rules)
        ranks = [PASS] * (not chapter.opens) + [bids.rank(bid) for bid in played]
        odds: dict[Move, int] = {}
        if page := self.page(chapter, history(ranks)):
            weights = page.weights[:, all_hands(chapter.dice, chapter.rules).numbers[tuple(turn.dice)]].tolist()
            odds = dict(zip([CHALLENGE, SPOT_ON, *(bids.in_order[rank] for rank in page.raises)], weights, strict=True))
        elif (page := self.page(chapter, history(ranks[:-2]))) and ranks[-2] in page.raises:
            spot_on = int(page.spot_on[page.raises.tolist().index(ranks[-2]), turn.held(played[-1].face), ranks[-1]])
            odds = {CHALLENGE: SURE - spot_on, SPOT_ON: spot_on}
        return {move: weight for move, weight in odds.items() if weight}


def unpack(packed: bytes, chapter: Chapter) -> Page:
    data = np.frombuffer(zlib.decompress(packed, -15), np.uint8)
    count, hands = int(data[0]), len(all_hands(chapter.dice, chapter.rules).in_order)
    bids = len(all_bids(chapter.dice + chapter.rival_dice, chapter.rules).in_order)
    raises, weights, spot_on = np.split(data[1:], [count, count + (CALLS + count) * hands])
    return Page(raises.astype(int) - 1, weights.reshape(-1, hands), spot_on.reshape(count, chapter.dice + 1, bids))
