"""Rows as text, Markdown or CSV. Whatever a cell holds, it stays text."""

import csv
import io
import re
from collections.abc import Sequence

import wcwidth
from tabulate import tabulate

from arena.rounding import percentage
from arena.text import printable

_MARKDOWN_SYNTAX = re.compile(r"[\\`*\[\]|~$#!@:]|(?<![^\W_])_|_(?![^\W_])|(?<=www)\.", re.IGNORECASE)
_HTML_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def text_table(header: Sequence[str], rows: Sequence[Sequence[str]], align: str) -> str:
    """`align` has an l or an r for each column."""
    return _tabulate([printable(cell) for cell in header], [list(map(printable, row)) for row in rows], align, "simple")


def same_width(names: Sequence[str]) -> list[str]:
    return [wcwidth.ljust(name, max(map(wcwidth.width, names))) for name in names]


def markdown_table(header: Sequence[str], rows: Sequence[Sequence[str]], align: str) -> str:
    return _tabulate(list(map(markdown_text, header)), [list(map(markdown_text, row)) for row in rows], align, "pipe")


def markdown_text(text: str) -> str:
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", printable(text)).translate(_HTML_ENTITIES)


def csv_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    """Numbers stay numbers. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    output = io.StringIO()
    csv.writer(output, lineterminator="\n").writerows([map(_csv_cell, row) for row in [header, *rows]])
    return output.getvalue().removesuffix("\n")


def _csv_cell(cell: object) -> object:
    if isinstance(cell, bool):
        return str(cell).lower()
    if not isinstance(cell, str):
        return cell
    # Where the list separator is a semicolon, a spreadsheet starts a new cell after one.
    cell = re.sub(r";(?=\s*[=+@-])", ";'", cell)
    return f"'{cell}" if cell.startswith(_FORMULA_STARTS) else cell


def _tabulate(header: list[str], rows: list[list[str]], align: str, style: str) -> str:
    sides = ["left" if side == "l" else "right" for side in align] if rows else None
    return tabulate(rows, header, tablefmt=style, colalign=sides, disable_numparse=True)


def percent(part: float, whole: float, digits: int = 1) -> str:
    """Write a part of a whole in percent. Only all or none of it shows as 100% or 0%."""
    return percentage(part / whole, digits) if whole else "-"
