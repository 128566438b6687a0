"""Reads the class lists and gradebooks that commands are given."""

from pathlib import Path

from arena.cli.common import warn_of
from arena.course.people.class_list import read_class_list
from arena.course.people.details import Details
from arena.course.people.spreadsheet import MAX_SHEET_BYTES


def sheet_bytes(path: Path) -> bytes:
    """Read a file or a pipe, but only so far that the reader can tell if it is too large."""
    with path.open("rb") as file:
        return file.read(MAX_SHEET_BYTES + 1)


def class_list_rows(path: Path, encoding: str | None) -> list[Details]:
    """Read a class list, and warn of what was assumed."""
    class_list = read_class_list(sheet_bytes(path), str(path), encoding)
    warn_of(class_list.notes)
    return class_list.rows
