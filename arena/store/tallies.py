"""The stored layout of a block's tally: the few sums from which the standings follow without reading any game."""

import math
import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from arena.ratings.tally import Counts, Floats, Tally, shape_of_neighbours, tally_block
from arena.referee.block import Block
from arena.referee.records import FAULT_KINDS, Record
from arena.store.codec import Damaged

_INTACT = zlib.crc32(bytes(4))  # Data followed by its own CRC always has this CRC.
_FIELDS_IN_FORMAT = {1: 5, 2: 7}  # Earlier formats kept only so many of a Tally's first fields.


class Totals(NamedTuple):
    """Stacked tallies, with what else the standings show. After the first axis, arrays go by the table's bots."""

    tally: Tally
    games: Counts
    wins: Counts
    faults: Counts  # by bot, then by kind


def places_by_bot(block: Block, records: Sequence[Record]) -> Counts:
    """`places[deal, leg, bot]`"""
    by_seat = np.array([record.places for record in records]).reshape(block.size, block.seats, block.seats)
    return np.take_along_axis(by_seat, np.argsort(block.seatings)[None], axis=2)


def pack_tally(block: Block, records: Sequence[Record]) -> bytes:
    places = places_by_bot(block, records)
    wins = ((places == 1) & (places.max(axis=2, keepdims=True) > 1)).sum(axis=(0, 1))
    faults = np.zeros((block.seats, len(FAULT_KINDS)), dtype=np.int64)
    for record in records:
        for fault in record.faults:
            faults[block.seatings[record.leg][fault.seat], FAULT_KINDS.index(fault.kind)] += 1
    parts = [*tally_block(places, block.seatings), np.array([block.games]), wins, faults]
    return _with_checksum(np.concatenate([part.ravel() for part in parts]))


def _shapes(seats: int) -> list[tuple[int, ...]]:
    """Of the fields of a Tally, and then of the rest of Totals."""
    pairs, moments = (seats, seats), (seats + 1, seats + 1)
    of_a_tally = [pairs, pairs, moments, moments, (3,), (2, seats), (3,), shape_of_neighbours(seats)]
    return [*of_a_tally, (1,), (seats,), (seats, len(FAULT_KINDS))]


def tally_width(seats: int) -> int:
    return sum(int(np.prod(shape)) for shape in _shapes(seats))


def unpack_tallies(tallies: Sequence[bytes], seats: int) -> Floats:
    """A row of numbers for each. Rows add up, and `split_totals` makes sense of them."""
    length = 8 * tally_width(seats) + 4
    for each in tallies:
        require_checksum(each)
        if len(each) != length:
            raise Damaged("a tally has the wrong length")
    return np.frombuffer(b"".join(each[:-4] for each in tallies), "<f8").reshape(-1, length // 8)


def require_checksum(tally: bytes) -> None:
    if not isinstance(tally, bytes) or zlib.crc32(tally) != _INTACT:
        raise Damaged("a tally fails its checksum")


def split_totals(rows: Floats, seats: int) -> Totals:
    shapes = _shapes(seats)
    columns = np.split(rows, np.cumsum([np.prod(shape) for shape in shapes])[:-1], axis=1)
    *tally, games, wins, faults = (part.reshape(len(rows), *shape) for part, shape in zip(columns, shapes, strict=True))
    return Totals(Tally(*tally), games.astype(np.int64), wins.astype(np.int64), faults.astype(np.int64))


def totals_of(tally: bytes, seats: int) -> Totals:
    return split_totals(unpack_tallies([tally], seats), seats)


def lacks_sums(version: int, seats: int) -> bool:
    """Tell whether a tally in this format of the results holds less than today's."""
    return bool(_missing_columns(version, seats))


def as_in_format(version: int, tally: bytes, seats: int) -> bytes:
    """Leave out of one of today's tallies the sums that were added after this format of the results."""
    (row,) = unpack_tallies([tally], seats)
    return _with_checksum(np.delete(row, _missing_columns(version, seats)))


def _missing_columns(version: int, seats: int) -> range:
    sizes = [math.prod(shape) for shape in _shapes(seats)[: len(Tally._fields)]]
    kept = _FIELDS_IN_FORMAT.get(version, len(sizes))
    return range(sum(sizes[:kept]), sum(sizes))


def _with_checksum(numbers: Floats) -> bytes:
    data = numbers.astype("<f8").tobytes()
    return data + zlib.crc32(data).to_bytes(4, "little")
