"""Reads a CSV as spreadsheets and course sites save it, or a workbook."""

import csv
import json
import re
import subprocess
import sys
import unicodedata
from typing import NamedTuple

from arena.course.people import workbook_process
from arena.course.people.remedies import NameEncoding
from arena.errors import ArenaError
from arena.text import unicode_text

SAVE_AS_CSV = "in the spreadsheet, choose Save As and then CSV UTF-8"
UNICODE = "Unicode"
WESTERN = "cp1252"
# The code pages that a form offers, with their names in words.
ENCODINGS = {
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1257": "Baltic",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1258": "Vietnamese",
    "cp874": "Thai",
    "gb18030": "Chinese, simplified",
    "cp950": "Chinese, traditional",
    "cp932": "Japanese",
    "cp949": "Korean",
    "mac_roman": "Western European, from an old Mac",
}
MAX_SHEET_BYTES = 20 << 20
MAX_ROWS = 50_000  # that hold anything
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)?")
_EMPTY_CELLS = re.compile(r'[,;\t| \r\n]*+(?:""[,;\t| \r\n]*+)*+')
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx, .ods and .numbers; .xls
_MOST_SECONDS_FOR_A_WORKBOOK = 60  # Its process has a far lower limit on CPU time, where the system has one.


class Row(NamedTuple):
    line: int
    cells: list[str]
    start: int = 0  # its place in a CSV's text

    def cell(self, column: int) -> str:
        """Give one cell. Some programs leave out a row's last cells if they are empty."""
        return self.cells[column] if column < len(self.cells) else ""


def read_text(data: bytes, file_name: str, encoding: str | None) -> tuple[str, str]:
    """Decode a CSV, and say from what. One that isn't Unicode is in `encoding`, or else in Windows's Western code page.

    Nothing tries to detect a code page: a list of names is too short for that, and the detectors mostly get it wrong.
    """
    if is_workbook(data):
        raise ArenaError(f"{file_name} is a workbook, not a CSV; {SAVE_AS_CSV}")
    _refuse_if_huge(data, file_name)
    text = unicode_text(data)
    if text is not None:
        return text, UNICODE
    try:
        return data.decode(encoding or WESTERN), encoding or WESTERN
    except LookupError:
        raise ArenaError(f"there is no encoding '{encoding}'; Windows's have names such as cp1250") from None
    except UnicodeError:
        raise unknown_encoding(file_name) from None


def unknown_encoding(where: str) -> ArenaError:
    return ArenaError(f"{where} is not in an encoding that Arena can be sure of; {SAVE_AS_CSV}", NameEncoding())


def separators(text: str) -> str:
    """List the separators that a CSV may use. Excel reads a first line such as `sep=;`, and some sites write one."""
    stated = re.match(r'"?sep=(.)', text, re.IGNORECASE)
    return stated[1] if stated else "," + "".join(separator for separator in ";\t|" if separator in text)


def read_rows(text: str, separator: str, file_name: str) -> list[Row]:
    """Read the rows that hold anything. Raises csv.Error."""
    lines = _Lines(text.rstrip("\x1a"))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows: list[Row] = []
    for _ in range(MAX_ROWS + 1):
        lines.skip_empty_rows()
        line = lines.number
        start = lines.position
        cells = next(reader, None)
        if cells is None:
            return rows
        row = Row(line, [_tidy(cell) for cell in cells], start)
        if any(row.cells):
            rows.append(row)
    raise ArenaError(f"{file_name} has more than {MAX_ROWS:,} rows; delete those below the last student")


class _Lines:
    """Feeds a CSV's lines to its reader. A spreadsheet may save a million empty rows, which this passes in one step."""

    def __init__(self, text: str) -> None:
        self._text = text
        self.position = 0
        self.number = 1  # of the next line

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        line = _LINE.match(self._text, self.position)
        if not line or not line[0]:
            raise StopIteration
        self.position = line.end()
        self.number += 1
        return line[0]

    def skip_empty_rows(self) -> None:
        text = self._text
        start = self.position
        empty = _EMPTY_CELLS.match(text, start)
        assert empty
        end = 1 + max(text.rfind("\n", start, empty.end()), text.rfind("\r", start, empty.end()))
        if end:
            self.position = end
            self.number += text.count("\n", start, end) + text.count("\r", start, end) - text.count("\r\n", start, end)


def is_workbook(data: bytes) -> bool:
    return data.startswith(_WORKBOOK_STARTS)


def read_sheets(data: bytes, file_name: str) -> dict[str, list[Row]]:
    """Read the rows that hold anything, of each sheet of a workbook that isn't hidden."""
    _refuse_if_huge(data, file_name)
    reader = [sys.executable, "-P", workbook_process.__file__]
    try:
        done = subprocess.run(reader, input=data, capture_output=True, check=True, timeout=_MOST_SECONDS_FOR_A_WORKBOOK)
    except subprocess.SubprocessError:
        raise ArenaError(
            f"{file_name} is a workbook that is damaged, or too large to read. In an .ods or an .xls, one stray cell "
            "far from the list makes it so; copy only the list's cells into a new workbook, and save that as .xlsx"
        ) from None
    answer = json.loads(done.stdout)
    if "error" in answer:
        raise ArenaError(f"{file_name} is a workbook that can't be read ({answer['error']}); {SAVE_AS_CSV}")
    return {name: _sheet_rows(sheet) for name, sheet in answer["sheets"].items()}


def _refuse_if_huge(data: bytes, file_name: str) -> None:
    if len(data) > MAX_SHEET_BYTES:
        raise ArenaError(f"{file_name} is larger than {MAX_SHEET_BYTES >> 20} MB, which no list of a class is")


def _sheet_rows(sheet: list[tuple[int, list[str]]]) -> list[Row]:
    """Tidy a sheet's numbered rows, and give each a cell for every column in which the sheet holds anything."""
    tidied = (Row(line, [_tidy(cell) for cell in cells]) for line, cells in sheet)
    rows = [row for row in tidied if any(row.cells)]
    columns = sorted({column for row in rows for column, cell in enumerate(row.cells) if cell})
    return [Row(row.line, [row.cell(column) for column in columns]) for row in rows]


def _tidy(cell: str) -> str:
    if not cell:
        return cell
    cell = unicodedata.normalize("NFC", re.sub("[\ufeff\u200b\u200e\u200f]", "", cell)).strip()
    return re.sub(r"""^="(.*)"$|^'(?=[\d=+@-])""", r"\1", cell)  # the two ways to keep 007 from becoming a number
