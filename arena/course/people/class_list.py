"""A class list: who the students are, from the CSV or the workbook that a teacher already has."""

import contextlib
import csv
import re
import unicodedata
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import msgspec

from arena.config.deadline import read_time
from arena.course.people.sender import MAX_NAME, participant_number
from arena.course.people.spreadsheet import (
    SAVE_AS_CSV,
    WESTERN,
    Row,
    is_workbook,
    read_rows,
    read_sheets,
    read_text,
    separators,
    unknown_encoding,
)
from arena.errors import ArenaError
from arena.intake.bots import name_key
from arena.register.folder import submittable_name
from arena.register.spelling import id_key, letters
from arena.text import printable

# Each field's headings, as bare letters. Where a list has several, the earlier in this order counts.
_HEADINGS = {
    "name": "fullname studentname name student entrant sortablename displayname vollstandigername",
    "first": "firstname firstnames first givenname givennames forename vorname prenom",
    "last": "lastname last surname familyname nachname nom",
    "id": "id idnumber studentid studentnumber studentno userid sisuserid identifier",
    "site's id": "orgdefinedid sid canvasuserid idnummer matrikelnummer",  # Brightspace puts a # before each.
    "username": "username anmeldename",
    "github": "githubusername github",
    "email": "email emailaddress mail studentemail emailadresse",
    "login": "sisloginid",  # Canvas's, which at many schools is the address
    "bot": "bot botname",
    "team": "team teamname group groupname",
    "deadline": "deadline",
}
# Moodle writes most of these.
_NO_TEAM = ("defaultgroup", "standardgruppe", "nogroups", "nogroup", "none", "notamemberofanygroup")
_NOT_STUDENTS = ("pointspossible", "studenttest", "teststudent")  # Canvas's gradebook adds these.
_SUMMARIES = ("total", "totals", "sum", "count", "average", "overallaverage", "mean")
_NO_VALUE = re.compile(r"|-|n/a|nan|null|#n/a|#[\w/]+[!?]", re.IGNORECASE)  # The last are a spreadsheet's errors.
_NAME_ENDING = re.compile(r"(jr|sr|ii|iii|iv)\.?", re.IGNORECASE)
# What another code page's letters become when they are read as Western: signs, or a run of accents.
_GARBLED = re.compile(r"[^\0-\x7f]{4}|[ªº²³¹¼½¾µƒ]|[^\w\s\0-\x7f\u2019\u201c\u201d\u2013\u00b4]")

Columns = dict[str, list[int]]


class _Table(NamedTuple):
    columns: Columns
    header: Row
    rows: list[Row]


class Student(msgspec.Struct, frozen=True):
    name: str
    ids: tuple[str, ...] = ()  # A course site's list has both its own id and the school's.
    email: str | None = None
    bot: str | None = None  # the public name
    line: int = 0
    # Each of these is None if the list has no such column, and empty if its cell is.
    team: str | None = None
    deadline: str | None = None
    marks: tuple[str, ...] = ()  # as in `Person.known_as`: Moodle's number for them, a username or a GitHub account
    not_ids: tuple[str, ...] = ()  # cells under an id's heading that are none, though a register may have them as ids

    @property
    def id(self) -> str | None:
        return self.ids[0] if self.ids else None


def read_class_list(
    path: Path, encoding: str | None = None, say: Callable[[str], None] = lambda _: None
) -> list[Student]:
    if is_workbook(path):
        read_as, (columns, header, rows) = "Unicode", _table_in_workbook(path, say)
    else:
        text, read_as = read_text(path, encoding)
        columns, header, rows = _table_in_text(text, path)
    students = []
    for row in rows:
        try:
            if row.cells != header.cells and (student := _student(row, columns, len(header.cells))):
                students.append(student)
        except ArenaError as error:
            raise ArenaError(f"{path}, line {row.line}: {error}") from None
    if not students:
        raise ArenaError(f"{path} lists no students under its headings, which are on line {header.line}")
    if read_as == WESTERN and not encoding:
        _own_up_to_code_page(students, path, say)
    return _without_repeats(students, path)


def _table_in_text(text: str, path: Path) -> _Table:
    tables = []
    for separator in separators(text):
        with contextlib.suppress(csv.Error):
            rows = read_rows(text, separator)
            for table in _tables(rows):
                if len(table.header.cells) == 1:  # With one column, a spreadsheet may see no need to quote "Lee, Ann".
                    joined = [Row(row.line, [f"{separator} ".join(filter(None, row.cells))]) for row in table.rows]
                    table = table._replace(rows=joined)
                tables.append(table)
    return _best(tables, path)


def _table_in_workbook(path: Path, say: Callable[[str], None]) -> _Table:
    sheets = {name: tables for name, rows in read_sheets(path).items() if (tables := _tables(rows))}
    if len(sheets) > 1:
        say(f"{path} has several sheets with names, and only the first was read: '{printable(next(iter(sheets)))}'.")
    return _best(next(iter(sheets.values()), []), path)


def _tables(rows: list[Row]) -> list[_Table]:
    """One for each row that could be the header. Titles may stand above it."""
    tables = []
    for index, row in enumerate(rows[:50]):
        columns, below = _columns(row), rows[index + 1 :]
        first_ids = [cell for each in below[:1] for at, cell in enumerate(each.cells) if at in columns["id"]]
        if columns["name"] or (columns["first"] and columns["last"]) or any(map(participant_number, first_ids)):
            tables.append(_Table(columns, row, below))
    return tables


def _best(tables: list[_Table], path: Path) -> _Table:
    """The one with the most known headings."""
    if not tables:
        raise ArenaError(
            f"{path} has no column of names; start it with a row of headings such as name,id,email "
            "or first name,last name,id"
        )
    columns, header, _ = best = max(tables, key=lambda each: (sum(map(len, each.columns.values())), -each.header.line))
    headings = [letters(header.cells[index]) for indexes in columns.values() for index in indexes]
    if twice := next((heading for heading in headings if headings.count(heading) > 1), None):
        raise ArenaError(f"{path}, line {header.line}: two columns are headed '{twice}'; rename or delete one")
    return best


def _columns(header: Row) -> Columns:
    headings = [letters(cell) for cell in header.cells]
    columns = {
        field: [index for known in names.split() for index, heading in enumerate(headings) if heading == known]
        for field, names in _HEADINGS.items()
    }
    if bool(columns["first"]) != bool(columns["last"]) and "name" in headings:  # as in "Name, Surname"
        columns["last" if columns["first"] else "first"] = [headings.index("name")]
        columns["name"].remove(headings.index("name"))
    if "bewertung" in headings and "gruppe" in headings:  # Outside Moodle's worksheet, it is as likely a tutor's group.
        columns["team"].append(headings.index("gruppe"))
    return columns


def _student(row: Row, columns: Columns, width: int) -> Student | None:
    def values(field: str) -> list[str]:
        cells = [row.cells[index] for index in columns[field] if index < len(row.cells)]
        if any(re.search("[\r\n].*[,;\t]|[,;\t].*[\r\n]", cell) for cell in cells):
            raise ArenaError('a cell runs on into the next row; look for a " that is never closed')
        if long := next((cell for cell in cells if len(cell) > MAX_NAME), None):
            raise ArenaError(f"'{long[:20]}...' has {len(long):,} characters, and the most is {MAX_NAME}; shorten it")
        return [" ".join(cell.split()) for cell in cells if not _NO_VALUE.fullmatch(cell)]

    if any(row.cells[width:]):
        raise ArenaError(
            f"it has more cells than there are headings; put quotes round a name with a comma, or {SAVE_AS_CSV}"
        )
    parts, whole = values("first")[:1] + values("last")[:1], values("name")
    name = _first_name_first(whole[0]) if whole and len(parts) < 2 else " ".join(parts)
    cells, emails, bots = values("id"), values("email"), values("bot")
    emails = emails or [login for login in values("login") if "@" in login]
    not_ids = tuple(filter(None, map(participant_number, cells)))
    marks = [f"moodle {number}" for number in not_ids[:1]]
    name = name or "".join(f"Participant {number}" for number in not_ids[:1])
    cells = [cell for cell in cells if not participant_number(cell)]
    if columns["github"] and cells:
        # Classroom's `identifier` is whatever the teacher chose, and its `name` is optional.
        identifier = cells[-1]
        if "@" in identifier or (" " in identifier and not re.search(r"\d", identifier)):
            not_ids, emails = (cells.pop(),), emails or [identifier] * ("@" in identifier)
            name = name if "@" in identifier else _first_name_first(identifier)
        name = name or identifier
    for field in "username", "github":
        marks += [f"{field} {login}" for cell in values(field)[:1] if (login := cell.lstrip("#@").lower())]
    cells += filter(None, (cell.removeprefix("#") for cell in values("site's id")))
    ids = tuple(dict.fromkeys(map(_plain_id, cells)))
    is_summary = letters(name or row.cells[0]) in _SUMMARIES and not (emails or bots)
    if letters(name) in _NOT_STUDENTS or is_summary or not (ids or emails or bots or letters(name)):
        return None
    if not name:
        raise ArenaError("this student has no name; fill it in, or delete the row")
    teams = [each.rstrip(".") for each in values("team")]
    team = next((each for each in teams if letters(each) not in _NO_TEAM), "") if columns["team"] else None
    deadline = next((read_time(each).words for each in values("deadline")), "") if columns["deadline"] else None
    email, bot = next(iter(emails), None), submittable_name(bots[0]) if bots else None
    return Student(name, ids, email, bot, row.line, team, deadline, tuple(marks), not_ids)


def _first_name_first(name: str) -> str:
    last, _, first = (part.strip() for part in name.rpartition(","))
    return f"{first} {last}".strip() if last and not _NAME_ENDING.fullmatch(first) else name


def _plain_id(cell: str) -> str:
    cell = unicodedata.normalize("NFKC", cell)
    if scientific := re.fullmatch(r"(\d)[.,]?(\d*)E\+(\d\d?)", cell, re.IGNORECASE):
        if len(scientific[2]) != int(scientific[3]):
            raise ArenaError(f"the id {cell} may have lost digits; format that column as text, and fill it in again")
        return scientific[1] + scientific[2]
    number = re.fullmatch(r"(\d+)(?:[.,]00?)?", cell)
    return number[1] if number else cell


def _own_up_to_code_page(students: list[Student], path: Path, say: Callable[[str], None]) -> None:
    names = [(each.line, name) for each in students for name in (each.name, each.bot) if name and not name.isascii()]
    for line, name in names:
        if _GARBLED.search(name):
            raise unknown_encoding(f"{path}, line {line}: '{name}'")
    if names:
        line, name = names[0]
        say(
            f"{path} is not UTF-8, so it was read as Western European: line {line} has '{name}'. "
            "If that is misspelt, save the list as CSV UTF-8, or name its code page with --encoding."
        )


def _without_repeats(students: list[Student], path: Path) -> list[Student]:
    """A row may be there twice, as for a student in two sections. Different rows must be told apart."""
    seen: dict[str, Student] = {}
    kept = []
    for student in students:
        marks = [f"the id {id_key(student.id)}"] if student.id else []
        if not marks and student.email:
            marks.append(f"the address {student.email.lower()}")
        if not marks and student.marks:
            marks.append(f"the id {student.marks[0].partition(' ')[2]}")
        bot = f"the bot's name '{name_key(student.bot)}'" if student.bot else None
        if bot and not (student.team and bot in seen and name_key(seen[bot].team or "") == name_key(student.team)):
            marks.append(bot)
        is_known_by_name_alone = not marks
        marks = marks or [f"the name '{name_key(student.name)}'"]
        if (shared := next((mark for mark in marks if mark in seen), None)) is None:
            seen |= dict.fromkeys(marks, student)
            kept.append(student)
        elif is_known_by_name_alone or msgspec.structs.replace(seen[shared], line=student.line) != student:
            fix = "add a column of ids, or delete one row" if is_known_by_name_alone else "change or delete one"
            raise ArenaError(f"{path}: lines {seen[shared].line} and {student.line} both have {shared}; {fix}")
    return kept
