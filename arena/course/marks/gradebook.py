"""Fills one column of a teacher's gradebook, since each course site takes only its own export back."""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from arena.course.marks.gradebook_file import GradebookFile
from arena.course.marks.gradebook_table import find_column, find_table, maximum, other_columns
from arena.course.people.details import Details
from arena.course.people.matching import RowMatches, match_gradebook
from arena.course.people.people_table import PeopleTable
from arena.course.people.remedies import NameEncoding, OverwriteCells
from arena.course.people.spreadsheet import WESTERN, Row
from arena.course.remedies import GiveOwnMark
from arena.errors import ArenaError
from arena.events import Notice
from arena.text import listing, plural

_DECIMAL = re.compile(r"-?[\d.,'\s]*\d([.,])(?:\d\d?|\d{4,})")  # Before three digits, either sign may group thousands.
_UNMARKED = re.compile(r"-?|(needs (grading|marking)|in progress)( ?\(\))?", re.IGNORECASE)
_EXCUSED = ("ex", "excused", "exempt")

# Why a cell is left, in the order in which they are named
_HAS_A_QUESTION = "until their questions are settled"
_HAS_NO_MARK = "for having no mark"
_IS_EXCUSED = "for being excused"
_IS_NOT_ASSIGNED = "since Canvas takes no mark for N/A (the work isn't assigned to them, or anonymous marks are hidden)"
_IS_LOCKED = "since Moodle has locked their grades"
_IS_OUT_OF_RANGE = "since Moodle takes no mark below 0 or above the maximum"

_MOODLES_BOX = (
    "When you upload it, tick Moodle's box 'Allow updating records that have been modified more recently in Moodle "
    "than in the spreadsheet'. Otherwise it skips, in silence, each student whose grading page was opened since."
)


class StudentsMark(NamedTuple):
    student: Details
    mark: float | None
    who: str  # what finds them in the league again
    has_a_question: bool = False
    written_before: Collection[float] = ()  # all that Arena has written into a gradebook for them
    written_last: float | None = None


class CellChange(NamedTuple):
    """What becomes of one student's cell."""

    student: str
    old: str
    new: str | None  # None if it is left
    why_left: str = ""  # It follows "Left as it was,".


class FilledGradebook(NamedTuple):
    data: bytes
    notes: list[Notice]  # for the teacher to read before uploading it
    cells: dict[int, float | None]  # by the position of each mark that has a row: what was written, if anything
    cell_changes: list[CellChange]  # for each row that was matched to somebody


def fill_gradebook(
    data: bytes,
    file_name: str,
    column: str,
    marks: Sequence[StudentsMark],
    out_of: float,
    encoding: str | None = None,
    *,
    overwrite: bool = False,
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

    people = {position: mark.student for position, mark in enumerate(marks)}
    matches = match_gradebook(list(students), people)
    scale = _scale_of(table, target, out_of, file_name)
    filled = _Column(table, target, scale, is_moodle=is_moodle, overwrite=overwrite)
    cells: dict[int, float | None] = {}
    for student, position in matches.people.items():
        written = filled.enter(student, students[student], marks[position])
        if cells.get(position) is None:  # A student in two sections has two rows.
            cells[position] = written

    notes = [*filled.notes(), *map(Notice, _notes_on_matching(list(students), people, matches))]
    if file.read_as == WESTERN and not encoding and len(matches.people) < len(students):
        message = f"{file_name} was read as Western European. If names are misspelt, save it as CSV UTF-8."
        notes.append(Notice(message, (NameEncoding(),)))
    return FilledGradebook(file.with_column(table.separator, target, filled.values), notes, cells, filled.changes)


class _Scale(NamedTuple):
    """How the league's marks become the column's numbers."""

    out_of: float
    maximum: float  # the column's. Where it states none, it is the league's.
    point: str  # its decimal sign

    def to_cell(self, mark: float) -> float:
        cell = round(mark * self.maximum / self.out_of, 2)
        if mark <= self.out_of and cell > self.maximum:  # Rounding must not lift full marks above the maximum.
            return math.floor(self.maximum * 100) / 100
        return cell

    def to_mark(self, cell: float) -> float:
        """Give the plainest mark that comes out as this cell."""
        exact = cell * self.out_of / self.maximum
        roundings = (round(exact, decimals) for decimals in range(2, 5))
        return next((mark for mark in roundings if self.to_cell(mark) == cell), round(exact, 2))


def _scale_of(table: PeopleTable, target: int, out_of: float, file_name: str) -> _Scale:
    point = _decimal_point(table, target)
    stated = maximum(table, target)
    most = _number(stated, point) if stated else 0
    if most is None or most < 0:
        heading = table.header.cells[target]
        raise ArenaError(f"{file_name} gives '{stated}' as the maximum of '{heading}'; the marks need a number there")
    return _Scale(out_of, most or out_of, point)  # Extra credit is out of 0.


class _Column:
    """The new cells of the column for the marks, and what the teacher should know of them."""

    def __init__(self, table: PeopleTable, target: int, scale: _Scale, *, is_moodle: bool, overwrite: bool) -> None:
        self.values: dict[int, str] = {}  # by where the row starts
        self.changes: list[CellChange] = []
        self._table = table
        self._target = target
        self._scale = scale
        self._is_moodle = is_moodle
        self._overwrite = overwrite
        self._left: dict[str, list[str]] = defaultdict(list)  # by the reason
        self._typed: list[Notice] = []
        self._replaced: list[str] = []
        self._perhaps_typed: list[Notice] = []
        self._zeros: list[str] = []

    def enter(self, student: Details, row: Row, mark: StudentsMark) -> float | None:
        """Fill a student's cell, unless it must be left. Returns what was written."""
        name = str(student if student.name else mark.student)  # A gradebook may have only ids.
        old = row.cell(self._target)
        old_number = _number(old, self._scale.point)
        new = None if mark.mark is None else self._scale.to_cell(mark.mark)
        obstacle = self._obstacle(row, mark, new)
        if obstacle or new is None:
            self._left[obstacle or _HAS_NO_MARK].append(str(student) if old_number is None else f"{student} with {old}")
            self.changes.append(CellChange(name, old, None, obstacle or _HAS_NO_MARK))
            return None
        if old_number != new and not _UNMARKED.fullmatch(old):
            keep_it = GiveOwnMark(mark.who, None if old_number is None else self._scale.to_mark(old_number))
            if old_number not in mark.written_before and not self._overwrite:
                sentence = f"Left as it was: {student} has {old}, which Arena didn't write. Its own mark is {new:g}."
                self._typed.append(Notice(sentence, (keep_it,)))
                self.changes.append(CellChange(name, old, None, "since Arena didn't write it"))
                return None
            self._replaced.append(f"{student} had {old}")
            if old_number != mark.written_last and not self._overwrite:
                sentence = f"Arena once wrote {old} for {student}, but not the last time. Did you type it?"
                self._perhaps_typed.append(Notice(sentence, (keep_it,)))
        self.values[row.start] = _written(new, self._scale.point)
        self.changes.append(CellChange(name, old, self.values[row.start]))
        if new == 0:
            self._zeros.append(str(student))
        return new

    def notes(self) -> Iterator[Notice]:
        scale = self._scale
        heading = self._table.header.cells[self._target]
        scaled = "" if scale.maximum == scale.out_of else f", scaled from {scale.out_of:g}"
        yield Notice(
            f"Filled in {plural(len(self.values), 'mark')} under '{heading}', out of {scale.maximum:g}{scaled}."
        )
        for reason in _HAS_A_QUESTION, _HAS_NO_MARK, _IS_EXCUSED, _IS_NOT_ASSIGNED, _IS_LOCKED, _IS_OUT_OF_RANGE:
            yield from map(Notice, _naming(f"Left as they were, {reason}", self._left[reason]))
        yield from self._typed
        if self._typed:
            yield Notice(f"{plural(len(self._typed), 'value')} that Arena didn't write stayed.", (OverwriteCells(),))
        yield from map(Notice, _naming("Replaced", self._replaced))
        yield from self._perhaps_typed
        if self._is_moodle:
            yield Notice(_MOODLES_BOX)
            yield from map(Notice, _naming("Moodle may ignore a mark of 0, so see that these get theirs", self._zeros))

    def _obstacle(self, row: Row, mark: StudentsMark, new: float | None) -> str | None:
        """Say why a cell must be left, even if the teacher lets Arena overwrite values."""
        old = row.cell(self._target).lower()
        if old in _EXCUSED:
            return _IS_EXCUSED
        if new is None:
            return _HAS_A_QUESTION if mark.has_a_question else _HAS_NO_MARK
        if old == "n/a" and self._table.is_canvas:
            return _IS_NOT_ASSIGNED
        if self._table.under(row, "gradecanbechanged", "bewertungkanngeandertwerden").lower() in ("no", "nein"):
            return _IS_LOCKED
        if self._is_moodle and not 0 <= new <= self._scale.maximum:
            return _IS_OUT_OF_RANGE
        return None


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
    text = unicodedata.normalize("NFKC", text)
    ungrouped = re.sub(r"[.,'\s](?=\d{3}(?!\d))", lambda sign: point if sign[0] == point else "", text)
    plain = ungrouped.replace(",", ".")
    return float(plain) if re.fullmatch(r"-?\d{1,9}(\.\d+)?(E[+-]0\d)?", plain) else None
