"""One list of columns gives a record's rows in every format."""

from typing import NamedTuple

from arena.report.columns import Column, as_csv, as_json_rows, as_markdown, as_text


class Work(NamedTuple):
    name: str
    games: int
    note: str | None


RECORDS = [Work("=Ada", 1200, None), Work("B|o\x1b", 7, "late")]
COLUMNS = [
    Column("name", "Name"),
    Column("games", "Games", text=lambda work: f"{work.games:,}", align="right"),
    Column("late", value=lambda work: work.note == "late"),
    Column(heading="Note", value=lambda work: work.note),
]


def test_a_person_sees_the_columns_that_have_a_heading():
    assert as_text(COLUMNS, RECORDS).splitlines() == [
        "Name       Games  Note",
        "-------  -------  ------",
        "=Ada       1,200",
        "B|o\\x1b        7  late",
    ]
    cells = [cell.strip() for cell in as_markdown(COLUMNS, RECORDS).splitlines()[-1].split(" | ")]
    assert cells == ["| B\\|o\\\\x1b", "7", "late   |"]


def test_a_program_gets_the_columns_that_have_a_key():
    assert as_csv(COLUMNS, RECORDS[:1]) == "name,games,late\n'=Ada,1200,false"
    assert as_json_rows(COLUMNS, RECORDS) == [
        {"name": "=Ada", "games": 1200, "late": False},
        {"name": "B|o\x1b", "games": 7, "late": True},
    ]


def test_no_records_still_give_a_header():
    assert as_csv(COLUMNS, []) == "name,games,late"
    assert as_text(COLUMNS, []).splitlines()[0].split() == ["Name", "Games", "Note"]
    assert as_json_rows(COLUMNS, []) == []
