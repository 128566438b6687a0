"""A class list: who the students are, from the CSV or the workbook that a teacher already has."""

import re
from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from arena.config.deadline import read_time
from arena.course.people.details import MAX_NAME, Details
from arena.course.people.moodle_cells import is_a_sentence, is_no_group, read_moodle_time
from arena.course.people.people_table import SCIENTIFIC, PeopleTable, tables_in_rows, tables_in_text
from arena.course.people.remedies import NameEncoding
from arena.course.people.spreadsheet import UNICODE, WESTERN, Row, is_workbook, read_sheets, read_text, unknown_encoding
from arena.errors import ArenaError
from arena.events import Notice
from arena.intake.bots import name_key
from arena.register.names import submittable_name
from arena.register.spelling import id_key, letters
from arena.text import listing, printable

_SUMMARIES = ("total", "totals", "sum", "count", "average", "overallaverage", "mean")
_NUMBER = re.compile(r"\d+([.,]\d+)?")
_RUNS_ON = re.compile("[\r\n].*[,;\t]|[,;\t].*[\r\n]")
# What another code page's letters become when they are read as Western: signs, or a run of accents.
_GARBLED = re.compile(r"[^\0-\x7f]{4}|[ªº²³¹¼½¾µƒ]|[^\w\s\0-\x7f\u2019\u201c\u201d\u2013\u00b4]")


class ClassList(NamedTuple):
    rows: list[Details]  # one for each student
    notes: list[Notice]  # what was assumed or left out, for the teacher to check


def read_class_list(data: bytes, file_name: str, encoding: str | None = None) -> ClassList:
    """Read a CSV or a workbook. `file_name` is only for messages. Raises ArenaError if the list is unclear."""
    notes: list[Notice] = []
    if is_workbook(data):
        read_as = UNICODE
        table = _table_in_workbook(data, file_name, notes)
    else:
        text, read_as = read_text(data, file_name, encoding)
        table = _best(tables_in_text(text, file_name), file_name)
    students = _students(table, file_name, notes)
    if not students:
        raise ArenaError(f"{file_name} lists no students under its headings, which are on line {table.header.line}")
    students = _without_remarks_as_teams(students, file_name, notes)
    notes += _notes_on_unread_times(table, students, file_name)
    if read_as == WESTERN and not encoding:
        notes += _own_up_to_code_page(students, file_name)
    return ClassList(_without_repeats(students, file_name), notes)


def _table_in_workbook(data: bytes, file_name: str, notes: list[Notice]) -> PeopleTable:
    sheets = {name: tables_in_rows(rows) for name, rows in read_sheets(data, file_name).items()}
    with_names = [name for name, tables in sheets.items() if any(table.has_names for table in tables)]
    if len(with_names) > 1:
        first = printable(with_names[0])
        notes.append(Notice(f"{file_name} has several sheets with names, and only the first was read: '{first}'."))
    return _best(sheets[with_names[0]] if with_names else [], file_name)


def _best(tables: list[PeopleTable], file_name: str) -> PeopleTable:
    """Choose the table with names that has the most known headings."""
    tables = [table for table in tables if table.has_names]
    if not tables:
        raise ArenaError(
            f"{file_name} has no column of names; start it with a row of headings such as name,id,email "
            "or first name,last name,id"
        )
    best = max(tables, key=lambda table: (len(table.known_columns), -table.header.line))
    [(heading, count)] = Counter(best.headings[column] for column in best.known_columns).most_common(1)
    if count > 1:
        raise ArenaError(
            f"{file_name}, line {best.header.line}: two columns are headed '{heading}'; rename or delete one"
        )
    if best.separator and len(best.headings) == 1:  # With one column, a spreadsheet may not quote "Lee, Ann".
        joined = [Row(row.line, [f"{best.separator} ".join(filter(None, row.cells))]) for row in best.rows]
        return PeopleTable(best.header, joined)
    return best


def _students(table: PeopleTable, file_name: str, notes: list[Notice]) -> list[Details]:
    students: list[Details] = []
    for row, details in table.people():
        table.refuse_extra_cells(row, file_name)
        try:
            _refuse_damaged_cells(table, row)
            student = _student(table, row, details)
            if _is_a_summary(student, row, students):
                notes.append(_note_on_summary(student, row, file_name))
            elif student.ids or student.email or student.bot or letters(student.name):
                _refuse_if_incomplete(student)
                students.append(student)
        except ArenaError as error:
            raise ArenaError(f"{file_name}, line {row.line}: {error}", *error.remedies) from None
    return students


def _refuse_damaged_cells(table: PeopleTable, row: Row) -> None:
    for cell in map(row.cell, table.known_columns):
        if _RUNS_ON.search(cell):
            raise ArenaError('a cell runs on into the next row; look for a " that is never closed')
        if len(cell) > MAX_NAME:
            raise ArenaError(f"'{cell[:20]}...' has {len(cell):,} characters, and the most is {MAX_NAME}; shorten it")


def _refuse_if_incomplete(student: Details) -> None:
    for identifier in student.ids:
        if SCIENTIFIC.fullmatch(identifier):
            raise ArenaError(
                f"the id {identifier} may have lost digits; format that column as text, and fill it in again"
            )
    if not student.name:
        raise ArenaError("this student has no name; fill it in, or delete the row")


def _student(table: PeopleTable, row: Row, details: Details) -> Details:
    """Add what only a class list says, and fill in from the accounts what the row lacks."""
    site_ids = dict(details.site_ids)
    name = details.name
    if not name and "moodle" in site_ids:
        name = f"Participant {site_ids['moodle']}"
    if not name and "githubid" in table.headings:  # A roster of GitHub accounts need have no names.
        name = next(iter(table.values(row, "username")), "")
    ids = details.ids
    if "canvas" in site_ids:
        ids = tuple(dict.fromkeys([site_ids["canvas"], *ids]))
    # At many schools the login is the address.
    addresses = [login.lstrip("#") for login in table.values(row, "username") if "@" in login[1:]]
    bots = table.values(row, "bot")
    times = table.values(row, "handed in")
    return replace(
        details,
        name=name,
        ids=ids,
        email=details.email or next(iter(addresses), None),
        bot=submittable_name(bots[0]) if bots else None,
        team=_team(table, row),
        deadline=_deadline(table, row),
        handed_in=read_moodle_time(times[0]) if times else None,
    )


def _team(table: PeopleTable, row: Row) -> str | None:
    if not table.columns["team"]:
        return None
    teams = [cell for cell in table.values(row, "team") if not is_no_group(cell)]
    return teams[0] if teams else ""


def _without_remarks_as_teams(students: list[Details], file_name: str, notes: list[Notice]) -> list[Details]:
    """Moodle says in a sentence that somebody has no group, and so can't hand in. A team that did hand in is real."""
    teams = {student.team for student in students if student.team}
    with_work = {student.team for student in students if student.handed_in}
    remarks = set(filter(is_a_sentence, teams - with_work))
    for remark in sorted(remarks):
        message = (
            f"{file_name}: '{printable(remark)}' was taken for a remark, and makes no team. "
            "If it is a team's name, shorten it."
        )
        notes.append(Notice(message))
    return [
        replace(student, team="" if student.team in remarks else student.team.rstrip(".")) if student.team else student
        for student in students
    ]


def _notes_on_unread_times(table: PeopleTable, students: list[Details], file_name: str) -> list[Notice]:
    cells = {row.line: cell for row in table.rows for cell in table.values(row, "handed in")}
    unread = [student for student in students if student.line in cells and not student.handed_in]
    if not unread:
        return []
    line = unread[0].line
    names = listing([printable(student.name) for student in unread])
    message = (
        f"{file_name}, line {line}: '{printable(cells[line])}' is not a time that Arena can read, so the list doesn't "
        f"say when {names} handed in. Download the worksheet again, with Moodle in English or German."
    )
    return [Notice(message)]


def _deadline(table: PeopleTable, row: Row) -> str | None:
    if not table.columns["deadline"]:
        return None
    cells = table.values(row, "deadline")
    return read_time(cells[0]).words if cells else ""


def _is_a_summary(student: Details, row: Row, above: list[Details]) -> bool:
    """Tell a row of totals from a student who is called Sum or Mean."""
    if letters(student.name or row.cell(0)) not in _SUMMARIES or student.email or student.bot or student.usernames:
        return False
    if not student.name:
        return True
    if student.ids:
        return _is_worked_out(student.ids[0], [other.id for other in above if other.id])
    has_figures = any(_NUMBER.fullmatch(cell) for cell in row.cells)
    others_have_ids = bool(above) and all(other.identifier for other in above)
    return not student.accounts and (has_figures or others_have_ids)


def _is_worked_out(cell: str, ids: list[str]) -> bool:
    """Say whether a cell under the ids is their count, their sum or their mean, and so no id."""
    figure = id_key(cell)
    if not figure.isdecimal():
        return bool(_NUMBER.fullmatch(figure) or SCIENTIFIC.fullmatch(figure))
    for counted in ids, set(ids):  # A student may have two rows.
        numbers = [int(key) for key in map(id_key, counted) if key.isdecimal()]
        if int(figure) in (len(counted), sum(numbers)):
            return True
        if numbers and abs(int(figure) * len(numbers) - sum(numbers)) < len(numbers):
            return True
    return False


def _note_on_summary(student: Details, row: Row, file_name: str) -> Notice:
    return Notice(
        f"{file_name}, line {row.line}: '{printable(student.name or row.cell(0))}' was taken for a row of totals, and "
        "left out. If it is a student, give their full name or their address."
    )


def _own_up_to_code_page(students: list[Details], file_name: str) -> list[Notice]:
    accented = [
        (student.line, name) for student in students for name in (student.name, student.bot or "") if not name.isascii()
    ]
    for line, name in accented:
        if _GARBLED.search(name):
            raise unknown_encoding(f"{file_name}, line {line}: '{name}'")
    if not accented:
        return []
    line, name = accented[0]
    message = (
        f"{file_name} is not UTF-8, so it was read as Western European: line {line} has '{name}'. "
        "If that is misspelt, save the list as CSV UTF-8."
    )
    return [Notice(message, (NameEncoding(),))]


def _without_repeats(students: list[Details], file_name: str) -> list[Details]:
    """Keep one of two rows that are alike, as for a student in two sections. Different rows must be told apart."""
    holders: dict[str, Details] = {}
    kept = []
    for student in students:
        own = _distinguishing_details(student, holders)
        is_known_by_name_alone = not own
        own = own or [f"the name '{name_key(student.name)}'"]
        shared = next((detail for detail in own if detail in holders), None)
        if shared is None:
            holders |= dict.fromkeys(own, student)
            kept.append(student)
        elif is_known_by_name_alone or replace(holders[shared], line=student.line) != student:
            fix = "add a column of ids, or delete one row" if is_known_by_name_alone else "change or delete one"
            raise ArenaError(f"{file_name}: lines {holders[shared].line} and {student.line} both have {shared}; {fix}")
    return kept


def _distinguishing_details(student: Details, holders: dict[str, Details]) -> list[str]:
    """Word what no other student may have, apart from the name."""
    details = []
    if student.id:
        details.append(f"the id {id_key(student.id)}")
    elif student.email:
        details.append(f"the address {student.email.lower()}")
    elif student.site_ids:
        details.append(f"the id {student.site_ids[0][1]}")
    if student.bot:
        bot = f"the bot's name '{name_key(student.bot)}'"
        holder = holders.get(bot)
        is_a_mates = holder and student.team and name_key(holder.team or "") == name_key(student.team)
        if not is_a_mates:
            details.append(bot)
    return details
