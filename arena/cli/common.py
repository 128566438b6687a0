"""What the commands share."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from arena.text import printable

if TYPE_CHECKING:
    from arena.config.paths import LeaguePaths

Command = Callable[..., None]

results_option = click.option(
    "--results", metavar="DIR", type=click.Path(path_type=Path, file_okay=False), help="Use this results folder."
)
jobs_option = click.option(
    "--jobs", "-j", metavar="N", type=click.IntRange(1, 1024), help="Blocks to play at once.  [default: the cores]"
)
no_sandbox_option = click.option(
    "--no-sandbox", is_flag=True, help="Run bots with all your rights. Only for code that you trust."
)


def league_paths(file: Path, results: Path | None) -> "LeaguePaths":
    from arena.config.paths import LeaguePaths

    return LeaguePaths(file, results)


def league_argument(command: Command) -> Command:
    """Gives a command FILE and --results, as its first parameter: a LeaguePaths."""

    @functools.wraps(command)
    def with_paths(file: Path, results: Path | None, **others: Any) -> None:
        command(league_paths(file, results), **others)

    return click.argument("file", type=click.Path(path_type=Path))(results_option(with_paths))


def show(text: str) -> None:
    click.echo(printable(text))


def warn(text: str) -> None:
    click.echo(printable(text), err=True)
