"""Commands that show an author how a bot played in a league."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from arena.cli.common import league_argument, show

if TYPE_CHECKING:
    from arena.config.paths import LeaguePaths


@click.command()
@league_argument
@click.argument("name")
def stats(paths: LeaguePaths, name: str) -> None:
    """Show where a bot's dice go, and why it faulted.

    This includes the bot's log, so it is for the organiser and that bot's author.

    \b
    Example:
      arena stats tournaments/spring.yaml bluffer
    """
    from arena.report.stats import render_stats
    from arena.store.reader import open_results

    with open_results(paths) as (store, schedule):
        show(render_stats(store, schedule, name, paths))
