"""What a gradebook says: which course site wrote it, whom each row is about, and which column takes the marks."""

import contextlib
import csv
import re
import unicodedata
from typing import NamedTuple

from arena.course.marks.gradebook_file import GradebookFile
from arena.course.people.spreadsheet import SAVE_AS_CSV, Row, read_rows, separators
from arena.errors import ArenaError
from arena.intake.bots import name_key
from arena.register.spelling import letters
from arena.text import listing

# The headings of the columns that say who somebody is, as bare letters.
_HEADINGS = {
    "name": "fullname studentname name student entrant sortablename displayname vollstandigername",
    "first": "firstname firstnames first givenname givennames forename vorname prenom",
    "last": "lastname last surname familyname nachname nom",
    "id": "id identifier idnumber idnummer studentid studentnumber studentno sid userid sisuserid orgdefinedid "
    "matrikelnummer",
    "email": "email emailaddress mail studentemail emailadresse",
    "username": "username login sisloginid netid benutzername anmeldename",
}
_FIELDS = {heading: field for field, headings in _HEADINGS.items() for heading in headings.split()}
# How each site dresses up an assignment's title in a heading.
_TITLES = (
    r"(?P<title>.+) \(\d+\)",  # Canvas
    r"(?P<title>.+) \[[^\[\]:]+:[^\[\]\d]*(?P<maximum>\d[\d.,]*)[^\[\]]*\]( ?\|\d+)?",  # Blackboard
    r"(?P<title>.+) Points Grade( <(.*MaxPoints:(?P<maximum>[\d.,]+))?.*>)?",  # Brightspace
    r"\w+: (?P<title>.+) \((Real|Punkte)\)",  # Moodle's export of all its grades
)
_PARTICIPANT = re.compile(r"(?:Participant|Teilnehmer\D*?) ?(\d+)")
_TEST_STUDENT = ("studenttest", "teststudent")  # Canvas adds one.
_NO_VALUE = ("", "-", "n/a", "#n/a", "null")


class Listed(NamedTuple):
    """Whom a row is about."""

    name: str
    site: str  # "canvas" or "moodle", if the row has that site's own number for them
    site_id: str
    ids: tuple[str, ...]  # the school's
    emails: tuple[str, ...]
    usernames: tuple[str, ...]

    def __str__(self) -> str:
        number = [f"participant {self.site_id}" if self.site == "moodle" else self.site_id] if self.site else []
        mark = next(iter([*self.ids, *self.emails, *self.usernames, *number]), "")
        return f"{self.name} ({mark})" if self.name and mark else self.name or mark


class GradebookTable:
    def __init__(self, file: GradebookFile) -> None:
        self._path = file.path
        self.separator, self.header, self.rows = _find_table(file)
        self._headings = [letters(cell) for cell in self.header.cells]
        for row in self.rows:
            file.cells_at(row.line, self.separator)  # An open quote would hide all the rows below it.
            if any(row.cells[len(self._headings) :]):
                raise ArenaError(
                    f"{file.path}, line {row.line}: it has more cells than there are headings; "
                    f"put quotes round a name with a comma, or {SAVE_AS_CSV}"
                )
        self._points_possible = next((row for row in self.rows if "pointspossible" in map(letters, row.cells)), None)
        self._is_canvas = "id" in self._headings and bool(self._points_possible or "sisloginid" in self._headings)

    def students(self) -> list[tuple[Row, Listed]]:
        rows = (row for row in self.rows if row is not self._points_possible and row.cells != self.header.cells)
        listed = ((row, self._listed(row)) for row in rows)
        return [(row, who) for row, who in listed if str(who) and letters(who.name) not in _TEST_STUDENT]

    def under(self, row: Row, *headings: str) -> str:
        """The row's cell under the first of these headings that there is. They are given as bare letters."""
        return next((cell(row, self._headings.index(each)) for each in headings if each in self._headings), "")

    def other_columns(self) -> list[int]:
        """Those that don't say who somebody is."""
        return [column for column, heading in enumerate(self._headings) if heading and heading not in _FIELDS]

    def find_column(self, wanted: str) -> int:
        """By its whole heading, or else by the assignment's title in it."""
        headings = {column: self.header.cells[column] for column in self.other_columns()}
        found = [column for column, heading in headings.items() if name_key(heading) == name_key(wanted)]
        found = found or [column for column, each in headings.items() if name_key(_title(each)) == name_key(wanted)]
        choices = listing([f"'{headings[column]}'" for column in found or headings], most=60)
        if len(found) > 1:
            raise ArenaError(
                f"{self._path} has {len(found)} columns for '{wanted}': {choices}; "
                "give --column one whole heading, which no other column has"
            )
        if not found:
            fix = f"the choices are {choices}" if headings else "add one with that heading"
            raise ArenaError(f"{self._path} has no column '{wanted}' for marks; {fix}")
        if self._points_possible and cell(self._points_possible, found[0]) == "(read only)":
            raise ArenaError(f"Canvas works out {choices} itself; give --column the name of an assignment")
        if any(self.under(row, "scale", "skala") and self._listed(row).site == "moodle" for row in self.rows):
            raise ArenaError(f"{self._path} is graded on a scale, so Moodle would ignore points; change its grade type")
        return found[0]

    def maximum(self, column: int) -> str:
        """As it is written, or empty if the gradebook doesn't say."""
        if self._points_possible:
            return cell(self._points_possible, column)
        in_rows = (self.under(row, "maximumgrade", "bestwertung") for row in self.rows)
        return _parts(self.header.cells[column]).get("maximum") or next(filter(None, in_rows), "")

    def _listed(self, row: Row) -> Listed:
        values: dict[str, list[str]] = {field: [] for field in _HEADINGS}
        site = site_id = ""
        for heading, text in zip(self._headings, row.cells, strict=False):
            field, value = _FIELDS.get(heading), " ".join(text.removeprefix("#").split())  # Brightspace adds the #.
            if not field or value.lower() in _NO_VALUE:
                continue
            if field == "id":
                value = re.sub(r"^(\d+)[.,]00?$", r"\1", value)  # A spreadsheet took it for a number.
            if field == "id" and (participant := _PARTICIPANT.fullmatch(value)):
                site, site_id = "moodle", participant[1]
            elif heading == "id" and self._is_canvas:
                site, site_id = "canvas", value
            else:
                values[field].append(value)
        parts = values["first"][:1] + values["last"][:1]
        if len(parts) == 1 and "name" in self._headings:  # as in "Name, Surname"
            parts = values["name"][:1] + parts
        name = values["name"][0] if values["name"] and len(parts) < 2 else " ".join(parts)
        return Listed(name, site, site_id, tuple(values["id"]), tuple(values["email"]), tuple(values["username"]))


def cell(row: Row, column: int) -> str:
    return row.cells[column] if column < len(row.cells) else ""


def _find_table(file: GradebookFile) -> tuple[str, Row, list[Row]]:
    """The header is the row with the most known headings, under any separator. Titles may stand above it."""
    tables = []
    for separator in separators(file.text):
        with contextlib.suppress(csv.Error):
            rows = read_rows(file.text, separator)
            for index, row in enumerate(rows[:50]):
                if known := sum(letters(each) in _FIELDS for each in row.cells):
                    tables.append(((known, len(row.cells), -row.line), separator, row, rows[index + 1 :]))
    if not tables:
        raise ArenaError(
            f"{file.path} has no column that says who each student is; head one with name, id, email or username"
        )
    return max(tables, key=lambda table: table[0])[1:]


def _parts(heading: str) -> dict[str, str]:
    fits = (re.fullmatch(pattern, unicodedata.normalize("NFKC", heading), re.IGNORECASE) for pattern in _TITLES)
    return next((found.groupdict() for found in fits if found), {})


def _title(heading: str) -> str:
    return _parts(heading).get("title", heading)
