"""Reads a bounded part of a league's moves, so that pages take about as long however many games there are.

Budgets are in games of two seats. A game of n seats has about n²/4 times the moves.
"""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

from arena.referee.block import BLOCK_DEALS
from arena.report.habits import Habits, count_habits, spread
from arena.schedule.schedule import Schedule
from arena.store.games import PlayedGame, played_game
from arena.store.reader import Store, StoredBlock
from arena.web.site.view import LeagueView

_REPLAYS_KEPT = 40_000
_MOST_REPLAYS_A_PAIRING = 12
_UNPACKED_FOR_REPLAYS = 8_000_000  # A block is unpacked whole, even for one game.

_COUNTED_FOR_HABITS = 30_000
_MOST_COUNTED_A_BOT = 1200
_UNPACKED_FOR_HABITS = 1_000_000
_MOST_BLOCKS_A_BOT = 25

Pair = tuple[str, str]  # two names, sorted


def games_at(store: Store, stored: StoredBlock, positions: Sequence[int]) -> list[PlayedGame]:
    return [played_game(stored, record) for record in store.some_records(stored, positions)]


def replays_a_pairing(schedule: Schedule) -> int:
    tables = min(len(schedule.matches), math.comb(len(schedule.bots), 2))
    return _clamp(_REPLAYS_KEPT / _game_cost(schedule) / tables, 1, _MOST_REPLAYS_A_PAIRING)


def sample_replays(store: Store, view: LeagueView) -> dict[Pair, list[PlayedGame]]:
    """The first few games of each pairing. If the budget runs out, the lowest bots' pairings go without."""
    wanted = replays_a_pairing(view.schedule)
    blocks_left = _UNPACKED_FOR_REPLAYS // _block_cost(view.schedule)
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


class HabitSample:
    """Each bot's habits, and the field's, counted when they are first asked for."""

    def __init__(self, view: LeagueView) -> None:
        self._view = view
        self._own: dict[str, Habits] = {}
        self._everyone: dict[str, Habits] | None = None

    def own(self, store: Store, name: str) -> Habits:
        if name not in self._own:
            counted = self._count(store, self._view.blocks_with(store, name), len(self._view.by_name))
            self._own[name] = counted.get(name, Habits())
        return self._own[name]

    def field(self, store: Store, without: str) -> Habits:
        if self._everyone is None:
            self._everyone = self._count(store, list(store.counted_blocks(self._view.schedule)), shared_by=4)
        return sum((habits for name, habits in self._everyone.items() if name != without), Habits())

    def _count(self, store: Store, blocks: list[StoredBlock], shared_by: int) -> dict[str, Habits]:
        schedule = self._view.schedule
        games = min(_COUNTED_FOR_HABITS / shared_by, _MOST_COUNTED_A_BOT) / _game_cost(schedule)
        most_blocks = min(_UNPACKED_FOR_HABITS / shared_by / _block_cost(schedule), games / schedule.seats)
        chosen = spread(blocks, _clamp(most_blocks, 2, _MOST_BLOCKS_A_BOT))
        deals_each = math.ceil(games / schedule.seats / max(len(chosen), 1))
        return count_habits(_whole_deals(store, chosen, deals_each), schedule.conditions.rules.ones)


def _whole_deals(store: Store, blocks: list[StoredBlock], deals_each: int) -> Iterator[PlayedGame]:
    """In all their legs, so that no bot is seen with better dice, or more often as the opener."""
    for stored in blocks:
        seats, deals = stored.block.seats, spread(range(stored.block.size), deals_each)
        yield from games_at(store, stored, [deal * seats + leg for deal in deals for leg in range(seats)])


def _game_cost(schedule: Schedule) -> float:
    return schedule.seats**2 / 4


def _block_cost(schedule: Schedule) -> float:
    return min(schedule.deals, BLOCK_DEALS) * schedule.seats * _game_cost(schedule)


def _clamp(value: float, least: int, most: int) -> int:
    return max(least, min(int(value), most))
