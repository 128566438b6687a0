"""Which games count: the league as it was last run."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import PurePosixPath
from types import MappingProxyType
from typing import Literal

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from arena.config.tournament import Tournament
from arena.errors import ArenaError
from arena.game.dice import derive
from arena.intake.bots import Bot, name_key
from arena.ratings.tally import Counts
from arena.referee.block import BLOCK_DEALS, Block, Conditions, Identity, block_sizes, match_id, match_key
from arena.schedule.sampling import sample_tables

MAX_MATCHES = 100_000
MAX_LEAGUE_GAMES = 100_000_000

SeedSource = Literal["secret", "reseeded", "fixed"]
Seals = Mapping[tuple[Conditions, frozenset[Identity]], Block]  # a block of each match that has a sealed key


class Match(Struct, frozen=True, array_like=True, gc=False, omit_defaults=True):
    id: str
    bots: tuple[int, ...]  # positions in the schedule's `bots`, in the order of their keys
    sealed_key: bytes | None = None  # as for a Block


class Schedule(Struct, frozen=True, dict=True):
    """This shape is stored: add fields only with defaults."""

    name: str
    conditions: Conditions
    seed_source: SeedSource
    seats: int
    deals: int  # a match
    matches_per_bot: int | None
    bots: tuple[Identity, ...]  # by key
    matches: tuple[Match, ...]
    packages: dict[str, list[str]] = {}  # the versions of each that Python bots could import, oldest first
    packages_named: tuple[str, ...] = ()  # those in the tournament file, without what they need
    anchor: tuple[str, float] | None = None  # a bot's name, and the rating that it keeps
    deadline: str | None = None  # in words, for the site
    twins: tuple[tuple[int, ...], ...] = ()  # the positions of bots that are the very same files, with the same params

    @property
    def games_per_match(self) -> int:
        return self.deals * self.seats

    @property
    def games(self) -> int:
        return len(self.matches) * self.games_per_match

    @property
    def games_a_leg(self) -> int:
        return min(self.deals, BLOCK_DEALS)

    @cached_property
    def tables(self) -> Counts:
        """Each match's bots."""
        return np.array([match.bots for match in self.matches], dtype=np.int64)

    def block_sizes(self) -> Iterator[tuple[int, int]]:
        return block_sizes(self.deals)

    def find_bot(self, name: str) -> Identity | None:
        return next((bot for bot in self.bots if name_key(bot.name) == name_key(name)), None)

    def twins_of(self, bot: int) -> tuple[int, ...]:
        """Itself among them."""
        return next((group for group in self.twins if bot in group), (bot,))

    def matches_of(self, name: str) -> list[Match]:
        return self._matches_by_name[name]

    def games_of(self, name: str) -> int:
        return len(self.matches_of(name)) * self.games_per_match

    @cached_property
    def _matches_by_name(self) -> dict[str, list[Match]]:
        matches: dict[str, list[Match]] = {bot.name: [] for bot in self.bots}
        for match in self.matches:
            for bot in match.bots:
                matches[self.bots[bot].name].append(match)
        return matches

    def block(self, match: Match, number: int, size: int) -> Block:
        return Block(self.conditions, tuple(self.bots[bot] for bot in match.bots), number, size, match.sealed_key)


def refuse_oversized(tournament: Tournament, bots: int) -> None:
    matches = math.comb(bots, tournament.seats)
    if tournament.matches_per_bot:
        matches = min(matches, math.ceil(bots * tournament.matches_per_bot / tournament.seats))
    games = matches * tournament.deals * tournament.seats
    if matches > MAX_MATCHES or games > MAX_LEAGUE_GAMES:
        raise ArenaError(
            f"{tournament.paths.file}: {bots} bots at {tournament.seats} seats would play {matches:,} matches and "
            f"{games:,} games, and the limits are {MAX_MATCHES:,} and {MAX_LEAGUE_GAMES:,}; "
            "set or lower matches_per_bot, or lower games"
        )


def find_twins(lineup: Sequence[Bot]) -> tuple[tuple[int, ...], ...]:
    """A lone file is named after its bot, which doesn't make it another program."""
    groups = defaultdict(list)
    for position, bot in enumerate(lineup):
        files = bot.program.files
        contents = [(file.path if files[1:] else PurePosixPath(file.path).suffix, file.data) for file in files]
        groups[*contents, bot.program.params].append(position)
    return tuple(tuple(group) for group in groups.values() if group[1:])


def sample_id(conditions: Conditions, seats: int) -> str:
    """Names the list of tables that were ever sampled under these conditions."""
    return derive(match_key(conditions, ()), "sample", seats)[:10].hex()


def empty_schedule(tournament: Tournament, conditions: Conditions, seed_source: SeedSource) -> Schedule:
    """What the tournament file says, without any bots."""
    return Schedule(
        tournament.name,
        conditions,
        seed_source,
        tournament.seats,
        tournament.deals,
        tournament.matches_per_bot,
        bots=(),
        matches=(),
        packages_named=tournament.packages,
        anchor=(tournament.anchor.bot, tournament.anchor.elo) if tournament.anchor else None,
        deadline=tournament.deadline.words if tournament.deadline else None,
    )


def make_schedule(
    tournament: Tournament,
    bots: tuple[Identity, ...],
    conditions: Conditions,
    seed_source: SeedSource,
    sampled_before: Sequence[Sequence[str]],
    seals: Seals = MappingProxyType({}),
) -> Schedule:
    seats, quota = tournament.seats, tournament.matches_per_bot
    if quota is None or quota >= math.comb(len(bots) - 1, seats - 1):
        tables = list(itertools.combinations(range(len(bots)), seats))
    else:
        position = {bot.key: index for index, bot in enumerate(bots)}
        earlier = [
            tuple(sorted(map(position.__getitem__, keys))) for keys in sampled_before if position.keys() >= set(keys)
        ]
        seed = int.from_bytes(derive(match_key(conditions, ()), "sampling", seats)[:16])
        tables = sample_tables(len(bots), seats, quota, earlier, seed)

    def match(table: tuple[int, ...]) -> Match:
        seated = tuple(bots[bot] for bot in table)
        if seals and (sealed := seals.get((conditions, frozenset(seated)))):
            return Match(sealed.match, tuple(map(bots.index, sealed.bots)), sealed.sealed_key)
        return Match(match_id(match_key(conditions, seated)), table)

    return replace(empty_schedule(tournament, conditions, seed_source), bots=bots, matches=tuple(map(match, tables)))
