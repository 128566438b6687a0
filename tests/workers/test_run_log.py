import re
import signal
import subprocess
import sys

import pytest

from arena.workers.run_log import erase_from_log, log, logging_to, naming
from tests.commands import command
from tests.register.helpers import Course

# They are also words of the log, or parts of each other.
AWKWARD_NAMES = ["ed", "ed 2", "games", "v", "block", "1", "INFO", "and", "left", '["ed"]']

# As the last release wrote them, with X for a bot's name.
EARLIER_LINES_WITH_A_NAME = [
    "played block 1 of X v other: 200 games in 0.31 s",
    "played block 1 of other v X v third, leg 1: 100 games in 0.31 s",
    "tcp://10.0.0.1:4000 played block 1 of other v X",
    "a sample of block 0 of X v other was spoilt by the host: its worker was killed",
    "a trial start of X was spoilt by the host: its worker was killed",
    "Set aside: block 0 of other v X was tried 4 times, and no bot is to blame: its worker was killed.",
    "X is slow to start. Its matches wait until a trial has shown whether it starts at all.",
    "X never starts (it hangs). It loses its games in this run without being tried again.",
    "X faulted or forfeited in 4 of 4 games against other (start 4).",
    "other faulted or forfeited in 6 of 6 games against X and third (timeout 5). Timeouts make its matches slow.",
    "other lost dice for illegal moves in 4 of 4 games against X.",
    "Playing 40 games in 2 matches: other, X and third joined; fourth left. 20 stored games still count.",
    "Playing 1 game in 1 match: other joined; X changed.",
    "Nothing to play: all 60 games are stored (X left).",
    "Forecast: about 2 min more, on 1 worker. The bots that cost most: X (90 s, at 3.0 ms a move).",
    "Forecast: about 2 min more, on 1 worker. The bots that cost most: "
    "other (9 s, at 3 ms a move) and X (1 s, at 1 ms a move).",
    "Stopped for --max-time with 1 game left, which will take about 2 min. Run the same command to go on. "
    "A single block takes longer than --max-time with other and X.",
    "Warning: doubt is in none of X's files, so the bot probably doesn't read that param.",
]
EARLIER_LINES_WITHOUT = [
    "started as process 1",
    "Building 1 bot from source.",
    "Playing 60 games in 3 matches: a new league of 3 bots.",
    "Playing 60 games in 3 matches: the seed and the rules changed, so games are counted apart from the last run's.",
    "Forecast: about 2 min more, on 1 worker.",
]

KILLED_WITH_A_WORKERS_LOG = """
import multiprocessing, os, pathlib, signal, sys
multiprocessing.set_start_method("forkserver")  # The default since Python 3.14.
from arena.workers.run_log import WorkerLog
log = WorkerLog(pathlib.Path(sys.argv[1]))
os.kill(os.getpid(), signal.SIGKILL)
"""


def test_a_kill_leaks_no_semaphore(tmp_path):
    command = [sys.executable, "-c", KILLED_WITH_A_WORKERS_LOG, tmp_path / "run.log"]
    killed = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (killed.returncode, killed.stderr) == (-signal.SIGKILL, "")


def lines_of(results):
    return (results / "run.log").read_text().splitlines()


@pytest.mark.parametrize("name", AWKWARD_NAMES)
def test_a_line_is_erased_by_its_keys_and_never_by_its_words(name, tmp_path):
    with logging_to(tmp_path / "run.log"):
        for bot in AWKWARD_NAMES:
            log.info("%s is slow to start", bot, extra=naming([bot]))
        log.info("played block 1 of renamed v other: 200 games", extra=naming([name, "other"]))
        log.error("failed\nwith a second line", extra=naming([name]))
        log.info("ed played 1 block v INFO and left")
    erase_from_log(tmp_path, name, [name])
    kept = [line.split(" INFO ", 1)[1] for line in lines_of(tmp_path)]
    others = [f"{bot} is slow to start" for bot in AWKWARD_NAMES if bot != name]
    assert kept == [*others, "ed played 1 block v INFO and left"]


@pytest.mark.parametrize("name", AWKWARD_NAMES)
def test_a_line_of_an_earlier_release_is_erased_if_it_has_the_whole_name_where_it_names_bots(name, tmp_path):
    def lines_naming(bot):
        return [words.replace("X", bot) for words in EARLIER_LINES_WITH_A_NAME]

    def as_logged(all_words):
        return [f"2026-12-01 09:30:59,120 worker-1 INFO {words}" for words in all_words]

    of_others = [words for bot in AWKWARD_NAMES if bot != name for words in lines_naming(bot)]
    kept = as_logged([*of_others, *EARLIER_LINES_WITHOUT])
    own = as_logged([*lines_naming(name), *lines_naming("Former")])
    (tmp_path / "run.log").write_text("\n".join([*own, *kept, ""]))
    erase_from_log(tmp_path, name, [name, "Former"])
    assert lines_of(tmp_path) == kept


def test_an_earlier_line_of_no_known_kind_goes_if_it_has_the_name_as_a_word(tmp_path):
    (tmp_path / "run.log").write_text("OSError: can't write ed.py\nOSError: it failed\n")
    erase_from_log(tmp_path, "ed", ["ed"])
    assert lines_of(tmp_path) == ["OSError: it failed"]


def test_erasing_a_person_takes_just_the_lines_that_name_their_bot(league):
    course = Course(league)
    course.sync("name,id,bot\nEd Voss,1001,ed\nBo Chen,1002,Lantern\n")
    course.submit("Lantern", "bo")
    course.run()
    course.submit("ed", "ed")
    course.run()
    course.entrants("rename", "ed", "Quill")
    command("playoff", course.file)
    before = lines_of(league.results)
    course.entrants("erase", "1001", "--yes")
    after = lines_of(league.results)
    assert after == [line for line in before if not {"ed", "Quill"} & set(re.findall(r"\w+", line))]
    assert len(before) - len(after) >= 5
    assert any("played block 0 of Lantern v honest" in line for line in after)
