"""Runs the stored version of a league's bot again, for what it printed in one game."""

from msgspec.structs import replace

from arena.config.paths import LeaguePaths
from arena.config.tournament import read_tournament
from arena.intake.bots import Bot
from arena.intake.builds.cache import BuildCache
from arena.intake.ready import make_ready
from arena.referee.prints import GamePrints, find_prints
from arena.referee.records import Record
from arena.sandbox.host import Host
from arena.store.reader import Store, StoredBlock


def stored_prints(
    store: Store, paths: LeaguePaths, stored: StoredBlock, game: Record, seat: int, *, sandboxed: bool
) -> GamePrints:
    """`sandboxed` is the caller's choice, never the games': they may have been played on another machine."""
    block = stored.block
    identity = block.bots[block.seatings[game.leg][seat]]
    bot = Bot(identity.name, store.program(identity.hash), f"the stored version of {identity.name}")
    packages = read_tournament(paths).packages if paths.file.exists() else ()  # They aren't stored with the results.
    conditions, cache = replace(block.conditions, sandboxed=sandboxed), BuildCache(paths.results, sandboxed=sandboxed)
    (program,) = make_ready([bot], conditions, packages, paths, cache).values()
    with Host(sandboxed=sandboxed) as host:
        return find_prints(host, program, block, store.records(stored), game, seat)
