"""What a bot can learn and keep, in whole runs."""

import contextlib
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from arena.api import load_tournament
from arena.config.paths import LeaguePaths
from arena.errors import SandboxUnavailable
from arena.league import open_results
from arena.sandbox import policy, self_test
from arena.sandbox.inside import confine
from tests.processes import descendants, is_alive, started
from tests.support import raw_bot, require_tool, wait_until

SEED = "a-seed-that-must-stay-secret"
STUBBORN_C = """
#include <pthread.h>
#include <unistd.h>
static void *again(void *name) { execl(name, name, "again", NULL); return NULL; }
int main(int count, char **arguments) {
    pthread_t thread;
    if (count == 1) pthread_create(&thread, NULL, again, arguments[0]);  /* This sheds the parent-death signal. */
    sleep(60);
}
"""


def compile_bot(league, name, source):
    command = [require_tool("cc"), "-pthread", "-o", league.root / "bots" / name, "-x", "c", "-"]
    subprocess.run(command, input=source, text=True, check=True)


def log_of(league, name):
    with open_results(LeaguePaths(league.file)) as (store, schedule):
        notes = [
            (stored.block.bots[each.bot], each)
            for stored in store.counted_blocks(schedule)
            for each in store.notes(stored)
        ]
    return [each.log for bot, each in notes if bot.name == name]


def memory_of(pid):
    found = bytearray()
    with Path(f"/proc/{pid}/mem").open("rb", buffering=0) as memory:
        for start, end in re.findall(r"^(\w+)-(\w+) rw", Path(f"/proc/{pid}/maps").read_text(), re.MULTILINE):
            with contextlib.suppress(OSError):
                found += os.pread(memory.fileno(), int(end, 16) - int(start, 16), int(start, 16))
    return found


@pytest.mark.parametrize(("flags", "expected"), [([], ""), (["--no-sandbox"], "rival file results home package")])
def test_a_bot_reads_nothing_of_the_league(league, tmp_path, flags, expected):
    (tmp_path / "home").mkdir()
    (tmp_path / "home" / "diary").write_text("dear diary")
    targets = {
        "rival": league.root / "bots" / "rival.py",
        "file": league.file,
        "results": league.results / "results.sqlite",
        "home": tmp_path / "home" / "diary",
        "package": pytest.__file__,
    }
    spy = f"""
        for name, path in { {name: str(path) for name, path in targets.items()} }.items():
            try:
                open(path, 'rb').read(1)
                print(name, file=sys.stderr)
            except PermissionError:
                pass
        assert 'ORGANISERS_SECRET' not in os.environ
    """
    league.write([league.bot("spy.py", raw_bot(before=spy)), league.bot("rival.py", raw_bot())], games=2)
    league.run(*flags, env={**os.environ, "HOME": str(tmp_path / "home"), "ORGANISERS_SECRET": "x"})
    assert league.table()["spy"]["faults"] == 0
    assert log_of(league, "spy")[0].split() == expected.split()


@pytest.mark.parametrize(("flags", "remembers"), [([], False), (["--no-sandbox"], True)])
def test_a_bot_cannot_carry_revealed_hands_to_the_mirrored_leg(league, tmp_path, flags, remembers):
    places = [str(tmp_path / "memo"), "memo"]
    before = f"print(any(map(os.path.exists, {places})), file=sys.stderr)"
    on_line = f"""
        for place in {places} * (message['type'] == 'reveal'):
            try: open(place, 'a').write(line)
            except OSError: pass
    """
    league.write([league.bot("memo.py", raw_bot(before=before, on_line=on_line)), "house:honest"], games=2).run(*flags)
    assert log_of(league, "memo") == ["False\n", f"{remembers}\n"]


def test_a_bot_cannot_guess_the_path_of_its_rivals_files(league):
    """Landlock lets it test any path. The control is its own file, under the name of its own folder."""
    spy = """
        folders = [os.path.basename(os.getcwd()), *map(str, range(100))]
        print(*[name for name in ('spy', 'honest') for f in folders if os.path.exists(f'../{f}/{name}.py')],
              file=sys.stderr)
    """
    league.write([league.bot("spy.py", raw_bot(before=spy)), "house:honest"], games=2).run()
    assert log_of(league, "spy") == ["spy\n"] * 2


def test_a_bot_sees_no_file_times_that_its_hash_leaves_out(league):
    times = (
        "print(*{(s.st_mtime, s.st_atime) for s in map(os.stat, ['data', '.'])}, file=sys.stderr); open('data').read()"
    )
    (league.root / "bots" / "folder").mkdir()
    league.bot("folder/bot.py", raw_bot(before=times))
    league.bot("folder/data", "x")
    league.write(["../bots/folder", "house:honest"], games=2).run()
    assert log_of(league, "folder") == ["(946684800.0, 946684800.0)\n"] * 2


def test_neither_the_seed_nor_a_rival_is_anywhere_in_a_bots_memory(league):
    """Its memory holds its messages, arguments and environment. The worker is the control."""
    sleepers = [league.bot(f"{name}.py", raw_bot("time.sleep(60)")) for name in ("first-of-two", "second-of-two")]
    league.write(sleepers, limits={"move_ms": 60_000})
    with started("run", league.file, "--seed", SEED, "--jobs", 1) as run:
        wait_until(lambda: len(bots := descendants(run.pid, 3)) == 2 and all(b'"hello"' in memory_of(b) for b in bots))
        with open_results(LeaguePaths(league.file)) as (_, schedule):
            key = schedule.block(schedule.matches[0], 0, 10).key
        secrets = [SEED.encode(), key, str(league.root).encode()]
        (worker,) = descendants(run.pid, 1)
        assert all(secret in memory_of(worker) for secret in secrets)
        for memory in map(memory_of, descendants(run.pid, 3)):
            assert not any(secret in memory for secret in secrets)
            assert (b"first-of-two" in memory) != (b"second-of-two" in memory)


@pytest.mark.parametrize("kill", [os.kill, os.killpg], ids=["the process", "its group"])
def test_no_bot_outlives_a_killed_harness(league, tmp_path, kill):
    compile_bot(league, "stubborn", STUBBORN_C)
    sleeper = league.bot("sleeper.py", "import time; time.sleep(60)")
    league.write(["../bots/stubborn", sleeper, "house:honest"], limits={"start_ms": 60_000})
    (tmp_path / "temporary").mkdir()
    with started("run", league.file, "--jobs", 3, env={**os.environ, "TMPDIR": str(tmp_path / "temporary")}) as run:
        wait_until(
            lambda: any(b"again" in Path(f"/proc/{bot}/cmdline").read_bytes() for bot in descendants(run.pid, 3))
        )
        family = [pid for depth in (1, 2, 3) for pid in descendants(run.pid, depth)]
        kill(run.pid, signal.SIGKILL)
        wait_until(lambda: not any(map(is_alive, family)), seconds=20)
    assert list((tmp_path / "temporary").iterdir()) == []


def test_a_bot_cannot_pass_its_own_failure_off_as_the_hosts(league):
    """It closes its output, then keeps replacing itself, and so looks for moments as if it had been killed."""
    source = STUBBORN_C.replace("if (count == 1)", "close(1); if (count == 1) alarm(20);")
    compile_bot(league, "restless", source)
    league.write(["../bots/restless", "house:honest"], games=4, limits={"start_ms": 300}).run()
    assert league.table()["restless"]["faults"] == 4
    assert "spoilt" not in (league.results / "run.log").read_text()


def test_a_league_inside_a_readable_tree_is_refused(league, monkeypatch):
    monkeypatch.setattr(policy, "_python_paths", lambda: [str(league.root / "results")])
    with pytest.raises(SandboxUnavailable, match="which bots can read"):
        load_tournament(league.write().file).run()
    assert not league.results.exists()


def test_a_folder_bot_that_holds_a_rival_is_refused(league):
    (league.root / "bots" / "team").mkdir()
    league.bot("team/bot.py", raw_bot())
    league.write(["../bots/team", league.bot("team/rival.py", raw_bot())])
    assert "could read its rival" in league.run(status=2).stderr


def test_run_refuses_to_play_if_a_guard_does_not_hold(league, monkeypatch):
    real = confine.make_ruleset
    monkeypatch.setattr(confine, "make_ruleset", lambda readable, *others: real(["/"], *others))
    with pytest.raises(SandboxUnavailable, match=r"could read another file"):
        load_tournament(league.write().file).run()
    assert self_test.Finding("read another file", "gap") in list(self_test.examine_guards())


@pytest.mark.parametrize("call", ["landlock_create_ruleset", "landlock_restrict_self", "capset"])
def test_where_the_kernel_refuses_a_guard_nothing_is_played(league, call):
    without = (
        "import pyseccomp as s, sys; from arena.cli import main; "
        f"f = s.SyscallFilter(s.ALLOW); f.add_rule(s.ERRNO(38), '{call}'); f.load(); main()"
    )
    run, doctor = (
        subprocess.run([sys.executable, "-c", without, *arguments], capture_output=True, text=True)
        for arguments in (["run", league.write().file], ["doctor"])
    )
    assert (run.returncode, run.stdout) == (2, "")
    assert "can't be sandboxed" in run.stderr
    assert "--no-sandbox" in run.stderr
    assert doctor.returncode == 1
    assert "GAP" in doctor.stdout
    assert "run it first" in league.arena("table", status=2).stderr
