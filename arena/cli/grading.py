"""Commands for a teacher at the end of a season."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from arena.cli.common import league_argument, rows_format_option, show, show_csv, warn
from arena.text import plural

if TYPE_CHECKING:
    from arena.config.paths import LeaguePaths


@click.command()
@league_argument
@click.option("--beat", metavar="NAME", multiple=True, help="Say who beats this bot of the league. It may be repeated.")
@click.option(
    "--feedback",
    metavar="DIR",
    type=click.Path(path_type=Path, file_okay=False),
    help="Write each student a page here.",
)
@rows_format_option
def grades(paths: LeaguePaths, beat: tuple[str, ...], feedback: Path | None, style: str) -> None:
    """Print a row for everyone in the class.

    \b
    Examples:
      arena grades tournaments/spring.yaml --beat threshold --format csv > grades.csv
      arena grades tournaments/spring.yaml --feedback feedback
    """
    from arena.config.tournament import read_tournament
    from arena.season.grading.grade_sheet import render_grades
    from arena.season.grading.grades import compute_grades
    from arena.store.reader import open_results
    from arena.web.server.tokens import Tokens
    from arena.web.site.feedback import write_feedback

    with open_results(paths) as (store, schedule):
        found = compute_grades(read_tournament(paths), store, schedule, beat, list(Tokens(paths.results).hashes()))
        if feedback:
            write_feedback(feedback, found, paths, store, schedule)
    (show_csv if style == "csv" else show)(render_grades(found, style))
    for note in found.notes:
        warn(note)
    if feedback:
        warn(f"Wrote {plural(len(found.rows), 'page')} in {feedback}. Each is for its student alone.")
