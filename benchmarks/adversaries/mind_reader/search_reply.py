"""The best reply to the champion's search. This hands what the champion has learnt of the reader to the C code."""

import ctypes
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from brain.basics.odds import FACES, Array
from brain.basics.spaces import round_rules
from brain.basics.stakes import stakes_of
from brain.exploit.cues import BEST_RAISE, CALL_TALK
from brain.exploit.habits import Bidding, Habits
from mirror import Mirror, Seat

from arena.sdk import Move, Turn

MATCHES = 8  # as in round.h
NO_MOVE = -1
MOST_LINES = 20_000  # Beyond that, all are forgotten, so that they fit in the memory.

_POINTER = ctypes.c_void_p
library = ctypes.CDLL(str(Path(__file__).resolve().with_name("search.so")))
library.new_line.argtypes = library.line_after.argtypes = [_POINTER, ctypes.c_int]
library.new_line.restype = library.line_after.restype = _POINTER
library.forget.argtypes = [_POINTER]
library.best_reply.argtypes = [_POINTER, _POINTER, _POINTER]
library.search_odds.argtypes = [_POINTER, _POINTER]
library.search_odds.restype = ctypes.POINTER(ctypes.c_float)
_lines_kept = ctypes.c_int.in_dll(library, "lines_kept")


class _Round(ctypes.Structure):
    _fields_ = (
        ("bids", ctypes.c_int),
        ("reader_hands", ctypes.c_int),
        ("champion_hands", ctypes.c_int),
        ("allows_spot_on", ctypes.c_bool),
        ("tables", _POINTER * 15),
    )


class SearchedRound:
    """One kind of round as round.h describes it, with the lines of bidding that have been looked at."""

    def __init__(self, seat: Seat, habits: Habits, outcomes: Array, *, allows_spot_on: bool) -> None:
        cues = habits.cues
        weights = habits._call_weights
        call_scores = habits._facing.take(cues.cell, axis=1) + weights[:, BEST_RAISE, None] * cues.best_raise
        matches = np.add.outer(np.arange(MATCHES), np.arange(MATCHES))
        surplus = matches - cues.bids.quantity[:, None, None]
        # They are kept here, since C holds only their addresses.
        self._tables = [
            *_laid_out(np.intc, cues.bids.face, cues.bids.can_open, cues.hands.held, seat.hands.held),
            *_laid_out(np.double, cues.hands.chance, seat.hands.chance),
            *_laid_out(np.single, outcomes[:, np.sign(surplus) + 1]),
            *_laid_out(np.double, call_scores, weights[:, CALL_TALK]),
            *_tables_of(Bidding(cues, habits._opening_weights)),
            *_tables_of(habits.raising),
        ]
        addresses = tuple(table.ctypes.data for table in self._tables)
        sizes = len(cues.bids.face), len(cues.hands.chance), len(seat.hands.chance)
        self.described = ctypes.pointer(_Round(*sizes, allows_spot_on, addresses))
        self.start = library.new_line(None, -1)

    def line(self, ranks: Sequence[int]) -> int:
        """Give the address of a line of bidding."""
        line: int = self.start
        for rank in ranks:
            line = library.line_after(line, rank)
        return line


class SearchReply:
    def __init__(self, mirror: Mirror) -> None:
        self._mirror = mirror
        self._rounds: dict[object, SearchedRound] = {}
        self._moves_learnt = 0

    def move(self, turn: Turn) -> Move | None:
        """Give the best reply, or None if search doesn't explain the champion's bids."""
        seat = Seat(turn)
        searched = self._round_of(turn, seat)
        held = np.array([turn.held(face) for face in FACES], np.intc)
        move = library.best_reply(searched.described, searched.line(seat.ranks), held.ctypes.data)
        return None if move == NO_MOVE else seat.moves[move]

    def _round_of(self, turn: Turn, seat: Seat) -> SearchedRound:
        model = self._mirror.model
        if model.moves_learnt != self._moves_learnt or _lines_kept.value > MOST_LINES:
            self._moves_learnt = model.moves_learnt
            for searched in self._rounds.values():
                library.forget(searched.start)
            self._rounds.clear()

        has_calza = self._mirror.seats_with_a_calza(turn)
        kind = seat.position, has_calza
        if kind not in self._rounds:
            habits = model.habits(len(turn.dice), turn.total, round_rules(turn.ones, turn.rules.spot_on))
            stakes = stakes_of(tuple(turn.counts), seat.number, turn.rules, has_calza)
            self._rounds[kind] = SearchedRound(seat, habits, stakes.calls, allows_spot_on=turn.rules.spot_on)
        return self._rounds[kind]


def _tables_of(bidding: Bidding) -> list[Array]:
    by_step = bidding._step.take(bidding._cues.step)
    return _laid_out(np.double, bidding.by_hand(slice(None)), by_step, bidding._talk_weights)


def _laid_out(kind: type, *tables: Array) -> list[Array]:
    return [np.ascontiguousarray(table, kind) for table in tables]
