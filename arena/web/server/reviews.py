"""Keeps each entrant's review, since an open page is fetched again whenever any game is stored."""

import threading
import time
from typing import NamedTuple

from arena.lab.review.review import review_bot
from arena.lab.review.words import ReviewInWords, in_words
from arena.referee.block import Identity
from arena.store.reader import Store
from arena.web.site.view import LeagueView

_SECONDS_FRESH_IN_PLAY = 60.0


class _Kept(NamedTuple):
    bot: Identity
    blocks: list[int]
    made: float
    words: ReviewInWords


class Reviews:
    def __init__(self, *, with_code: bool) -> None:
        self._with_code = with_code
        self._kept: dict[str, _Kept] = {}
        self._working = threading.Lock()  # so that a class that opens its pages together takes one core from play

    def of(self, store: Store, view: LeagueView, bot: Identity) -> ReviewInWords:
        blocks = [stored.row for stored in store.blocks_of(view.schedule, bot.name)]
        if kept := self._still_good(view, bot, blocks):
            return kept.words
        with self._working:
            if not (kept := self._still_good(view, bot, blocks)):
                words = in_words(review_bot(store, view.schedule, bot.name), with_code=self._with_code)
                kept = self._kept[bot.name] = _Kept(bot, blocks, time.monotonic(), words)
        return kept.words

    def _still_good(self, view: LeagueView, bot: Identity, blocks: list[int]) -> _Kept | None:
        """While a bot's games are being played, its review lasts for a minute, or until they have doubled."""
        kept = self._kept.get(bot.name)
        if not kept or kept.bot != bot:
            return None
        is_recent = time.monotonic() - kept.made < _SECONDS_FRESH_IN_PLAY and len(blocks) < 2 * len(kept.blocks)
        return kept if kept.blocks == blocks or (is_recent and view.has_games_left(view.by_name[bot.name])) else None
