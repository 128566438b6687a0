"""Reads a CSV as spreadsheets and course sites save it, or a workbook."""

import csv
import io
import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

from arena.errors import ArenaError
from arena.text import unicode_text

SAVE_AS_CSV = "in the spreadsheet, choose Save As and then CSV UTF-8"
WESTERN = "cp1252"
_MAX_BYTES = 20 << 20
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx, .ods and .numbers; .xls


class Row(NamedTuple):
    line: int
    cells: list[str]


def read_text(path: Path, encoding: str | None = None) -> tuple[str, str]:
    """The text and its encoding. A file that isn't Unicode is in `encoding`, or else in Windows's Western code page.

    Nothing tries to detect a code page: a list of names is too short for that, and the detectors mostly get it wrong.
    """
    with path.open("rb") as file:
        data = file.read(_MAX_BYTES + 1)
    if data.startswith(_WORKBOOK_STARTS):
        raise ArenaError(f"{path} is a workbook, not a CSV; {SAVE_AS_CSV}")
    if len(data) > _MAX_BYTES:
        raise ArenaError(f"{path} is larger than {_MAX_BYTES >> 20} MB, which no class list is")
    if (text := unicode_text(data)) is not None:
        return text, "Unicode"
    try:
        return data.decode(encoding or WESTERN), encoding or WESTERN
    except LookupError:
        raise ArenaError(f"there is no encoding '{encoding}'; Windows's have names such as cp1250") from None
    except UnicodeError:
        raise unknown_encoding(str(path)) from None


def unknown_encoding(where: str) -> ArenaError:
    return ArenaError(
        f"{where} is not in an encoding that Arena can be sure of; {SAVE_AS_CSV}, or name its code page with "
        "--encoding, such as cp1250 (Central European), cp1251 (Cyrillic) or mac_roman"
    )


def separators(text: str) -> str:
    """Those that the file may use. Excel reads a first line such as `sep=;`, and some sites write one."""
    stated = re.match(r'"?sep=(.)', text, re.IGNORECASE)
    return stated[1] if stated else ",;\t|"


def read_rows(text: str, separator: str) -> list[Row]:
    """The rows that hold anything. Raises csv.Error."""
    reader = csv.reader(io.StringIO(text.rstrip("\x1a"), newline=""), delimiter=separator, skipinitialspace=True)
    rows, line = [], 1
    for cells in reader:
        rows.append(Row(line, [_tidy(cell) for cell in cells]))
        line = reader.line_num + 1
    return [row for row in rows if any(row.cells)]


def is_workbook(path: Path) -> bool:
    if not path.is_file():  # A pipe can be read only once.
        return False
    with path.open("rb") as file:
        return file.read(4) in _WORKBOOK_STARTS


def read_sheets(path: Path) -> dict[str, list[Row]]:
    """The rows that hold anything, of each sheet that isn't hidden."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
            sheets = {name: book.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in names}
    except CalamineError as error:
        raise ArenaError(f"{path} is a workbook that can't be read ({error}); {SAVE_AS_CSV}") from None
    return {
        name: [Row(line, texts) for line, cells in enumerate(sheet, 1) if any(texts := list(map(_cell_text, cells)))]
        for name, sheet in sheets.items()
    }


def _cell_text(value: object) -> str:
    """A workbook keeps 15 digits of a number, so a longer id is spelt as a CSV spells one that has lost some."""
    return _tidy(f"{value:.15G}" if isinstance(value, float) else str(value))


def _tidy(cell: str) -> str:
    cell = unicodedata.normalize("NFC", re.sub("[\ufeff\u200b\u200e\u200f]", "", cell)).strip()
    return re.sub(r"""^="(.*)"$|^'(?=[\d=+@-])""", r"\1", cell)  # the two ways to keep 007 from becoming a number
