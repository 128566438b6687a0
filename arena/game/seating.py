"""Who takes which seat in each leg of a block. Every bot takes every seat once, and so holds every hand.

It matters who sits after whom: a bot that follows a reckless bidder wins more. Stored games are verified against both
versions, so neither ever changes.
"""

from collections import defaultdict
from functools import cache

from arena.game.dice import derive

Seatings = list[list[int]]  # for each leg, the bot in each seat


def version_for(seats: int) -> int:
    """For a new league. Below four seats there is nothing to spread, so the dice stay those of version 1."""
    return 2 if seats >= 4 else 1


def seatings(key: bytes, block: int, seats: int, version: int) -> Seatings:
    return (_turned if version == 1 else _spread)(key, block, seats)


def blocks_to_even_out(seats: int, version: int) -> int:
    """After this many blocks, each bot has sat after each other equally often."""
    return 2 * (seats - 1) if version == 1 and seats % 2 == 0 and seats > 2 else seats - 1


@cache
def imbalance(seats: int, version: int, blocks: int, last_block: float = 0.0) -> float:
    """How unevenly a bot has followed its rivals, after whole blocks and that share of one more.

    It is the sum over its rivals of the squared gap between its share of games after each and an even share.
    """
    rest = blocks % blocks_to_even_out(seats, version)
    total = blocks + last_block
    follows: dict[tuple[int, int], float] = defaultdict(float)
    for block, weight in enumerate([1.0] * rest + [last_block]):
        for order in seatings(b"", block, seats, version):
            for seat, bot in enumerate(order):
                follows[order[seat - 1], bot] += weight / seats
    even = (rest + last_block) / (seats - 1)
    gaps = [follows[first, second] - even for first in range(seats) for second in range(seats) if first != second]
    return sum(gap**2 for gap in gaps) / seats / total**2 if total else 0.0


def _turned(key: bytes, block: int, seats: int) -> Seatings:
    """One order round the table for the whole block, turned by a seat in each leg.

    Each even block is a keyed shuffle, and the next is its reverse. The shuffles come in runs of `seats - 1`, the
    rotations of Walecki's zigzag, in which every two bots are neighbours equally often.
    """
    run, rotation = divmod(block // 2, seats - 1)
    shuffled = _shuffled(key, run, seats)
    order = [shuffled[-1], *(shuffled[(rotation + offset) % (seats - 1)] for offset in _zigzag(seats - 1))]
    order = order[::-1] if block % 2 else order
    return [[order[(seat - leg) % seats] for seat in range(seats)] for leg in range(seats)]


def _spread(key: bytes, block: int, seats: int) -> Seatings:
    """Another order in each leg, by Williams's Latin squares.

    With an even number of seats, each bot follows each other once in a block, and one of them once more, from the last
    seat to the first. With an odd number that takes a block and its reverse. The extra neighbours take turns.
    """
    run, turn = divmod(block, seats - 1)
    shuffled, rest = _shuffled(key, run, seats), seats - 1
    if seats % 2:  # 3, 5 and 7 are prime, so any step visits every bot.
        bots = [shuffled[place * (turn // 2 + 1) % seats] for place in range(seats)]
    else:  # Bots that are half the list apart are the extra neighbours. They are a round of a round robin.
        pairs = [(rest, turn), *(((turn + step) % rest, (turn - step) % rest) for step in range(1, seats // 2))]
        bots = [shuffled[pair[side]] for side in (0, 1) for pair in pairs]
    orders = [[bots[(leg + offset) % seats] for offset in _zigzag(seats)] for leg in range(seats)]
    return [order[::-1] for order in orders] if seats % 2 and turn % 2 else orders


def _shuffled(key: bytes, run: int, seats: int) -> list[int]:
    return sorted(range(seats), key=lambda bot: derive(key, "seating", run, bot))


def _zigzag(length: int) -> list[int]:
    """0, 1, -1, 2, -2 and so on."""
    return [(step + 1) // 2 * (1 if step % 2 else -1) for step in range(length)]
