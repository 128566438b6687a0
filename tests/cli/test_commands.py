"""The command itself: help, mistakes, and other systems."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from arena import __version__
from arena.api import ArenaError, load_tournament
from arena.cli import main
from tests.support import ARENA, REPOSITORY, arena, raw_bot

# As near as Linux can come to macOS: no seccomp, no affinity, and a queue that can't tell its size.
LIKE_MACOS = """
import multiprocessing.queues, os, sys
import numpy, psutil, yaml, tqdm, tabulate, uuid, urllib.request  # These would load the real system's own modules.
sys.platform = "darwin"
sys.modules["pyseccomp"] = None
del os.sched_getaffinity, os.sched_setaffinity, os.O_PATH, multiprocessing.queues.Queue.qsize
"""


def python(code, *arguments):
    return subprocess.run([sys.executable, "-c", code, *map(str, arguments)], capture_output=True, text=True)


def test_the_version():
    assert arena("--version").stdout == f"arena {__version__}\n"


def test_help_lists_every_command_and_loads_none_of_their_machinery():
    done = python(
        "import sys; from arena.cli import main; main(['--help'], standalone_mode=False); print(*sys.modules)"
    )
    assert all(f"\n  {name} " in done.stdout for name in main.commands)
    assert {"numpy", "yaml", "msgspec", "flask", "sqlite3"}.isdisjoint(done.stdout.split())


def test_help_groups_the_commands_by_who_is_asking():
    sections = re.findall(r"^(For .*):\n((?:  .*\n)+)", arena("--help").stdout, re.MULTILINE)
    groups = {title: re.findall(r"^  (\w+)", lines, re.MULTILINE) for title, lines in sections}
    assert list(groups) == ["For organisers", "For a bot's author", "For readers"]
    assert all(name in group for name, group in zip(["run", "duel", "table"], groups.values(), strict=True))


@pytest.mark.parametrize("name", [name for name, command in main.commands.items() if command.params])
def test_each_commands_help_has_an_example(name):
    assert f"arena {name}" in main.commands[name].help


@pytest.mark.parametrize("command", ["table", "export", "verify"])
def test_reading_before_any_run_says_to_run_first(league, command):
    assert f"run it first: arena run {league.file}" in league.write().arena(command, status=2).stderr
    assert not league.results.exists()


def test_a_remedy_gets_a_line_of_its_own_under_the_mistake(tmp_path):
    absent = tmp_path / "absent.yaml"
    done = arena("run", absent, status=2)
    assert done.stdout == ""
    assert done.stderr == f"Error: there is no tournament file {absent}\n`arena init` lays out a new league.\n"


def test_mistakes_get_one_line_and_status_2(league):
    (league.root / "file").touch()
    for arguments, message in [
        (["run", league.root], "is a folder"),
        (["run", league.write().file, "--cluster", ""], "a cluster needs the address"),
        (["run", league.write().file, "--results", league.root / "file" / "results"], "Not a directory"),
    ]:
        done = arena(*arguments, status=2)
        assert (done.stdout, done.stderr.count("\n")) == ("", 1)
        assert message in done.stderr


def test_a_run_finishes_when_nobody_reads_its_progress(league):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*ARENA, "run", league.write().file], stdout=subprocess.PIPE, stderr=writing, text=True)
    os.close(writing)
    assert (done.returncode, done.stdout.splitlines()[0]) == (0, "cup: 2 bots, 2 seats, 20 games")
    with Path("/dev/full").open("w") as full:
        done = league.arena("export", status=1, capture_output=False, stdout=full, stderr=subprocess.PIPE)
    assert done.stderr == "Error: No space left on device\n"


def test_a_loop_of_symlinks_under_a_glob_is_named(league):
    (league.root / "bots" / "loop.py").symlink_to("loop.py")
    assert "loop.py" in league.write(["../bots/*.py", "house:raw"]).run(status=2).stderr


def test_init_lays_out_a_league_and_never_overwrites(tmp_path):
    arena("init", tmp_path / "club")
    (tmp_path / "club" / "bots" / "honest.py").write_text("mine")
    assert "nothing was written" in arena("init", tmp_path / "club", status=2).stderr
    assert (tmp_path / "club" / "bots" / "honest.py").read_text() == "mine"


def test_a_reader_that_stops_early_causes_no_error(league):
    league.write(games=200).run()
    with subprocess.Popen([*ARENA, "export", league.file], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as export:
        export.stdout.readline()
        export.stdout.close()
        assert (export.stderr.read(), export.wait()) == (b"", 0)


@pytest.mark.parametrize(
    ("name", "seats", "ones"), [("spring", 2, "never"), ("perudo", 3, "halve"), ("four-seats", 4, "never")]
)
def test_the_shipped_leagues_have_secret_seeds_and_all_the_house_bots(name, seats, ones):
    from arena.config.paths import LeaguePaths
    from arena.config.tournament import read_tournament
    from arena.intake.bots import house_bots
    from arena.intake.listed import listed_bots

    league = read_tournament(LeaguePaths(REPOSITORY / "tournaments" / f"{name}.yaml"))
    assert (league.seed, league.seats, league.rules.ones) == (None, seats, ones)
    assert {bot.name for bot in listed_bots(league)} == set(house_bots())


def test_the_shipped_perudo_league_has_palifico_and_calza():
    from arena.config.paths import LeaguePaths
    from arena.config.tournament import read_tournament

    rules = read_tournament(LeaguePaths(REPOSITORY / "tournaments" / "perudo.yaml")).rules
    assert rules.palifico and rules.calza


def test_away_from_linux_own_bots_run_without_the_sandbox_and_results_can_be_read(league):
    league.write(["house:honest", league.bot("sleeper.py", raw_bot("time.sleep(9)"))], games=2, limits={"move_ms": 200})
    program = LIKE_MACOS + "from arena.cli import main; main()"
    refused = python(program, "run", league.file)
    assert refused.returncode == 2
    assert "needs Linux" in refused.stderr
    for arguments in ["run", "--no-sandbox"], ["table"], ["export"], ["verify"], ["stats", "sleeper"]:
        done = python(program, arguments[0], league.file, *arguments[1:])
        assert (done.returncode, "Traceback" in done.stderr) == (0, False), done.stderr
    assert league.table()["sleeper"]["faults_by_kind"] == {"timeout": 2}


def test_away_from_linux_a_refusal_says_what_to_type_and_the_variable_is_for_ones_own_bots(league, monkeypatch):
    program = LIKE_MACOS + "from arena.cli import main; main()"
    said = python(program, "duel", "house:raw", "--games", "2", "--", "house:honest").stderr
    assert "\n  arena duel house:raw --games 2 --no-sandbox -- house:honest\n" in said
    assert "export ARENA_NO_SANDBOX=1" in said
    monkeypatch.setenv("ARENA_NO_SANDBOX", "1")
    league.bot("thinker.py", raw_bot(before="while time.process_time() < 0.25: pass"))
    said = python(program, "check", league.root / "bots" / "thinker.py").stdout
    assert int(said.partition("CPU to start:")[2].split()[0].replace(",", "")) >= 200
    league.write()
    for arguments in ["run", league.file], ["import", league.root / "bots", "--to", league.file]:
        refused = python(program, *arguments)
        assert refused.returncode == 2 and "container" in refused.stderr
        assert ("--no-sandbox" in refused.stderr) == (arguments[0] == "run")


def test_away_from_linux_a_server_only_shows_the_league_and_names_the_container(league, monkeypatch):
    monkeypatch.setenv("ARENA_NO_SANDBOX", "1")
    command = [sys.executable, "-c", LIKE_MACOS + "from arena.cli import main; main()"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*command, "serve", league.write().file, "--port", "0"], **pipes) as server:
        announced = server.stdout.readline()
        server.terminate()
        said = server.stderr.read()
    assert announced.startswith("Serving at")
    assert "Uploads are closed, and nothing will be played" in said and "container" in said


def test_the_python_api_gives_what_the_commands_give(league):
    cup = load_tournament(league.write().file)
    with pytest.raises(ArenaError, match="no results yet"):
        cup.standings()
    standings = cup.run(jobs=1)
    assert standings == cup.standings()
    assert {row.name: row.elo for row in standings.bots} == {name: row["elo"] for name, row in league.table().items()}
    assert [game.as_dict() for game in cup.games()] == league.games()
