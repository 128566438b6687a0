"""Stored games with their ids and their bots' names: all of them in order, or one by its id."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from arena.errors import ArenaError
from arena.referee.block import block_prefix, game_id
from arena.referee.records import Record, Round
from arena.schedule.schedule import Schedule
from arena.store.reader import Store, StoredBlock
from arena.store.remedies import ListGames


@dataclass(frozen=True)
class PlayedGame:
    """One game, as it is exported. `bots` and `places` go by seat."""

    id: str
    bots: list[str]
    deal: int
    leg: int
    rounds: list[Round]
    places: list[int]

    def as_dict(self) -> dict[str, Any]:
        return {**vars(self), "rounds": [each.as_dict() for each in self.rounds]}


def played_game(stored: StoredBlock, record: Record) -> PlayedGame:
    names = [stored.block.bots[bot].name for bot in stored.block.seatings[record.leg]]
    identity = game_id(stored.match, record.deal, record.leg)
    return PlayedGame(identity, names, record.deal, record.leg, record.rounds, record.places)


def games_in(store: Store, blocks: Iterable[StoredBlock]) -> Iterator[PlayedGame]:
    for stored in blocks:
        yield from (played_game(stored, record) for record in store.records(stored))


def games_at(store: Store, stored: StoredBlock, positions: Sequence[int]) -> list[PlayedGame]:
    return [played_game(stored, record) for record in store.some_records(stored, positions)]


class NoSuchGame(ArenaError):
    pass


def find_game(
    store: Store, schedule: Schedule, prefix: str, *, counted_only: bool = False
) -> tuple[StoredBlock, Record]:
    """The one game whose id starts so. If no counted game's does, the games of earlier versions are searched."""
    prefix = prefix.strip().lower()
    found = _search(store.counted_blocks(schedule), prefix)
    if not found and not counted_only:
        found = _search(store.all_blocks(), prefix)
    if not found:
        raise NoSuchGame(f"no game's id starts with '{prefix}'.", ListGames())
    if len(found) > 1:
        raise NoSuchGame(f"several games' ids start with '{prefix}', such as {' and '.join(found)}; give more of it")
    ((stored, position),) = found.values()
    return stored, store.records(stored)[position]


def _search(blocks: Iterable[StoredBlock], prefix: str) -> dict[str, tuple[StoredBlock, int]]:
    """At most two games, by id."""
    found = {}
    for stored in blocks:
        block = stored.block
        if block_prefix(stored.match, block.number).startswith(prefix[:2]):
            for position, (deal, leg) in enumerate(itertools.product(block.deals, range(block.seats))):
                if (identity := game_id(stored.match, deal, leg)).startswith(prefix):
                    found[identity] = stored, position
                    if len(found) > 1:
                        return found
    return found
