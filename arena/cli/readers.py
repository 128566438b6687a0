"""Commands that read a league's results."""

import json
import sys
from typing import TYPE_CHECKING

import click

from arena.cli.common import (
    Duration,
    final_option,
    format_option,
    jobs_option,
    league_argument,
    name_of_bot,
    opened,
    rows_format_option,
    show,
    show_csv,
    warn,
)
from arena.cli.no_sandbox import no_sandbox_option
from arena.config.paths import LeaguePaths
from arena.terminal.commands import command_on

if TYPE_CHECKING:
    from arena.contests.league.standings import Standings


@click.command()
@league_argument
@click.option(
    "--format",
    "style",
    type=click.Choice(["text", "markdown", "csv", "excel", "json"]),
    default="text",
    help="The form of the output.",
)
@click.option("--cross", is_flag=True, help="Show how each bot did against each other.")
@final_option
def table(paths: LeaguePaths, style: str, cross: bool, final: int | None) -> None:
    """Print the standings. It works during a run, too.

    \b
    Examples:
      arena table tournaments/spring.yaml --cross
      arena table tournaments/spring.yaml --format excel > spring.csv
    """
    from arena.contests.league.standings import compute_standings
    from arena.league import open_results
    from arena.report.standings import caveats
    from arena.terminal.standings import render_standings

    if final:
        standings = _standings_of_final(paths, final)
    else:
        with open_results(paths) as (store, schedule):
            standings = compute_standings(store, schedule)
    shown = render_standings(standings, paths, "csv" if style == "excel" else style, cross=cross)
    (show_csv if style == "excel" else click.echo)(shown)
    if style in ("csv", "excel", "json"):
        for caveat in caveats(standings):
            warn(caveat)


def _standings_of_final(paths: LeaguePaths, number: int) -> "Standings":
    from arena.operations.appeal import table_of_final

    with opened(paths) as league:
        standings, played_apart = table_of_final(league, number)
    for name in played_apart:
        see = command_on(paths, f"stats --final {number}", name)
        warn(f"Another version of {name} has played against this field. For the one that counts: {see}")
    return standings


@click.command()
@league_argument
@rows_format_option
def history(paths: LeaguePaths, style: str) -> None:
    """Print the standings after each finished run, on today's scale.

    \b
    Example:
      arena history tournaments/spring.yaml --format csv > season.csv
    """
    from arena.contests.league.standings import compute_standings
    from arena.league import open_results
    from arena.report.history import render_history
    from arena.report.one_scale import runs_until

    with open_results(paths) as (store, schedule):
        runs = runs_until(compute_standings(store, schedule), schedule, store.history(), store.labels)
    (show_csv if style == "csv" else show)(render_history(runs[:-1], style))


@click.command()
@league_argument
@final_option
def export(paths: LeaguePaths, final: int | None) -> None:
    """Print every counted game as a line of JSON.

    These are the games that count towards the standings.

    \b
    Example:
      arena export tournaments/spring.yaml > spring.jsonl
    """
    import msgspec

    from arena.operations.appeal import games_of_final
    from arena.store.games import games_in

    encode = msgspec.json.Encoder().encode
    with opened(paths) as league, league.results() as (store, schedule):
        games = games_of_final(league, final) if final else games_in(store, store.counted_blocks(schedule))
        for game in games:
            sys.stdout.buffer.write(encode(game.as_dict()) + b"\n")


@click.command()
@league_argument
@click.argument("game")
@click.option("--round", "only_round", metavar="N", type=click.IntRange(1), help="Tell this round alone.")
@click.option("--example", metavar="NAME", help="Write each of this bot's turns as a Turn.example, for its tests.")
@click.option("--log", metavar="NAME", help="Run this bot again, and show what it prints beside each of its moves.")
@click.option("--protocol", "seat", metavar="SEAT", help="Print the lines sent to SEAT: a number, or a bot's name.")
@click.option("--from-start", is_flag=True, help="With --protocol: also the earlier games of the same process.")
@no_sandbox_option
def replay(
    paths: LeaguePaths,
    game: str,
    only_round: int | None,
    example: str | None,
    log: str | None,
    seat: str | None,
    from_start: bool,
    no_sandbox: bool,
) -> None:
    """Tell one game, round by round.

    GAME is its id, from `arena stats` or `arena export`, or enough of the start of it. NAME is a bot's name.

    \b
    Examples:
      arena replay tournaments/spring.yaml 3fa9c1
      arena replay tournaments/spring.yaml 3fa9c1 --log mybot
      arena replay tournaments/spring.yaml 3fa9c1 --round 4 --example mybot
      arena replay tournaments/spring.yaml 3fa9c1 --protocol mybot | python mybot.py
    """
    from arena import protocol
    from arena.lab.prints import stored_prints
    from arena.league import open_results
    from arena.referee.rerun import lines_sent
    from arena.report.replay import find_seat, render_replay
    from arena.store.games import find_game, played_game

    if from_start and seat is None:
        raise click.UsageError("--from-start goes with --protocol SEAT")
    for flag, value in ("--log", log), ("--round", only_round), ("--example", example):
        if value is not None and seat is not None:
            raise click.UsageError(f"give either {flag} or --protocol, not both")
    if no_sandbox and log is None:
        raise click.UsageError("--no-sandbox goes with --log NAME")
    with open_results(paths) as (store, schedule):
        stored, record = find_game(store, schedule, game)
        played = played_game(stored, record)
        if seat is None:
            conditions = stored.block.conditions
            examples_of = None if example is None else (find_seat(played, example), conditions)
            log_of = None
            if log is not None:
                number = find_seat(played, log)
                log_of = number, stored_prints(store, paths, stored, record, number, sandboxed=not no_sandbox)
            return show(render_replay(played, conditions.rules, log_of, only_round=only_round, examples_of=examples_of))
        number = find_seat(played, seat)
        ran_as = stored.block.seatings[record.leg][number], record.leg
        events = all(each.wants_events for each in store.notes(stored) if (each.bot, each.leg) == ran_as)
        lines = lines_sent(
            stored.block, store.records(stored), record, number, from_start=from_start, with_events=events
        )
        params = store.program(stored.block.bots[ran_as[0]].hash).params
    sys.stdout.buffer.writelines([*(protocol.with_params(hello, params) for hello in lines[:1]), *lines[1:]])
    if not lines:
        warn(f"Seat {number} had forfeited, so it was sent nothing.")
    elif not from_start and record.deal != stored.block.deals.start:
        warn("If the bot remembers earlier games or uses randomness, add --from-start to repeat its moves.")


@click.command()
@league_argument
@click.argument("name")
@format_option
@click.option("--no-test", is_flag=True, help="Play no games: test no advice and meet no learner.")
@click.option(
    "--games",
    metavar="N",
    type=click.IntRange(2, 1_000_000),
    default=800,
    help="The most games for each piece of advice against each rival, and the games against the learner.",
)
@click.option("--max-time", type=Duration(), default="2m", help="Stop playing by then, as in 90s or 10m.")
@jobs_option()
@no_sandbox_option
def review(
    paths: LeaguePaths, name: str, style: str, no_test: bool, games: int, max_time: float, jobs: int, no_sandbox: bool
) -> None:
    """Say which habits cost a bot most, and what to do instead.

    NAME is a bot's name, or a person's id, address or name.

    It works out from the revealed hands what each other call would have brought. It then tests its advice on new dice,
    against up to five of the league's bots and house:balanced. It also says what the bot's bids give away, and
    how much house:champion wins once it has learnt the bot.

    \b
    Example:
      arena review tournaments/spring.yaml threshold
    """
    from arena.cli.reports.review import review_as_text
    from arena.lab.review.new_dice import Budget
    from arena.lab.review.playing import ReviewTests
    from arena.lab.review.review import review_bot
    from arena.lab.review.review_json import review_as_json
    from arena.league import open_results
    from arena.report.stats import bot_named
    from arena.terminal.progress import RunProgress

    with open_results(paths) as (store, schedule):
        found = review_bot(store, schedule, bot_named(schedule, name_of_bot(paths, name)).name)
        tests = None if no_test else ReviewTests(found, store, schedule, paths)
    if tests:
        with RunProgress(shown=sys.stderr.isatty(), leave=False) as progress:
            found = tests.run(Budget(games, max_time, jobs), progress, sandboxed=not no_sandbox)
    show(json.dumps(review_as_json(found)) if style == "json" else review_as_text(found, paths, was_tested=not no_test))


@click.command()
@league_argument
@click.argument("name")
@format_option
@final_option
def stats(paths: LeaguePaths, name: str, style: str, final: int | None) -> None:
    """Show where a bot's dice go, and why it faulted.

    NAME is a bot's name, or a person's id, address or name. A fault is a crash, a timeout, an illegal move or the like.
    This includes the bot's log, so it is for the organiser and that bot's author. `arena review` says what to change.

    \b
    Example:
      arena stats tournaments/spring.yaml bluffer
    """
    from arena.cli.reports.stats import stats_as_text
    from arena.league import open_results
    from arena.report.stats import read_stats
    from arena.report.stats_json import stats_as_json

    name = name_of_bot(paths, name)
    if final:
        return _show_stats_of_final(paths, final, name, style)
    with open_results(paths) as (store, schedule):
        found = read_stats(store, schedule, name)
    show(json.dumps(stats_as_json(found)) if style == "json" else stats_as_text(found, paths))


def _show_stats_of_final(paths: LeaguePaths, number: int, name: str, style: str) -> None:
    from arena.cli.reports.stats import stats_as_text, verdicts_as_text
    from arena.operations.appeal import stats_of_final
    from arena.report.stats_json import stats_as_json

    with opened(paths) as league:
        found, beats = stats_of_final(league, number, name)
    if style == "json":
        verdicts = {baseline: verdict._asdict() for baseline, verdict in beats.items()}
        show(json.dumps(stats_as_json(found) | {"beats": verdicts}))
    else:
        show("\n\n".join(filter(None, [verdicts_as_text(beats), stats_as_text(found, paths)])))
