"""Finds the table of people in a sheet, and reads whom each row is about. Class lists and gradebooks both come here."""

import contextlib
import csv
import functools
import re
import unicodedata
from collections.abc import Iterator

from arena.course.people.details import Details
from arena.course.people.spreadsheet import SAVE_AS_CSV, Row, read_rows, separators
from arena.errors import ArenaError
from arena.register.spelling import first_name_first, letters, participant_number

# Each field's headings, as bare letters. Where a sheet has several, the earlier in this order counts.
_HEADINGS = {
    "name": "fullname studentname name student entrant sortablename displayname vollstandigername",
    "first": "firstname firstnames first givenname givennames forename vorname prenom",
    "last": "lastname last surname familyname nachname nom",
    "id": "id idnumber studentid studentnumber studentno userid sisuserid identifier "
    "orgdefinedid sid canvasuserid idnummer matrikelnummer",
    "email": "email emailaddress mail studentemail emailadresse",
    "username": "username anmeldename benutzername netid login sisloginid",
    "github": "githubusername github",
    "bot": "bot botname",
    "team": "team teamname group groupname",
    "deadline": "deadline",
    "handed in": "lastmodifiedsubmission zuletztgeandertabgabe",
}
_NAME_FIELDS = ("name", "first", "last")
_WHO_FIELDS = (*_NAME_FIELDS, "id", "email", "username", "github")
_TITLE_ROWS = 50  # the most that may stand above the headings

_NO_VALUE = re.compile(r"|-|n/a|#n/a|#[\w/]+[!?]", re.IGNORECASE)  # The last are a spreadsheet's errors.
# What programs write in an empty cell. In a column of names, these are names.
_PLACEHOLDERS = ("null", "NULL", "nan", "NaN")
_TEST_STUDENT = ("teststudent", "studenttest")
SCIENTIFIC = re.compile(r"(\d)[.,]?(\d*)E\+(\d\d?)", re.IGNORECASE)


class PeopleTable:
    """A row of headings, and the rows below it."""

    def __init__(self, header: Row, rows: list[Row], separator: str = "") -> None:
        self.header = header
        self.rows = rows
        self.separator = separator  # of a CSV
        self.headings = [letters(cell) for cell in header.cells]
        self.columns = _columns(self.headings)

    @property
    def known_columns(self) -> list[int]:
        return [column for columns in self.columns.values() for column in columns]

    @property
    def who_columns(self) -> list[int]:
        """Those that say who somebody is."""
        return [column for field in _WHO_FIELDS for column in self.columns[field]]

    @property
    def has_names(self) -> bool:
        """Whether it names its people, if only as Moodle's blind worksheet does."""
        if self.columns["name"] or (self.columns["first"] and self.columns["last"]):
            return True
        return any(participant_number(cell) for row in self.rows[:1] for cell in self.values(row, "id"))

    @functools.cached_property
    def points_possible(self) -> Row | None:
        """The row in which Canvas gives each assignment's maximum."""
        return next((row for row in self.rows[:_TITLE_ROWS] if "pointspossible" in map(letters, row.cells)), None)

    @functools.cached_property
    def is_canvas(self) -> bool:
        has_its_columns = "sisloginid" in self.headings or "sisuserid" in self.headings
        return "id" in self.headings and (has_its_columns or self.points_possible is not None)

    def people(self) -> Iterator[tuple[Row, Details]]:
        """Give each row's name, ids, address and accounts, which may all be empty. Canvas's own rows are left out."""
        for row in self.rows:
            if row is self.points_possible or row.cells == self.header.cells:
                continue
            details = self._details(row)
            if not (self.is_canvas and letters(details.name) in _TEST_STUDENT and not details.ids):
                yield row, details

    def values(self, row: Row, field: str) -> list[str]:
        """Give the row's cells for one field, without those that stand for nothing."""
        cells = (" ".join(row.cell(column).split()) for column in self.columns[field])
        return [cell for cell in cells if _has_a_value(cell, field)]

    def under(self, row: Row, *headings: str) -> str:
        """Give the row's cell under the first of these headings that there is. They are given as bare letters."""
        return next((row.cell(self.headings.index(heading)) for heading in headings if heading in self.headings), "")

    def refuse_extra_cells(self, row: Row, file_name: str) -> None:
        if any(row.cells[len(self.headings) :]):
            raise ArenaError(
                f"{file_name}, line {row.line}: it has more cells than there are headings; "
                f"put quotes round a name with a comma, or {SAVE_AS_CSV}"
            )

    def _details(self, row: Row) -> Details:
        name = self._name(row)
        email = next(iter(self.values(row, "email")), None)
        ids, accounts = self._ids_and_accounts(row)
        if self.columns["github"] and ids:
            # Classroom's `identifier` is whatever the teacher chose, and its `name` is optional.
            identifier = ids[-1]
            if "@" in identifier:
                email = email or identifier
                ids.pop()
            elif " " in identifier and not re.search(r"\d", identifier):
                name = first_name_first(identifier)
                ids.pop()
            name = name or identifier
        return Details(name, tuple(dict.fromkeys(ids)), email, tuple(dict.fromkeys(accounts)), line=row.line)

    def _name(self, row: Row) -> str:
        parts = self.values(row, "first")[:1] + self.values(row, "last")[:1]
        whole = self.values(row, "name")
        return first_name_first(whole[0]) if whole and len(parts) < 2 else " ".join(parts)

    def _ids_and_accounts(self, row: Row) -> tuple[list[str], list[str]]:
        ids = []
        accounts = []
        for column in self.columns["id"]:
            cell = " ".join(row.cell(column).split())
            identifier = _plain_id(cell)
            if not (identifier and _has_a_value(cell, "id")):
                continue
            if number := participant_number(cell):
                accounts.append(f"moodle {number}")
            elif self.is_canvas and self.headings[column] == "id":
                accounts.append(f"canvas {identifier}")
            else:
                ids.append(identifier)
        for site in "username", "github":
            logins = (cell.lstrip("#@").lower() for cell in self.values(row, site))
            accounts += [f"{site} {login}" for login in logins if login]
        return ids, accounts


def tables_in_text(text: str, file_name: str) -> list[PeopleTable]:
    """List every way to read a CSV as a table of people, under each separator that it may have."""
    tables = []
    for separator in separators(text):
        with contextlib.suppress(csv.Error):
            tables += tables_in_rows(read_rows(text, separator, file_name), separator)
    return tables


def tables_in_rows(rows: list[Row], separator: str = "") -> list[PeopleTable]:
    """Make a table for each row that could be the header. Titles may stand above it."""
    tables = (PeopleTable(row, rows[index + 1 :], separator) for index, row in enumerate(rows[:_TITLE_ROWS]))
    return [table for table in tables if table.who_columns]


def _columns(headings: list[str]) -> dict[str, list[int]]:
    columns = {
        field: [column for known in names.split() for column, heading in enumerate(headings) if heading == known]
        for field, names in _HEADINGS.items()
    }
    if bool(columns["first"]) != bool(columns["last"]) and "name" in headings:  # as in "Name, Surname"
        columns["last" if columns["first"] else "first"] = [headings.index("name")]
        columns["name"].remove(headings.index("name"))
    if "bewertung" in headings and "gruppe" in headings:  # Outside Moodle's worksheet, it is as likely a tutor's group.
        columns["team"].append(headings.index("gruppe"))
    return columns


def _has_a_value(cell: str, field: str) -> bool:
    if _NO_VALUE.fullmatch(cell):
        return False
    if field in _NAME_FIELDS:
        return True
    if field in ("bot", "team"):  # Somebody may have chosen "Null".
        return cell not in _PLACEHOLDERS
    return cell.lower() not in _PLACEHOLDERS


def _plain_id(cell: str) -> str:
    """Undo what a spreadsheet did to an id that it took for a number. One that has lost digits stays as it is."""
    cell = unicodedata.normalize("NFKC", cell).removeprefix("#")  # Brightspace adds the #.
    scientific = SCIENTIFIC.fullmatch(cell)
    if scientific and len(scientific[2]) == int(scientific[3]):
        return scientific[1] + scientific[2]
    number = re.fullmatch(r"(\d+)(?:[.,]00?)?", cell)
    return number[1] if number else cell
