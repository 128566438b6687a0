"""When a league gains a package, the blocks that were lost for lack of it are played again, and no others."""

import threading

import pytest

from arena.config.paths import LeaguePaths
from arena.contests.league.plan import RunOptions
from arena.contests.league.run import run_league
from arena.events import BlockFinished
from arena.league import open_league
from arena.store.reader import Store
from tests.commands import command, sdk_bot
from tests.store.format_2 import rewrite_in_format_2
from tests.support import raw_bot

# These two are small, and Arena needs them itself.
AT_THE_START = raw_bot(before="import filelock")
ON_A_TURN = sdk_bot("import filelock")


def set_up(league, bots, packages=(), **keys):
    listed = [league.bot(f"{name}.py", source) for name, source in bots.items()]
    league.write(["house:honest", *listed], **{"games": 4, "rules": {"dice": 1}, "packages": list(packages)} | keys)


def run(league):
    """Run the league, and return the bots of each block that was played."""
    events = []
    with open_league(LeaguePaths(league.file)) as opened:
        run_league(opened, RunOptions(jobs=1), events.append)
    return sorted(" v ".join(event.bots) for event in events if isinstance(event, BlockFinished))


def stored_games(league):
    with Store(league.results) as store:
        return {stored.row: store.records(stored) for stored in store.all_blocks()}


@pytest.mark.parametrize(
    ("source", "lacked_it"),
    [
        pytest.param(AT_THE_START, ["honest v needy", "needy v other", "needy v part"], id="at the start"),
        pytest.param(ON_A_TURN, ["honest v needy"], id="on a turn, which it never has if its rival can't start"),
    ],
)
@pytest.mark.parametrize("from_format_2", [False, True])
def test_only_the_blocks_that_lacked_it_are_played_again(league, source, lacked_it, from_format_2):
    bots = {"needy": source, "other": raw_bot(before="import click"), "part": raw_bot(before="import numpy.nothing")}
    set_up(league, bots)
    run(league)
    if from_format_2:
        rewrite_in_format_2(league.results)
    before = stored_games(league)
    assert league.table()["needy"]["faults"] > 0 and run(league) == []

    set_up(league, bots, ["filelock"])
    assert run(league) == lacked_it
    needy = league.table()["needy"]
    assert (needy["games"], needy["faults"]) == (12, 0)
    assert stored_games(league).items() >= before.items()
    assert f"Verified {24 + 4 * len(lacked_it)} stored games" in command("verify", league.file).stdout
    assert len({game["id"] for game in league.games()}) == len(league.games()) == 24
    assert run(league) == []

    set_up(league, bots, ["filelock", "click"])
    assert run(league) == ["honest v other", "needy v other", "other v part"]


def test_a_package_that_nobody_lacked_or_that_is_taken_away_replays_nothing(league):
    bots = {"needy": AT_THE_START, "crashes": raw_bot("1 / 0")}
    set_up(league, bots)
    run(league)
    for packages in ["click"], []:
        set_up(league, bots, packages)
        assert run(league) == []


def test_a_bot_that_was_away_when_the_package_came_plays_again_on_its_return(league):
    set_up(league, {"needy": AT_THE_START})
    run(league)
    set_up(league, {"plain": raw_bot()}, ["filelock"])
    run(league)
    set_up(league, {"needy": AT_THE_START}, ["filelock"])
    assert run(league) == ["honest v needy"]
    assert league.table()["needy"]["faults"] == 0


def test_a_shorter_match_is_not_cut_from_a_block_that_lacked_it(league):
    set_up(league, {"needy": AT_THE_START}, games=8)
    run(league)
    set_up(league, {"needy": AT_THE_START}, ["filelock"], games=4)
    assert "needy lacked a package that is now there" in command("run", league.file).stderr
    assert league.table()["needy"]["faults"] == 0


def test_a_package_that_comes_in_the_middle_of_a_served_run_leaves_no_such_fault(league):
    bots = {"needy": AT_THE_START, "plain": raw_bot()}
    set_up(league, bots, games=600)
    changed = threading.Event()

    def add_the_package(event):
        if isinstance(event, BlockFinished) and "needy" in event.bots and "filelock" not in league.file.read_text():
            set_up(league, bots, ["filelock"], games=600)
            changed.set()

    def has_changed():
        answer = changed.is_set()
        changed.clear()
        return answer

    with open_league(LeaguePaths(league.file)) as opened:
        standings = run_league(opened, RunOptions(jobs=2), add_the_package, has_changed)
    assert standings.finished and [row.faults for row in standings.bots] == [0, 0, 0]


def test_a_finished_final_and_playoff_keep_their_games(league):
    set_up(league, {"needy": AT_THE_START})
    run(league)
    final = command("final", league.file, "--format", "json").stdout
    playoff = command("playoff", league.file, "--format", "json").stdout
    set_up(league, {"needy": AT_THE_START}, ["filelock"])
    assert run(league) == ["honest v needy"]
    assert command("final", league.file, "--format", "json").stdout == final
    assert command("playoff", league.file, "--format", "json").stdout == playoff
    command("verify", league.file)
