"""Chooses a few games that the bot on trial lost, and finds what it printed before each of its moves."""

import contextlib

from arena.errors import Abandoned
from arena.intake.check.quoting import last_lines
from arena.lab.tries.result import LostGame, Print
from arena.program import Program
from arena.referee.block import Block, game_id
from arena.referee.prints import GamePrints, Printed, find_prints
from arena.referee.records import Record
from arena.sandbox.host import Host
from arena.timers import after

_MOST_GAMES = 5
_SECONDS_FOR_PRINTS = 5.0
_LINES_A_MOVE = 20
_CHARACTERS_A_GAME = 50_000


def lost_games(block: Block, records: list[Record], program: Program) -> list[LostGame]:
    """Choose among the losses of the block's first bot: its first fault, and then the earliest.

    Those are the cheapest, since finding a game's prints takes playing its leg again up to it.
    """
    lost = [game for game in records if game.places[_own_seat(block, game)] > 1]
    faulted = [game for game in lost if any(fault.seat == _own_seat(block, game) for fault in game.faults)][:1]
    chosen = [*faulted, *(game for game in lost if game not in faulted)][:_MOST_GAMES]
    prints: list[GamePrints | None] = [None] * len(chosen)
    with Host(sandboxed=block.conditions.sandboxed) as host, contextlib.suppress(Abandoned):
        timer = after(_SECONDS_FOR_PRINTS, host.abandon)
        try:
            for index, game in enumerate(chosen):
                prints[index] = find_prints(host, program, block, records, game, _own_seat(block, game))
        finally:
            timer.cancel()
    return [_with_prints(block, game, found) for game, found in zip(chosen, prints, strict=True)]


def _own_seat(block: Block, game: Record) -> int:
    return block.seatings[game.leg].index(0)


def _with_prints(block: Block, game: Record, found: GamePrints | None) -> LostGame:
    prints = found or GamePrints()
    room = _CHARACTERS_A_GAME // (len(prints.moves) + 2)
    by_move = [Print(move.round, move.bids_before, _as_text(move.printed, room)) for move in prints.moves]
    return LostGame(
        id=game_id(block.match, game.deal, game.leg),
        rules=block.conditions.rules._asdict(),
        bots=[block.bots[bot].name for bot in block.seatings[game.leg]],
        seat=_own_seat(block, game),
        record=game,
        prints=[printed for printed in by_move if printed.text],
        printed_first=_as_text(prints.at_start, room),
        printed_last=_as_text(prints.at_end, room),
        caveat=_caveat(found),
    )


def _caveat(found: GamePrints | None) -> str:
    if not found:
        return "There was no time left to fetch its prints."
    if found.stopped_by or any(move.differs for move in found.moves):
        return "The prints come from running the bot again on this game, and that time it made some other moves."
    return ""


def _as_text(printed: Printed, most_characters: int) -> str:
    text = "\n".join(last_lines(printed.text, _LINES_A_MOVE))
    has_too_many_lines = printed.text.rstrip().count("\n") >= _LINES_A_MOVE
    if printed.left_out or has_too_many_lines or len(text) > most_characters:
        return f"[earlier prints are left out]\n{text[-most_characters:]}"
    return text
