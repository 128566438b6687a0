"""Commands with which an author compares versions of a bot."""

from __future__ import annotations

import json
import math
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from arena.cli.common import (
    for_option,
    format_option,
    jobs_option,
    named_bot,
    read_league,
    results_option,
    rules_option,
    show,
    warn,
)
from arena.cli.no_sandbox import own_bots_option
from arena.text import command_line

if TYPE_CHECKING:
    from arena.config.tournament import Tournament
    from arena.game import Rules

_MOST_GAMES = 100_000_000

against_option = click.option("--against", metavar="BOT", multiple=True, help="A rival to play. It may be repeated.")
seats_option = click.option(
    "--seats", metavar="N", type=click.IntRange(2, 8), help="The table's size, with rivals.  [default: --for's, or 2]"
)
seed_option = click.option("--seed", metavar="S", help="Fix the dice, to repeat the same games.")


def _table_size(seats: int | None, league: Tournament | None) -> int:
    return seats or (league.seats if league else 2)


@click.command()
@click.argument("a", metavar="BOT_A")
@click.argument("b", metavar="BOT_B")
@against_option
@seats_option
@click.option("--games", metavar="N", type=click.IntRange(2, _MOST_GAMES), help="Play just this many, in all.")
@click.option("--keep", metavar="DIR", type=click.Path(path_type=Path), help="Keep the games in this new folder.")
@click.option("--margin", metavar="ELO", type=click.FloatRange(0, 1000), default=10, help="A gap too small to matter.")
@click.option(
    "--not-worse",
    metavar="ELO",
    type=click.FloatRange(0, 999),
    help="Exit with 0 only if A is at most this far behind.",
)
@click.option("--max-games", metavar="N", type=click.IntRange(2), default=50_000, help="Give up after this many.")
@format_option
@seed_option
@rules_option
@for_option
@results_option
@jobs_option()
@own_bots_option
def duel(
    a: str,
    b: str,
    against: tuple[str, ...],
    seats: int | None,
    games: int | None,
    keep: Path | None,
    margin: float,
    not_worse: float | None,
    max_games: int,
    style: str,
    seed: str | None,
    rules: Rules | None,
    file: Path | None,
    results: Path | None,
    jobs: int,
    no_sandbox: bool,
) -> None:
    """Find out which of two bots is stronger.

    They play each other on mirrored deals, or with --against the same rivals on the same dice. It stops as soon as it
    can tell.

    \b
    Examples:
      arena duel new.py old.py
      arena duel mybot.py@doubt=0.3 mybot.py --against house:reader --against house:bluffer
      arena duel refactored.py mybot.py --not-worse 20
      arena duel mybot.py house:reader --games 1000 --keep kept
    """
    from arena.cli.reports.duel import describe_duel, duel_json, duel_so_far
    from arena.engine.engine import local_engine
    from arena.events import Interim
    from arena.intake.preparation import prepare_play
    from arena.lab.duels.contest import play
    from arena.lab.duels.duel import Duel
    from arena.lab.duels.field import Field
    from arena.lab.duels.keeping import kept_in, require_unused
    from arena.terminal.progress import RunProgress

    for flag, elo in ("--margin", margin), ("--not-worse", not_worse):
        if elo and math.isnan(elo):  # It passes any range.
            raise click.BadParameter("nan is not a number of Elo", param_hint=flag)
    if games and click.get_current_context().get_parameter_source("max_games") != ParameterSource.DEFAULT:
        raise click.UsageError("give --games or --max-games, not both")
    if (seats or 2) > 2 and not against:
        raise click.UsageError("--seats needs --against, for the bots in the other seats")
    if keep:
        require_unused(keep)
    sides, league = (named_bot(a), named_bot(b)), read_league(file, results)
    field = Field(list(map(named_bot, against)), _table_size(seats, league)) if against else None
    contest = Duel(*sides, field, is_length_fixed=bool(games), margin=margin, not_worse=not_worse)
    deals = -(-games // contest.games_a_deal) if games else max(1, max_games // contest.games_a_deal)
    conditions, programs = prepare_play(contest.bots, league, sandboxed=not no_sandbox, seed=seed, rules=rules)
    with (
        RunProgress(shown=sys.stderr.isatty(), leave=False) as progress,
        local_engine(programs, conditions, contest.seats, jobs, progress, deals=deals) as engine,
    ):
        laps = play([contest], engine, conditions, deals)
        if keep:
            laps = kept_in(keep, laps, contest, league.packages if league else (), "fixed" if seed else "secret")
        for _ in laps:
            progress(Interim(duel_so_far(contest)))
    show(json.dumps(duel_json(contest)) if style == "json" else describe_duel(contest))
    if keep:
        name_of_a, name_of_b = (side.bot.name for side in contest.sides)
        review = command_line(["arena", "review"], str(keep), name_of_a)
        warn(f"Kept the games, with A as {name_of_a} and B as {name_of_b}. Next: {review}")
        if contest.may_stop_early:
            warn("Trust this interval over their table's, which doesn't allow for a duel that stops once it can tell.")
    if not_worse is not None and not contest.is_not_worse:
        sys.exit(1)


@click.command()
@click.argument("bot")
@against_option
@seats_option
@click.option("--games", metavar="N", type=click.IntRange(2, _MOST_GAMES), default=2400, help="Play this many.")
@format_option
@seed_option
@rules_option
@for_option
@results_option
@jobs_option()
@own_bots_option
def measure(
    bot: str,
    against: tuple[str, ...],
    seats: int | None,
    games: int,
    style: str,
    seed: str | None,
    rules: Rules | None,
    file: Path | None,
    results: Path | None,
    jobs: int,
    no_sandbox: bool,
) -> None:
    """Find out how often one bot wins, at any table.

    Without --against, its rivals are the house bots reader, bluffer and threshold. Too few rivals are repeated.

    \b
    Examples:
      arena measure mybot.py --seats 4
      arena measure mybot.py --against house:reader --for tournaments/spring.yaml
    """
    from arena.cli.reports.duel import describe_measurement, measurement_json
    from arena.engine.engine import local_engine
    from arena.events import Interim
    from arena.intake.preparation import prepare_play
    from arena.lab.duels.contest import Contest, play
    from arena.lab.duels.field import Field
    from arena.rounding import percentage
    from arena.terminal.progress import RunProgress

    league = read_league(file, results)
    rivals = map(named_bot, against or ("house:reader", "house:bluffer", "house:threshold"))
    contest = Contest([named_bot(bot)], Field(list(rivals), _table_size(seats, league)))
    deals = -(-games // contest.games_a_deal)
    conditions, programs = prepare_play(contest.bots, league, sandboxed=not no_sandbox, seed=seed, rules=rules)
    with (
        RunProgress(shown=sys.stderr.isatty(), leave=False) as progress,
        local_engine(programs, conditions, contest.seats, jobs, progress, deals=deals) as engine,
    ):
        for _ in play([contest], engine, conditions, deals):
            progress(Interim(f"won {percentage(contest.won.shares[0])}"))
    show(json.dumps(measurement_json(contest)) if style == "json" else describe_measurement(contest))


@click.command()
@click.argument("bot")
@click.option(
    "--vary",
    metavar="NAME=LOW:HIGH",
    multiple=True,
    required=True,
    help="A param to search, with its range or choices. It may be repeated.",
)
@against_option
@seats_option
@click.option(
    "--games", metavar="N", type=click.IntRange(1, _MOST_GAMES), default=50_000, help="The most games to play, in all."
)
@format_option
@seed_option
@rules_option
@for_option
@results_option
@jobs_option()
@own_bots_option
def tune(
    bot: str,
    vary: tuple[str, ...],
    against: tuple[str, ...],
    seats: int | None,
    games: int,
    style: str,
    seed: str | None,
    rules: Rules | None,
    file: Path | None,
    results: Path | None,
    jobs: int,
    no_sandbox: bool,
) -> None:
    """Search for a bot's best params.

    It then measures its choice against the bot's defaults, on fresh dice. Without --against, the defaults are also the
    rival in the search.

    \b
    Examples:
      arena tune mybot.py --vary doubt=0.1:0.6 --vary bluff=0:1 --against house:reader
      arena tune mybot.py --vary depth=1:5 --vary style=bold,shy --games 20000
    """
    from arena.cli.reports.tuning import describe_tuned, tuned_json
    from arena.cli.vary import read_ranges
    from arena.lab.tuning.tune import Tuner, Tuning
    from arena.terminal.progress import RunProgress

    ranges, league, defaults = read_ranges(vary), read_league(file, results), named_bot(bot)
    if warning := defaults.with_params({each.name: each.at(0) for each in ranges}).warning_about_params():
        warn(f"Warning: {warning}")
    rivals, size = list(map(named_bot, against)), _table_size(seats, league)
    request = Tuning(defaults, ranges, rivals, size, games, league, seed, not no_sandbox, jobs, rules)
    warn(f"Varying {'; '.join(map(str, ranges))}.")
    click.get_current_context().meta["how_to_go_on"] = "The same command goes on from there."
    with RunProgress(leave=False) as progress:
        tuned = Tuner(request, progress).run()
    show(json.dumps(tuned_json(tuned)) if style == "json" else describe_tuned(tuned, ranges))
