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
_SHARE_FOR_REPLACED = 0.25  # of each budget, on top of it

Pair = tuple[str, str]  # two names, sorted
_NO_PAIRING: Pair = ("", "")  # for games that no page lists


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
    return {**sample, _NO_PAIRING: _games_of_replaced_versions(store, view)}


def _games_of_replaced_versions(store: Store, view: LeagueView) -> list[PlayedGame]:
    """Those that earlier reports sampled, so that a link that was shared keeps opening. The latest come first."""
    schedule = view.schedule
    current = {match.id for match in schedule.matches}
    replaced = [
        stored
        for stored in store.all_blocks()
        if stored.match not in current
        and stored.block.number == 0
        and stored.block.conditions.rules == schedule.conditions.rules  # The viewer is given one set of rules.
        and all(bot.name in view.by_name for bot in stored.block.bots)  # It links to each bot's page.
    ]
    wanted = replays_a_pairing(schedule)
    affordable = min(_UNPACKED_FOR_REPLAYS / block_cost(schedule), _REPLAYS_KEPT / game_cost(schedule) / wanted)
    latest = replaced[::-1][: int(_SHARE_FOR_REPLACED * affordable)]
    return [game for stored in latest for game in games_at(store, stored, range(min(wanted, stored.block.games)))]
