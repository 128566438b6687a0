"""Nothing is lost and nothing is counted twice, however a run ends."""

import contextlib
import os
import re
import resource
import signal

import pytest

from arena.api import load_tournament
from arena.errors import ArenaError
from tests.processes import descendants, is_alive, started
from tests.support import LeagueFolder, raw_bot, wait_until

# It holds up its matches while a file exists, so that a run is surely under way when the test strikes.
GATED = "while os.path.exists({!r}): time.sleep(0.01)"


@pytest.fixture(scope="module")
def gated(tmp_path_factory):
    """A league, its gate, and the export of an unbroken run on one worker."""
    league = LeagueFolder(tmp_path_factory.mktemp("league"))
    gate = league.root / "gate"
    bots = ["house:bluffer", "house:honest", league.bot("zz.py", raw_bot(before=GATED.format(str(gate))))]
    league.write(bots, games=240, seed=1, rules={"dice": 2}, limits={"start_ms": 60_000}).run("--jobs", 1)
    return league, gate, league.arena("export").stdout


def games_stored(league, results):
    try:
        return load_tournament(league.file, results=results).standings().games
    except ArenaError:
        return 0


@pytest.fixture
def under_way(gated, tmp_path):
    """A run that has stored its first match, and whose two workers wait at the gate."""
    league, gate, _ = gated
    gate.touch()
    with started("run", league.file, "--results", tmp_path, "--jobs", 2) as run:
        wait_until(lambda: games_stored(league, tmp_path) == 240 and descendants(run.pid, 3))
        yield run
    gate.unlink(missing_ok=True)


def test_four_workers_give_the_same_export_as_one(gated, tmp_path):
    league, _, unbroken = gated
    league.run("--jobs", 4, "--results", tmp_path)
    assert league.arena("export", "--results", tmp_path).stdout == unbroken
    log = (tmp_path / "run.log").read_text()
    assert all(re.search(rf"worker-{number} \[.+\] INFO played block", log) for number in range(1, 5))


@pytest.mark.parametrize(
    ("kill", "number", "status"),
    [(os.killpg, signal.SIGINT, 130), (os.kill, signal.SIGTERM, 130), (os.kill, signal.SIGKILL, -9)],
    ids=["Ctrl-C", "SIGTERM", "kill -9"],
)
def test_a_stopped_run_goes_on_to_the_same_export(gated, under_way, tmp_path, kill, number, status):
    league, gate, unbroken = gated
    family = [pid for depth in (1, 2, 3) for pid in descendants(under_way.pid, depth)]
    kill(under_way.pid, number)
    _, errors = under_way.communicate(timeout=30)
    assert under_way.returncode == status
    assert "Traceback" not in errors
    assert ("run the same command to go on" in errors) == (status == 130)
    wait_until(lambda: not any(map(is_alive, family)))
    gate.unlink()
    assert "Playing 480 games in 2 matches: going on" in league.run("--results", tmp_path).stderr
    assert league.arena("export", "--results", tmp_path).stdout == unbroken


@pytest.mark.parametrize("depth", [1, 2], ids=["worker", "launcher"])
def test_a_killed_process_costs_only_a_replay(gated, under_way, tmp_path, depth):
    league, gate, unbroken = gated
    os.kill(descendants(under_way.pid, depth)[0], signal.SIGKILL)
    gate.unlink()
    assert under_way.wait(timeout=60) == 0
    assert "spoilt by the host" in (tmp_path / "run.log").read_text()
    assert league.arena("export", "--results", tmp_path).stdout == unbroken


def test_a_block_that_is_spoilt_every_time_stops_the_run_with_the_cause(gated, under_way, tmp_path):
    def kill_the_workers():
        for worker in descendants(under_way.pid, 1):
            with contextlib.suppress(ProcessLookupError):  # The run ends its workers too, as it stops.
                os.kill(worker, signal.SIGKILL)
        return under_way.poll() is not None

    wait_until(kill_the_workers)
    assert under_way.returncode == 1
    assert "was tried 4 times, and no bot is to blame: its worker was killed" in under_way.stderr.read()
    assert all(row["faults"] == 0 for row in gated[0].table("--results", tmp_path).values())


def test_during_a_run_a_second_is_refused_and_the_table_works(gated, under_way, tmp_path):
    league, _, _ = gated
    assert "another run is already using" in league.run("--results", tmp_path, status=2).stderr
    table = league.arena("table", "--results", tmp_path).stdout
    assert "Unfinished: 240 of 720 games" in table
    assert "unrated" in table


def test_after_a_full_disk_the_same_command_ends_with_the_same_export(gated, tmp_path):
    league, _, unbroken = gated
    room = (league.results / "results.sqlite").stat().st_size - 8192

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    assert (
        "the disk is full"
        in league.run(
            "--results", tmp_path, status=1, preexec_fn=fill_the_disk, env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
        ).stderr
    )
    assert 0 < games_stored(league, tmp_path) < 720
    league.run("--results", tmp_path)
    assert league.arena("export", "--results", tmp_path).stdout == unbroken


def test_a_run_plays_its_snapshot_whatever_happens_to_the_file(gated, under_way, tmp_path):
    league, gate, unbroken = gated
    source = (league.root / "bots" / "zz.py").read_text()
    try:
        league.bot("zz.py", "raise SystemExit")
        gate.unlink()
        assert under_way.wait(timeout=60) == 0
    finally:
        league.bot("zz.py", source)
    assert league.arena("export", "--results", tmp_path).stdout == unbroken


def test_an_interrupted_reseed_keeps_its_new_seed(league):
    gate = league.root / "gate"
    gate.touch()
    league.write(["house:bluffer", "house:honest", league.bot("zz.py", raw_bot(before=GATED.format(str(gate))))])
    with started("run", league.file, "--reseed"):
        wait_until(lambda: games_stored(league, league.results) == 20)
    gate.unlink()
    assert "20 stored games still count" in league.run("--reseed").stderr
