"""The games from which habits are counted. `arena stats` and the site share it, so their figures agree."""

import math
from collections.abc import Iterator, Sequence
from typing import TypeVar

from arena.report.budget import block_cost, clamp, game_cost
from arena.report.habits import Habits, count_habits
from arena.schedule.schedule import Schedule
from arena.store.games import PlayedGame, games_at
from arena.store.reader import Store, StoredBlock

T = TypeVar("T")

# In games of two seats. The bots of a league share the first and the third.
_COUNTED = 30_000
_MOST_COUNTED_A_BOT = 4000
_UNPACKED = 1_000_000
_MOST_BLOCKS_A_BOT = 25


class HabitSample:
    """Each bot's habits, and the field's, counted when they are first asked for."""

    def __init__(self, schedule: Schedule) -> None:
        self._schedule = schedule
        self._own: dict[str, Habits] = {}
        self._everyone: dict[str, Habits] | None = None

    def own(self, store: Store, name: str) -> Habits:
        if name not in self._own:
            blocks = list(store.counted_blocks(self._schedule, self._schedule.matches_of(name)))
            self._own[name] = self._count(store, blocks, shared_by=len(self._schedule.bots)).get(name, Habits())
        return self._own[name]

    def field(self, store: Store, without: str) -> Habits:
        if self._everyone is None:
            self._everyone = self._count(store, list(store.counted_blocks(self._schedule)), shared_by=4)
        return sum((habits for name, habits in self._everyone.items() if name != without), Habits())

    def _count(self, store: Store, blocks: list[StoredBlock], shared_by: int) -> dict[str, Habits]:
        schedule = self._schedule
        games = min(_COUNTED / shared_by, _MOST_COUNTED_A_BOT) / game_cost(schedule)
        most_blocks = min(_UNPACKED / shared_by / block_cost(schedule), games / schedule.seats)
        chosen = spread(blocks, clamp(most_blocks, 2, _MOST_BLOCKS_A_BOT))
        deals_each = math.ceil(games / schedule.seats / max(len(chosen), 1))
        return count_habits(whole_deals(store, chosen, deals_each), schedule.conditions.rules.ones)


def whole_deals(store: Store, blocks: list[StoredBlock], deals_each: int) -> Iterator[PlayedGame]:
    """In all their legs, so that no bot is seen with better dice, or more often as the opener."""
    for stored in blocks:
        seats, deals = stored.block.seats, spread(range(stored.block.size), deals_each)
        yield from games_at(store, stored, [deal * seats + leg for deal in deals for leg in range(seats)])


def spread(items: Sequence[T], most: int) -> list[T]:
    """All the items, or `most` of them at even steps."""
    return list(items) if len(items) <= most else [items[step * len(items) // most] for step in range(most)]
