"""The games in which collusion is looked for. In a large league they are a sample that covers every pair that met."""

import math
import random
from collections import Counter
from collections.abc import Iterator

from arena.schedule.schedule import Schedule
from arena.store.games import PlayedGame, games_at
from arena.store.reader import Store, StoredBlock

_SEATS_READ = 150_000  # games times their seats
_LEAST_LEGS, _LEAST_DEALS = 6, 25


def sampled_games(store: Store, schedule: Schedule) -> Iterator[tuple[PlayedGame, tuple[int, int]]]:
    """Each with a name for its leg."""
    blocks = list(store.counted_blocks(schedule))
    random.Random(0).shuffle(blocks)
    neighbours = len(schedule.bots) * (len(schedule.bots) - 1)
    legs_wanted = max(_LEAST_LEGS, _SEATS_READ // neighbours // schedule.games_a_leg)
    chosen = list(_covering(blocks, legs_wanted))
    seats_played = sum(stored.block.games for stored in chosen) * schedule.seats
    for stored in chosen:
        size, seats = stored.block.size, stored.block.seats
        deals = min(size, max(_LEAST_DEALS, math.ceil(size * _SEATS_READ / seats_played)))
        positions = [step * size // deals * seats + leg for step in range(deals) for leg in range(seats)]
        yield from ((game, (stored.row, game.leg)) for game in games_at(store, stored, positions))


def _covering(blocks: list[StoredBlock], legs_wanted: int) -> Iterator[StoredBlock]:
    """Enough blocks for each bot to have sat just after each other in that many legs, where it did."""
    legs = Counter[tuple[str, str]]()
    for stored in blocks:
        orders = [[stored.block.bots[bot].name for bot in order] for order in stored.block.seatings]
        neighbours = [(order[seat - 1], name) for order in orders for seat, name in enumerate(order)]
        if any(legs[pair] < legs_wanted for pair in neighbours):
            legs.update(neighbours)
            yield stored
