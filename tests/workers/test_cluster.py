"""A real Dask scheduler and workers, as separate processes on loopback."""

import contextlib
import json
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.contests.test_interruptions import GATED, games_stored
from tests.processes import descendants, started
from tests.support import REPOSITORY, LeagueFolder, raw_bot, require_tool, wait_until

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
DASK = "from dask.__main__ import main; main()"
NO_LANDLOCK = "import pyseccomp as s; f = s.SyscallFilter(s.ALLOW); f.add_rule(s.ERRNO(38), 444); f.load(); "
SICK = "import os, arena.workers.remote as r; r.JobInPlay = lambda *_: exec('raise OSError(5, os.strerror(5))'); "


class Cluster(contextlib.ExitStack):
    def __init__(self, folder):
        super().__init__()
        self._folder = folder
        self._logs = []
        contact = folder / "scheduler.json"
        self.scheduler = self._start(["scheduler", "--port", "0", "--scheduler-file", contact])
        wait_until(lambda: contact.exists() and contact.read_text().endswith("}"))
        self.address = json.loads(contact.read_text())["address"]

    def add_worker(self, before="", **environment):
        return self._start(["worker", self.address, "--nthreads", "1", "--no-nanny"], before, environment)

    def wait_for_workers(self):
        wait_until(lambda: all("Registered to" in log.read_text() for log in self._logs[1:]))

    def _start(self, arguments, before="", environment=None):
        self._logs.append(self._folder / f"{len(self._logs)}.log")
        with self._logs[-1].open("w") as log:
            command = [sys.executable, "-c", before + DASK, *arguments, *LOOPBACK]
            environment = {**os.environ, "TMPDIR": str(self._folder), **(environment or {})}
            process = self.enter_context(subprocess.Popen(command, stderr=log, cwd=self._folder, env=environment))
        self.callback(process.kill)
        return process


@pytest.fixture
def cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        yield cluster


@pytest.fixture(scope="module")
def gated(tmp_path_factory):
    """A league whose last two matches wait while a file exists, and the export of a local run."""
    league = LeagueFolder(tmp_path_factory.mktemp("league"))
    gate = league.root / "gate"
    bots = ["house:bluffer", "house:honest", league.bot("zz.py", raw_bot(before=GATED.format(str(gate))))]
    league.write(bots, games=240, seed=1, rules={"dice": 2}, limits={"start_ms": 60_000}).run()
    return league, gate, league.arena("export").stdout


def is_waiting_at_the_gate(worker):
    with contextlib.suppress(OSError):
        return any(Path(f"/proc/{bot}/cwd/zz.py").exists() for bot in descendants(worker.pid, 2))


def test_the_export_equals_the_local_one_even_if_a_worker_and_then_the_scheduler_are_lost(gated, cluster, tmp_path):
    league, gate, local = gated
    workers = [cluster.add_worker(), cluster.add_worker()]
    cluster.wait_for_workers()

    def run_on_cluster(name):
        return started("run", league.file, "--cluster", cluster.address, "--results", tmp_path / name)

    with run_on_cluster("calm") as run:
        assert run.wait(timeout=120) == 0
    assert (tmp_path / "calm" / "run.log").read_text().count("sent 3 bots to worker") == 2

    gate.touch()
    with run_on_cluster("worker lost") as run:
        wait_until(lambda: is_waiting_at_the_gate(workers[0]))
        workers[0].kill()
        gate.unlink()
        assert run.wait(timeout=120) == 0

    gate.touch()
    with run_on_cluster("scheduler lost") as run:
        wait_until(lambda: is_waiting_at_the_gate(workers[1]))
        cluster.scheduler.kill()
        _, errors = run.communicate(timeout=120)
    assert run.returncode == 1
    assert f"lost the Dask scheduler at {cluster.address}" in errors
    assert "Traceback" not in errors, errors
    assert games_stored(league, tmp_path / "scheduler lost") < 720
    gate.unlink()
    league.run("--results", tmp_path / "scheduler lost")

    for name in "calm", "worker lost", "scheduler lost":
        assert league.arena("export", "--results", tmp_path / name).stdout == local


def test_a_frozen_workers_blocks_go_to_another_and_it_is_named(gated, cluster, tmp_path):
    league, gate, local = gated
    workers = [cluster.add_worker(), cluster.add_worker()]
    cluster.wait_for_workers()
    gate.touch()
    impatient = "from arena.workers import crew; crew.FROZEN_SECONDS = 4; from arena.cli import main; main()"
    run = [sys.executable, "-c", impatient, "run", league.file, "--cluster", cluster.address, "--results", tmp_path]
    with subprocess.Popen(run, stderr=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True) as process:
        cluster.callback(process.kill)
        frozen = wait_until(lambda: next(filter(is_waiting_at_the_gate, workers), None))
        frozen.send_signal(signal.SIGSTOP)
        gate.unlink()
        errors = process.communicate(timeout=120)[1]
    assert process.returncode == 0, errors
    assert re.search(r"Worker tcp://127.0.0.1:\d+ has stopped answering", errors)
    assert league.arena("export", "--results", tmp_path).stdout == local


def test_a_worker_builds_source_and_lends_its_packages(league, cluster):
    require_tool("cc")
    cluster.add_worker()
    cluster.wait_for_workers()
    bots = [str(REPOSITORY / "bots" / "examples" / "c_bot.c"), league.bot("sci.py", raw_bot(before="import scipy"))]
    league.write(bots, packages=["scipy"]).run("--cluster", cluster.address)
    assert [(row["games"], row["faults"]) for row in league.table().values()] == [(20, 0)] * 2
    league.arena("verify")


def test_unfit_workers_are_named_and_not_used(league, cluster, tmp_path):
    require_tool("node")
    shutil.copytree(REPOSITORY / "arena", tmp_path / "older" / "arena")
    (tmp_path / "older" / "arena" / "__init__.py").write_text('__version__ = "0.9"\n')
    cluster.add_worker(PYTHONPATH=str(tmp_path / "older"))
    shutil.copytree(REPOSITORY / "arena", tmp_path / "edited" / "arena")
    with (tmp_path / "edited" / "arena" / "ratings" / "tally.py").open("a") as tally:
        tally.write("# edited\n")
    cluster.add_worker(PYTHONPATH=str(tmp_path / "edited"))
    cluster.add_worker(PATH=str(tmp_path))
    cluster.add_worker(before=NO_LANDLOCK)
    cluster.add_worker(before=SICK)
    cluster.wait_for_workers()
    league.write([str(REPOSITORY / "bots" / "examples" / "node_bot.js"), "house:honest"])
    errors = league.run("--cluster", cluster.address, status=1).stderr
    assert errors.count("Not using worker tcp://127.0.0.1:") == 5
    assert errors.count("it has Arena") == 2
    assert all(
        reason in errors
        for reason in ["it has Arena 0.9+", "it lacks node", "Input/output error", "it can't sandbox", "no worker that"]
    )


def test_an_address_that_is_no_address_is_bad_usage(league):
    assert "no Dask scheduler answers at nonsense://" in league.write().run("--cluster", "nonsense://", status=2).stderr
