"""Reads a workbook from stdin, and writes its cells as JSON. It is run as a script, and imports nothing of Arena's.

The library lays a sheet out as one block, from its first cell to its last, and aborts if it can't have the memory. A
few kilobytes can ask for gigabytes, so this runs in a process of its own, under limits.
"""

import contextlib
import io
import json
import sys
from collections.abc import Iterable, Iterator

_MOST_CELLS = 1_000_000  # in all sheets together, with the empty ones before a sheet's last
_MOST_CHARACTERS = 20 << 20
_MOST_MEMORY = 170 << 20
_MOST_CPU_SECONDS = 2
_TOO_LARGE = 3


def _limit_this_process() -> None:
    """Set the limits that this system has. Windows has none, and macOS doesn't hold a process to that on memory."""
    if sys.platform == "win32":
        return
    import resource

    limits = {resource.RLIMIT_DATA: _MOST_MEMORY, resource.RLIMIT_CPU: _MOST_CPU_SECONDS, resource.RLIMIT_CORE: 0}
    for limit, most in limits.items():
        with contextlib.suppress(ValueError, OSError):  # It is lower already.
            resource.setrlimit(limit, (most, most))


def _read(data: bytes) -> dict[str, object]:
    """Give the `sheets` that aren't hidden, or else the library's `error`."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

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
                sheets[name] = list(_filled_rows(sheet.to_python(skip_empty_area=False)))
    except CalamineError as error:
        if "Cell limit" in str(error):  # its own, which is a hundred times as high
            sys.exit(_TOO_LARGE)
        return {"error": str(error)}
    return {"sheets": sheets}


def _filled_rows(sheet: Iterable[Iterable[object]]) -> Iterator[tuple[int, list[str]]]:
    """Give each row that holds anything, with its number, as far as its last filled cell."""
    for line, values in enumerate(sheet, 1):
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
