"""What the commands share."""

import contextlib
import functools
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from arena.config.paths import KEPT_DUEL, LeaguePaths
from arena.cores import available_cores
from arena.errors import ArenaError, Remedy
from arena.text import csv_bytes, printable

if TYPE_CHECKING:
    from arena.config.tournament import Tournament
    from arena.events import Notice
    from arena.game import Rules
    from arena.intake.bots import Bot
    from arena.league import OpenLeague
    from arena.operations.outcome import Outcome

Command = Callable[..., None]

results_option = click.option(
    "--results",
    metavar="DIR",
    type=click.Path(path_type=Path, file_okay=False),
    help="Use this results folder, in place of the league's own.",
)
for_option = click.option(
    "--for", "file", metavar="FILE", type=click.Path(path_type=Path), help="Use this league's rules and limits."
)
late_option = click.option(
    "--late", is_flag=True, help="Go ahead after the deadline. Work with no time of its own is late."
)
encoding_option = click.option(
    "--encoding", metavar="NAME", help="The class list's code page, if it isn't Unicode.  [default: cp1252]"
)
no_code_option = click.option(
    "--no-code", is_flag=True, help="Give a review's advice in words alone, without its code."
)
final_option = click.option(
    "--final", "final", metavar="N", type=click.IntRange(1), help="Use the league's Nth final, and its games."
)
add_option = click.option("--add", is_flag=True, help="Make a new entry if nobody in the class has this name.")
dry_run_option = click.option("--dry-run", is_flag=True, help="Say what would happen, and change nothing.")
format_option = click.option(
    "--format", "style", type=click.Choice(["text", "json"]), default="text", help="The form of the output."
)
rows_format_option = click.option(
    "--format", "style", type=click.Choice(["text", "json", "csv"]), default="text", help="The form of the output."
)


class Duration(click.ParamType):  # type: ignore[type-arg]
    """Such as 90s, 10m, 2h or 1h30m, in seconds."""

    name = "time"
    _PART = re.compile(r" ?(\d{1,9}(?:\.\d{1,9})?) ?(?:(s)(?:ec(?:ond)?s?)?|(m)(?:in(?:ute)?s?)?|(h)(?:ours?|rs?)?)")

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        text = str(value).strip().lower()
        parts = self._PART.findall(text)
        seconds = sum(float(number) * (3600 if hours else 60 if minutes else 1) for number, _, minutes, hours in parts)
        if self._PART.sub("", text) or not seconds:
            self.fail(f"give a time above 0 with its unit, such as 90s, 10m or 2h, not {printable(text)!r}", param, ctx)
        return seconds


def _read_rules(_context: click.Context, _option: click.Parameter, text: str | None) -> "Rules | None":
    if text is None:
        return None
    from arena.config.tournament import rules_in_text

    try:
        return rules_in_text(text, "--rules")
    except ArenaError as error:
        raise ArenaError(f"{error}\nWrite it as in --rules perudo, or --rules '{{dice: 3, ones: halve}}'") from None


rules_option = click.option(
    "--rules",
    metavar="TEXT",
    callback=_read_rules,
    help="Play by these rules: what would follow `rules:` in a tournament file, as in perudo or '{dice: 3}'. "
    "Options left out have their defaults. With --for, the league still gives the limits, packages and table size.",
)


def jobs_option(
    work: str = "Blocks to play", default: str = "the cores", spare: int = 0
) -> Callable[[Command], Command]:
    """Left out, it gives all but `spare` of this machine's cores."""
    return click.option(
        "--jobs",
        "-j",
        metavar="N",
        type=click.IntRange(1, 1024),
        callback=lambda _context, _option, jobs: jobs or max(1, available_cores() - spare),
        help=f"{work} at once.  [default: {default}]",
    )


def league_paths(file: Path, results: Path | None) -> LeaguePaths:
    """Find the league that a command was given, and remember it for the commands that its messages suggest."""
    if os.path.isfile(file / KEPT_DUEL):  # noqa: PTH113
        file = file / KEPT_DUEL
    paths = LeaguePaths(file, results)
    click.get_current_context().meta["league"] = paths
    return paths


def read_league(file: Path | None, results: Path | None) -> "Tournament | None":
    from arena.config.tournament import read_tournament

    if results and not file:
        raise click.UsageError("--results goes with --for FILE")
    return read_tournament(league_paths(file, results)) if file else None


def named_bot(reference: str, name: str | None = None) -> "Bot":
    from arena.intake.bots import load_bot

    bot = load_bot(reference, name)
    if warning := bot.warning_about_params():
        warn(f"Warning: {warning}")
    return bot


def league_argument(command: Command) -> Command:
    """Gives a command FILE and --results, as its first parameter: a LeaguePaths."""

    @functools.wraps(command)
    def with_paths(file: Path, results: Path | None, **others: Any) -> None:
        command(league_paths(file, results), **others)

    return click.argument("file", type=click.Path(path_type=Path))(results_option(with_paths))


@contextlib.contextmanager
def opened(paths: LeaguePaths, *, dry_run: bool = False) -> Iterator["OpenLeague"]:
    """Open a league for a command's operation. In a dry run, all that it does is rolled back."""
    from arena.league import open_league

    with open_league(paths) as league, league.preview() if dry_run else contextlib.nullcontext():
        yield league
    if dry_run:
        warn("This was a dry run, so nothing has changed.")


def name_of_bot(paths: LeaguePaths, who: str) -> str:
    """Let a command that wants a bot's name take its author's id, address or name too."""
    from arena.operations.overview import bot_meant

    with opened(paths) as league:
        return bot_meant(league, who)


def show_outcome(league: "OpenLeague", outcome: "Outcome") -> None:
    show(in_words(outcome.notices))
    refresh_what_is_public(league)
    if outcome.changes_what_plays and not league.is_preview:
        warn_of_unplayed_games(league.paths, "To update the standings")


def refresh_what_is_public(league: "OpenLeague") -> None:
    """Call this after whatever may have taken a person's name off a bot."""
    from arena.web.site.republishing import take_down_withheld_names

    warn_of(take_down_withheld_names(league))


def warn_of_unplayed_games(paths: LeaguePaths, purpose: str) -> None:
    from arena.terminal.playing import advice_on_playing

    warn(advice_on_playing(paths, purpose))


def in_words(notices: Iterable["Notice"]) -> str:
    """Give each notice a line, and under it a line for each of its remedies."""
    lines = []
    for notice in notices:
        lines.append(notice.message)
        lines += _as_commands(notice.remedies)
    return "\n".join(lines)


def show(text: str) -> None:
    click.echo(printable(text))


def show_csv(text: str) -> None:
    click.echo(csv_bytes(text), nl=False)


def warn(text: str) -> None:
    click.echo(printable(text), err=True)


def warn_of(notices: Iterable["Notice"]) -> None:
    for notice in notices:
        warn(in_words([notice]))


def warn_of_remedies(remedies: Sequence[Remedy]) -> None:
    """Say on stderr what to type for each remedy."""
    for line in _as_commands(remedies):
        warn(line)


def warn_of_a_fixed_seed(league: "OpenLeague") -> None:
    from arena.operations.entrant.access import has_fixed_seed

    if has_fixed_seed(league):
        warn("Warning: this league has a fixed seed. A bot whose author can guess it can compute the dice.")


def _as_commands(remedies: Sequence[Remedy]) -> list[str]:
    if not remedies:
        return []
    from arena.terminal.remedies import as_command  # It imports every package that has a remedy.

    return [as_command(remedy) for remedy in remedies]
