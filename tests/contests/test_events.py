"""A run tells programs what happens by type and field."""

import subprocess
import sys

import msgspec

from arena.config.paths import LeaguePaths
from arena.config.tournament import read_tournament
from arena.contests.league.plan import RunOptions
from arena.contests.league.run import run_league
from arena.events import BlockFinished, Event, Forecast, Notice, Planned, PlayStarted, Progressed
from arena.store.writer import open_writer
from tests.commands import sdk_bot


def events_of_a_served_run(league):
    command = [sys.executable, "-m", "arena.web.server.run_process", league.file, "", "1"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as run:
        return [msgspec.json.decode(line, type=Event) for line in run.stdout]


def test_a_run_reports_its_plan_its_blocks_and_a_faulting_bot(league):
    league.write(["house:honest", league.bot("dud.py", "")], games=4)
    events = []
    run_league(read_tournament(LeaguePaths(league.file)), RunOptions(), events.append)
    assert [event for event in events if not isinstance(event, Progressed | Forecast)] == [
        Planned(4, 1, 0, ["a new league of 2 bots"]),
        PlayStarted(4, at_most=False),
        Notice("dud faulted or forfeited in 4 of 4 games against honest (start 4).", keys=("dud", "honest")),
        BlockFinished(4, ["dud", "honest"]),
    ]
    assert events_of_a_served_run(league) == [Planned(0, 0, 4, [])]


def test_a_bot_that_only_fouls_is_said_to_lose_dice(league):
    league.write(["house:honest", league.bot("wild.py", sdk_bot("return 99, 2"))], games=4, rules={"foul": "die"})
    events = []
    run_league(read_tournament(LeaguePaths(league.file)), RunOptions(jobs=1), events.append)
    assert Notice("wild lost dice for illegal moves in 4 of 4 games against honest.", keys=("honest", "wild")) in events


def test_another_run_is_told_from_other_failures_by_more_than_its_words(league):
    with open_writer(league.write().results):
        assert [event.cause for event in events_of_a_served_run(league)] == ["another_run"]
    league.write(["another run is already using"])
    assert [event.cause for event in events_of_a_served_run(league)] == ["other"]
