"""A playing thread and its bots on one core. The keeper's looks are scripted, so the machine's load can't matter."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from arena.api import load_tournament
from arena.program import File, Program
from arena.sandbox import affinity, launchers, shared_core
from arena.sandbox.host import Host
from arena.sandbox.shared_core import SharedCore, Usage
from tests.support import arena, raw_bot, wait_until

ALLOWED = os.sched_getaffinity(0)
pytestmark = pytest.mark.skipif(len(ALLOWED) < 2, reason="there is only one core")

EVALUATES = """
import os, sys, threading, time
print(sorted(os.sched_getaffinity(0)), flush=True)
for line in sys.stdin:
    try:
        print(eval(line), flush=True)
    except OSError as error:
        print(type(error).__name__, flush=True)
"""
START_A_THREAD = "threading.Thread(target=time.sleep, args=[600], daemon=True).start()"


@pytest.fixture
def host():
    with Host(sandboxed=True) as host:
        yield host
    left_with = os.sched_getaffinity(0)
    os.sched_setaffinity(0, ALLOWED)
    assert left_with == ALLOWED


@pytest.fixture
def no_looks(monkeypatch):
    monkeypatch.setattr(shared_core, "_LOOK_SECONDS", (600, 600))


def ready_bot(host, first=""):
    program = Program((File("bot.py", False, f"{first}\n{EVALUATES}".encode()),), ("python", "bot.py"))
    bot = host.start(program, 60_000, 512)
    assert bot.greet(b"").decode() == str(sorted(ALLOWED))
    return bot


def ask(bot, expression):
    return bot.ask(f"{expression}\n".encode()).decode().strip()


def look(host, monkeypatch, turns, share):
    """Have the keeper judge a second in which they took these turns and had this share of a core."""
    monkeypatch.setattr(shared_core, "_LONGEST_HOLD", 600)
    now = host._core._usage()
    return host._core._should_hold_anew(Usage(now.moment - 1, now.cpu_seconds - share, now.turns - turns))


@pytest.mark.parametrize("first", ["", "import numpy"], ids=["plain launcher", "preloaded launcher"])
def test_bots_start_with_every_core_and_play_on_the_one_of_their_thread(host, no_looks, first):
    with host.sharing_a_core():
        bots = [ready_bot(host, first), ready_bot(host, first)]
        (core,) = os.sched_getaffinity(0)
        assert [os.sched_getaffinity(bot.pid) for bot in bots] == [{core}, {core}]
        assert ask(bots[0], f"os.sched_setaffinity(0, {ALLOWED})") == "PermissionError"
    assert [os.sched_getaffinity(bot.pid) for bot in bots] == [ALLOWED, ALLOWED]


def test_a_preloader_that_starts_during_play_has_every_core(host, no_looks, monkeypatch):
    monkeypatch.setattr(launchers, "_preloaders", {})
    with host.sharing_a_core():
        ready_bot(host)
        ready_bot(host, "import numpy")
    (preloader,) = launchers._preloaders.values()
    cores = os.sched_getaffinity(preloader._process.pid)
    host.reset()
    preloader.close()
    assert cores == ALLOWED


def test_nothing_is_held_unless_it_is_asked_for(host):
    assert os.sched_getaffinity(ready_bot(host).pid) == ALLOWED


@pytest.mark.parametrize(
    ("turns", "share", "stays", "is_held_anew"),
    [(10_000, 0.95, True, False), (10_000, 0.5, False, True), (100, 0.95, False, False)],
    ids=["quick and alone", "crowded", "slow"],
)
def test_they_stay_only_while_they_are_quick_and_alone(host, no_looks, monkeypatch, turns, share, stays, is_held_anew):
    with host.sharing_a_core():
        bot = ready_bot(host)
        expected = os.sched_getaffinity(0) if stays else ALLOWED
        assert look(host, monkeypatch, turns, share) == is_held_anew
        assert os.sched_getaffinity(0) == os.sched_getaffinity(bot.pid) == expected


@pytest.mark.parametrize("is_crowded", [True, False], ids=["crowded", "held for long"])
def test_they_follow_the_kernel_to_another_core(host, monkeypatch, is_crowded):
    monkeypatch.setattr(Usage, "is_quick_since", lambda *_: True)
    monkeypatch.setattr(Usage, "is_crowded_since", lambda *_: is_crowded)
    monkeypatch.setattr(shared_core, "_LONGEST_HOLD", 600 if is_crowded else 0.1)
    with host.sharing_a_core():
        bot = ready_bot(host)
        for core in min(ALLOWED), max(ALLOWED):
            monkeypatch.setattr(affinity, "last_core_of", lambda _, core=core: core)
            wait_until(lambda core=core: os.sched_getaffinity(0) == os.sched_getaffinity(bot.pid) == {core})


def test_threads_that_a_bot_began_with_are_never_held(host, no_looks, monkeypatch):
    with host.sharing_a_core():
        bot = ready_bot(host, f"import threading, time; {START_A_THREAD}")
        look(host, monkeypatch, 10_000, 1)
        (helper,) = affinity.threads_of(bot.pid) - {bot.pid}
        assert len(os.sched_getaffinity(bot.pid)) == 1
        assert os.sched_getaffinity(helper) == ALLOWED


def test_a_bot_that_starts_a_thread_in_play_is_let_go_for_good(host, no_looks, monkeypatch):
    with host.sharing_a_core():
        bot = ready_bot(host)
        ask(bot, START_A_THREAD)
        look(host, monkeypatch, 10_000, 1)
        assert len(os.sched_getaffinity(0)) == 1
        look(host, monkeypatch, 10_000, 0.5)
        ready_bot(host)
        assert [os.sched_getaffinity(thread) for thread in affinity.threads_of(bot.pid)] == [ALLOWED, ALLOWED]


def test_cores_that_somebody_chooses_during_play_stand(host, no_looks):
    with host.sharing_a_core():
        bot = ready_bot(host)
        others = ALLOWED - os.sched_getaffinity(0)
        os.sched_setaffinity(0, others)
    left_with = os.sched_getaffinity(0)
    os.sched_setaffinity(0, ALLOWED)
    assert left_with == os.sched_getaffinity(bot.pid) == others


def test_a_system_that_refuses_an_affinity_plays_on(host, no_looks, monkeypatch):
    def refuse(*_):
        raise PermissionError

    with monkeypatch.context() as patch, host.sharing_a_core():
        patch.setattr(os, "sched_setaffinity", refuse)
        assert ask(ready_bot(host), "sorted(os.sched_getaffinity(0))") == str(sorted(ALLOWED))


def test_a_thread_with_one_core_needs_no_keeper():
    def keepers():
        os.sched_setaffinity(0, {max(ALLOWED)})
        assert affinity.last_core_of(threading.get_native_id()) == max(ALLOWED)
        with SharedCore().in_use():
            return [thread for thread in threading.enumerate() if thread.name == "core keeper"]

    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(keepers).result() == []


def test_a_worker_holds_its_bots(tmp_path):
    (tmp_path / "bot.py").write_text(raw_bot("assert len(os.sched_getaffinity(0)) > 1"))
    file = tmp_path / "league.yaml"
    file.write_text("bots: [bot.py, house:honest]\ngames: 40\n")
    league = load_tournament(file)
    arena("run", file, "--jobs", 1)
    assert any(played.faults for game in league.games() for played in game.rounds)


def test_a_run_plays_the_games_that_it_plays_on_one_core(tmp_path):
    file = tmp_path / "league.yaml"
    file.write_text("bots: [house:honest, house:random_bot]\ngames: 200\nseed: cores\n")
    arena("run", file, "--jobs", 1, "--results", tmp_path / "free")
    arena("run", file, "--results", tmp_path / "held", preexec_fn=lambda: os.sched_setaffinity(0, {max(ALLOWED)}))
    free = [game.as_dict() for game in load_tournament(file, results=tmp_path / "free").games()]
    held = [game.as_dict() for game in load_tournament(file, results=tmp_path / "held").games()]
    assert len(free) == 200
    assert free == held
