"""The one queue: a job outlives whoever was doing it, and is done once."""

import json
import shutil
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from arena.config.paths import LeaguePaths
from arena.course import checking
from arena.jobs import queue
from arena.jobs.checks import finish_checks
from arena.jobs.tasks import Means
from arena.league import open_league
from arena.web.server.app import create_app
from arena.web.server.live import LiveLeague, ServerOptions
from tests.commands import write
from tests.processes import started
from tests.support import arena, raw_bot, token_for, wait_until
from tests.web.helpers import bearer, do_jobs_in_this_process, serving, upload

GOOD = raw_bot()
SLOW_TO_START = raw_bot(before="time.sleep(1)")
SMALL = {"games": 2, "rules": {"dice": 1}}
AT_ONCE = {"Accept": "application/json", "Prefer": "respond-async"}
# It runs a command, and kills it at the first call of the function that its first argument names.
KILLER = """
import os, pkgutil, signal, sys
from arena.cli import main
owner, _, name = sys.argv.pop(1).rpartition(".")
setattr(pkgutil.resolve_name(owner), name, lambda *_, **__: os.kill(os.getpid(), signal.SIGKILL))
main()
"""
WHILE_READING = "arena.course.downloads.recording.enrol"
BEFORE_THE_CHECKS = "arena.operations.importing.finish_checks"
IN_A_CHECK = "arena.course.checking.check_bot"
IN_A_FINAL = "arena.contests.final.stages.Stages.play"
IN_AN_AUDIT = "arena.audit.audit.check_originality"


def killed_at(function, *arguments):
    command = [sys.executable, "-c", KILLER, function, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=180)
    assert done.returncode == -signal.SIGKILL, done.stderr


def open_jobs(league):
    """List the kinds of the jobs that are waiting or running."""
    with open_league(LeaguePaths(league.file)) as opened:
        return [json.loads(bytes(job.task))["kind"] for job in opened.register.jobs.open()]


def checks(league):
    """List the outcomes of each hand-in's checks."""
    with open_league(LeaguePaths(league.file)) as opened:
        ledger = opened.ledger()
    return [[check.outcome for check in ledger.checks.get(hand_in, [])] for hand_in in ledger.hand_ins]


def finals(league):
    """Say of each final whether it is finished."""
    with open_league(LeaguePaths(league.file)) as opened, opened.results() as (store, _):
        return [final.result is not None for final in store.finals()]


def site_of(league):
    """Give a client of the league's site, in this process. It does jobs, and plays nothing."""
    live = LiveLeague(LeaguePaths(league.file), ServerOptions())
    client = create_app(live).test_client()
    client.live = live
    return client


@pytest.fixture
def download(league, tmp_path):
    """A folder with the work of two students, for a league that has been run."""
    league.write(**SMALL).run()
    for name in "ada", "bo":
        write(tmp_path / "download" / f"{name}.py", f"{GOOD}# {name}\n")
    return tmp_path / "download"


@pytest.fixture
def held_check(monkeypatch):
    """Hold up the checks of this process. Gives two events: that one has begun, and that they may go on."""
    has_begun = threading.Event()
    may_go_on = threading.Event()
    check_bot = checking.check_bot

    def check(*arguments, **options):
        has_begun.set()
        assert may_go_on.wait(120)
        return check_bot(*arguments, **options)

    monkeypatch.setattr(checking, "check_bot", check)
    yield has_begun, may_go_on
    may_go_on.set()


def kill_a_busy_server(league):
    """Leave two checks and a try in the queue. Returns the try's address, and its sender's token."""
    league.write(**SMALL)
    ada = token_for(league.file, "Ada")
    bo = token_for(league.file, "Bo")
    with serving(league) as server:
        address = server.send("try", ada, SLOW_TO_START, against="house:random_bot")["report"]
        for token in ada, bo:
            server.send("upload", token, SLOW_TO_START)
    assert open_jobs(league) == ["try", "check", "check"]
    return address, ada


def test_a_killed_servers_checks_and_tries_are_done_once_after_a_restart(league):
    address, token = kill_a_busy_server(league)
    with serving(league) as server:
        wait_until(lambda: not open_jobs(league))
        result = json.loads(server.text(address, Accept="application/json", **bearer(token)))
        assert result["ok"] and result["games"] > 0
        assert json.loads(server.text("bench/state.json", **bearer(token)))["tries_left"] == 59
    assert checks(league) == [["accepted"], ["accepted"]]


def test_a_run_does_a_killed_servers_checks_and_leaves_its_tries_to_the_next(league):
    kill_a_busy_server(league)
    league.run()
    assert {"Ada", "Bo"} <= league.table().keys()
    assert open_jobs(league) == ["try"]
    with serving(league):
        wait_until(lambda: not open_jobs(league))
    assert checks(league) == [["accepted"], ["accepted"]]


@pytest.mark.parametrize("moment", [WHILE_READING, BEFORE_THE_CHECKS, IN_A_CHECK])
def test_a_killed_import_is_finished_by_the_same_command(league, download, moment):
    killed_at(moment, "import", download, "--to", league.file)
    arena("import", download, "--to", league.file)
    assert checks(league) == [["accepted"], ["accepted"]]
    assert not open_jobs(league)


def test_a_killed_import_is_finished_by_a_server_that_starts_later(league, download):
    killed_at(WHILE_READING, "import", download, "--to", league.file)
    assert open_jobs(league) == ["import"]
    with serving(league) as server:
        server.wait_for(state="idle", games=12)
    assert checks(league) == [["accepted"], ["accepted"]]
    assert not open_jobs(league)


@pytest.mark.parametrize("moment", [WHILE_READING, BEFORE_THE_CHECKS])
def test_an_import_that_is_killed_beside_a_server_is_finished_by_it(league, download, moment):
    with serving(league) as server:
        server.wait_for(state="idle", games=2)
        killed_at(moment, "import", download, "--to", league.file)
        server.wait_for(state="idle", games=12)
    assert checks(league) == [["accepted"], ["accepted"]]


def test_the_copy_of_a_download_goes_with_the_job_of_a_killed_import(league, download):
    copy = shutil.copytree(download, queue.folder_of(LeaguePaths(league.file)) / "0123" / "download")
    killed_at(WHILE_READING, "import", copy, "--to", league.file)
    with serving(league):
        wait_until(lambda: checks(league) == [["accepted"], ["accepted"]])
    assert not copy.parent.exists()


@pytest.fixture
def graded(league, download):
    """A league with two entrants, in which all is played."""
    arena("import", download, "--to", league.file)
    league.run()
    return league


@pytest.mark.parametrize("options", [[], ["--new"]])
def test_a_killed_final_is_finished_by_a_server(graded, options):
    killed_at(IN_A_FINAL, "final", graded.file, *options)
    assert (open_jobs(graded), finals(graded)) == (["final"], [False])
    with serving(graded) as server:
        wait_until(lambda: "The final, which a command had left unfinished, is done" in server.log_file.read_text())
    assert (open_jobs(graded), finals(graded)) == ([], [True])
    assert "was played before" in graded.arena("final").stderr


def test_a_killed_final_is_finished_by_the_same_command(graded):
    killed_at(IN_A_FINAL, "final", graded.file)
    assert "Going on with final 1" in graded.arena("final").stderr
    assert (open_jobs(graded), finals(graded)) == ([], [True])


def test_a_killed_audit_is_finished_by_the_same_command_or_by_a_server(graded):
    killed_at(IN_AN_AUDIT, "audit", graded.file)
    assert open_jobs(graded) == ["audit"]
    assert "ada" in graded.arena("audit").stdout
    assert not open_jobs(graded)

    killed_at(IN_AN_AUDIT, "audit", graded.file)
    with serving(graded) as server:
        wait_until(lambda: "The audit, which a command had left unfinished, is done" in server.log_file.read_text())
    assert not open_jobs(graded)


def test_a_server_leaves_a_check_to_the_command_that_is_doing_it(league, download, held_check):
    has_begun, may_go_on = held_check
    (download / "bo.py").unlink()
    killed_at(BEFORE_THE_CHECKS, "import", download, "--to", league.file)
    token = token_for(league.file, "Rusty")

    def check_what_waits():
        with open_league(LeaguePaths(league.file)) as opened:
            return finish_checks(opened, Means(), lambda _: None)

    with ThreadPoolExecutor(1) as pool:
        problems = pool.submit(check_what_waits)
        assert has_begun.wait(60)
        with serving(league) as server:
            server.send("upload", token, GOOD)
            server.wait_for(state="idle", games=6)  # It has passed over the older job, and done a newer one.
            assert checks(league) == [[], ["accepted"]]
            may_go_on.set()
            assert problems.result() == {}
            server.wait_for(state="idle", games=12)
    assert checks(league) == [["accepted"], ["accepted"]]


def test_a_run_waits_for_the_check_that_a_server_is_doing(league, held_check):
    has_begun, may_go_on = held_check
    client = site_of(league.write(**SMALL))
    do_jobs_in_this_process(client)
    upload(client, token_for(league.file, "Rusty"), GOOD, **AT_ONCE)
    assert has_begun.wait(60)
    client.live.jobs.runner.stop()  # The next upload is left to the run.
    upload(client, token_for(league.file, "Dusty"), GOOD, **AT_ONCE)
    with started("run", league.file) as run:
        wait_until(lambda: checks(league) == [[], ["accepted"]])
        may_go_on.set()
        run.communicate(timeout=120)
        assert run.returncode == 0
    assert checks(league) == [["accepted"], ["accepted"]]
    assert {"Rusty", "Dusty"} <= league.table().keys()


def test_uploads_whose_runtime_is_missing_keep_no_thread_each(league, monkeypatch):
    monkeypatch.setattr(queue, "FIRST_RETRY_SECONDS", 300.0)
    client = site_of(league.write(**SMALL))
    threads_before = set(threading.enumerate())
    for number in range(6):
        answer = upload(client, token_for(league.file, f"Bot {number}"), "#!/usr/bin/env no-such-runtime\n", "bot")
        assert answer.status_code == 422
    wait_until(lambda: [thread.name for thread in set(threading.enumerate()) - threads_before] == ["jobs"])
    assert open_jobs(league) == ["check"] * 6
    assert checks(league) == [["unchecked"]] * 6


def test_a_check_that_failed_is_tried_again_as_soon_as_a_server_starts(league, monkeypatch):
    monkeypatch.setattr(queue, "FIRST_RETRY_SECONDS", 300.0)
    client = site_of(league.write(["house:honest", "../bots/moved.py"]))
    assert upload(client, token_for(league.file, "Rusty"), GOOD).status_code == 503
    client.live.jobs.close()
    with serving(league.write(**SMALL)) as server:
        server.wait_for(state="idle", games=6)
    assert checks(league) == [["unchecked", "accepted"]]
