"""Commands for a bot's author."""

import datetime
import io
import sys
from pathlib import Path

import click

from arena.cli.common import (
    for_option,
    late_option,
    league_argument,
    league_paths,
    named_bot,
    read_league,
    results_option,
    show,
    warn,
    warn_of_remedies,
)
from arena.cli.no_sandbox import no_sandbox_option, own_bots_option
from arena.config.paths import LeaguePaths
from arena.text import command_line


@click.command()
@click.argument("path", type=click.Path(path_type=Path))
def new(path: Path) -> None:
    """Write a starter bot, in the language that PATH ends in.

    \b
    Examples:
      arena new mybot.py
      arena new mybot.ts
      arena new mybot.rs
    """
    from arena.lab.starters import write_starter_bot

    write_starter_bot(path)
    show(f"Wrote {path}. Next: {command_line(['arena', 'check'], str(path))}")


@click.command()
@click.argument("bot")
@for_option
@results_option
@own_bots_option
def check(bot: str, file: Path | None, results: Path | None, no_sandbox: bool) -> None:
    """Test a bot on the awkward turns and some real games.

    Exits with 1 if it faults, and says why.

    \b
    Examples:
      arena check mybot.py
      arena check mybot.py --for tournaments/spring.yaml
    """
    from arena.intake.check.check import check_bot

    result = check_bot(named_bot(bot), read_league(file, results), sandboxed=not no_sandbox, say=warn)
    show(result.describe())
    if not result.passed:
        if not file:
            warn_of_remedies(result.remedies)
        sys.exit(1)


@click.command()
@click.argument("bot")
@click.option("--to", "file", metavar="FILE", type=click.Path(path_type=Path), required=True, help="The league.")
@click.option("--name", metavar="N", help="Its name in the league.  [default: the file's]")
@results_option
@no_sandbox_option
@late_option
@click.option("--at", metavar="TIME", help="When it was really handed in, as in '2027-03-01 21:04 Europe/Oslo'.")
def submit(
    bot: str, file: Path, name: str | None, late: bool, at: str | None, results: Path | None, no_sandbox: bool
) -> None:
    """Check a bot, and enter it in a league.

    A bot that fails the check is refused, with exit status 1.

    \b
    Example:
      arena submit mybot.py --to tournaments/spring.yaml --name Rusty
    """
    from arena.config.deadline import read_time
    from arena.config.tournament import read_tournament
    from arena.course.added_time import describe_added_time
    from arena.course.submit import has_fixed_seed, submit_by_hand

    league = read_tournament(league_paths(file, results))
    if has_fixed_seed(league):
        warn("Warning: this league has a fixed seed. A bot whose author can guess it can compute the dice.")
    if (time := None if at is None else read_time(at, "--at")) and time.start > datetime.datetime.now(datetime.UTC):
        warn(f"Warning: {time.words} has not come yet.")
    submission = submit_by_hand(named_bot(bot, name), league, late=late, at=time, sandboxed=not no_sandbox, say=warn)
    show(f"{submission.check.describe()}\n\n{submission.verdict()}")
    if not submission.check.passed:
        sys.exit(1)
    if not submission.unchanged:
        show(describe_added_time(submission.check, league, submission.league_size))
    warn(f"To play its matches: {league.paths.command('run')}")


@click.command()
@click.argument("bots", metavar="[BOT]...", nargs=-1)
@click.option("--hints", is_flag=True, help="Show the odds of each move.")
@click.option("--tutorial", is_flag=True, help="Learn the game in four scripted rounds.")
@click.option("--seed", metavar="S", help="Fix the dice, to play the same hands again.")
@for_option
@results_option
@own_bots_option
def play(
    bots: tuple[str, ...],
    hints: bool,
    tutorial: bool,
    seed: str | None,
    file: Path | None,
    results: Path | None,
    no_sandbox: bool,
) -> None:
    """Play against bots, in the terminal.

    Name up to seven bots. Without any, you play house:reader, in all the other seats of the league's table if you give
    --for. Nothing is stored.

    \b
    Examples:
      arena play --tutorial
      arena play --hints
      arena play mybot.py house:champion
    """
    from arena.cli.play.against_bots import play_against
    from arena.cli.play.terminal import Terminal
    from arena.cli.play.tutorial import teach
    from arena.human.games import DEFAULT_RIVAL

    if hasattr(sys.stdin, "reconfigure"):
        sys.stdin.reconfigure(errors="replace")  # Deleting a letter such as é can leave half of it behind.
    terminal = Terminal(sys.stdin or io.StringIO(), sys.stdout)  # None if it is closed
    if tutorial:
        if bots or seed or file:
            raise click.UsageError("the tutorial is scripted, so it takes no bots, --seed or --for")
        return teach(terminal, show_hints=hints)
    league = read_league(file, results)
    rivals = [named_bot(bot) for bot in bots or [DEFAULT_RIVAL] * (league.seats - 1 if league else 1)]
    play_against(rivals, terminal, league=league, seed=seed, show_hints=hints, sandboxed=not no_sandbox)


@click.command()
@league_argument
@click.argument("name")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--version", "number", metavar="N", type=click.IntRange(1), help="As in `stats`.  [default: the last]")
def source(paths: LeaguePaths, name: str, folder: Path, number: int | None) -> None:
    """Copy a stored version of a bot into a new folder.

    \b
    Example:
      arena source tournaments/spring.yaml bluffer old --version 1
    """
    from arena.lab.versions import copy_version
    from arena.store.reader import open_results

    with open_results(paths) as (store, _):
        number, bot = copy_version(store, paths, name, number, folder)
    show(f"Wrote version {number} to {bot}")
