"""Fills a course site's gradebook with the marks, and remembers what it wrote."""

import stat
from pathlib import Path
from typing import NamedTuple

from arena.course.marks import changes
from arena.course.marks.gradebook import CellChange, StudentsMark, fill_gradebook
from arena.course.marks.gradebook_file import GradebookFile
from arena.course.marks.gradebook_table import columns_for_marks, find_table
from arena.course.marks.grading import Grades
from arena.course.people.finding import details_of, handle_of
from arena.course.people.remedies import FillFromTheLeague, PlayTheFinalFirst
from arena.course.remedies import SetTheMarks
from arena.errors import ArenaError
from arena.events import Notice
from arena.files import write_whole
from arena.league import OpenLeague
from arena.register.ledger.facts import MarkExported
from arena.register.ledger.people import Person


class FillRequest(NamedTuple):
    gradebook: bytes
    file_name: str  # for messages
    column: str
    encoding: str | None = None
    overwrite: bool = False  # Replace the values that Arena didn't write.
    current: bool = False  # Marks that rest on no final will do.


class Export(NamedTuple):
    data: bytes
    notes: list[Notice]  # for the teacher to read before uploading it
    news: list[MarkExported]  # for those whose last export was different
    cell_changes: list[CellChange]


def marks_out_of(grades: Grades, *, current: bool) -> float:
    """Give the full mark, or refuse grades that are not fit for a gradebook. With `current`, they need no final."""
    if not grades.scheme or not grades.scheme.out_of:
        raise ArenaError("a gradebook needs marks, and this league gives none.", SetTheMarks())
    if grades.final is None and not current:
        message = "a gradebook's marks come from a final, and this league has finished none."
        raise ArenaError(message, PlayTheFinalFirst(), FillFromTheLeague())
    return grades.scheme.out_of


def columns_of(gradebook: bytes, file_name: str, encoding: str | None) -> list[str]:
    """List the headings under which a gradebook could take the marks."""
    headings = columns_for_marks(find_table(GradebookFile(gradebook, file_name, encoding)))
    if not headings:
        raise ArenaError(f"{file_name} has no column for marks; make the assignment on the site, and export again")
    return headings


def fill(league: OpenLeague, grades: Grades, request: FillRequest) -> Export:
    """Write the marks into a column of a course site's export. Once the teacher has it, call `record_export`."""
    out_of = marks_out_of(grades, current=request.current)
    ledger = league.ledger()
    exports = changes.given_out(ledger, MarkExported)
    bases = changes.bases_of(grades)
    marks = [
        _students_mark(person, basis.mark, exports.get(person.id, []), has_a_question=basis.is_held_back)
        for person, basis in bases.items()
    ]
    filled = fill_gradebook(
        request.gradebook,
        request.file_name,
        request.column,
        marks,
        out_of,
        request.encoding,
        overwrite=request.overwrite,
    )
    with_a_row = {}
    news = []
    for position, (person, basis) in enumerate(bases.items()):
        if position not in filled.cells:
            continue
        with_a_row[person] = basis
        cell = filled.cells[position]
        last = exports[person.id][-1] if person.id in exports else None
        if last is None or (last.basis, last.cell) != (basis, cell):
            news.append(MarkExported(person=person.id, basis=basis, cell=cell))
    notes = [*filled.notes, *changes.since_the_last_export(ledger, with_a_row)]
    return Export(filled.data, notes, news, filled.cell_changes)


def record_export(league: OpenLeague, export: Export) -> None:
    """Remember what was written, so that a later export can tell it from what was typed."""
    if not export.news:
        return
    with league.recording("grades") as change:
        for fact in export.news:
            if not change.person(fact.person).is_erased:  # That may have happened while the marks were worked out.
                change.add(fact)


def save_gradebook(league: OpenLeague, export: Export, path: Path) -> None:
    """Write the filled gradebook whole or not at all, so that it may take the place of the one that was read."""
    if path.exists() and not path.is_file():  # A pipe or a device must not be replaced.
        path.write_bytes(export.data)
        return
    target = path.resolve()
    for own in league.paths.file, league.paths.results, league.paths.submitted:
        if target.is_relative_to(own.resolve()):
            raise ArenaError(f"{path} would be written over or into the league's own {own}; choose another place")
    mode = stat.S_IMODE(target.stat().st_mode) if target.exists() else 0o600
    write_whole(target, export.data, mode)


def _students_mark(
    person: Person, mark: float | None, exports: list[MarkExported], *, has_a_question: bool
) -> StudentsMark:
    written = [export.cell for export in exports if export.cell is not None]
    last = written[-1] if written else None
    return StudentsMark(details_of(person), mark, handle_of(person), has_a_question, written, last)
