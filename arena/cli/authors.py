"""Commands for a bot's author."""

from __future__ import annotations

import io
import json
import math
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from arena.cli.common import (
    jobs_option,
    late_option,
    league_argument,
    league_paths,
    no_sandbox_option,
    results_option,
    show,
    warn,
)
from arena.text import command_line

if TYPE_CHECKING:
    from arena.config.paths import LeaguePaths
    from arena.config.tournament import Tournament

for_option = click.option(
    "--for", "file", metavar="FILE", type=click.Path(path_type=Path), help="Use this league's rules and limits."
)


def read_league(file: Path | None, results: Path | None) -> Tournament | None:
    from arena.config.tournament import read_tournament

    if results and not file:
        raise click.UsageError("--results goes with --for FILE")
    return read_tournament(league_paths(file, results)) if file else None


@click.command()
@click.argument("path", type=click.Path(path_type=Path))
def new(path: Path) -> None:
    """Write a starter bot, in the language that PATH ends in.

    That is one of .py, .js, .c, .cpp, .cc, .rs, .go and .java.

    \b
    Examples:
      arena new mybot.py
      arena new mybot.rs
    """
    from arena.author.starters import write_starter_bot

    write_starter_bot(path)
    show(f"Wrote {path}. Next: {command_line(['arena', 'check'], str(path))}")


@click.command()
@click.argument("bot")
@for_option
@results_option
@no_sandbox_option
def check(bot: str, file: Path | None, results: Path | None, no_sandbox: bool) -> None:
    """Test a bot on the awkward turns and some real games.

    Exits with 1 if it faults, and says why.

    \b
    Examples:
      arena check mybot.py
      arena check mybot.py --for tournaments/spring.yaml
    """
    from arena.author.check import check_bot
    from arena.entrants.bots import load_bot

    result = check_bot(load_bot(bot), read_league(file, results), sandboxed=not no_sandbox, say=warn)
    show(result.describe())
    if not result.passed:
        sys.exit(1)


@click.command()
@click.argument("a", metavar="BOT_A")
@click.argument("b", metavar="BOT_B")
@click.option("--margin", metavar="ELO", type=click.FloatRange(0, 1000), default=10, help="A gap too small to matter.")
@click.option("--max-games", metavar="N", type=click.IntRange(2), default=50_000, help="Give up after this many.")
@click.option("--format", "style", type=click.Choice(["text", "json"]), default="text")
@click.option("--seed", metavar="S", help="Fix the dice, to repeat a duel.")
@for_option
@results_option
@jobs_option
@no_sandbox_option
def duel(
    a: str,
    b: str,
    margin: float,
    max_games: int,
    style: str,
    seed: str | None,
    file: Path | None,
    results: Path | None,
    jobs: int | None,
    no_sandbox: bool,
) -> None:
    """Find out which of two bots is stronger.

    It plays mirrored deals at two seats, and stops as soon as it can tell. Nothing is stored.

    \b
    Examples:
      arena duel new.py old.py
      arena duel mybot.py house:threshold --margin 20 --format json
    """
    from arena.author.duel import Duel, play_duel
    from arena.author.duel_report import describe_duel, duel_json, duel_so_far
    from arena.entrants.bots import load_bot
    from arena.league.progress import progress_bar
    from arena.workers.cores import available_cores

    if math.isnan(margin):  # It passes any range.
        raise click.BadParameter("nan is not a number of Elo", param_hint="--margin")
    result = Duel((load_bot(a), load_bot(b)), margin)
    with progress_bar(max_games, sys.stderr.isatty(), layout="{n:,} games: {desc}", leave=False) as progress:

        def on_block(games: int) -> None:
            progress.set_description_str(duel_so_far(result), False)
            progress.update(games)

        play_duel(
            result,
            league=read_league(file, results),
            max_games=max_games,
            jobs=jobs or available_cores(),
            seed=seed,
            sandboxed=not no_sandbox,
            on_block=on_block,
        )
    show(json.dumps(duel_json(result)) if style == "json" else describe_duel(result))


@click.command()
@click.argument("bot")
@click.option("--to", "file", metavar="FILE", type=click.Path(path_type=Path), required=True, help="The league.")
@click.option("--name", metavar="N", help="Its name in the league.  [default: the file's]")
@results_option
@no_sandbox_option
@late_option
def submit(bot: str, file: Path, name: str | None, late: bool, results: Path | None, no_sandbox: bool) -> None:
    """Check a bot, and enter it in a league.

    A bot that fails the check is refused, with exit status 1.

    \b
    Example:
      arena submit mybot.py --to tournaments/spring.yaml --name Rusty
    """
    from arena.config.tournament import read_tournament
    from arena.entrants.bots import load_bot
    from arena.season.added_time import describe_added_time
    from arena.season.hand_entry import enter_by_hand
    from arena.season.submit import has_fixed_seed

    league = read_tournament(league_paths(file, results))
    if has_fixed_seed(league):
        warn("Warning: this league has a fixed seed. A bot whose author can guess it can compute the dice.")
    submission = enter_by_hand(load_bot(bot, name), league, late=late, sandboxed=not no_sandbox, say=warn)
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
@no_sandbox_option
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
    from arena.entrants.bots import load_bot
    from arena.human.against_bots import DEFAULT_RIVAL, play_against
    from arena.human.terminal import Terminal
    from arena.human.tutorial import teach

    if hasattr(sys.stdin, "reconfigure"):
        sys.stdin.reconfigure(errors="replace")  # Deleting a letter such as é can leave half of it behind.
    terminal = Terminal(sys.stdin or io.StringIO(), sys.stdout)  # None if it is closed
    if tutorial:
        if bots or seed or file:
            raise click.UsageError("the tutorial is scripted, so it takes no bots, --seed or --for")
        return teach(terminal, show_hints=hints)
    league = read_league(file, results)
    rivals = [load_bot(bot) for bot in bots or [DEFAULT_RIVAL] * (league.seats - 1 if league else 1)]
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
    from arena.author.versions import copy_version
    from arena.store.reader import open_results

    with open_results(paths) as (store, _):
        version, bot = copy_version(store, name, number, folder)
    show(f"Wrote version {version.number} to {bot}")
