"""The part of `arena grades` that fills a course site's gradebook."""

import functools
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from arena.cli.common import Command

if TYPE_CHECKING:
    from arena.course.marks.grading import Grades
    from arena.events import Notice
    from arena.league import OpenLeague

_FILE = click.Path(path_type=Path, dir_okay=False)
_OPTIONS = (
    click.option("--into", metavar="GRADEBOOK", type=_FILE, help="Fill in the marks in this export of a course site."),
    click.option("--column", metavar="NAME", help="The gradebook's column for the marks."),
    click.option("--output", metavar="PATH", type=_FILE, help="Write the filled gradebook here, and don't print it."),
    click.option("--overwrite", is_flag=True, help="Also replace the column's values that Arena didn't write."),
    click.option(
        "--encoding", metavar="NAME", help="The gradebook's code page, if it isn't Unicode.  [default: cp1252]"
    ),
)


class GradebookOptions(NamedTuple):
    into: Path
    column: str
    output: Path | None
    overwrite: bool
    encoding: str | None


def gradebook_options(command: Command) -> Command:
    """Give a command --into and its companions, as the parameter `gradebook`. That is None without --into."""

    @functools.wraps(command)
    def with_gradebook(
        *arguments: Any,
        into: Path | None,
        column: str | None,
        output: Path | None,
        overwrite: bool,
        encoding: str | None,
        **others: Any,
    ) -> None:
        gradebook = GradebookOptions(into, column, output, overwrite, encoding) if into and column else None
        if gradebook is None and any([into, column, output, overwrite, encoding]):
            raise click.UsageError(
                "--into and --column go together, and --output, --overwrite and --encoding go with them"
            )
        command(*arguments, gradebook=gradebook, **others)

    decorated: Command = with_gradebook
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated


def export_gradebook(
    league: "OpenLeague", grades: "Grades", options: GradebookOptions, *, current: bool
) -> list["Notice"]:
    """Print or write the filled gradebook. Returns what the teacher should read before uploading it."""
    from arena.cli.sheets import sheet_bytes
    from arena.events import Notice
    from arena.operations import gradebooks

    request = gradebooks.FillRequest(
        sheet_bytes(options.into), str(options.into), options.column, options.encoding, options.overwrite, current
    )
    export = gradebooks.fill(league, grades, request)
    notes = list(export.notes)
    if options.output:
        gradebooks.save_gradebook(league, export, options.output)
        notes.append(Notice(f"Wrote {options.output}."))
    else:
        click.echo(export.data, nl=False)
    gradebooks.record_export(league, export)
    return notes
