"""The ways on from a class list or a gradebook that can't be read as it is."""

from dataclasses import dataclass

from arena.errors import Remedy


@dataclass(frozen=True)
class NameEncoding(Remedy):
    """Give the sheet again, and say which code page it is in."""


@dataclass(frozen=True)
class ChooseColumn(Remedy):
    """Give the gradebook again, with one of these headings as the column for the marks."""

    headings: tuple[str, ...]


@dataclass(frozen=True)
class ExportAgain(Remedy):
    """Fetch the gradebook from the course site again, since this copy has been emptied."""

    file_name: str


@dataclass(frozen=True)
class OverwriteCells(Remedy):
    """Fill the gradebook again, and replace the values that Arena didn't write."""


@dataclass(frozen=True)
class PlayTheFinalFirst(Remedy):
    """Play a final, for the gradebook's marks to rest on."""


@dataclass(frozen=True)
class FillFromTheLeague(Remedy):
    """Fill the gradebook with the marks of the league as it is now."""
