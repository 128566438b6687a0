"""The season as drawings: the leaders' ratings, and one bot's rating and rank. Positions are SVG lengths."""

import itertools
from collections.abc import Callable, Iterable
from typing import NamedTuple

from arena.contests.league.standings import Standing
from arena.report.one_scale import PastRun, changed_terms, row_of
from arena.store.history import PastRow
from arena.web.site.charts import Axis

_MOST_POINTS = 60
_LEADERS = 5  # The page has as many colours and shapes.


class Dot(NamedTuple):
    time: str
    rank: int
    elo: float
    is_new_version: bool
    follows: bool  # The bot was in the run before this one too.
    x: str
    y: str
    y_low: str  # the ends of its interval
    y_high: str


class RuleChange(NamedTuple):
    x: str
    time: str  # of the first run under the new rules
    words: str


class Drawing(NamedTuple):
    lines: dict[str, list[Dot]]  # by bot
    ticks: list[tuple[int, str]]
    changes: list[RuleChange]
    start: str
    end: str
    is_rescaled: bool
    has_unknown_rules: bool
    runs_left_out: int  # They are on another scale.


def leaders_drawing(runs: list[PastRun], standings: list[Standing]) -> Drawing | None:
    """Of the bots that lead today. One run makes no drawing."""
    leaders = [row.name for row in standings if row.rated][:_LEADERS]
    return _ratings(runs, leaders, with_intervals=False)


def bot_drawings(runs: list[PastRun], name: str) -> dict[str, Drawing]:
    """By title."""
    ratings = _ratings(runs, [name], with_intervals=True)
    if not ratings:
        return {}
    runs = _their_runs(runs, [name])
    last = max(2, *(len(run.table.bots) for run in runs))
    ticks = sorted({1, (1 + last) // 2, last})
    return {"Elo": ratings, "Rank": _drawing(runs, [name], Axis(1, last), ticks, lambda row: (row.rank,) * 3)}


def _their_runs(runs: list[PastRun], names: list[str]) -> list[PastRun]:
    """The finished runs, from the first that had one of these bots."""
    finished = [run for run in runs[:-1] if run.shift is not None]
    return list(itertools.dropwhile(lambda run: not any(row_of(run.table, name) for name in names), finished))


def _ratings(all_runs: list[PastRun], names: list[str], *, with_intervals: bool) -> Drawing | None:
    def values(row: PastRow) -> tuple[float, ...]:
        return (row.elo, row.low, row.high) if with_intervals else (row.elo,) * 3

    runs = _their_runs(all_runs, names)
    if len(runs) < 2:
        return None
    rows = (row_of(runs[at].table, name) for at in _sample(runs) for name in names)
    drawn = [values(row) for row in rows if row]
    axis = Axis.around([(low, high) for _, low, high in drawn])
    left_out = sum(run.shift is None and any(row_of(run.table, name) for name in names) for run in all_runs)
    return _drawing(runs, names, Axis(axis.high, axis.low), axis.ticks, values)._replace(runs_left_out=left_out)


def _sample(runs: list[PastRun]) -> list[int]:
    count = min(len(runs), _MOST_POINTS)
    return [step * (len(runs) - 1) // (count - 1) for step in range(count)]


def _drawing(
    runs: list[PastRun],
    names: list[str],
    downwards: Axis,
    ticks: Iterable[int],
    values: Callable[[PastRow], tuple[float, ...]],
) -> Drawing:
    """Runs are evenly spaced, as uploads come in bursts."""
    sample = _sample(runs)
    across = Axis(0, len(sample) - 1)
    lines: dict[str, list[Dot]] = {}
    for name in names:
        rows = [(step, runs[at], row) for step, at in enumerate(sample) if (row := row_of(runs[at].table, name))]
        for (step_before, _, before), (step, run, row) in zip([*rows[:1], *rows], rows, strict=False):
            facts = run.table.time, row.rank, row.elo, row.hash != before.hash, step == step_before + 1
            lines.setdefault(name, []).append(Dot(*facts, across.at(step), *map(downwards.at, values(row))))
    changes = [
        RuleChange(across.at(step + 0.5), after.table.time, words)
        for step, (start, end) in enumerate(itertools.pairwise(sample))
        for before, after in itertools.pairwise(runs[start : end + 1])
        if (words := changed_terms(before.table.terms, after.table.terms))
    ]
    return Drawing(
        lines,
        [(tick, downwards.at(tick)) for tick in ticks],
        changes,
        runs[0].table.time,
        runs[-1].table.time,
        is_rescaled=any(run.shift for run in runs),
        has_unknown_rules=not all(run.table.terms for run in runs),
        runs_left_out=0,
    )
