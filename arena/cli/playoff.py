"""The command for a league's knockout."""

import sys

import click

from arena.cli.common import format_option, jobs_option, league_argument, name_of_bot, opened, show, warn
from arena.cli.no_sandbox import no_sandbox_option
from arena.config.paths import LeaguePaths
from arena.terminal.commands import command_on


@click.command()
@league_argument
@click.option("--top", metavar="N", type=click.IntRange(2, 100_000), help="How many bots take part.  [default: 8]")
@click.option(
    "--without", metavar="NAME", multiple=True, help="Leave out a bot, such as a baseline. It may be repeated."
)
@click.option(
    "--games",
    metavar="N",
    type=click.IntRange(1, 1_000_000),
    help="Games in a tie.  [default: as many deals as a league match]",
)
@click.option("--new", is_flag=True, help="Start another playoff, on new dice. The earlier ones stay stored.")
@click.option("--show", "number", metavar="N", type=click.IntRange(1), help="Only print the league's Nth playoff.")
@format_option
@jobs_option()
@no_sandbox_option
def playoff(
    paths: LeaguePaths,
    top: int | None,
    without: tuple[str, ...],
    games: int | None,
    new: bool,
    number: int | None,
    style: str,
    jobs: int,
    no_sandbox: bool,
) -> None:
    """Play a knockout among the best bots, on fresh dice.

    The standings are left as they are. Stop it at any time: the same command goes on, and once the playoff has
    finished, it prints the same result. The site gets a bracket that reveals one round at a time.
    NAME is a bot's name, or a person's id, address or name.

    \b
    Examples:
      arena playoff tournaments/spring.yaml
      arena playoff tournaments/spring.yaml --new --top 16 --without threshold
    """
    from arena.contests.playoff.play import play_playoff, stored_bracket
    from arena.report.playoff import render_playoff
    from arena.store.playoffs import PlayoffRequest
    from arena.terminal.progress import RunProgress

    request = PlayoffRequest(top, games, tuple(name_of_bot(paths, who) for who in without), new)
    if number:
        if request != PlayoffRequest():
            raise click.UsageError("--show plays nothing, so it can't go with --top, --without, --games or --new")
        with opened(paths) as league:
            return show(render_playoff(stored_bracket(league, number), style))
    click.get_current_context().meta["how_to_go_on"] = "Finished blocks are stored: run the same command to go on."
    # A log file can't take the bar back.
    with opened(paths) as league, RunProgress(leave=not sys.stderr.isatty()) as terminal:
        outcome = play_playoff(league, request, terminal, jobs=jobs, sandboxed=not no_sandbox)
    show(render_playoff(outcome.bracket, style))
    warn(f"\nFor a bracket with replays: {command_on(paths, 'report')}. A running `arena serve` has it already.")
