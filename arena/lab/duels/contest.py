"""What duels and measurements share, and how they are played."""

import itertools
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from arena.engine.dispatch import Finished
from arena.engine.engine import Engine
from arena.intake.bots import Bot
from arena.ratings.share import elo_between
from arena.ratings.tally import Counts
from arena.referee.block import Block, Conditions, Identity, block_sizes
from arena.referee.records import Incident
from arena.store.packing import PackedBlock, faults_by_bot
from arena.store.tallies import places_by_bot, totals_of

SIDES = "A", "B"

Seated = tuple[Identity, ...]
DuelVerdict = Literal["a_stronger", "b_stronger", "no_difference", "undecided"]
Lap = list[Finished]  # a block at each table


class Estimate(NamedTuple):
    """With its 95% interval."""

    mean: float
    low: float
    high: float


class Trial(ABC):
    """A bot named A, perhaps one named B, and any rivals, at some tables. The mappings go by those names."""

    def __init__(self, bots: Sequence[Bot], tables: list[Seated], is_length_fixed: bool) -> None:
        self.bots = {bot.name: bot for bot in bots}
        self.tables, self.is_length_fixed = tables, is_length_fixed
        self.games = 0
        self.wins, self.faults = Counter[str](), Counter[str]()
        self.first_incidents: dict[str, Incident] = {}

    @property
    def seats(self) -> int:
        return len(self.tables[0])

    @property
    def games_a_deal(self) -> int:
        return len(self.tables) * self.seats

    def conditions(self, usual: Conditions) -> Conditions:
        return usual

    def is_over(self) -> bool:
        return False

    def play(self, engine: Engine, usual: Conditions, deals: int) -> Iterator[Lap]:
        """Adds laps, and yields each, until the deals run out or it is over."""
        conditions = self.conditions(usual)
        blocks = [Block(conditions, table, *each) for each in block_sizes(deals) for table in self.tables]
        played = engine.in_order(blocks, may_stop_early=not self.is_length_fixed)
        while lap := list(itertools.islice(played, len(self.tables))):
            self.add(lap)
            yield lap
            if self.is_over():
                return

    def add(self, lap: Lap) -> None:
        self.take_in([self._count(*each) for each in lap])

    @abstractmethod
    def take_in(self, places: list[Counts]) -> None:
        """A lap: each table's `places[deal, leg, bot]`."""

    def _count(self, block: Block, packed: PackedBlock) -> Counts:
        wins = totals_of(packed.tally, block.seats).wins[0]
        self.games += block.games
        for bot, won, faults in zip(block.bots, wins.tolist(), faults_by_bot(block, packed).tolist(), strict=True):
            self.wins[bot.name] += won
            self.faults[bot.name] += faults
        for notes in packed.read_notes():
            if notes.incidents:
                self.first_incidents.setdefault(block.bots[notes.bot].name, notes.incidents[0])
        return places_by_bot(block, packed.read_games())


class Contest(Trial):
    """A against B. With `not_worse`, the only question is whether A is at most so many Elo behind."""

    def __init__(self, bots: Sequence[Bot], tables: list[Seated], margin: float, is_length_fixed: bool) -> None:
        super().__init__(bots, tables, is_length_fixed)
        self.margin = margin
        self.not_worse: float | None = None
        self.shares = dict.fromkeys(SIDES, 0.5)  # of their rivals that they finished ahead of
        self.lead = Estimate(0, -1, 1)  # A's share less B's

    @property
    def gap(self) -> Estimate:
        """The lead in Elo."""
        middle = sum(self.shares.values()) / 2
        return Estimate(*(elo_between(middle + each / 2, middle - each / 2) for each in self.lead))

    @property
    def verdict(self) -> DuelVerdict:
        _, low, high = self.gap
        if self.unplayable:
            return "undecided"
        if low > 0 or high < 0:
            return "a_stronger" if low > 0 else "b_stronger"
        return "no_difference" if -self.margin < low and high < self.margin else "undecided"

    @property
    def is_not_worse(self) -> bool:
        return self.not_worse is not None and not self.unplayable and self.gap.low >= -self.not_worse

    @property
    def unplayable(self) -> bool:
        """Neither bot can play, so more games would tell nothing. One fault ends a game, so they may share them."""
        faults = [self.faults[side] for side in SIDES]
        return sum(faults) > 0.9 * self.games and min(faults) > self.games / 4

    def is_over(self) -> bool:
        if self.unplayable or self.is_length_fixed:
            return self.unplayable
        if self.not_worse is None:
            return self.verdict != "undecided"
        return self.is_not_worse or self.gap.high < -self.not_worse
