"""Commands for a teacher at the end of a season."""

import sys
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from arena.cli.common import (
    format_option,
    jobs_option,
    league_argument,
    no_code_option,
    rows_format_option,
    show,
    show_csv,
    warn,
)
from arena.cli.no_sandbox import no_sandbox_option
from arena.config.paths import LeaguePaths
from arena.errors import ArenaError
from arena.text import plural

if TYPE_CHECKING:
    from arena.course.marks.grades import Grades

_beat_option = click.option(
    "--beat", metavar="NAME", multiple=True, help="Say who beats this bot of the league. It may be repeated."
)


@click.command()
@league_argument
@_beat_option
@click.option("--current", is_flag=True, help="Grade the league as it is now, even if there is a final.")
@click.option(
    "--into",
    metavar="GRADEBOOK",
    type=click.Path(path_type=Path, dir_okay=False),
    help="Print this export of a course site, with the marks filled in.",
)
@click.option("--column", metavar="NAME", help="The gradebook's column for the marks.")
@click.option("--encoding", metavar="NAME", help="The gradebook's code page, if it isn't Unicode.  [default: cp1252]")
@click.option(
    "--feedback",
    metavar="DIR",
    type=click.Path(path_type=Path, file_okay=False),
    help="Write each student a page here.",
)
@click.option("--release", is_flag=True, help="Let each student read their page on the live site.")
@click.option("--take-back", is_flag=True, help="Take the released pages off the site, and do nothing else.")
@no_code_option
@rows_format_option
def grades(
    paths: LeaguePaths,
    beat: tuple[str, ...],
    current: bool,
    into: Path | None,
    column: str | None,
    encoding: str | None,
    feedback: Path | None,
    release: bool,
    take_back: bool,
    no_code: bool,
    style: str,
) -> None:
    """Print a row for everyone in the class.

    The grades are those of the latest final, if there is one.

    \b
    Examples:
      arena grades tournaments/spring.yaml --beat threshold --format csv > grades.csv
      arena grades tournaments/spring.yaml --into gradebook.csv --column Dice > filled.csv
      arena grades tournaments/spring.yaml --feedback feedback
      arena grades tournaments/spring.yaml --release --no-code
    """
    from arena.config.tournament import read_tournament
    from arena.course.marks.grades import compute_grades
    from arena.register.opening import open_register
    from arena.store.reader import open_results
    from arena.web.site.feedback import Feedback

    if take_back:
        if release or feedback or into:
            raise click.UsageError("--take-back goes alone")
        return _take_back(paths)
    if no_code and not (feedback or release):
        raise click.UsageError("--no-code goes with --feedback or --release")
    if bool(into) != bool(column) or (encoding and not into):
        raise click.UsageError("--into and --column go together, and --encoding goes with them")
    if into and style != "text":
        raise click.UsageError("--into prints the gradebook in its own format; leave out --format")
    with open_results(paths) as (store, schedule), open_register(paths) as register:
        found = compute_grades(read_tournament(paths), register, store, schedule, beat, current=current)
        if into and column:  # First, so that a gradebook that is refused releases nothing.
            _show_gradebook(found, paths, into, column, encoding)
        pages = Feedback(found, register, store, with_code=not no_code)
        said = [*(pages.write_to(feedback) if feedback else []), *(pages.release() if release else [])]
    if not into:
        _show_grades(found, style)
    for note in said:
        warn(note)


def _take_back(paths: LeaguePaths) -> None:
    from arena.config.tournament import read_tournament
    from arena.register.feedback import take_back
    from arena.register.opening import open_register

    with open_register(read_tournament(paths).paths) as register:
        count = take_back(register)
    show(f"Took back the feedback of {plural(count, 'student')}." if count else "No feedback was released.")


def _show_grades(found: "Grades", style: str) -> None:
    from arena.course.marks.grade_sheet import render_grades

    (show_csv if style == "csv" else show)(render_grades(found, style))
    for note in found.notes:
        warn(note)


def _show_gradebook(found: "Grades", paths: LeaguePaths, path: Path, column: str, encoding: str | None) -> None:
    from arena.cli.sheets import sheet_bytes, warn_of
    from arena.course.marks.gradebook import fill_gradebook

    if not found.scheme:
        raise ArenaError(f"--into needs marks; add to {paths.file} a line such as marks: {{beat: {{threshold: 10}}}}")
    marks = [(row.person.details, row.mark.points if row.mark else None) for row in found.rows if row.person]
    filled = fill_gradebook(sheet_bytes(path), str(path), column, marks, found.scheme.out_of, encoding)
    click.echo(filled.data, nl=False)
    for note in found.notes:
        warn(note)
    warn_of(filled.notes)


@click.command()
@league_argument
@click.option(
    "--only", metavar="WHO", multiple=True, help="Play later work against the same field. It may be repeated."
)
@click.option("--new", is_flag=True, help="Play another final, on new dice. The earlier ones stay stored.")
@_beat_option
@rows_format_option
@jobs_option()
@no_sandbox_option
def final(
    paths: LeaguePaths,
    only: tuple[str, ...],
    new: bool,
    beat: tuple[str, ...],
    style: str,
    jobs: int,
    no_sandbox: bool,
) -> None:
    """Play the games on which the grades rest for good.

    It fixes everyone's version, plays on new dice, adds games where a verdict or a mark is still open, and verifies
    them. Stop it at any time: the same command goes on, and once the final has finished, it prints the same grades.

    \b
    Examples:
      arena final tournaments/spring.yaml
      arena final tournaments/spring.yaml --only "Ann Lee"
    """
    from arena.config.tournament import read_tournament
    from arena.contests.final.play import FinalRequest, play_final
    from arena.course.final import field_of_final, latecomers
    from arena.course.marks.grades import compute_grades
    from arena.register.opening import open_register
    from arena.store.reader import open_results
    from arena.terminal.progress import RunProgress

    if only and new:
        raise click.UsageError("--only adds to the latest final, and --new starts another; leave one out")
    click.get_current_context().meta["how_to_go_on"] = "Finished blocks are stored: run the same command to go on."
    league = read_tournament(paths)
    with open_register(paths) as register:
        with RunProgress(leave=not sys.stderr.isatty()) as terminal:  # A log file can't take the bar back.
            field = partial(field_of_final, league, register, beat, terminal)
            request = FinalRequest(field, new, latecomers(league, register, only), jobs, sandboxed=not no_sandbox)
            play_final(league, request, terminal)
        with open_results(paths) as (store, schedule):
            _show_grades(compute_grades(league, register, store, schedule, beat), style)


@click.command()
@league_argument
@click.option("--starter", metavar="BOT", multiple=True, help="A bot that you gave the class. It may be repeated.")
@format_option
@no_sandbox_option
def audit(paths: LeaguePaths, starter: tuple[str, ...], style: str, no_sandbox: bool) -> None:
    """Look for copies and collusion, and show the evidence.

    \b
    Examples:
      arena audit tournaments/spring.yaml
      arena audit tournaments/spring.yaml --starter handout.py
    """
    from arena.audit.audit import audit_league
    from arena.audit.audit_json import audit_as_json
    from arena.cli.reports.audit import audit_as_text
    from arena.config.tournament import read_tournament
    from arena.intake.bots import load_bot
    from arena.register.lineup import roll_call
    from arena.register.opening import open_register
    from arena.store.reader import open_results
    from arena.terminal.progress import RunProgress

    league, handed_out = read_tournament(paths), [replace(load_bot(each), name=each) for each in starter]
    with open_results(paths) as (store, schedule), RunProgress(leave=False) as progress:
        with open_register(paths) as register, roll_call(register, league):
            house = [entry.name for entry in register.entries() if entry.role == "house"]
        found = audit_league(
            league, store, schedule, handed_out, house_names=house, sandboxed=not no_sandbox, report=progress
        )
    show(audit_as_json(found) if style == "json" else audit_as_text(found, paths))
