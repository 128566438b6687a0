"""Reads a workbook from stdin, and writes its cells as JSON. It is run as a script, and imports nothing of Arena's.

The library lays a sheet out as one block, from its first cell to its last, and aborts if it can't have the memory. A
few kilobytes can ask for gigabytes, so this runs in a process of its own, under limits. It can't stream cells, so the
empty rows and columns of an .xlsx are taken out before it sees them.
"""

import contextlib
import io
import json
import re
import sys
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence

_MOST_CELLS = 1_000_000  # in all sheets together, with the empty ones before a sheet's last
_MOST_CHARACTERS = 20 << 20
_MOST_MEMORY = 170 << 20
_MOST_CPU_SECONDS = 2
_TOO_LARGE = 3

_MOST_BYTES_TO_REWRITE = 6 << 20  # of an .xlsx, unpacked. A larger one needs the CPU time for being read.
_EVERY_LINE = range(1, sys.maxsize)
_SHEET_PART = re.compile(r"xl/worksheets/[^/]+\.xml", re.IGNORECASE)
# A cell's start tag, as far as its column and row. One that closes itself holds nothing, and the library skips it.
_FILLED_CELL = re.compile(rb'(<(?:\w+:)?c\s(?![^<>]*/>)[^<>]*?\br=")([A-Z]{1,3})(\d{1,7})(?=")')
_CELL_WITHOUT_A_PLACE = re.compile(rb'<(?:\w+:)?c(?=[\s/>])(?![^<>]*\br="[A-Z]{1,3}\d{1,7}")')


def _limit_this_process() -> None:
    """Set the limits that this system has. Windows has none, and macOS doesn't hold a process to that on memory."""
    if sys.platform == "win32":
        return
    import resource

    limits = {resource.RLIMIT_DATA: _MOST_MEMORY, resource.RLIMIT_CPU: _MOST_CPU_SECONDS, resource.RLIMIT_CORE: 0}
    for limit, most in limits.items():
        with contextlib.suppress(ValueError, OSError):  # It is lower already.
            resource.setrlimit(limit, (most, most))


def _without_gaps(data: bytes) -> tuple[bytes, Sequence[int]]:
    """Move the cells of an .xlsx together, and list the line that each row was on. Other workbooks stay as they are."""
    parts = _parts_of(data)
    sheets = {name: xml for name, xml in parts.items() if _SHEET_PART.fullmatch(name)}
    # A cell that states no place follows the one before it, so nothing around it may move.
    if not sheets or any(map(_CELL_WITHOUT_A_PLACE.search, sheets.values())):
        return data, _EVERY_LINE

    columns = set()
    lines = set()
    for xml in sheets.values():
        for cell in _FILLED_CELL.finditer(xml):
            columns.add(cell[2])
            lines.add(int(cell[3]))
    columns_in_order = sorted(columns, key=lambda letters: (len(letters), letters))
    lines_in_order = sorted(lines)
    new_columns = {letters: _column_letters(number) for number, letters in enumerate(columns_in_order, 1)}
    new_rows = {line: b"%d" % number for number, line in enumerate(lines_in_order, 1)}

    def moved(cell: re.Match[bytes]) -> bytes:
        return cell[1] + new_columns[cell[2]] + new_rows[int(cell[3])]

    rewritten = io.BytesIO()
    with zipfile.ZipFile(rewritten, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, _FILLED_CELL.sub(moved, content) if name in sheets else content)
    return rewritten.getvalue(), lines_in_order


def _parts_of(data: bytes) -> dict[str, bytes]:
    """Unpack a workbook's XML. It gives nothing if that is large, or is no sound zip, which the library will say."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = [part for part in archive.infolist() if part.filename.lower().endswith((".xml", ".rels"))]
            if sum(part.file_size for part in parts) > _MOST_BYTES_TO_REWRITE:
                return {}
            return {part.filename: archive.read(part) for part in parts}
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        return {}


def _column_letters(number: int) -> bytes:
    """Spell a column: A for 1, and AA for 27."""
    letters = ""
    while number:
        number, last = divmod(number - 1, 26)
        letters = chr(ord("A") + last) + letters
    return letters.encode()


def _read(data: bytes) -> dict[str, object]:
    """Give the `sheets` that aren't hidden, or else the library's `error`."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    data, lines = _without_gaps(data)
    sheets = {}
    cells = 0
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            for name in [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]:
                sheet = book.get_sheet_by_name(name, load_merged_cells=False)
                last_row, last_column = sheet.end or (0, 0)
                cells += (last_row + 1) * (last_column + 1)
                if cells > _MOST_CELLS:
                    sys.exit(_TOO_LARGE)
                sheets[name] = list(_filled_rows(sheet.to_python(skip_empty_area=False), lines))
    except CalamineError as error:
        if "Cell limit" in str(error):  # its own, which is a hundred times as high
            sys.exit(_TOO_LARGE)
        return {"error": str(error)}
    return {"sheets": sheets}


def _filled_rows(sheet: Iterable[Iterable[object]], lines: Iterable[int]) -> Iterator[tuple[int, list[str]]]:
    """Give each row that holds anything, with its number, as far as its last filled cell."""
    for line, values in zip(lines, sheet, strict=False):
        cells = [_cell_text(value) for value in values]
        while cells and not cells[-1].strip():
            cells.pop()
        if cells:
            yield line, cells


def _cell_text(value: object) -> str:
    """Spell a cell. A workbook keeps 15 digits of a number, so a longer id is spelt as a CSV's that has lost some."""
    return f"{value:.15G}" if isinstance(value, float) else str(value)


def _main() -> None:
    _limit_this_process()
    answer = json.dumps(_read(sys.stdin.buffer.read()))
    if len(answer) > _MOST_CHARACTERS:
        sys.exit(_TOO_LARGE)
    sys.stdout.write(answer)


if __name__ == "__main__":
    _main()
