"""Fills one column of a teacher's gradebook, since each course site takes only its own export back."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from arena.course.marks.gradebook_file import GradebookFile
from arena.course.marks.gradebook_table import find_column, find_table, maximum, other_columns
from arena.course.people.details import Details
from arena.course.people.matching import RowMatches, match_gradebook
from arena.course.people.people_table import PeopleTable
from arena.course.people.remedies import NameEncoding
from arena.course.people.spreadsheet import WESTERN, Row
from arena.errors import ArenaError
from arena.events import Notice
from arena.text import listing, plural

_DECIMAL = re.compile(r"-?[\d.,' ]*\d([.,])(?:\d\d?|\d{4,})")  # Before three digits, either sign may group thousands.
_UNMARKED = ("", "-", "needs grading", "in progress")
_EXCUSED = ("ex", "excused", "exempt")


class FilledGradebook(NamedTuple):
    data: bytes
    notes: list[Notice]  # for the teacher to read before uploading it


def fill_gradebook(
    data: bytes,
    file_name: str,
    column: str,
    marks: Sequence[tuple[Details, float | None]],
    out_of: float,
    encoding: str | None = None,
) -> FilledGradebook:
    """Write each person's mark into their row of a CSV, and change no other byte. `file_name` is only for messages."""
    file = GradebookFile(data, file_name, encoding)
    table = find_table(file)
    target = find_column(table, column, file_name)
    students = {student: row for row, student in table.people() if str(student)}
    if not students:
        raise ArenaError(f"{file_name} lists no students under its headings, which are on line {table.header.line}")
    is_moodle = any(site == "moodle" for student in students for site, _ in student.site_ids)
    if is_moodle and any(table.under(row, "scale", "skala") for row in students.values()):
        raise ArenaError(f"{file_name} is graded on a scale, so Moodle would ignore points; change its grade type")

    people = {number: person for number, (person, _) in enumerate(marks)}
    matches = match_gradebook(list(students), people)
    filled = _Column(table, target)
    for student, number in matches.people.items():
        _, mark = marks[number]
        filled.enter(student, students[student], mark)

    sentences = [*filled.notes(out_of, is_moodle=is_moodle), *_notes_on_matching(list(students), people, matches)]
    notes = [Notice(sentence) for sentence in sentences]
    if file.read_as == WESTERN and not encoding and len(matches.people) < len(students):
        message = f"{file_name} was read as Western European. If names are misspelt, save it as CSV UTF-8."
        notes.append(Notice(message, (NameEncoding(),)))
    return FilledGradebook(file.with_column(table.separator, target, filled.values), notes)


class _Column:
    """The new cells of the column for the marks, and what the teacher should know of them."""

    def __init__(self, table: PeopleTable, target: int) -> None:
        self.values: dict[int, str] = {}  # by line
        self._table = table
        self._target = target
        self._point = _decimal_point(table, target)
        self._unmarked: list[str] = []
        self._excused: list[str] = []
        self._replaced: list[str] = []
        self._locked: list[str] = []

    def enter(self, student: Details, row: Row, mark: float | None) -> None:
        old = row.cell(self._target)
        if mark is None:
            self._unmarked.append(str(student))
            return
        if old.lower() in _EXCUSED:
            self._excused.append(str(student))
            return
        self.values[row.line] = _written(mark, self._point)
        if old.lower() not in _UNMARKED and _number(old, self._point) != round(mark, 2):
            self._replaced.append(f"{student} had {old}")
        if self._table.under(row, "gradecanbechanged", "bewertungkanngeandertwerden").lower() in ("no", "nein"):
            self._locked.append(str(student))

    def notes(self, out_of: float, *, is_moodle: bool) -> Iterator[str]:
        yield f"Filled in {plural(len(self.values), 'mark')} under '{self._table.header.cells[self._target]}'."
        most = _number(maximum(self._table, self._target), self._point)
        if most is not None and most != round(out_of, 2):
            yield (
                f"Warning: the column is out of {most:g}, but the marks are out of {out_of:g}, and were not rescaled. "
                "Change the assignment's maximum or the points under `marks`, so that they agree."
            )
        yield from _naming("Left as they were, for having no mark", self._unmarked)
        yield from _naming("Left as they were, for being excused", self._excused)
        yield from _naming("Replaced", self._replaced)
        if self._replaced and is_moodle:
            yield "Moodle may keep the earlier grades, unless you allow its upload to update more recent records."
        yield from _naming("Moodle will ignore these marks, as their grades are locked", self._locked)


def _notes_on_matching(rows: list[Details], people: dict[int, Details], matches: RowMatches[int]) -> Iterator[str]:
    yield from _naming("Matched by name alone", [str(row) for row in matches.by_name])
    for row, doubt in matches.doubts.items():
        yield f"Fill in the row of {row} by hand: {doubt}."
    strangers = [str(row) for row in rows if row not in matches.people and row not in matches.doubts]
    yield from _naming("In the gradebook but not in the league, so left as they were", strangers)
    placed = set(matches.people.values())
    unplaced = [str(person) for number, person in people.items() if number not in placed]
    yield from _naming("In the league, but with no row found for them", unplaced)


def _naming(what: str, who: list[str]) -> list[str]:
    return [f"{what}: {listing(who, most=len(who))}."] if who else []


def _decimal_point(table: PeopleTable, target: int) -> str:
    """Take the sign that the column's own numbers use, or else the other columns'. Semicolons go with a comma."""
    own = [maximum(table, target), *(row.cell(target) for row in table.rows)]
    others = [row.cell(column) for column in other_columns(table) for row in table.rows]
    for cells in own, others:
        signs = Counter(number[1] for number in map(_DECIMAL.fullmatch, cells) if number)
        if signs:
            return signs.most_common(1)[0][0]
    return "," if table.separator == ";" else "."


def _written(mark: float, point: str) -> str:
    return f"{mark:.2f}".rstrip("0").rstrip(".").replace(".", point)


def _number(text: str, point: str) -> float | None:
    ungrouped = re.sub(r"[.,'\s](?=\d{3}(?!\d))", lambda sign: point if sign[0] == point else "", text)
    plain = ungrouped.replace(",", ".")
    return float(plain) if re.fullmatch(r"-?\d+(\.\d+)?", plain) else None
