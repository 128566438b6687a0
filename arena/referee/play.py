"""Plays a block with real bots. A pool, a cluster, a duel and a check all call this."""

from collections.abc import Mapping

from arena.game.dice import Dealer
from arena.referee.block import Block
from arena.referee.bot_seat import BotSeat
from arena.referee.records import Notes, Record
from arena.referee.table import play_leg
from arena.sandbox.host import Host
from arena.sandbox.program import Program


def play_block(block: Block, programs: Mapping[str, Program], host: Host) -> tuple[list[Record], list[Notes]]:
    """The block's games, by deal and then leg, and how each bot ran. `programs` goes by content hash."""
    assert host.sandboxed == block.conditions.sandboxed
    dealer = Dealer(block.key, block.seats)
    records: list[Record] = []
    notes: list[Notes] = []
    for leg, seating in enumerate(block.seatings):
        seats = [
            BotSeat(host, programs[block.bots[bot].hash], block.conditions.limits, Notes(bot, leg)) for bot in seating
        ]
        games = play_leg(block, leg, seats, dealer)
        for deal in block.deals:
            for seat in seats:
                seat.deal = deal
            records.append(next(games))
        for seat in seats:
            seat.leave()
            notes.append(seat.notes)
    records.sort(key=lambda record: (record.deal, record.leg))
    return records, notes
