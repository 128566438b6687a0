"""Sets out a few games that the bot on trial lost, with what it printed before each of its moves."""

import contextlib

from arena.errors import Abandoned
from arena.intake.check.quoting import last_lines
from arena.lab.tries.result import LostGame, ShownMove, ShownRound
from arena.program import Program
from arena.referee.block import Block
from arena.referee.prints import GamePrints, Printed, find_prints
from arena.referee.records import Record
from arena.report.round_words import dice_words, how_it_ended, what_is_special
from arena.sandbox.host import Host
from arena.timers import after

_MOST_GAMES = 5
_SECONDS_FOR_PRINTS = 5.0
_LINES_A_MOVE = 20
_CALLS = {"challenge": "challenges", "spot_on": "says spot on", "fault": "faults"}


def lost_games(block: Block, records: list[Record], program: Program, name: str) -> list[LostGame]:
    """Those of the block's first bot. The earliest are chosen, as prints take playing the leg again up to each."""

    def seat(game: Record) -> int:
        return block.seatings[game.leg].index(0)

    lost = [game for game in records if game.places[seat(game)] > 1]
    faulted = [game for game in lost if _has_faulted(game, seat(game))][:1]
    chosen = [*faulted, *(game for game in lost if game not in faulted)][:_MOST_GAMES]
    prints: list[GamePrints | None] = [None] * len(chosen)
    with Host(sandboxed=block.conditions.sandboxed) as host, contextlib.suppress(Abandoned):
        timer = after(_SECONDS_FOR_PRINTS, host.abandon)
        try:
            for index, game in enumerate(chosen):
                prints[index] = find_prints(host, program, block, records, game, seat(game))
        finally:
            timer.cancel()
    return [_set_out(block, game, seat(game), name, found) for game, found in zip(chosen, prints, strict=True)]


def _has_faulted(game: Record, seat: int) -> bool:
    return any(fault.seat == seat for fault in game.faults)


def _set_out(block: Block, game: Record, own: int, name: str, found: GamePrints | None) -> LostGame:
    names = [block.bots[bot].name if bot else name for bot in block.seatings[game.leg]]
    rules, prints = block.conditions.rules, found or GamePrints()
    printed = {(move.round, move.bids_before): _as_text(move.printed) for move in prints.moves}
    rounds = []
    for number, played in enumerate(game.rounds):
        made = [(seat, f"bids {dice_words(quantity, face)}") for seat, quantity, face in played.bids]
        moves = [
            ShownMove(names[seat], words, seat == own, printed.get((number, before), "") if seat == own else "")
            for before, (seat, words) in enumerate([*made, (played.caller, _CALLS[played.call])])
        ]
        hands = [(names[seat], hand) for seat, hand in enumerate(played.hands) if hand]
        special = what_is_special(rules, wild=played.wild, palifico=played.palifico)
        rounds.append(ShownRound(hands, special, moves, how_it_ended(played, names, rules)))
    first, last = _as_text(prints.at_start), _as_text(prints.at_end)
    return LostGame(
        game.deal * block.seats + game.leg + 1, _has_faulted(game, own), rounds, first, last, _caveat(found)
    )


def _caveat(found: GamePrints | None) -> str:
    if not found:
        return "There was no time left to fetch its prints."
    if found.stopped_by or any(move.differs for move in found.moves):
        return "The prints come from running the bot again on this game, and that time it made some other moves."
    return ""


def _as_text(printed: Printed) -> str:
    lines = last_lines(printed.text, _LINES_A_MOVE)
    is_cut = printed.left_out or printed.text.rstrip().count("\n") >= _LINES_A_MOVE
    return "\n".join(["[earlier prints are left out]"] * bool(is_cut) + lines)
