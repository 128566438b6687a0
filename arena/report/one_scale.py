"""Puts a league's past ratings on today's scale.

Only differences in Elo mean anything. Every rating moves alike when the field improves, and when an anchor is set,
edited or removed. But a version is as strong as it ever was, so the versions that two tables share tie them together.
"""

from statistics import median
from typing import NamedTuple

from msgspec.structs import replace

from arena.contests.league.standings import Standing, Standings, as_past
from arena.game.rules import RULE_KEYS
from arena.intake.bots import name_key
from arena.schedule.schedule import Schedule
from arena.store.history import PastRow, PastStandings, Terms
from arena.store.labels import Labels, renamed_standings
from arena.store.reader import Version


class PastRun(NamedTuple):
    table: PastStandings  # with its ratings on today's scale, or as they were if there is no `shift`
    shift: float | None  # what has been added to them. None if no version ties it to the tables after it.


def runs_until(standings: Standings, schedule: Schedule, history: list[PastStandings], labels: Labels) -> list[PastRun]:
    """List the finished runs on the scale of these standings, which come last."""
    return on_todays_scale(history, renamed_standings(as_past(standings, schedule), labels.put_on))


def on_todays_scale(history: list[PastStandings], today: PastStandings) -> list[PastRun]:
    """Move each past table to today's scale. The oldest comes first, and today's last."""
    # Until a new run has rated somebody, the scale is that of the last one.
    scale = history[-1] if history and not any(row.rated for row in today.bots) else today
    anchor = row_of(scale, scale.anchor)
    known = _yardsticks(scale)
    runs = [PastRun(today, 0.0)]
    for past in reversed(history):
        anchor_then = row_of(past, scale.anchor)
        if past.results == scale.results:
            gaps = [0.0]
        elif anchor and anchor_then and anchor_then.hash == anchor.hash:
            gaps = [anchor.elo - anchor_then.elo]
        else:
            gaps = [known[version] - elo for version, elo in _yardsticks(past).items() if version in known]
        if gaps:
            shift = round(median(gaps), 1)
            moved = replace(past, bots=[_moved(row, shift) for row in past.bots])
            known = _yardsticks(moved) | known  # A version's latest rating holds, so that errors don't add up.
            runs.append(PastRun(moved, shift))
        else:
            runs.append(PastRun(past, None))
    return runs[::-1]


def row_of(table: PastStandings, name: str | None) -> PastRow | None:
    """Find a bot's row, if it was rated then."""
    key = name and name_key(name)
    return next((row for row in table.bots if row.rated and name_key(row.name) == key), None) if key else None


def _yardsticks(table: PastStandings) -> dict[tuple[str, str], float]:
    """Give the ratings by name and hash. That of a bot that won every game, or none, is too rough to measure by."""
    return {(row.name, row.hash): row.elo for row in table.bots if row.rated and 0 < row.wins < row.games}


def _moved(row: PastRow, shift: float) -> PastRow:
    if not row.rated or not shift:
        return row
    return replace(row, elo=round(row.elo + shift, 1), low=round(row.low + shift, 1), high=round(row.high + shift, 1))


def changed_terms(before: Terms, after: Terms) -> str:
    """Say which seats, rules and limits differ. It is empty if none does."""

    def spelt(value: object) -> str:
        return "off" if value is None or value is False else "on" if value is True else str(value)

    changed = (key for key in after if key in before and before[key] != after[key])
    return "; ".join(f"{key} went from {spelt(before[key])} to {spelt(after[key])}" for key in changed)


def comparable_versions(
    versions: list[Version], name: str, row: Standing | None, schedule: Schedule, runs: list[PastRun]
) -> list[tuple[Version, bool]]:
    """Give each version with whether its rating is on today's scale. The current one's is that of its row."""
    bot = schedule.find_bot(name)
    found = []
    for stored in versions:
        if bot and stored.hash == bot.hash and row and row.rated:
            # A version's rating is stored only when a league's run ends: not during one, and never by a duel.
            found.append((_rated_as(stored, row, is_provisional=row.games < schedule.games_of(row.name)), True))
        else:
            moved = rescaled(stored, name, runs)
            found.append((moved or stored, moved is not None))
    return found


def rescaled(version: Version, name: str, runs: list[PastRun]) -> Version | None:
    """Rate a replaced version as its last finished run did. Give None if that can't be compared with today's."""
    if version.elo is None:
        return version
    for run in reversed(runs):
        row = row_of(run.table, name)
        if row and row.hash == version.hash:
            is_comparable = run.shift is not None and _is_the_same_game(run.table.terms, runs[-1].table.terms)
            return _rated_as(version, row, is_provisional=False) if is_comparable else None
    return None


def _is_the_same_game(then: Terms, today: Terms) -> bool:
    return all(then[key] == today[key] for key in ("seats", *RULE_KEYS) if key in then)


def _rated_as(version: Version, row: Standing | PastRow, *, is_provisional: bool) -> Version:
    return version._replace(elo=row.elo, low=row.low, high=row.high, games=row.games, is_provisional=is_provisional)
