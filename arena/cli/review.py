"""Commands that show an author how a bot played in a league."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

import click

from arena.cli.common import format_option, league_argument, show

if TYPE_CHECKING:
    from arena.config.paths import LeaguePaths


@click.command()
@league_argument
@click.argument("name")
@format_option
def review(paths: LeaguePaths, name: str, style: str) -> None:
    """Say which habits cost a bot most, and what to do instead.

    It works out from the revealed hands what each other call would have brought. It also says what the bot's bids give
    away.

    \b
    Example:
      arena review tournaments/spring.yaml threshold
    """
    from arena.author.review.output import review_as_json, review_as_text
    from arena.author.review.review import review_bot
    from arena.report.stats import bot_named
    from arena.store.reader import open_results

    with open_results(paths) as (store, schedule):
        found = review_bot(store, schedule, bot_named(schedule, name).name)
    show(json.dumps(review_as_json(found)) if style == "json" else review_as_text(found, paths))


@click.command()
@league_argument
@click.argument("name")
@format_option
def stats(paths: LeaguePaths, name: str, style: str) -> None:
    """Show where a bot's dice go, and why it faulted.

    This includes the bot's log, so it is for the organiser and that bot's author. `arena review` says what to change.

    \b
    Example:
      arena stats tournaments/spring.yaml bluffer
    """
    from arena.report.stats import read_stats
    from arena.report.stats_json import stats_as_json
    from arena.report.stats_text import stats_as_text
    from arena.store.reader import open_results

    with open_results(paths) as (store, schedule):
        found = read_stats(store, schedule, name)
    show(json.dumps(stats_as_json(found)) if style == "json" else stats_as_text(found, paths))
