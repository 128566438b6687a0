"""Puts a league's past ratings on today's scale.

Only differences in Elo mean anything. An anchor that is set, changed or removed moves every rating alike, which would
look like a rise or a fall. So each past table is shifted to undo that.
"""

import bisect
from statistics import median
from typing import NamedTuple

from arena.contests.league.standings import Standing, Standings, as_past
from arena.intake.bots import name_key
from arena.schedule.schedule import Schedule
from arena.store.history import PastRow, PastStandings
from arena.store.labels import Labels, renamed_standings
from arena.store.reader import Version


class PastRun(NamedTuple):
    table: PastStandings
    shift: float | None  # to add to its ratings. None if it shares no bot with the tables after it.


def runs_until(standings: Standings, schedule: Schedule, history: list[PastStandings], labels: Labels) -> list[PastRun]:
    return on_todays_scale(history, renamed_standings(as_past(standings, schedule), labels.put_on))


def on_todays_scale(history: list[PastStandings], today: PastStandings) -> list[PastRun]:
    """Oldest first, and today's table last."""
    runs, anchor = [later := PastRun(today, 0.0)], row_of(today, today.anchor)
    for past in reversed(history):
        shift: float | None
        if anchor and (then := row_of(past, anchor.name)):
            shift = anchor.elo - then.elo
        elif _scale_of(past) == _scale_of(later.table):
            shift = later.shift
        else:
            shift = _shift_by_shared_bots(past, later)
        runs.append(run := PastRun(past, shift))
        later = later if shift is None else run
    return runs[::-1]


def row_of(table: PastStandings, name: str | None) -> PastRow | None:
    """None unless it was rated then."""
    key = name and name_key(name)
    return next((row for row in table.bots if row.rated and name_key(row.name) == key), None) if key else None


def _scale_of(table: PastStandings) -> tuple[str, float] | None:
    anchor = row_of(table, table.anchor)
    return (anchor.name, anchor.elo) if anchor else None


def _shift_by_shared_bots(past: PastStandings, later: PastRun) -> float | None:
    """A version is as strong as it ever was, so the versions that are in both tables tie them together."""
    after = {(row.name, row.hash): row.elo for row in later.table.bots if row.rated}
    gaps = [after[row.name, row.hash] - row.elo for row in past.bots if row.rated and (row.name, row.hash) in after]
    return median(gaps) + later.shift if gaps and later.shift is not None else None


def comparable_versions(
    versions: list[Version], name: str, row: Standing | None, schedule: Schedule, runs: list[PastRun]
) -> list[tuple[Version, bool]]:
    """Each with whether its rating could be put on today's scale. The current one's is that of its row."""
    bot, found = schedule.find_bot(name), []
    for stored in versions:
        if bot and stored.hash == bot.hash and row and row.rated:
            found.append((_as_it_stands(stored, row, schedule), True))
        else:
            moved = rescaled(stored, name, runs)
            found.append((moved or stored, moved is not None))
    return found


def _as_it_stands(current: Version, row: Standing, schedule: Schedule) -> Version:
    """A version's rating is stored only when a league's run ends: not during one, and never by a duel."""
    is_provisional = row.games < schedule.games_of(row.name)
    return current._replace(elo=row.elo, low=row.low, high=row.high, games=row.games, is_provisional=is_provisional)


def rescaled(version: Version, name: str, runs: list[PastRun]) -> Version | None:
    """A replaced version, with its rating on today's scale. None if it isn't known what scale that was measured on."""
    if version.elo is None or version.low is None or version.high is None:
        return version
    rows = ((at, row_of(runs[at].table, name)) for at in reversed(range(len(runs))))
    last, row = next(((at, row) for at, row in rows if row and row.hash == version.hash), (None, None))
    if last is not None and row and (row.elo, row.low, row.high) == (version.elo, version.low, version.high):
        shift = runs[last].shift
    else:  # It was last rated in an unfinished run, which is not kept. The runs on either side must agree.
        entered = bisect.bisect_left(runs, version.entered, hi=len(runs) - 1, key=lambda run: run.table.time)
        next_run = entered if last is None else min(last + 1, len(runs) - 1)
        after = runs[next_run]
        before = runs[next_run - 1] if next_run else PastRun(PastStandings("", []), after.shift)
        agree = (_scale_of(before.table), before.shift) == (_scale_of(after.table), after.shift)
        shift = after.shift if agree else None
    if shift is None:
        return None
    elo, low, high = (round(each + shift, 1) for each in (version.elo, version.low, version.high))
    return version._replace(elo=elo, low=low, high=high)
