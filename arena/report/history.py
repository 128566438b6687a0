"""The standings after each finished run, in each format."""

import json

from msgspec.structs import asdict

from arena.report.columns import Column, as_csv, as_json_rows, as_text
from arena.report.formats import percent
from arena.report.one_scale import PastRun, changed_terms
from arena.report.standings import elo_text
from arena.store.history import PastRow
from arena.text import to_the_minute


class _Line(PastRow, frozen=True, kw_only=True):
    """A bot's row, with the table that it is in and what has changed since the table before."""

    table: int
    time: str
    change: str
    shift: float | None


_COLUMNS: list[Column[_Line]] = [
    Column("rank", "Rank", align="right"),
    Column("name", "Bot"),
    Column("elo", "Elo", text=elo_text, align="right"),
    Column("low"),
    Column("high"),
    Column("games"),
    Column("wins", "Win %", text=lambda line: percent(line.wins, line.games), align="right"),
    Column("faults"),
    Column("rated"),
    Column("hash"),
    Column(heading="Change", text=lambda line: line.change),
]


def render_history(runs: list[PastRun], style: str) -> str:
    """Render the finished runs' tables as text, CSV or JSON."""
    tables = [_lines(runs, position) for position in range(len(runs))]
    if style == "json":
        shown = [
            {"time": past.time, "anchor": past.anchor, "shift": shift, "bots": as_json_rows(_COLUMNS, lines)}
            for (past, shift), lines in zip(runs, tables, strict=True)
        ]
        return json.dumps({"tables": shown})
    if style == "csv":
        all_lines = [line for lines in tables for line in lines]
        return as_csv([Column("table"), Column("time"), *_COLUMNS, Column("shift")], all_lines)
    if not runs:
        return "No run has finished since Arena began to keep a history."
    headed = (f"{_heading(runs, position)}\n{as_text(_COLUMNS, lines)}" for position, lines in enumerate(tables))
    return "\n\n".join(headed)


def _heading(runs: list[PastRun], position: int) -> str:
    """Say when a run finished, and what a reader must know to compare it with the others."""
    past, shift = runs[position]
    lines = [f"{to_the_minute(past.time)} UTC"]
    new_rules = changed_terms(runs[position - 1].table.terms, past.terms) if position else ""
    if new_rules:
        lines.append(f"New rules: {new_rules}.")
    if shift is None:
        lines.append("These ratings are on the scale of their day. No unchanged bot ties them to today's.")
    elif round(shift):
        lines.append(f"These ratings have been moved by {shift:+.0f} to today's scale.")
    return "\n".join(lines)


def _lines(runs: list[PastRun], position: int) -> list[_Line]:
    """List the rows of one past table. In the first table, nothing is a change."""
    past, shift = runs[position]
    before = {row.name: row for row in runs[position - 1].table.bots} if position else {}
    lines = []
    for row in past.bots:
        change = _change(row, before.get(row.name)) if position else ""
        lines.append(_Line(**asdict(row), table=position + 1, time=past.time, change=change, shift=shift))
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
