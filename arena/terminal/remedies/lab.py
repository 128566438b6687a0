"""Words the remedies for an author who checks, reviews or tunes a bot."""

from arena.intake.check.check import CheckForALeague
from arena.lab.remedies import AllowMoreGames, AllowMoreTime
from arena.terminal.remedies.words import as_command


@as_command.register
def _check_for_a_league(_: CheckForALeague) -> str:
    return "To check it with a league's packages, add --for FILE."


@as_command.register
def _allow_more_games(remedy: AllowMoreGames) -> str:
    return f"Give --games {remedy.least} or more."


@as_command.register
def _allow_more_time(_: AllowMoreTime) -> str:
    return "To learn more, give it a longer --max-time."
