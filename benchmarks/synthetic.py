"""A large store, made in seconds, for timing what reads one.

Every match reuses one of a few blocks that scripted players really played. The sizes and shapes are true to life,
but the dice don't follow from the seed, so `arena verify` rejects the result.
"""

import json
import zlib
from functools import cache
from pathlib import Path
from typing import Any

from arena import protocol
from arena.config.paths import LeaguePaths
from arena.game import Bid, Rules, chance_true
from arena.game.dice import Dealer
from arena.league import open_league
from arena.league.lineup import load_lineup
from arena.referee.block import Block, Conditions, Identity, Limits
from arena.referee.records import Fault, Record
from arena.referee.table import play_leg
from arena.schedule.schedule import SeedSource, make_schedule
from arena.store.codec import pack
from arena.store.packing import PackedBlock
from arena.store.tallies import pack_tally
from benchmarks.common import write_league

_DOUBTS = [0.15, 0.25, 0.35, 0.45, 0.55, 0.65]  # A player challenges a bid that is less likely than its own figure.
_CONDITIONS = Conditions("benchmark", Rules(), Limits(), sandboxed=True)


def build_league(
    folder: Path, bots: int, games_per_match: int, bot: str | Path = "house:threshold", **keys: Any
) -> Path:
    """Returns the tournament file, which lists `bot` so many times and has these other `keys`."""
    file = write_league(folder / "large.yaml", [bot] * bots, games=games_per_match, **keys)
    store_games(file)
    return file


def store_games(file: Path) -> None:
    """Store all the games that the league has still to play, as if it had been run."""
    with open_league(LeaguePaths(file)) as league, league.writer() as writer:
        lineup = load_lineup(league)
        seed_source: SeedSource = "fixed" if league.tournament.seed else "secret"
        schedule = make_schedule(league.tournament, tuple(bot.identity for bot in lineup), _CONDITIONS, seed_source, [])
        blocks = [
            schedule.block(match, *size)
            for match, stored in writer.sizes_stored(schedule.matches)
            for size in schedule.block_sizes()
            if size not in stored
        ]
        writer.start_run(schedule, lineup)
        writer.add_blocks((block, _borrow_games(block)) for block in blocks)


def _doubt_of(name: str) -> float:
    number = int(name[3:]) if name[3:].isdigit() else zlib.crc32(name.encode())
    return _DOUBTS[number % len(_DOUBTS)]


def _borrow_games(block: Block) -> PackedBlock:
    doubts = tuple(_doubt_of(block.bots[bot].name) for bot in block.seatings[0])
    records, games = _play(doubts, block.number, block.size)
    return PackedBlock(games, pack([]), pack_tally(block, records))


@cache
def _play(doubts: tuple[float, ...], number: int, size: int) -> tuple[list[Record], bytes]:
    block = Block(_CONDITIONS, tuple(Identity(str(doubt), "") for doubt in doubts), number, size)
    dealer = Dealer(block.key, block.seats)
    legs = [play_leg(block, leg, list(map(_Player, doubts[::step])), dealer) for leg, step in enumerate((1, -1))]
    records = [record for deal in zip(*legs, strict=True) for record in deal]
    return records, pack(records)


class _Player:
    wants_events = False

    def __init__(self, doubt: float) -> None:
        self._doubt = doubt

    def ask(self, turn: bytes) -> protocol.Move:
        seen = json.loads(turn)

        def chance(bid: dict[str, int]) -> float:
            return chance_true(Bid(bid["quantity"], bid["face"]), seen["dice"], sum(seen["counts"]))

        if not seen["raises"] or (seen["bids"] and chance(seen["bids"][-1]) < self._doubt):
            return "challenge"
        return Bid(**max(seen["raises"], key=chance))

    def start(self, hello: bytes) -> None:
        pass

    def tell(self, event: bytes) -> None:
        pass

    def dismiss(self, fault: Fault) -> None:
        pass
