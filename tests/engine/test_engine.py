"""Whatever is planned, it is played alike."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from arena.config.paths import LeaguePaths
from arena.engine.engine import local_engine
from arena.errors import HostError
from arena.events import PlayStarted
from arena.program import python_program
from arena.referee.block import Identity
from arena.store.writer import AlreadyRunning
from arena.web.server.background import play_in_a_child
from arena.workers.play import JobInPlay
from tests.commands import command, write
from tests.referee.scripted import make_block
from tests.support import arena, raw_bot, wait_until

HANGS = "import time; time.sleep(60)"


def test_blocks_come_in_the_order_given_though_the_first_finishes_last():
    blocks = [make_block(number=number, size=size, dice=1) for number, size in enumerate([60, 1, 1, 1])]
    programs = {"hash": python_program("bot.py", raw_bot("time.sleep(0.001)"))}
    with local_engine(programs, blocks[0].conditions, 2, 3) as engine:
        assert [block for block, _ in engine.in_order(blocks)] == blocks


@pytest.fixture
def starved(monkeypatch):
    """The machine has no time for any table at which `loops` sits. Workers are forked, so they get this too."""
    do = JobInPlay.do

    def fail_or_do(self):
        if "loops" in [bot.name for bot in self.job.block.bots]:
            raise HostError("the machine is too busy to give a bot its time")
        return do(self)

    monkeypatch.setattr(JobInPlay, "do", fail_or_do)


def test_a_match_that_cannot_be_finished_is_set_aside_and_the_league_goes_on(league, starved, monkeypatch):
    bots = ["house:honest", "house:threshold", "house:bluffer", league.bot("loops.py", raw_bot())]
    said = command("run", league.write(bots, games=400, rules={"dice": 1}).file, "-j", 1, status=1).stderr
    assert said.count("Set aside: block 0 of") == 3 and "loops" in said.splitlines()[-1]
    assert said.count("was tried 1 time,") == 2  # The first match had four tries.
    assert {name: row["games"] for name, row in league.table().items() if name != "loops"} == dict.fromkeys(
        ("honest", "threshold", "bluffer"), 800
    )
    assert (league.results / "table.csv").exists()
    monkeypatch.undo()
    command("run", league.file)
    assert {(row["games"], row["faults"]) for row in league.table().values()} == {(1200, 0)}


def test_blocks_in_order_stop_at_one_that_is_set_aside(starved):
    block, events = make_block(bots=(Identity("loops", "hash"), Identity("b", "hash"))), []
    programs = {"hash": python_program("bot.py", raw_bot())}
    set_aside = pytest.raises(HostError, match="block 0 of loops v b was tried 4 times")
    with local_engine(programs, block.conditions, 2, 1, events.append) as engine, set_aside:
        next(engine.in_order([block]))
    assert sum(event.describe().startswith("Set aside: block 0 of loops v b") for event in events) == 1


def test_bots_that_hang_at_their_start_are_tried_once_in_a_duel_and_in_a_playoff(league, monkeypatch):
    monkeypatch.setattr("arena.engine.paces._SECONDS_FOR_FINDING_OUT", 0)
    league.write(["house:honest", league.bot("hangs.py", HANGS)], games=600, limits={"start_ms": 200})
    assert "hangs never starts" in command("run", league.file).stderr
    assert "hangs never starts" in command("playoff", league.file).stderr
    pair = league.root / "bots" / "hangs.py", write(league.root / "too.py", HANGS + " ")
    done = command("duel", *pair, "--for", league.file)
    assert "never starts" in done.stderr and "neither bot can play" in done.stdout


def test_a_served_run_gives_way_to_a_playoff(league):
    command("run", league.write().file)
    league.write(["house:threshold", "house:honest", league.bot("slow.py", raw_bot("time.sleep(0.5)"))])
    events = []
    with ThreadPoolExecutor(1) as pool:
        run = pool.submit(play_in_a_child, LeaguePaths(league.file), 1, events.append)
        wait_until(lambda: any(isinstance(event, PlayStarted) for event in events))
        done = arena("playoff", league.file)
        assert isinstance(run.exception(), AlreadyRunning)
    assert "Waiting for a turn" in done.stderr and "threshold" in done.stdout
