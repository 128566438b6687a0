"""What all play outside a league's schedule needs before any bot starts."""

import secrets

from arena.builds.cache import BuildCache
from arena.config.paths import LeaguePaths
from arena.config.tournament import Tournament, given_seed
from arena.entrants.bots import Bot
from arena.entrants.privacy import require_private
from arena.game import Rules
from arena.referee.block import Conditions, Limits
from arena.sandbox.packages import find_packages
from arena.sandbox.program import Program
from arena.workers.ready import build_all, require_fit_machine, with_packages


def prepare_play(
    bots: list[Bot],
    league: Tournament | None,
    *,
    sandboxed: bool,
    seed: str | None = None,
    cache: BuildCache | None = None,
) -> tuple[Conditions, dict[str, Program]]:
    """The conditions, and the programs to run by their bots' hashes.

    The rules, limits and packages are the league's, if there is one. Its seed never is.
    """
    rules, limits, packages = (league.rules, league.limits, league.packages) if league else (Rules(), Limits(), ())
    conditions = Conditions(given_seed(seed) or secrets.token_hex(32), rules, limits, sandboxed)
    return conditions, ready_programs(bots, conditions, packages, league.paths if league else None, cache)


def ready_programs(
    bots: list[Bot],
    conditions: Conditions,
    packages: tuple[str, ...],
    paths: LeaguePaths | None,
    cache: BuildCache | None,
) -> dict[str, Program]:
    """Raises an ArenaError if this machine can't play them, or can't hide the league's files from them."""
    find_packages(packages)
    for bot in bots:
        bot.require_runtime()
    if conditions.sandboxed:
        require_private(bots, paths)
    programs = {bot.identity.hash: with_packages(bot.program, packages) for bot in bots}
    require_fit_machine(programs, conditions)
    return build_all(programs, conditions.sandboxed, cache)
