"""The standings as the terminal shows them, and as the results folder keeps them."""

import json

from arena.config.paths import LeaguePaths
from arena.contests.league.standings import Standings
from arena.files import write_whole
from arena.report.columns import as_csv, as_markdown, as_text
from arena.report.formats import markdown_text
from arena.report.standings import caveats, cross_columns, fault_summary, league_columns, standings_json, title
from arena.terminal.commands import command_on
from arena.text import printable


def render_standings(standings: Standings, paths: LeaguePaths, style: str = "text", *, cross: bool = False) -> str:
    """Render the league's table, or with `cross` each bot's results against each other, in one of the formats."""
    if style == "json":
        return json.dumps(standings_json(standings, cross=cross))
    columns = cross_columns(standings) if cross else league_columns(standings)
    if style == "csv":
        return as_csv(columns, standings.bots)
    notes = _notes(standings, paths, cross)
    if style == "markdown":
        listed = "\n".join(f"- {markdown_text(note)}" for note in notes)
        parts = [f"# {markdown_text(title(standings))}", as_markdown(columns, standings.bots), listed]
    else:
        parts = [printable(title(standings)), as_text(columns, standings.bots), printable("\n".join(notes))]
    return "\n\n".join(filter(None, parts))


def write_standings_files(standings: Standings, paths: LeaguePaths) -> None:
    """Write table.md and table.csv into the results folder."""
    for name, style in ("table.md", "markdown"), ("table.csv", "csv"):
        write_whole(paths.results / name, f"{render_standings(standings, paths, style)}\n".encode())


def _notes(standings: Standings, paths: LeaguePaths, cross: bool) -> list[str]:
    if cross:
        return ["Each cell is how often the row finished ahead of the column.", *caveats(standings)]
    faults = [
        f"{fault_summary(row)}. See: {command_on(paths, 'stats', row.name)}" for row in standings.bots if row.faults
    ]
    return [*caveats(standings), *faults]
