"""`arena entrants`: commands that show and change who is in a league."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from arena.cli.common import encoding_option, league_argument, rows_format_option, show, show_csv, warn, warn_to_run
from arena.config.paths import LeaguePaths

if TYPE_CHECKING:
    from arena.config.tournament import Tournament
    from arena.register.register import Register


@click.group()
def entrants() -> None:
    """Show and change who is in a league.

    An entry is one bot's place in the league, with its people and its versions. WHO is an entry's name, or a person's
    id, address or name. No command here plays a game again.

    \b
    Examples:
      arena entrants sync tournaments/spring.yaml class.csv
      arena entrants list tournaments/spring.yaml
    """


@contextlib.contextmanager
def _change(paths: LeaguePaths) -> Iterator[tuple[Register, Tournament, list[str]]]:
    """One transaction. What is added to the list is printed once it counts."""
    from arena.config.tournament import read_tournament
    from arena.register.lineup import roll_call
    from arena.register.opening import open_register

    league, said = read_tournament(paths), list[str]()
    with open_register(paths) as register, roll_call(register, league):
        playing = {(bot.key, bot.hash) for bot, _ in register.versions_playing()}
        yield register, league, said
        has_changed = playing != {(bot.key, bot.hash) for bot, _ in register.versions_playing()}
    show("\n".join(said))
    if has_changed:
        warn_to_run(paths)


@entrants.command("list")
@league_argument
@rows_format_option
def list_(paths: LeaguePaths, style: str) -> None:
    """Print who is in, with what, and since when.

    \b
    Example:
      arena entrants list tournaments/spring.yaml --format json
    """
    from arena.config.tournament import read_tournament
    from arena.course.people.listing import render_entrants, warnings
    from arena.register.lineup import roll_call
    from arena.register.opening import open_register

    league = read_tournament(paths)
    with open_register(paths) as register, roll_call(register, league):
        listed, notes = render_entrants(register, league, style), list(warnings(register, league))
    (show_csv if style == "csv" else show)(listed)
    for note in notes:
        warn(note)


@entrants.command()
@league_argument
@click.argument("roster", metavar="CSV", type=click.Path(path_type=Path))
@encoding_option
def sync(paths: LeaguePaths, roster: Path, encoding: str | None) -> None:
    """Add and correct people from a class list.

    It drops nobody, and replaces no token.

    \b
    Example:
      arena entrants sync tournaments/spring.yaml class.csv
    """
    from arena.cli.sheets import class_list_rows
    from arena.course.people import changes

    students = class_list_rows(roster, encoding)
    with _change(paths) as (register, _, said):
        said += changes.sync(register, students)


@entrants.command()
@league_argument
@click.argument("who")
@click.argument("name")
def rename(paths: LeaguePaths, who: str, name: str) -> None:
    """Give a bot a new public name.

    Its games, versions, history and tokens follow, and old links still lead to it.

    \b
    Example:
      arena entrants rename tournaments/spring.yaml 1001 Glacier
    """
    from arena.course.people import changes

    with _change(paths) as (register, _, said):
        said += changes.rename(register, who, name)


@entrants.command()
@league_argument
@click.argument("who", nargs=-1, required=True, metavar="WHO WHO...")
@click.option("--undo", is_flag=True, help="Take each of them out of their team, which keeps its bot.")
def team(paths: LeaguePaths, who: tuple[str, ...], undo: bool) -> None:
    """Let people share one bot and its grade.

    The others join the first one's entry. Each one's token works for it.

    \b
    Example:
      arena entrants team tournaments/spring.yaml Fjord bo@example.org
    """
    from arena.course.people import changes

    if len(who) < 2 and not undo:
        raise click.UsageError("a team needs at least two: name the one whose bot stays, and then the others")
    with _change(paths) as (register, _, said):
        said += changes.split_team(register, list(who)) if undo else changes.team(register, who[0], list(who[1:]))


@entrants.command()
@league_argument
@click.argument("who")
@click.argument("time", nargs=-1, metavar="TIME")
@click.option("--undo", is_flag=True, help="Go back to the league's deadline.")
def extend(paths: LeaguePaths, who: str, time: tuple[str, ...], undo: bool) -> None:
    """Give an entry a deadline of its own.

    \b
    Example:
      arena entrants extend tournaments/spring.yaml 1001 "2027-03-04 23:59 Europe/Oslo"
    """
    from arena.config.deadline import read_time
    from arena.course.people import changes

    if bool(time) == undo:
        raise click.UsageError("give either a TIME or --undo")
    deadline = None if undo else read_time(" ".join(time), "TIME")
    with _change(paths) as (register, league, said):
        said += changes.extend(register, league, who, deadline)


@entrants.command()
@league_argument
@click.argument("who")
@click.option("--undo", is_flag=True, help="Go by when it arrived again.")
def excuse(paths: LeaguePaths, who: str, undo: bool) -> None:
    """Count what has been handed in so far as on time.

    \b
    Example:
      arena entrants excuse tournaments/spring.yaml 1001
    """
    from arena.course.people import changes

    with _change(paths) as (register, league, said):
        said += changes.excuse(register, league, who, undo=undo)


@entrants.command()
@league_argument
@click.argument("who")
@click.argument("version", type=click.IntRange(1))
def use(paths: LeaguePaths, who: str, version: int) -> None:
    """Let an earlier version play again.

    It is as late or as timely as it was.

    \b
    Example:
      arena entrants use tournaments/spring.yaml Fjord 2
    """
    from arena.course.people import changes

    with _change(paths) as (register, league, said):
        said += changes.use(register, league, who, version)


@entrants.command()
@league_argument
@click.argument("who")
@click.option("--undo", is_flag=True, help="Bring them back, with their bot and their token.")
def drop(paths: LeaguePaths, who: str, undo: bool) -> None:
    """Take someone out of the class and its grades.

    Their bot is withdrawn, unless they have a team-mate.

    \b
    Example:
      arena entrants drop tournaments/spring.yaml cy@example.org
    """
    from arena.course.people import changes

    with _change(paths) as (register, _, said):
        said += changes.drop(register, who, undo=undo)


@entrants.command()
@league_argument
@click.argument("words", nargs=-1, metavar="WHO TEXT")
@click.option("--all", "for_all", is_flag=True, help="For the whole class, in place of WHO.")
@click.option("--undo", is_flag=True, help="Remove the comment, in place of TEXT.")
def comment(paths: LeaguePaths, words: tuple[str, ...], for_all: bool, undo: bool) -> None:
    """Add your own words to someone's feedback.

    It replaces your last comment for them. A bot's name stands for all of its people.

    \b
    Examples:
      arena entrants comment tournaments/spring.yaml 1001 "A clear report."
      arena entrants comment tournaments/spring.yaml --all "Questions by Friday, please."
    """
    from arena.course.people import changes

    if len(words) != 2 - for_all - undo or not all(each.strip() for each in words):
        raise click.UsageError("give WHO or --all, and then one TEXT in quotes or --undo")
    with _change(paths) as (register, _, said):
        said += changes.comment(register, None if for_all else words[0], None if undo else words[-1].strip())


@entrants.command()
@league_argument
@click.argument("who")
@click.option("--yes", is_flag=True, help="Go ahead. It can't be undone.")
def erase(paths: LeaguePaths, who: str, yes: bool) -> None:
    """Forget a person for good.

    With an entry's last person go its source and logs. Its games stay, under a neutral name.

    \b
    Example:
      arena entrants erase tournaments/spring.yaml 1003 --yes
    """
    from arena.config.tournament import read_tournament
    from arena.course.people import erasing
    from arena.web.site.static_site import write_site

    click.get_current_context().meta["how_to_go_on"] = "Run the same command to finish erasing."
    show("\n".join(erasing.erase(read_tournament(paths), who, is_confirmed=yes, republish=lambda: write_site(paths))))
    warn("Your own files, such as class lists, downloads, backups and copies of the site, are yours to see to.")
    warn_to_run(paths)
