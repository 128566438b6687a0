"""Opens a final, so that each figure of a mark can be traced to its games."""

from collections.abc import Iterator
from typing import NamedTuple

from arena.contests.final.games import (
    all_games_of,
    counting_games_of,
    parts_of_final,
    standings_of,
)
from arena.contests.league.standings import Standings
from arena.course.marks.grading import compute_grades
from arena.course.marks.results import Result
from arena.course.marks.verdicts import Beats
from arena.intake.bots import name_key
from arena.league import OpenLeague
from arena.report.stats import Stats, stats_in
from arena.schedule.schedule import Schedule
from arena.store.games import PlayedGame, games_in
from arena.store.reader import Store


class FinalTable(NamedTuple):
    standings: Standings
    played_apart: list[str]  # bots of which another version has played against this field


class FinalStats(NamedTuple):
    stats: Stats
    beats: dict[str, Beats]


def table_of_final(league: OpenLeague, number: int) -> FinalTable:
    with league.results() as (store, _):
        first, *later = parts_of_final(store, number)
        with counting_games_of(store, first):
            standings = standings_of(store, first)
    return FinalTable(standings, sorted({part.schedule.bots[part.graded[0]].name for part in later}))


def stats_of_final(league: OpenLeague, number: int, name: str) -> FinalStats:
    """Give a bot's statistics in a final: those of the version whose mark counts."""
    with league.results() as (store, schedule):
        result = _result_that_counts(league, store, schedule, number, name)
        part = result.part if result and result.part else parts_of_final(store, number)[0]
        with counting_games_of(store, part):
            stats = stats_in(store, part.schedule, standings_of(store, part), result.bot.name if result else name)
    return FinalStats(stats, result.beats if result else {})


def games_of_final(league: OpenLeague, number: int) -> Iterator[PlayedGame]:
    """Stream every game that a rating or a verdict of the final rests on."""
    with league.results() as (store, _):
        yield from games_in(store, all_games_of(store, parts_of_final(store, number)))


def _result_that_counts(league: OpenLeague, store: Store, schedule: Schedule, number: int, name: str) -> Result | None:
    grades = compute_grades(league, store, schedule, (), final=number, under_its_own_baselines=True)
    return next((grade.result for grade in grades.rows if name_key(grade.bot) == name_key(name)), None)
