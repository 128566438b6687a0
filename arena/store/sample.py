"""Chooses the stored games that a view reads, so that it takes as long however large the league is.

Budgets are in games of two seats. One bounds the games that are read, and another those that are unpacked, since a
block is unpacked whole even for one game.
"""

import itertools
import math
import random
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from typing import TypeVar

from arena.schedule.schedule import Schedule
from arena.store.games import PlayedGame, games_at
from arena.store.reader import Store, StoredBlock

T = TypeVar("T")
Pair = tuple[str, str]  # two names, sorted

_HABITS_READ, _HABITS_UNPACKED = 30_000, 1_000_000  # The bots of a league share these.
_HABITS_READ_A_BOT, _HABITS_BLOCKS_A_BOT = 4000, 25
_REVIEW_READ, _REVIEW_UNPACKED = 4000, 100_000  # with five dice
_STAGES_UNPACKED = 100_000
_AUDIT_SEATS_READ = 150_000  # games times their seats
_AUDIT_LEGS_A_PAIR, _AUDIT_DEALS_A_BLOCK = 6, 25  # at least
_REPLAYS_READ, _REPLAYS_UNPACKED = 40_000, 8_000_000
_MOST_REPLAYS_A_PAIRING = 12
_SHARE_FOR_REPLACED = 0.25  # of each budget for replays, on top of it


def for_habits(store: Store, schedule: Schedule, blocks: Sequence[StoredBlock], shared_by: int) -> list[PlayedGame]:
    deals = min(_HABITS_READ / shared_by, _HABITS_READ_A_BOT) / _game_cost(schedule) / schedule.seats
    affordable = min(_HABITS_UNPACKED / shared_by / _block_cost(schedule), deals)
    chosen = spread(blocks, _clamp(affordable, 2, _HABITS_BLOCKS_A_BOT))
    return [game for _, game in _whole_deals(store, chosen, deals)]


def for_review(store: Store, schedule: Schedule, blocks: Sequence[StoredBlock], least_deals: int) -> list[PlayedGame]:
    seats, length = schedule.seats, max(1.0, schedule.conditions.rules.dice / 5) ** 2
    deals = max(least_deals, int(_REVIEW_READ / length / (seats / 2) / seats))
    chosen = spread(blocks, _clamp(_REVIEW_UNPACKED / _block_cost(schedule) / length, 4, deals))
    return [game for _, game in _whole_deals(store, chosen, deals)]


def for_stages(schedule: Schedule, blocks: Sequence[StoredBlock]) -> list[StoredBlock]:
    return spread(blocks, max(4, int(_STAGES_UNPACKED / _block_cost(schedule))))


def for_audit(store: Store, schedule: Schedule) -> Iterator[tuple[StoredBlock, PlayedGame]]:
    """From enough blocks for each bot to have sat just after each other in several legs, where it did."""
    blocks = list(store.counted_blocks(schedule))
    random.Random(0).shuffle(blocks)
    wanted = max(_AUDIT_LEGS_A_PAIR, _AUDIT_SEATS_READ // math.perm(len(schedule.bots), 2) // schedule.games_a_leg)
    legs, chosen = Counter[tuple[str, str]](), []
    for stored in blocks:
        orders = [[stored.block.bots[bot].name for bot in order] for order in stored.block.seatings]
        neighbours = [(order[seat - 1], name) for order in orders for seat, name in enumerate(order)]
        if any(legs[pair] < wanted for pair in neighbours):
            legs.update(neighbours)
            chosen.append(stored)
    return _whole_deals(store, chosen, _AUDIT_SEATS_READ / schedule.seats**2, _AUDIT_DEALS_A_BLOCK)


def replays_a_pairing(schedule: Schedule) -> int:
    tables = min(len(schedule.matches), math.comb(len(schedule.bots), 2))
    return _clamp(_REPLAYS_READ / _game_cost(schedule) / tables, 1, _MOST_REPLAYS_A_PAIRING)


def for_replays(store: Store, schedule: Schedule, blocks: Iterable[StoredBlock]) -> dict[Pair, list[PlayedGame]]:
    """The first few games of each pairing. If the budget runs out, the pairings of the last blocks go without."""
    wanted, blocks_left = replays_a_pairing(schedule), _REPLAYS_UNPACKED // _block_cost(schedule)
    sample: dict[Pair, list[PlayedGame]] = defaultdict(list)
    for stored in blocks:
        pairs = itertools.combinations(sorted(bot.name for bot in stored.block.bots), 2)
        if short := [sample[pair] for pair in pairs if len(sample[pair]) < wanted]:
            games = first_games(store, stored, wanted)
            for kept in short:
                kept += games[: wanted - len(kept)]
            if (blocks_left := blocks_left - 1) <= 0:
                break
    return sample


def for_replays_of_replaced(store: Store, schedule: Schedule, names: Container[str]) -> list[PlayedGame]:
    """Those that earlier reports sampled, so that a link that was shared keeps opening. The latest come first."""
    current = {match.id for match in schedule.matches}
    replaced = [
        stored
        for stored in store.all_blocks(with_superseded=False)
        if stored.match not in current
        and stored.block.number == 0
        and stored.block.conditions.rules == schedule.conditions.rules  # The viewer is given one set of rules.
        and all(bot.name in names for bot in stored.block.bots)  # It links to each bot's page.
    ]
    wanted = replays_a_pairing(schedule)
    affordable = min(_REPLAYS_UNPACKED / _block_cost(schedule), _REPLAYS_READ / _game_cost(schedule) / wanted)
    latest = replaced[::-1][: int(_SHARE_FOR_REPLACED * affordable)]
    return [game for stored in latest for game in first_games(store, stored, wanted)]


def first_games(store: Store, stored: StoredBlock, most: int) -> list[PlayedGame]:
    return games_at(store, stored, range(min(most, stored.block.games)))


def spread(items: Sequence[T], most: int) -> list[T]:
    """All the items, or `most` of them at even steps."""
    return list(items) if len(items) <= most else [items[step * len(items) // most] for step in range(most)]


def _whole_deals(
    store: Store, blocks: list[StoredBlock], deals: float, least_a_block: int = 1
) -> Iterator[tuple[StoredBlock, PlayedGame]]:
    """About that many, in all their legs, so that no bot is seen with better dice, or more often as the opener."""
    played = sum(stored.block.size for stored in blocks)
    for stored in blocks:
        size, seats = stored.block.size, stored.block.seats
        chosen = spread(range(size), max(least_a_block, math.ceil(size * deals / played)))
        for game in games_at(store, stored, [deal * seats + leg for deal in chosen for leg in range(seats)]):
            yield stored, game


def _game_cost(schedule: Schedule) -> float:
    """A game of n seats has about n²/4 times the moves."""
    return schedule.seats**2 / 4


def _block_cost(schedule: Schedule) -> float:
    return schedule.games_a_leg * schedule.seats * _game_cost(schedule)


def _clamp(value: float, least: int, most: int) -> int:
    return max(least, min(int(value), most))
