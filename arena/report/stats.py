"""One bot's statistics beside the field's, with its faults and its versions."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from arena.config.yaml_file import suggestion
from arena.contests.league.standings import Standing, Standings, compute_standings, rivals_of
from arena.errors import ArenaError
from arena.intake.bots import name_key
from arena.referee.block import Identity, Limits
from arena.referee.records import Notes
from arena.report.bot_log import FaultGroup, fault_groups, latest_log, notes_of
from arena.report.habits import Habits, HabitSample
from arena.report.one_scale import comparable_versions, runs_until
from arena.report.stages import Stage, results_by_stage
from arena.schedule.schedule import Schedule
from arena.store.games import games_in
from arena.store.reader import Store, StoredBlock, Version

LOG_LINES = 10


class AgainstRival(NamedTuple):
    name: str
    games: int
    points: float  # one for each game finished ahead, and half for a shared place
    lost_game: str | None


class Stats(NamedTuple):
    bot: Identity
    standings: Standings
    row: Standing
    own: Habits
    field: Habits
    rivals: list[AgainstRival]
    stages: list[Stage]
    notes: list[Notes]
    limits: Limits
    faults: list[FaultGroup]
    log: str
    versions: list[tuple[Version, bool]]  # each with whether its rating is on today's scale


class FormerBot(NamedTuple):
    name: str
    versions: list[tuple[Version, bool]]


def bot_named(schedule: Schedule, name: str) -> Identity:
    if bot := schedule.find_bot(name):
        return bot
    fix = suggestion(name, [bot.name for bot in schedule.bots])
    raise ArenaError(f"the league, as it was played, has no bot named '{name}'; {fix}")


def read_stats(store: Store, schedule: Schedule, name: str) -> Stats | FormerBot:
    versions = store.versions().get(name_key(name), [])
    standings = compute_standings(store, schedule)
    runs = runs_until(standings, schedule, store.history(), store.labels)
    if versions and not schedule.find_bot(name):
        return FormerBot(name, comparable_versions(versions, name, None, schedule, runs))
    stats = stats_in(store, schedule, standings, name)
    return stats._replace(versions=comparable_versions(versions, stats.bot.name, stats.row, schedule, runs))


def stats_in(store: Store, schedule: Schedule, standings: Standings, name: str) -> Stats:
    """Give a bot's statistics in the games of a schedule, which may be a final's. They list no versions."""
    bot = bot_named(schedule, name)
    row = next(row for row in standings.bots if row.name == bot.name)
    blocks = store.blocks_of(schedule, bot.name)
    sample = HabitSample(schedule)
    notes = notes_of(store, blocks, bot)
    return Stats(
        bot,
        standings,
        row,
        own=sample.own(store, bot.name),
        field=sample.field(store, without=bot.name),
        rivals=list(_rivals(store, standings, row, blocks)),
        stages=results_by_stage(store, schedule, blocks, bot.name),
        notes=[each for _, each in notes],
        limits=schedule.conditions.limits,
        faults=fault_groups(store, row, bot, notes),
        log=latest_log(notes),
        versions=[],
    )


def _rivals(store: Store, standings: Standings, row: Standing, blocks: list[StoredBlock]) -> Iterator[AgainstRival]:
    for rival, (won, played) in rivals_of(standings, row):
        shared = (stored for stored in blocks if any(bot.name == rival.name for bot in stored.block.bots))
        lost = (
            game.id
            for game in (games_in(store, itertools.islice(shared, 3)) if won < played else ())
            if game.places[game.bots.index(row.name)] > game.places[game.bots.index(rival.name)]
        )
        yield AgainstRival(rival.name, played, won, next(lost, None))
