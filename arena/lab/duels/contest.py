"""Plays the games by which bots are compared, and keeps their results."""

import math
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import msgspec

from arena.engine.dispatch import Finished
from arena.engine.engine import Engine
from arena.engine.queue import by_match
from arena.game.seating import version_for
from arena.intake.bots import Bot
from arena.lab.duels.field import Field, Seated, named_apart
from arena.lab.duels.scores import points_of_first, wins_of_first
from arena.ratings.comparison import Comparison
from arena.ratings.tally import Counts
from arena.referee.block import BLOCK_DEALS, Block, Conditions
from arena.referee.records import Incident
from arena.store.packing import PackedBlock, faults_by_bot
from arena.store.tallies import places_by_bot

Lap = list[Finished]  # a block at each table


@dataclass
class Player:
    """A bot, and how it has fared in one contest. Wins and meetings are counted only for a side."""

    bot: Bot
    games: int = 0
    faults: int = 0
    first_incident: Incident | None = None
    wins: int = 0
    met: Counter[str] = field(default_factory=Counter)  # its games with each rival, by name
    ahead_of: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))


class Leg(NamedTuple):
    """The deals of a block in one seating, for which the bots' processes last. Against rivals, each side plays them."""

    group: int  # of the field's rivals
    deals: int
    wins: tuple[int, ...]  # of each side


class Contest:
    """One bot against a field of rivals, two bots against the same field on the same dice, or two against each other.

    The bots on trial are its `sides`. `won` and `ahead` compare the first with the second, or else with its rivals:
    by the games won, and by the rivals that it finished ahead of.
    """

    may_stop_early = False

    def __init__(self, sides: Sequence[Bot], rivals: Field | None = None) -> None:
        self.field = rivals
        self.rivals = [Player(bot) for bot in rivals.bots] if rivals else []
        self.sides = [Player(bot) for bot in named_apart(sides, rivals.bots if rivals else ())]
        on_trial = tuple(side.bot.identity for side in self.sides)
        # A league lists a match's bots by key. With the same order, it can take over games that were kept.
        self.tables: list[Seated] = [tuple(sorted(on_trial, key=lambda bot: bot.key))]
        if rivals:
            self.tables = [(side, *group) for group in rivals.groups for side in on_trial]
        self.games = 0
        self.legs: list[Leg] = []
        self.won = Comparison()
        self.ahead = Comparison()

    @property
    def players(self) -> list[Player]:
        return [*self.sides, *self.rivals]

    @property
    def bots(self) -> list[Bot]:
        return [player.bot for player in self.players]

    @property
    def seats(self) -> int:
        return len(self.tables[0])

    @property
    def games_a_deal(self) -> int:
        return len(self.tables) * self.seats

    def is_over(self) -> bool:
        """Say whether more games are of no use. A contest that stops by its results overrides this."""
        return False

    def lap(self, conditions: Conditions, number: int, deals: int) -> list[Block]:
        """Plan a block at each table. Against a field, the dice don't depend on which bot is on trial."""
        if self.field:
            version = version_for(self.seats)
            conditions = msgspec.structs.replace(conditions, first_bot_on_trial=True, dice_version=version)
        return [Block(conditions, table, number, deals) for table in self.tables]

    def add(self, lap: Lap) -> None:
        """Count a lap that has been played."""
        for block, packed in lap:
            self._count_faults(block, packed)
        self.add_places([places_by_bot(block, packed.read_games()) for block, packed in lap])

    def add_places(self, lap: Sequence[Counts]) -> None:
        """Count a lap from each table's `places[deal, leg, bot]`."""
        self.games += sum(places[..., 0].size for places in lap)
        if not self.field:
            self._add_meeting(*lap)
            return
        sides = len(self.sides)
        for group, rivals in enumerate(self.field.groups):
            self._add_group(group, rivals, lap[sides * group : sides * (group + 1)])

    def _add_meeting(self, places: Counts) -> None:
        if self.tables[0][0] != self.sides[0].bot.identity:
            places = places[..., ::-1]
        self._add_legs(0, [places, places[..., ::-1]])
        rated = places[(places[..., 0] != places[..., 1]).all(axis=1)]  # the deals in which both legs had a winner
        self.won.add(wins_of_first(rated))
        self.ahead.add(points_of_first(rated))

    def _add_group(self, group: int, rivals: Seated, by_side: Sequence[Counts]) -> None:
        self._add_legs(group, by_side)
        self.won.add(*map(wins_of_first, by_side), table=group)
        self.ahead.add(*map(points_of_first, by_side), table=group)
        for side, places in zip(self.sides, by_side, strict=True):
            for position, rival in enumerate(rivals, 1):
                points = points_of_first(places[..., [0, position]])
                side.met[rival.name] += points.size
                side.ahead_of[rival.name] += float(points.sum())

    def _add_legs(self, group: int, by_side: Sequence[Counts]) -> None:
        wins = [wins_of_first(places).sum(axis=0).astype(int).tolist() for places in by_side]
        self.legs += [Leg(group, len(by_side[0]), of_leg) for of_leg in zip(*wins, strict=True)]
        for side, by_leg in zip(self.sides, wins, strict=True):
            side.wins += sum(by_leg)

    def _count_faults(self, block: Block, packed: PackedBlock) -> None:
        by_name = {player.bot.name: player for player in self.players}
        seated = [by_name[bot.name] for bot in block.bots]
        for player, faults in zip(seated, faults_by_bot(block, packed).tolist(), strict=True):
            player.games += block.games
            player.faults += faults
        for notes in packed.read_notes():
            if notes.incidents and not seated[notes.bot].first_incident:
                seated[notes.bot].first_incident = notes.incidents[0]


def play(
    contests: Sequence[Contest],
    engine: Engine,
    conditions: Conditions,
    deals: int,
    *,
    deals_a_lap: int = BLOCK_DEALS,
    seconds: float = math.inf,
    games_later: int = 0,
) -> Iterator[Lap]:
    """Play so many deals at each table of each contest, or until it is over or the time is, and yield each lap.

    Laps are counted in order, so that neither the cores nor which games are quick can change a result. A block that
    several contests need is played once. `games_later` is only for the forecast.
    """
    deadline = time.monotonic() + seconds
    sizes = [min(deals_a_lap, deals - first) for first in range(0, deals, deals_a_lap)]
    finished: dict[Block, PackedBlock] = {}
    planned_for: list[Contest] = []
    for number, size in enumerate(sizes):
        going_on = [contest for contest in contests if not contest.is_over()]
        if not going_on:
            return
        if going_on != planned_for:
            laps_left = list(enumerate(sizes))[number:]
            blocks = (block for lap in laps_left for contest in going_on for block in contest.lap(conditions, *lap))
            wanted = by_match(block for block in dict.fromkeys(blocks) if block not in finished)
            engine.want(wanted, games_later, may_stop_early=any(contest.may_stop_early for contest in going_on))
            planned_for = going_on
        laps = [contest.lap(conditions, number, size) for contest in going_on]
        due = {block for lap in laps for block in lap}
        is_in_time = _wait_for(due, finished, engine, deadline)
        played = {block: finished.pop(block) for block in due if block in finished}
        for contest, planned in zip(going_on, laps, strict=True):
            if all(block in played for block in planned):
                lap = [(block, played[block]) for block in planned]
                contest.add(lap)
                yield lap
        if not is_in_time:
            return


def _wait_for(due: set[Block], finished: dict[Block, PackedBlock], engine: Engine, deadline: float) -> bool:
    """Play until all the blocks that are `due` are among the `finished`. Return False if the time ran out first."""
    while not due <= finished.keys():
        if time.monotonic() >= deadline:
            return False
        goes_on = engine.step(finished.update)
        engine.raise_if_set_aside()
        assert goes_on, "a block is neither played nor set aside"
    return True
