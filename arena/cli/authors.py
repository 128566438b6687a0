"""Commands for a bot's author."""

import datetime
import io
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from arena.cli.common import (
    add_option,
    for_option,
    late_option,
    league_argument,
    league_paths,
    named_bot,
    opened,
    read_league,
    results_option,
    rules_option,
    show,
    warn,
    warn_of_a_fixed_seed,
    warn_of_remedies,
    warn_of_unplayed_games,
)
from arena.cli.no_sandbox import no_sandbox_option, own_bots_option
from arena.config.paths import LeaguePaths
from arena.errors import ArenaError
from arena.files import creating
from arena.text import command_line

if TYPE_CHECKING:
    from arena.game import Rules
    from arena.program import Program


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
@rules_option
@for_option
@results_option
@own_bots_option
def check(bot: str, rules: "Rules | None", file: Path | None, results: Path | None, no_sandbox: bool) -> None:
    """Test a bot on the awkward turns and some real games.

    Exits with 1 if it faults, and says why.

    \b
    Examples:
      arena check mybot.py
      arena check mybot.py --rules perudo
      arena check mybot.py --for tournaments/spring.yaml
    """
    from arena.intake.check.check import check_bot

    result = check_bot(named_bot(bot), read_league(file, results), rules=rules, sandboxed=not no_sandbox, say=warn)
    show(result.describe())
    if not result.passed:
        if not file:
            warn_of_remedies(result.remedies)
        sys.exit(1)


@click.command()
@click.argument("bot")
@click.option("--to", "file", metavar="FILE", type=click.Path(path_type=Path), required=True, help="The league.")
@click.option("--name", metavar="WHO", help="Its name, or its author's name, id or address.  [default: the file's]")
@add_option
@results_option
@no_sandbox_option
@late_option
@click.option("--at", metavar="TIME", help="When it was really handed in, as in '2027-03-01 21:04 Europe/Oslo'.")
def submit(
    bot: str,
    file: Path,
    name: str | None,
    add: bool,
    late: bool,
    at: str | None,
    results: Path | None,
    no_sandbox: bool,
) -> None:
    """Check a bot, and enter it in a league.

    A bot that fails the check is refused, with exit status 1.

    \b
    Example:
      arena submit mybot.py --to tournaments/spring.yaml --name Rusty
    """
    from arena.config.deadline import read_time
    from arena.jobs.tasks import Means
    from arena.operations import submitting
    from arena.report.added_time import describe_added_time
    from arena.terminal.progress import RunProgress

    paths = league_paths(file, results)
    time = None if at is None else read_time(at, "--at")
    if time and time.start > datetime.datetime.now(datetime.UTC):
        warn(f"Warning: {time.words} has not come yet.")
    with opened(paths) as league, RunProgress() as progress:
        warn_of_a_fixed_seed(league)
        work = named_bot(bot, name)
        means = Means(not no_sandbox)
        checked = submitting.submit(
            league, work, means, progress, late=late, at=time, add=add, is_a_files_name=name is None
        )
    assert checked.check
    show(f"{checked.check.describe()}\n\n{checked.message}")
    if checked.result == "refused":
        sys.exit(1)
    if checked.result in ("joined", "replaced"):
        show(describe_added_time(checked.check, league.tournament, checked.league_size))
    warn_of_unplayed_games(paths, "To play its matches")


@click.command()
@click.argument("bots", metavar="[BOT]...", nargs=-1)
@click.option("--hints", is_flag=True, help="Show the odds of each move.")
@click.option("--tutorial", is_flag=True, help="Learn the game in four scripted rounds.")
@click.option("--seed", metavar="S", help="Fix the dice, to play the same hands again.")
@rules_option
@for_option
@results_option
@own_bots_option
def play(
    bots: tuple[str, ...],
    hints: bool,
    tutorial: bool,
    seed: str | None,
    rules: "Rules | None",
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
        if bots or seed or rules or file:
            raise click.UsageError("the tutorial is scripted, so it takes no bots, --seed, --rules or --for")
        return teach(terminal, show_hints=hints)
    league = read_league(file, results)
    rivals = [named_bot(bot) for bot in bots or [DEFAULT_RIVAL] * (league.seats - 1 if league else 1)]
    play_against(rivals, terminal, league=league, rules=rules, seed=seed, show_hints=hints, sandboxed=not no_sandbox)


@click.command()
@league_argument
@click.argument("name")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option(
    "--version",
    "number",
    metavar="N",
    type=click.IntRange(1),
    help="The version's number, as in `stats`.  [default: the one that plays]",
)
@click.option("--hand-in", metavar="N", type=click.IntRange(1), help="A hand-in's number, as in `entrants log`.")
def source(paths: LeaguePaths, name: str, folder: Path, number: int | None, hand_in: int | None) -> None:
    """Copy a version of a bot, or a hand-in, into a new folder.

    NAME is a bot's name, or a person's id, address or name. A hand-in comes as it was sent, also if it was refused.

    \b
    Examples:
      arena source tournaments/spring.yaml bluffer old --version 1
      arena source tournaments/spring.yaml "Ann Lee" refused --hand-in 57
    """
    from arena.config.params import decode_params, params_as_text
    from arena.operations.source import files_of_hand_in, source_of_version
    from arena.program import Program

    if number and hand_in:
        raise click.UsageError("give --version or --hand-in, not both")
    with opened(paths) as league:
        if hand_in:
            _write_into_new_folder(Program(tuple(files_of_hand_in(league, name, hand_in)), (), True), folder)
            return show(f"Wrote hand-in {hand_in} to {folder}")
        number, program = source_of_version(league, name, number)
    _write_into_new_folder(program, folder)
    path = folder if program.is_folder else folder / program.files[0].path
    params = f"@{params_as_text(decode_params(program.params))}" if program.params else ""
    show(f"Wrote version {number} to {path}{params}")


def _write_into_new_folder(program: "Program", folder: Path) -> None:
    if os.path.lexists(folder):
        raise ArenaError(f"{folder} already exists, so nothing was written; name a new folder")
    with creating(folder) as [new]:
        program.write_into(new, durable=True)
