"""Fills one column of a teacher's gradebook, since each course site takes only its own export back."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from arena.course.marks.gradebook_file import GradebookFile
from arena.course.marks.gradebook_matching import RowMatches, match_rows
from arena.course.marks.gradebook_table import GradebookTable, Listed, cell
from arena.course.people.spreadsheet import WESTERN
from arena.errors import ArenaError
from arena.register.records import Person
from arena.text import listing, plural

_DECIMAL = re.compile(r"-?[\d.,' ]*\d([.,])(?:\d\d?|\d{4,})")  # Before three digits, either sign may group thousands.
_UNMARKED = ("", "-", "needs grading", "in progress")
_EXCUSED = ("ex", "excused", "exempt")


class FilledGradebook(NamedTuple):
    data: bytes
    notes: list[str]  # for the teacher to read before uploading it


def fill_gradebook(
    path: Path, column: str, marks: Sequence[tuple[Person, float | None]], out_of: float, encoding: str | None
) -> FilledGradebook:
    file = GradebookFile(path, encoding)
    table = GradebookTable(file)
    target, students, mark_of = table.find_column(column), table.students(), dict(marks)
    if not students:
        raise ArenaError(f"{path} lists no students under its headings, which are on line {table.header.line}")
    matches, point = match_rows([who for _, who in students], list(mark_of)), _decimal_mark(table, target)

    values: dict[int, str] = {}
    unmarked, excused, replaced, locked = [], [], [], []
    for row, who in (each for each in students if each[1] in matches.people):
        old, mark = cell(row, target), mark_of[matches.people[who]]
        if mark is None:
            unmarked.append(str(who))
        elif old.lower() in _EXCUSED:
            excused.append(str(who))
        else:
            values[row.line] = _written(mark, point)
            if old.lower() not in _UNMARKED and _number(old, point) != round(mark, 2):
                replaced.append(f"{who} had {old}")
            if table.under(row, "gradecanbechanged", "bewertungkanngeandertwerden").lower() in ("no", "nein"):
                locked.append(str(who))

    notes = [f"Filled in {plural(len(values), 'mark')} under '{table.header.cells[target]}'."]
    if (maximum := _number(table.maximum(target), point)) is not None and maximum != round(out_of, 2):
        notes.append(
            f"Warning: the column is out of {maximum:g}, but the marks are out of {out_of:g}, and were not rescaled. "
            "Change the assignment's maximum or the points under `marks`, so that they agree."
        )
    notes += _naming("Left as they were, for having no mark", unmarked)
    notes += _naming("Left as they were, for being excused", excused)
    notes += _naming("Replaced", replaced)
    if replaced and any(who.site == "moodle" for _, who in students):
        notes.append("Moodle may keep the earlier grades, unless you allow its upload to update more recent records.")
    notes += _naming("Moodle will ignore these marks, as their grades are locked", locked)
    notes += _notes_on_matching([who for _, who in students], list(mark_of), matches)
    if file.read_as == WESTERN and not encoding and any(who not in matches.people for _, who in students):
        notes.append(f"{path} was read as Western European. If names are misspelt, name its code page with --encoding.")
    return FilledGradebook(file.with_column(table.separator, target, values), notes)


def _notes_on_matching(rows: list[Listed], people: list[Person], matches: RowMatches) -> Iterator[str]:
    yield from _naming("Matched by name alone", list(map(str, matches.by_name)))
    for row, doubt in matches.doubts.items():
        yield f"Fill in the row of {row} by hand: {doubt}."
    strangers = [str(row) for row in rows if row not in matches.people and row not in matches.doubts]
    yield from _naming("In the gradebook but not in the league, so left as they were", strangers)
    placed = set(matches.people.values())
    yield from _naming(
        "In the league, but with no row found for them", [str(each) for each in people if each not in placed]
    )


def _naming(what: str, who: list[str]) -> list[str]:
    return [f"{what}: {listing(who, most=len(who))}."] if who else []


def _decimal_mark(table: GradebookTable, target: int) -> str:
    """That of the column's own numbers, or else of the others. A list is parted by semicolons where it is a comma."""
    own = [table.maximum(target), *(cell(row, target) for row in table.rows)]
    others = [cell(row, column) for column in table.other_columns() for row in table.rows]
    for cells in own, others:
        if found := Counter(number[1] for number in map(_DECIMAL.fullmatch, cells) if number):
            return found.most_common(1)[0][0]
    return "," if table.separator == ";" else "."


def _written(mark: float, point: str) -> str:
    return f"{mark:.2f}".rstrip("0").rstrip(".").replace(".", point)


def _number(text: str, point: str) -> float | None:
    plain = re.sub(r"[.,'\s](?=\d{3}(?!\d))", lambda sign: sign[0] * (sign[0] == point), text).replace(",", ".")
    return float(plain) if re.fullmatch(r"-?\d+(\.\d+)?", plain) else None
