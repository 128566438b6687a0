"""A run tells programs what happens by type and field."""

import pytest

from arena.config.paths import LeaguePaths
from arena.contests.league.plan import RunOptions
from arena.contests.league.run import run_league
from arena.errors import ArenaError
from arena.events import BlockFinished, Forecast, Notice, Planned, PlayStarted, Progressed
from arena.league import open_league
from arena.store.writer import AlreadyRunning, open_writer
from arena.web.server.background import play_in_a_child
from tests.commands import sdk_bot


def events_of_a_run(league, options):
    events = []
    with open_league(LeaguePaths(league.file)) as opened:
        run_league(opened, options, events.append)
    return events


def events_of_a_served_run(league):
    events = []
    play_in_a_child(LeaguePaths(league.file), 1, events.append)
    return events


def test_a_run_reports_its_plan_its_blocks_and_a_faulting_bot(league):
    league.write(["house:honest", league.bot("dud.py", "")], games=4)
    events = events_of_a_run(league, RunOptions())
    assert [event for event in events if not isinstance(event, Progressed | Forecast)] == [
        Planned(4, 1, 0, ["a new league of 2 bots"]),
        PlayStarted(4, at_most=False),
        Notice("dud faulted or forfeited in 4 of 4 games against honest (start 4).", keys=("dud", "honest")),
        BlockFinished(4, ["dud", "honest"]),
    ]
    assert events_of_a_served_run(league) == [Planned(0, 0, 4, [])]


def test_a_bot_that_only_fouls_is_said_to_lose_dice(league):
    league.write(["house:honest", league.bot("wild.py", sdk_bot("return 99, 2"))], games=4, rules={"foul": "die"})
    events = events_of_a_run(league, RunOptions(jobs=1))
    assert Notice("wild lost dice for illegal moves in 4 of 4 games against honest.", keys=("honest", "wild")) in events


def test_another_run_is_told_from_other_failures_by_more_than_its_words(league):
    with open_writer(league.write().results), pytest.raises(AlreadyRunning):
        events_of_a_served_run(league)
    league.write(["another run is already using"])
    with pytest.raises(ArenaError, match="another run is already using") as failure:
        events_of_a_served_run(league)
    assert not isinstance(failure.value, AlreadyRunning)
