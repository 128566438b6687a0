"""Chooses the games that a static site holds replays of. Its budgets are in games of two seats."""

import itertools
import math
from collections import defaultdict

from arena.report.budget import block_cost, clamp, game_cost
from arena.schedule.schedule import Schedule
from arena.store.games import PlayedGame, games_at
from arena.store.reader import Store
from arena.web.site.view import LeagueView

_REPLAYS_KEPT = 40_000
_MOST_REPLAYS_A_PAIRING = 12
_UNPACKED_FOR_REPLAYS = 8_000_000

Pair = tuple[str, str]  # two names, sorted


def replays_a_pairing(schedule: Schedule) -> int:
    tables = min(len(schedule.matches), math.comb(len(schedule.bots), 2))
    return clamp(_REPLAYS_KEPT / game_cost(schedule) / tables, 1, _MOST_REPLAYS_A_PAIRING)


def sample_replays(store: Store, view: LeagueView) -> dict[Pair, list[PlayedGame]]:
    """The first few games of each pairing. If the budget runs out, the lowest bots' pairings go without."""
    wanted = replays_a_pairing(view.schedule)
    blocks_left = _UNPACKED_FOR_REPLAYS // block_cost(view.schedule)
    sample: dict[Pair, list[PlayedGame]] = defaultdict(list)
    for stored in view.blocks_from_the_top(store):
        pairs = itertools.combinations(sorted(bot.name for bot in stored.block.bots), 2)
        if short := [sample[pair] for pair in pairs if len(sample[pair]) < wanted]:
            games = games_at(store, stored, range(min(wanted, stored.block.games)))
            for kept in short:
                kept += games[: wanted - len(kept)]
            if (blocks_left := blocks_left - 1) <= 0:
                break
    return dict(sample)
