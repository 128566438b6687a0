"""Reads a CSV as spreadsheets and course sites save it, or a workbook."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from arena.course.people.remedies import NameEncoding
from arena.errors import ArenaError
from arena.text import unicode_text

SAVE_AS_CSV = "in the spreadsheet, choose Save As and then CSV UTF-8"
UNICODE = "Unicode"
WESTERN = "cp1252"
MAX_SHEET_BYTES = 20 << 20
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx, .ods and .numbers; .xls


class Row(NamedTuple):
    line: int
    cells: list[str]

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
    return stated[1] if stated else ",;\t|"


def read_rows(text: str, separator: str) -> list[Row]:
    """Read the rows that hold anything. Raises csv.Error."""
    reader = csv.reader(io.StringIO(text.rstrip("\x1a"), newline=""), delimiter=separator, skipinitialspace=True)
    rows, line = [], 1
    for cells in reader:
        rows.append(Row(line, [_tidy(cell) for cell in cells]))
        line = reader.line_num + 1
    return [row for row in rows if any(row.cells)]


def is_workbook(data: bytes) -> bool:
    return data.startswith(_WORKBOOK_STARTS)


def read_sheets(data: bytes, file_name: str) -> dict[str, list[Row]]:
    """Read the rows that hold anything, of each sheet of a workbook that isn't hidden."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    _refuse_if_huge(data, file_name)
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
            sheets = {name: book.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in names}
    except CalamineError as error:
        raise ArenaError(f"{file_name} is a workbook that can't be read ({error}); {SAVE_AS_CSV}") from None
    return {name: _sheet_rows(sheet) for name, sheet in sheets.items()}


def _refuse_if_huge(data: bytes, file_name: str) -> None:
    if len(data) > MAX_SHEET_BYTES:
        raise ArenaError(f"{file_name} is larger than {MAX_SHEET_BYTES >> 20} MB, which no list of a class is")


def _sheet_rows(sheet: Iterable[Iterable[object]]) -> list[Row]:
    rows = (Row(line, [_cell_text(value) for value in values]) for line, values in enumerate(sheet, 1))
    return [row for row in rows if any(row.cells)]


def _cell_text(value: object) -> str:
    """A workbook keeps 15 digits of a number, so a longer id is spelt as a CSV spells one that has lost some."""
    return _tidy(f"{value:.15G}" if isinstance(value, float) else str(value))


def _tidy(cell: str) -> str:
    cell = unicodedata.normalize("NFC", re.sub("[\ufeff\u200b\u200e\u200f]", "", cell)).strip()
    return re.sub(r"""^="(.*)"$|^'(?=[\d=+@-])""", r"\1", cell)  # the two ways to keep 007 from becoming a number
