"""What a review needs before it plays any games of its own."""

from typing import NamedTuple

import msgspec

from arena.config.paths import LeaguePaths
from arena.game.dice import derive
from arena.intake.bots import Bot
from arena.intake.builds.cache import BuildCache
from arena.intake.ready import make_ready
from arena.program import Program
from arena.referee.block import Conditions, match_key
from arena.schedule.schedule import Schedule
from arena.store.reader import Store


class Budget(NamedTuple):
    games: int  # for each version of the bot against each rival
    seconds: float
    jobs: int


def stored_bot(store: Store, schedule: Schedule, name: str) -> Bot:
    """Give a league's bot as it played, or raise ArenaError if it can't play here."""
    source = next(bot.hash for bot in schedule.bots if bot.name == name)
    bot = Bot(name, store.program(source), name)
    bot.require_runtime()
    return bot


def ready_on_new_dice(
    bots: list[Bot], schedule: Schedule, paths: LeaguePaths, *, sandboxed: bool
) -> tuple[Conditions, dict[str, Program]]:
    """Make bots ready, and return the league's conditions with other dice, and the programs by their bots' hashes."""
    # These dice are none of the league's, and yet the same review gives the same result.
    seed = derive(match_key(schedule.conditions, ()), "review").hex()
    conditions = msgspec.structs.replace(schedule.conditions, seed=seed, sandboxed=sandboxed)
    cache = BuildCache(paths.results, sandboxed=sandboxed)
    return conditions, make_ready(bots, conditions, schedule.packages_named, paths, cache)
