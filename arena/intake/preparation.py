"""What all play outside a league's schedule needs before any bot starts."""

import secrets

from arena.config.tournament import Tournament, given_seed
from arena.game import Rules
from arena.intake.bots import Bot
from arena.intake.builds.cache import BuildCache
from arena.intake.ready import make_ready
from arena.program import Program
from arena.referee.block import Conditions, Limits


def prepare_play(
    bots: list[Bot],
    league: Tournament | None,
    *,
    sandboxed: bool,
    seed: str | None = None,
    rules: Rules | None = None,
    cache: BuildCache | None = None,
) -> tuple[Conditions, dict[str, Program]]:
    """Make bots ready, and return the conditions of play and the programs to run, by their bots' hashes.

    The rules, limits and packages are the league's, if there is one. Its seed never is. Given `rules` take the place
    of the league's.
    """
    if rules is None:
        rules = league.rules if league else Rules()
    limits = league.limits if league else Limits()
    packages = league.packages if league else ()
    paths = league.paths if league else None
    conditions = Conditions(given_seed(seed) or secrets.token_hex(32), rules, limits, sandboxed)
    return conditions, make_ready(bots, conditions, packages, paths, cache)
