"""The standings and the head-to-head results, in each format."""

import dataclasses
import itertools
import json
import math
from collections.abc import Iterator, Sequence
from statistics import NormalDist
from typing import Any, NamedTuple

from arena.config.paths import LeaguePaths
from arena.contests.league.standings import Standing, Standings
from arena.files import write_whole
from arena.referee.block import BLOCK_DEALS
from arena.report.formats import csv_table, markdown_table, markdown_text, percent, text_table
from arena.store.history import PastRow
from arena.text import listing, plural, printable

FAULT_MEANINGS = {
    "start": "failed to start",
    "crash": "crashed",
    "timeout": "ran out of time",
    "memory": "went over its memory or threads",
    "protocol": "broke the protocol",
    "illegal": "made an illegal move",
}
_ERRORS_TO_TELL = 2.8  # A true gap of this many standard errors is found four times in five.
_HEADER = ["Rank", "Bot", "Elo", "Games", "Win %", "Faults", "Could rank", "Beats next", "Versions"]
_CSV_FIELDS = ["rank", "name", "elo", "low", "high", "games", "wins", "faults"]
_CSV_FIELDS += ["best_rank", "worst_rank", "beats_next", "versions"]


def render_standings(standings: Standings, paths: LeaguePaths, style: str = "text", *, cross: bool = False) -> str:
    if style == "json":
        return json.dumps(standings_json(standings, cross=cross))
    if style == "csv":
        return _cross_csv(standings) if cross else _league_csv(standings)
    header, rows = _cross_cells(standings) if cross else (_HEADER, [_cells(row) for row in standings.bots])
    align = "rl" + "r" * (len(header) - 2)
    notes = ["Each cell is how often the row finished ahead of the column."] if cross else []
    notes += caveats(standings)
    for row in standings.bots:
        if row.faults and not cross:
            notes.append(f"{fault_summary(row)}. See: {paths.command('stats', row.name)}")
    if style == "markdown":
        listed = "\n".join(f"- {markdown_text(note)}" for note in notes)
        parts = [f"# {markdown_text(title(standings))}", markdown_table(header, rows, align), listed]
    else:
        parts = [printable(title(standings)), text_table(header, rows, align), printable("\n".join(notes))]
    return "\n\n".join(filter(None, parts))


def write_standings_files(standings: Standings, paths: LeaguePaths) -> None:
    for name, style in ("table.md", "markdown"), ("table.csv", "csv"):
        write_whole(paths.results / name, f"{render_standings(standings, paths, style)}\n".encode())


def standings_csv(standings: Standings) -> str:
    """As a whole file."""
    return f"{_league_csv(standings)}\n"


def standings_json(standings: Standings, *, cross: bool = False) -> dict[str, Any]:
    shown = {
        "name": standings.name,
        "bots": [dataclasses.asdict(row) for row in standings.bots],
        "seats": standings.seats,
        "games": standings.games,
        "games_planned": standings.games_planned,
        "finished": standings.finished,
        "sandboxed": standings.sandboxed,
        "fixed_seed": standings.fixed_seed,
        "groups": standings.groups,
        "cycles": standings.cycles,
        "anchor": standings.anchor,
    }
    return shown | ({"cross": {"points": standings.pair_points, "games": standings.pair_games}} if cross else {})


def title(standings: Standings) -> str:
    marks = ["unfinished"] * (not standings.finished) + ["unsandboxed"] * (not standings.sandboxed)
    size = f"{len(standings.bots)} bots, {standings.seats} seats, {plural(standings.games, 'game')}"
    return f"{standings.name}: {size}" + "".join(f" [{mark}]" for mark in marks)


class _Caveat(NamedTuple):
    words: str
    advice: str = ""  # for the organiser, who can change the tournament file
    about: Sequence[str] = ()  # some bots, or else the whole league


def caveats(standings: Standings) -> Iterator[str]:
    """What a reader must know before trusting the order, and what the organiser can do about it."""
    return (f"{each.words} {each.advice}".strip() for each in _caveats(standings))


def public_caveats(standings: Standings) -> list[tuple[str, Sequence[str]]]:
    """Without the advice. Each comes with the bots that it is about, unless it is about all."""
    return [(each.words, each.about) for each in _caveats(standings)]


def _caveats(standings: Standings) -> Iterator[_Caveat]:
    if not standings.finished:
        yield _Caveat(f"Unfinished: {standings.games:,} of {standings.games_planned:,} games have been played.")
    if not standings.sandboxed:
        yield _Caveat("Played with --no-sandbox: nothing kept the bots from cheating.")
    if standings.fixed_seed:
        yield _Caveat("Played under a fixed seed: whoever can guess it can compute the dice.")
    if standings.anchor:
        yield _Caveat(f"Ratings and their intervals are measured from {standings.anchor}, which keeps its rating.")
    if games := standings.games_for_even_seating:
        words = "Who sits after whom is partly luck here, which widens the intervals."
        yield _Caveat(words, f"It evens out at games: {games}.")
    if games := standings.games_for_enough_legs:
        yield _Caveat(
            "The intervals are wide, as each bot has played too few legs (runs of up to 100 games) to tell its "
            "strength from its luck in a leg.",
            f"games: {games} would tell.",
        )
    yield from _too_close_to_tell(standings)
    if len(standings.groups) > 1:
        groups = listing([f"({listing(group)})" for group in standings.groups])
        yield _Caveat(f"Warning: these groups never met, so Elo compares bots only within each: {groups}.")
    for first, second, third in standings.cycles:
        words = f"Beyond chance, {first} beats {second}, {second} beats {third} and {third} beats {first}."
        yield _Caveat(words, about=(first, second, third))


def _too_close_to_tell(standings: Standings) -> Iterator[_Caveat]:
    """Of the highest two neighbours whose order is in doubt. Those that share a rank are in no order."""
    neighbours = itertools.pairwise(row for row in standings.bots if row.rated)
    pairs = ((one, other) for one, other in neighbours if one.rank != other.rank)
    close = next(((one, other) for one, other in pairs if (one.beats_next or 1) < 0.975), None)
    if close and standings.finished:
        one, other = close
        gap, errors = one.elo - other.elo, NormalDist().inv_cdf(one.beats_next or 0.5)
        if errors < _ERRORS_TO_TELL / 10:
            advice = "If they differ at all, a hundred times the games might not show it."
        else:
            block = BLOCK_DEALS * standings.seats
            games = math.ceil(standings.games_per_match * (_ERRORS_TO_TELL / errors) ** 2 / block) * block
            advice = f"If their gap of {gap:.0f} Elo is real, games: {games} would probably show it."
        yield _Caveat(f"The games can't tell {one.name} from {other.name}.", advice, (one.name, other.name))


def elo_text(row: Standing | PastRow) -> str:
    margin = max(1.0, (row.high - row.low) / 2) if row.high > row.low else 0  # Only an anchor has none.
    return f"{row.elo:.0f} ± {margin:.0f}" if row.rated else "unrated"


def rank_range(row: Standing) -> str:
    return str(row.best_rank) if row.best_rank == row.worst_rank else f"{row.best_rank}-{row.worst_rank}"


def confidence(chance: float | None) -> str:
    return "-" if chance is None else ">99%" if chance > 0.99 else f"{chance:.0%}"


def _cells(row: Standing) -> list[str]:
    played = [f"{row.games:,}", percent(row.wins, row.games), f"{row.faults:,}"]
    return [
        str(row.rank),
        row.name,
        elo_text(row),
        *played,
        rank_range(row),
        confidence(row.beats_next),
        str(row.versions),
    ]


def fault_summary(row: Standing) -> str:
    kinds = ", ".join(f"{FAULT_MEANINGS[kind]} ({kind}, {count:,})" for kind, count in row.faults_by_kind.items())
    return f"{row.name} faulted or forfeited {row.faults:,} of {row.games:,} games: it {kinds}"


def _league_csv(standings: Standings) -> str:
    marks = [standings.finished, standings.sandboxed]
    rows = [[*(getattr(row, field) for field in _CSV_FIELDS), *marks] for row in standings.bots]
    return csv_table([*_CSV_FIELDS, "finished", "sandboxed"], rows)


def _cross_cells(standings: Standings) -> tuple[list[str], list[list[str]]]:
    rows = [
        [str(row.rank), row.name, *(percent(*cell) for cell in zip(points, games, strict=True))]
        for row, points, games in zip(standings.bots, standings.pair_points, standings.pair_games, strict=True)
    ]
    return ["Rank", "Bot", *(row.name for row in standings.bots)], rows


def _cross_csv(standings: Standings) -> str:
    rows = [
        [row.name, *(round(won / played, 4) if played else None for won, played in zip(points, games, strict=True))]
        for row, points, games in zip(standings.bots, standings.pair_points, standings.pair_games, strict=True)
    ]
    return csv_table(["name", *(row.name for row in standings.bots)], rows)
