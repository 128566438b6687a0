"""The standings after each finished run, in each format."""

import json

from msgspec.structs import asdict

from arena.report.columns import Column, as_csv, as_json_rows, as_text
from arena.report.formats import percent
from arena.store.history import PastRow, PastStandings
from arena.text import to_the_minute


class _Line(PastRow, frozen=True, kw_only=True):
    """A bot's row, with the table that it is in and what has changed since the table before."""

    table: int
    time: str
    change: str


def _elo(line: _Line) -> str:
    return f"{line.elo:.0f} ± {(line.high - line.low) / 2:.0f}" if line.rated else "unrated"


_COLUMNS: list[Column[_Line]] = [
    Column("rank", "Rank", align="right"),
    Column("name", "Bot"),
    Column("elo", "Elo", text=_elo, align="right"),
    Column("low"),
    Column("high"),
    Column("games"),
    Column("wins", "Win %", text=lambda line: percent(line.wins, line.games), align="right"),
    Column("faults"),
    Column("rated"),
    Column("hash"),
    Column(heading="Change", text=lambda line: line.change),
]


def render_history(history: list[PastStandings], style: str) -> str:
    """Render every past table as text, CSV or JSON."""
    tables = [(past, _lines(history, position)) for position, past in enumerate(history)]
    if style == "json":
        shown = [
            {"time": past.time, "anchor": past.anchor, "bots": as_json_rows(_COLUMNS, lines)} for past, lines in tables
        ]
        return json.dumps({"tables": shown})
    if style == "csv":
        all_lines = [line for _, lines in tables for line in lines]
        return as_csv([Column("table"), Column("time"), *_COLUMNS], all_lines)
    if not history:
        return "No run has finished since Arena began to keep a history."
    return "\n\n".join(f"{to_the_minute(past.time)} UTC\n{as_text(_COLUMNS, lines)}" for past, lines in tables)


def _lines(history: list[PastStandings], position: int) -> list[_Line]:
    """List the rows of one past table. In the first table, nothing is a change."""
    past = history[position]
    before = {row.name: row for row in history[position - 1].bots} if position else {}
    lines = []
    for row in past.bots:
        change = _change(row, before.get(row.name)) if position else ""
        lines.append(_Line(**asdict(row), table=position + 1, time=past.time, change=change))
    return lines


def _change(row: PastRow, before: PastRow | None) -> str:
    if before is None:
        return "joined"
    changes = []
    if row.hash != before.hash:
        changes.append("new version")
    if row.rank < before.rank:
        changes.append(f"up {before.rank - row.rank}")
    elif row.rank > before.rank:
        changes.append(f"down {row.rank - before.rank}")
    return ", ".join(changes)
