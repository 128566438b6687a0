"""What a gradebook says besides who its students are: which column takes the marks, and out of how many."""

import re
import unicodedata

from arena.course.marks.gradebook_file import GradebookFile
from arena.course.people.people_table import PeopleTable, tables_in_text
from arena.course.people.remedies import ChooseColumn
from arena.errors import ArenaError
from arena.intake.bots import name_key
from arena.text import listing

# How each site dresses up an assignment's title in a heading.
_TITLES = (
    r"(?P<title>.+) \(\d+\)",  # Canvas
    r"(?P<title>.+) \[[^\[\]:]+:[^\[\]\d]*(?P<maximum>\d[\d.,]*)[^\[\]]*\]( ?\|\d+)?",  # Blackboard
    r"(?P<title>.+) Points Grade( <(.*Max ?Points: ?(?P<maximum>[\d.,]+))?.*>)?",  # Brightspace
    r"\w+: (?P<title>.+) \((Real|Punkte)\)",  # Moodle's export of all its grades
    # A teacher's own sheet: "Dice (out of 20)", "Dice /20" or "Dice (20 points)"
    r"(?P<title>.+?) [(\[]?(out of|max\.?:?|/) ?(?P<maximum>\d[\d.,]*)( (points|pts|marks))?[)\]]?",
    r"(?P<title>.+) [(\[](?P<maximum>\d[\d.,]*) ?(points|pts|marks)[)\]]",
)
_BLACKBOARD_TOTAL = re.compile(r"\[Total Pts: up to ", re.IGNORECASE)


def find_table(file: GradebookFile) -> PeopleTable:
    """Choose the table with the most headings that say who somebody is, and then the widest."""
    tables = tables_in_text(file.text, file.name)
    if not tables:
        raise ArenaError(
            f"{file.name} has no column that says who each student is; head one with name, id, email or username"
        )
    best = max(tables, key=lambda table: (len(table.who_columns), len(table.headings), -table.header.line))
    for row in best.rows:
        file.cells_at(row.start, best.separator)  # An open quote would hide all the rows below it.
        best.refuse_extra_cells(row, file.name)
    return best


def other_columns(table: PeopleTable) -> list[int]:
    """List the columns that don't say who somebody is."""
    who_columns = table.who_columns
    return [column for column, heading in enumerate(table.headings) if heading and column not in who_columns]


def find_column(table: PeopleTable, wanted: str, file_name: str) -> int:
    """Find the column for the marks by its whole heading, or else by the assignment's title in it."""
    headings = {column: table.header.cells[column] for column in other_columns(table)}
    if not headings:
        raise ArenaError(f"{file_name} has no column '{wanted}' for marks; add one with that heading")
    found = [column for column, heading in headings.items() if name_key(heading) == name_key(wanted)]
    if not found:
        found = [column for column, heading in headings.items() if name_key(_title(heading)) == name_key(wanted)]
    choices = listing([f"'{headings[column]}'" for column in found or headings], most=60)
    if not found:
        raise ArenaError(f"{file_name} has no column '{wanted}' for marks; the choices are {choices}")
    if len(found) > 1:
        problem = f"{file_name} has {len(found)} columns for '{wanted}': {choices}"
        alike = tuple(headings[column] for column in found)
        if len(set(map(name_key, alike))) == 1:
            raise ArenaError(f"{problem}; rename or delete one")
        raise ArenaError(problem, ChooseColumn(alike))
    if _BLACKBOARD_TOTAL.search(headings[found[0]]):
        raise ArenaError(f"Blackboard works out {choices} itself, so the marks need an assignment's column")
    if _is_read_only(table, found[0]):
        assignments = tuple(
            heading
            for column, heading in headings.items()
            if maximum(table, column) and not _is_read_only(table, column)
        )
        remedies = [ChooseColumn(assignments)] if assignments else []
        raise ArenaError(f"Canvas works out {choices} itself, so the marks need an assignment's column", *remedies)
    return found[0]


def columns_for_marks(table: PeopleTable) -> list[str]:
    """List the headings of the columns that could take marks, which leaves out those that the site works out."""
    headings = [table.header.cells[column] for column in other_columns(table) if not _is_read_only(table, column)]
    return [heading for heading in dict.fromkeys(headings) if not _BLACKBOARD_TOTAL.search(heading)]


def maximum(table: PeopleTable, column: int) -> str:
    """Give a column's maximum as it is written, or nothing if the gradebook doesn't say."""
    if table.points_possible:
        return table.points_possible.cell(column)
    in_rows = (table.under(row, "maximumgrade", "bestwertung") for row in table.rows)
    return _parts(table.header.cells[column]).get("maximum") or next(filter(None, in_rows), "")


def _is_read_only(table: PeopleTable, column: int) -> bool:
    return maximum(table, column) == "(read only)"


def _parts(heading: str) -> dict[str, str]:
    fits = (re.fullmatch(pattern, unicodedata.normalize("NFKC", heading), re.IGNORECASE) for pattern in _TITLES)
    return next((found.groupdict() for found in fits if found), {})


def _title(heading: str) -> str:
    return _parts(heading).get("title", heading)
