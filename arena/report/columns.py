"""Turns records into rows of text, Markdown, CSV or JSON, by one list of columns."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Generic, Literal, TypeVar

from arena.report.formats import csv_table, markdown_table, text_table

Record = TypeVar("Record")


@dataclass(frozen=True)
class Column(Generic[Record]):
    """One fact about a record. With a `key` it is in CSV and JSON, and with a `heading` in text and Markdown.

    `value` gives the fact for a program, and is by default the record's attribute named `key`.
    `text` gives it for a person, and is by default the value as a string, or nothing for None.
    """

    key: str = ""
    heading: str = ""
    _: KW_ONLY
    value: Callable[[Record], object] | None = None
    text: Callable[[Record], str] | None = None
    align: Literal["left", "right"] = "left"

    def value_of(self, record: Record) -> object:
        return self.value(record) if self.value else getattr(record, self.key)

    def text_of(self, record: Record) -> str:
        if self.text:
            return self.text(record)
        value = self.value_of(record)
        return "" if value is None else str(value)


def as_text(columns: Sequence[Column[Record]], records: Iterable[Record]) -> str:
    """Lay out the columns that have a heading as a table of plain text."""
    return text_table(*_for_a_person(columns, records))


def as_markdown(columns: Sequence[Column[Record]], records: Iterable[Record]) -> str:
    """Lay out the columns that have a heading as a Markdown table."""
    return markdown_table(*_for_a_person(columns, records))


def as_csv(columns: Sequence[Column[Record]], records: Iterable[Record]) -> str:
    """Write the columns that have a key as CSV, with no newline at the end."""
    keyed = [column for column in columns if column.key]
    rows = [[column.value_of(record) for column in keyed] for record in records]
    return csv_table([column.key for column in keyed], rows)


def as_json_rows(columns: Sequence[Column[Record]], records: Iterable[Record]) -> list[dict[str, object]]:
    """Make a dict of each record, from the columns that have a key, ready for `json.dumps`."""
    keyed = [column for column in columns if column.key]
    return [{column.key: column.value_of(record) for column in keyed} for record in records]


def _for_a_person(
    columns: Sequence[Column[Record]], records: Iterable[Record]
) -> tuple[list[str], list[list[str]], str]:
    """Return the header, the rows and the alignment that a table in `formats` takes."""
    headed = [column for column in columns if column.heading]
    rows = [[column.text_of(record) for column in headed] for record in records]
    alignment = "".join(column.align[0] for column in headed)
    return [column.heading for column in headed], rows, alignment
