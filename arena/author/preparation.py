"""What a check, a duel and a person's game all need before any bot starts."""

import secrets

from arena.config.tournament import Tournament, given_seed
from arena.entrants.bots import Bot
from arena.entrants.privacy import require_private
from arena.game import Rules
from arena.referee.block import Conditions, Limits
from arena.sandbox.self_test import require_working_sandbox


def prepare_play(bots: list[Bot], league: Tournament | None, *, sandboxed: bool, seed: str | None = None) -> Conditions:
    """Make sure that the bots can run. The rules and limits are the league's, if there is one; its seed never is."""
    seed = given_seed(seed) or secrets.token_hex(32)
    for bot in bots:
        bot.require_runtime()
    if sandboxed:
        require_private(bots, league.paths if league else None)
        require_working_sandbox(bot.program for bot in bots)
    rules, limits = (league.rules, league.limits) if league else (Rules(), Limits())
    return Conditions(seed, rules, limits, sandboxed)
