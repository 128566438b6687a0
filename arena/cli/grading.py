"""Commands for a teacher at the end of a season."""

import sys
import time
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from arena.cli.common import (
    Duration,
    final_option,
    format_option,
    jobs_option,
    league_argument,
    no_code_option,
    opened,
    rows_format_option,
    show,
    show_csv,
    show_outcome,
    warn,
    warn_of,
)
from arena.cli.gradebook import GradebookOptions, export_gradebook, gradebook_options
from arena.cli.no_sandbox import no_sandbox_option
from arena.config.paths import LeaguePaths

if TYPE_CHECKING:
    from arena.course.marks.grading import Grades
    from arena.events import Notice
    from arena.league import OpenLeague

_beat_option = click.option(
    "--beat", metavar="NAME", multiple=True, help="Say who beats this bot of the league. It may be repeated."
)


@click.command()
@league_argument
@_beat_option
@click.option("--current", is_flag=True, help="Grade the league as it is now, even if there is a final.")
@final_option
@gradebook_options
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
    final: int | None,
    gradebook: GradebookOptions | None,
    feedback: Path | None,
    release: bool,
    take_back: bool,
    no_code: bool,
    style: str,
) -> None:
    """Print a row for everyone in the class.

    The grades are those of the latest final, if there is one. With no class list, the listed bots get the rows.
    --beat adds a baseline that carries no points.

    \b
    Examples:
      arena grades tournaments/spring.yaml --beat threshold --format csv > grades.csv
      arena grades tournaments/spring.yaml --into gradebook.csv --column Dice --output filled.csv
      arena grades tournaments/spring.yaml --feedback feedback
      arena grades tournaments/spring.yaml --release --no-code
    """
    from arena.course.marks.changes import notes_on_released_marks
    from arena.operations import marking

    if take_back:
        if release or feedback or gradebook:
            raise click.UsageError("--take-back goes alone")
        return _take_back(paths)
    if current and final:
        raise click.UsageError("--current grades the league, and --final a final; leave one out")
    if no_code and not (feedback or release):
        raise click.UsageError("--no-code goes with --feedback or --release")
    if gradebook and style != "text":
        raise click.UsageError("--into prints the gradebook in its own format; leave out --format")
    with opened(paths) as league:
        found = marking.grades(league, beat, current=current, final=final)
        # First, so that a gradebook that is refused releases nothing.
        gradebook_notes = export_gradebook(league, found, gradebook, current=current) if gradebook else []
        notices = _give_feedback(league, found, feedback, release=release, with_code=not no_code)
    if gradebook:
        _warn_of_grades(found)
        warn_of(gradebook_notes)
    else:
        _show_grades(found, style)
    warn_of(notices)
    if not release:
        warn_of(notes_on_released_marks(found))


def _give_feedback(
    league: "OpenLeague", found: "Grades", folder: Path | None, *, release: bool, with_code: bool
) -> list["Notice"]:
    if not folder and not release:
        return []
    from arena.operations.feedback import release_feedback, write_feedback
    from arena.web.site.feedback import feedback_file

    notices = []
    if folder:
        notices += write_feedback(league, found, folder, feedback_file, with_code=with_code).notices
    if release:
        notices += release_feedback(league, found, with_code=with_code).notices
    return notices


def _take_back(paths: LeaguePaths) -> None:
    from arena.operations.feedback import take_back_feedback

    with opened(paths) as league:
        show_outcome(league, take_back_feedback(league))


def _show_grades(found: "Grades", style: str) -> None:
    from arena.course.marks.grade_tables import render_grades

    (show_csv if style == "csv" else show)(render_grades(found, style))
    _warn_of_grades(found)


def _warn_of_grades(found: "Grades") -> None:
    warn_of([*found.notes, *found.open_questions()])


@click.command()
@league_argument
@click.option(
    "--only", metavar="WHO", multiple=True, help="Play later work against the same field. It may be repeated."
)
@click.option("--new", is_flag=True, help="Play another final, on new dice. The earlier ones stay stored.")
@click.option("--max-time", type=Duration(), help="Stop by then, as in 90s, 10m or 2h. The same command goes on.")
@_beat_option
@rows_format_option
@jobs_option()
@no_sandbox_option
def final(
    paths: LeaguePaths,
    only: tuple[str, ...],
    new: bool,
    max_time: float | None,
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
    from arena.course.marks.changes import notes_on_released_marks
    from arena.jobs.tasks import Means, PlayFinal
    from arena.operations import marking, playing
    from arena.terminal.progress import RunProgress

    if only and new:
        raise click.UsageError("--only adds to the latest final, and --new starts another; leave one out")
    click.get_current_context().meta["how_to_go_on"] = "Finished blocks are stored: run the same command to go on."
    means = Means(not no_sandbox, jobs, time.monotonic() + max_time if max_time else None)
    with opened(paths) as league:
        with RunProgress(leave=not sys.stderr.isatty()) as progress:  # A log file can't take the bar back.
            outcome = playing.play_final(league, PlayFinal(new, only, beat), means, progress)
        if not outcome.is_finished:
            return warn(f"Final {outcome.number} is unfinished, so it gives no grades yet.")
        found = marking.grades(league, beat)
        _show_grades(found, style)
        warn_of(notes_on_released_marks(found))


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
    from arena.audit.audit_json import audit_as_json
    from arena.cli.reports.audit import audit_as_text
    from arena.intake.bots import load_bot
    from arena.jobs.tasks import Means
    from arena.operations import playing
    from arena.terminal.progress import RunProgress

    handed_out = [replace(load_bot(reference), name=reference) for reference in starter]
    with opened(paths) as league, RunProgress(leave=False) as progress:
        found = playing.audit(league, handed_out, Means(sandboxed=not no_sandbox), progress)
    show(audit_as_json(found) if style == "json" else audit_as_text(found, paths))
