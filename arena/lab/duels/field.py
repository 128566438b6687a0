"""The rivals that a bot is tried against, and the tables that they fill."""

import itertools
import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

from arena.intake.bots import MAX_NAME, Bot, name_key
from arena.referee.block import Identity
from arena.schedule.sampling import sample_tables

Seated = tuple[Identity, ...]

_MOST_TABLES = 12  # Beyond this they are sampled.


class Field:
    """The rivals, and the groups in which they fill a table's other seats. Too few of them are repeated."""

    def __init__(self, rivals: Sequence[Bot], seats: int) -> None:
        size = seats - 1
        count = max(len(rivals), size)
        self.bots = named_apart(itertools.islice(itertools.cycle(rivals), count))
        if size == 1 or math.comb(count, size) <= _MOST_TABLES:
            groups = list(itertools.combinations(range(count), size))
        else:
            groups = sample_tables(count, size, max(1, _MOST_TABLES * size // count), [], 0)
        self.groups: list[Seated] = [tuple(self.bots[bot].identity for bot in sorted(group)) for group in groups]
        self.seats = seats


def named_apart(bots: Iterable[Bot], others: Iterable[Bot] = ()) -> list[Bot]:
    """Give the bots with their own names, and a number after a name that one of `others` or an earlier bot has."""
    taken = {name_key(other.name) for other in others}
    named = []
    for bot in bots:
        numbered = (f"{bot.name[: MAX_NAME - 4]} {number}" for number in itertools.count(2))
        name = next(name for name in itertools.chain([bot.name], numbered) if name_key(name) not in taken)
        taken.add(name_key(name))
        named.append(replace(bot, name=name, key=None))
    return named
