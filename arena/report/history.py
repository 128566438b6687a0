"""The standings after each finished run, in each format."""

import json

from msgspec.structs import asdict, astuple

from arena.report.formats import csv_table, percent, text_table
from arena.store.history import PastRow, PastStandings
from arena.text import to_the_minute


def render_history(history: list[PastStandings], style: str) -> str:
    if style == "json":
        tables = [{"time": each.time, "anchor": each.anchor, "bots": list(map(asdict, each.bots))} for each in history]
        return json.dumps({"tables": tables})
    if style == "csv":
        rows = [[number, each.time, *astuple(row)] for number, each in enumerate(history, 1) for row in each.bots]
        return csv_table(["table", "time", *PastRow.__struct_fields__], rows)
    earlier = [None, *history]
    return "\n\n".join(map(_as_text, history, earlier)) or "No run has finished since Arena began to keep a history."


def _as_text(past: PastStandings, earlier: PastStandings | None) -> str:
    before = {row.name: row for row in earlier.bots} if earlier else {}
    rows = [
        [
            str(row.rank),
            row.name,
            f"{row.elo:.0f} ± {(row.high - row.low) / 2:.0f}" if row.rated else "unrated",
            percent(row.wins, row.games),
            _change(row, before.get(row.name)) if earlier else "",
        ]
        for row in past.bots
    ]
    table = text_table(["Rank", "Bot", "Elo", "Win %", "Change"], rows, "rlrrl")
    return f"{to_the_minute(past.time)} UTC\n{table}"


def _change(row: PastRow, before: PastRow | None) -> str:
    if before is None:
        return "joined"
    climb = before.rank - row.rank
    moves = [f"{'up' if climb > 0 else 'down'} {abs(climb)}"] if climb else []
    return ", ".join(["new version"] * (row.hash != before.hash) + moves)
