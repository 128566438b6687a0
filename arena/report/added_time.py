"""How much longer a league takes for a bot that has just passed its check."""

import contextlib
import math

from arena.config.tournament import Tournament
from arena.contests.league.backlog import stored_paces
from arena.cores import available_cores
from arena.engine.paces import REFEREE_SECONDS_A_MOVE
from arena.game.odds import moves_a_game
from arena.intake.bots import name_key
from arena.intake.check.check import CheckResult
from arena.league import open_results
from arena.referee.block import BLOCK_DEALS
from arena.store.reader import NotRunYet
from arena.text import duration, plural


def describe_added_time(check: CheckResult, league: Tournament, bots: int) -> str:
    """`bots` is the size of the league with it."""
    matches = min(math.comb(bots - 1, league.seats - 1), league.matches_per_bot or math.inf)
    games, moves = int(matches) * league.deals * league.seats, moves_a_game(league.seats, league.rules.dice)
    own = check.seconds_a_move * moves / league.seats + check.notes.start_ns / 1e9 / min(league.deals, BLOCK_DEALS)
    others = REFEREE_SECONDS_A_MOVE * moves + (league.seats - 1) * _rivals_seconds_a_game(league, check.bot.name)
    cores = available_cores()
    return (
        f"It adds {plural(games, 'game')} in {plural(int(matches), 'match', 'matches')}, which will take about "
        f"{duration(max(1.0, games * (own + others) / cores))} on this machine's {plural(cores, 'core')}."
    )


def _rivals_seconds_a_game(league: Tournament, name: str) -> float:
    """The mean over those that have played."""
    with contextlib.suppress(NotRunYet), open_results(league.paths) as (store, schedule):
        paces = stored_paces(store, schedule)
        rivals = [bot for bot in schedule.bots if name_key(bot.name) != name_key(name) and paces.is_measured(bot)]
        return (paces.seconds_a_game(rivals) - paces.seconds_a_game([])) / max(len(rivals), 1)
    return 0.0
