import re
import socket
import subprocess
import sys

import pytest

from arena.game.rules import ONES_OPTIONS
from arena.intake.check import check
from tests.commands import command, refusal, sdk_bot, write
from tests.support import REPOSITORY, raw_bot, require_tool


@pytest.fixture
def failure(tmp_path):
    def report(source, *options, name="bot.py"):
        return command("check", write(tmp_path / name, source), *options, status=1).stdout

    return report


def cause(report):
    return report.split("Likely cause: ")[1]


def test_a_good_bot_passes_every_step_and_learns_what_it_used():
    report = command("check", "house:threshold").stdout
    steps = re.findall(r"^ok +(.*)", report, re.M)
    assert {"opening a round", "no raise left", "one die each", "a full table of 8", "a seat that is out"} < set(steps)
    assert re.search(r"CPU per move: [\d.]+ ms on average over \d+ moves, at most [\d.]+ ms of 1,000", report)
    assert re.search(r"Memory: +[1-9]\d* MB of 512", report)
    assert report.endswith("threshold passed.\n")


def test_the_figures_are_the_bots_own(tmp_path):
    before = "import time; data = b'x' * (60 << 20)"
    think = "end = time.process_time() + 0.02\nwhile time.process_time() < end and turn.game == turn.round == 0: pass"
    report = command("check", write(tmp_path / "big.py", sdk_bot(think, before=before))).stdout
    assert int(re.search(r"Memory: +(\d+) MB", report)[1]) >= 60
    assert float(re.search(r"at most ([\d.]+) ms", report)[1]) >= 15


def test_a_crash_shows_the_turn_in_words_and_the_traceback(failure):
    report = failure(sdk_bot("best = max(turn.raises)"))
    assert "FAILED  no raise left" in report
    assert re.search(r"Turn: +it held [1-6 ]+, and the standing bid was 10 of face 6\n", report)
    assert "Table:     10 dice among 2 players, with no raise left\n" in report
    assert "Sent:" not in report
    assert re.search(r'File "bot.py", line \d+, in play\n  \| +best = max\(turn.raises\)', report)
    assert "No raise was left" in cause(report)


WORDS_FOR_JSON = {
    "no return": (sdk_bot("return"), "and had to open the round\n"),
    "too many dice": (sdk_bot("return Bid(99, 4)"), "Move:      it bid 99 of face 4\n"),
    "an opening call": (sdk_bot("return SPOT_ON"), "Move:      it called spot on\n"),
    "no start": (sdk_bot(before="1 / 0"), "ZeroDivisionError"),
}


@pytest.mark.parametrize("name", WORDS_FOR_JSON)
def test_the_author_of_an_sdk_bot_is_shown_no_json(failure, name):
    source, words = WORDS_FOR_JSON[name]
    report = failure(source)
    assert words in report
    assert '{"' not in report


def test_a_bot_that_speaks_the_protocol_itself_is_shown_its_lines(failure):
    report = failure(raw_bot("assert message['type'] != 'turn'"))
    assert 'Sent:      {"type":"turn"' in report
    assert "Received:  (nothing)" in report


@pytest.mark.parametrize(
    ("source", "step"),
    [
        (sdk_bot("turn.bid.face"), "opening a round"),
        (sdk_bot("assert turn.total > 2 or turn.game < 2"), "one die each"),
        (sdk_bot(hooks="on_reveal=lambda reveal: reveal.bids[-1]"), "after a rival's fault"),
        (sdk_bot("mine, theirs = turn.counts"), "a full table of 8"),
        (sdk_bot("assert turn.counts[0] or turn.game == 0"), "a seat that is out"),
    ],
    ids=lambda value: "" if "\n" in value else value,
)
def test_the_failing_step_is_named(failure, monkeypatch, source, step):
    patient = [situation._replace(seconds=600) for situation in check.situations(check.Rules(), None)]
    monkeypatch.setattr(check, "situations", lambda *_: patient)
    assert f"FAILED  {step}\n" in failure(source)


CAUSES = {
    "a debug line": (raw_bot("print('thinking')"), "printed to stdout"),
    "an object over several lines": (raw_bot("print(json.dumps(message, indent=2))"), "printed to stdout"),
    "a message": (raw_bot("print(message)"), "printed to stdout"),
    "a number": (raw_bot("print(42)"), "printed to stdout"),
    "a dict": (raw_bot("print(answer); answer = None"), "use json.dumps"),
    "a wrong shape": (raw_bot("answer = {'move': 'bid'}"), "An answer is one line"),
    "a missing module": (sdk_bot(before="import yaml"), "module yaml isn't available"),
    "a package": (sdk_bot(before="import sklearn.cluster"), "allow it with `packages: [scikit-learn]`"),
    "a temporary file": (sdk_bot(before="import tempfile; tempfile.TemporaryFile()"), "A bot can't write files"),
    "a prompt": (raw_bot("print('Name? ', end='')", before="def greet(): input('Name? ')"), 'calls input("...")'),
    "a part of Arena": (sdk_bot(before="import arena.api"), "module arena.api isn't available"),
    "writing a file": (sdk_bot("open('log.txt', 'w')"), "can write none"),
    "a missing file": (sdk_bot(before="open('weights.npz')"), "make the bot a folder"),
    "another process": (sdk_bot(before="import os; os.fork()"), "refuses to start another process"),
    "a syntax error": ("def play(:", "syntax error"),
    "no call of run": ("from arena.sdk import run", "call run(play)"),
    "no return": (sdk_bot("return"), "must return a move"),
    "a float": (sdk_bot("return Bid(turn.total / 3, 4)"), "must return a move"),
    "an opening call": (sdk_bot("return CHALLENGE"), "a bot must bid"),
    "a signal": (sdk_bot("import ctypes; ctypes.string_at(0)"), "Segmentation fault"),
    "no standing bid": (sdk_bot("turn.chance(turn.bid)"), "turn.bid was None"),
    "UTF-16": (sdk_bot().encode("utf-16"), "Save it as UTF-8"),
    "Latin-1": (sdk_bot("name = 'Zoë'").encode("latin-1"), "Save it as UTF-8"),
    "a refusal that it got over": (sdk_bot("print('socket: Permission denied')\n1 / 0"), "Its own code failed"),
}


@pytest.mark.parametrize("name", CAUSES)
def test_the_likely_cause_is_put_in_plain_words(failure, name):
    source, words = CAUSES[name]
    assert words in cause(failure(source))


def test_a_traceback_names_no_folder_of_the_host(failure, tmp_path):
    write(tmp_path / "team" / "helper.py", "import json, numpy\ndef fail(): numpy.fromfunction(json.loads, [1])")
    write(tmp_path / "team" / "bot.py", sdk_bot("helper.fail()", before="import helper"))
    report = command("check", tmp_path / "team", status=1).stdout
    files = re.findall(r'File "(.*?)"', report)
    assert {"bot.py", "helper.py", "arena/sdk.py"} < set(files)
    assert {"numpy", f"python3.{sys.version_info.minor}"} < {file.partition("/")[0] for file in files}
    assert not any(file.startswith("/") for file in files)


def test_the_offending_line_is_shown_as_text(failure):
    report = failure(raw_bot(r"print('\x1b[2Jgone', file=sys.stderr); print('\x1b[31mred')"))
    assert r"Received:  \x1b[31mred" in report
    assert r"  | \x1b[2Jgone" in report


def test_a_refused_file_is_explained_and_is_readable_without_the_sandbox(failure, tmp_path):
    notes = write(tmp_path / "notes.txt", "notes")
    assert "sandbox refused a file" in cause(failure(sdk_bot(before=f"open({str(notes)!r})")))
    command("check", tmp_path / "bot.py", "--no-sandbox")


def test_a_refused_socket_is_explained(failure):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        report = failure(sdk_bot(before=f"import socket; socket.socket().connect({listener.getsockname()})"))
    assert "no network" in cause(report)


def test_only_the_terminal_says_how_to_check_with_a_leagues_packages(tmp_path):
    lacking = command("check", write(tmp_path / "a.py", sdk_bot(before="import sklearn")), status=1)
    assert "add --for FILE" in lacking.stderr and "--for" not in lacking.stdout
    crashing = command("check", write(tmp_path / "b.py", sdk_bot("1 / 0")), status=1)
    assert "--for" not in crashing.output


def test_a_missing_node_module_is_explained(failure):
    require_tool("node")
    assert "module ./dice isn't available" in cause(failure("require('./dice')", name="bot.js"))


def test_an_unflushed_answer_is_explained_and_the_wait_too(league, monkeypatch):
    league.write(limits={"start_ms": 200})
    source = (REPOSITORY / "bots/examples/c_bot.c").read_text().replace("fflush(stdout);", "")
    subprocess.run(
        [require_tool("cc"), "-o", league.root / "quiet", write(league.root / "quiet.c", source)], check=True
    )
    monkeypatch.setattr(check, "_PATIENCE", 0)
    result = command("check", league.root / "quiet", "--for", league.file, status=1)
    assert "FAILED  starting" in result.stdout
    assert "not flushed" in cause(result.stdout)
    assert "Still waiting" in result.stderr


@pytest.mark.parametrize(
    ("source", "kind", "words"),
    [
        (sdk_bot("while True: pass"), "timeout", "in this loop, which never ends"),
        (raw_bot("time.sleep(60)"), "timeout", "It sleeps"),
        (raw_bot("os.write(1, json.dumps(answer).encode()); answer = None"), "timeout", "doesn't end in a newline"),
        (sdk_bot("breakpoint()", before="import pdb"), "timeout", "debugger"),
        (sdk_bot(before="data = b'x' * (100 << 20)"), "memory", "memory_mb"),
        (sdk_bot(before='name = input("Name? ")'), "timeout", 'calls input("...")'),
    ],
    ids=["spins", "sleeps", "no newline", "debugger", "too large", "asks a name"],
)
def test_a_leagues_limits_apply(failure, league, source, kind, words):
    league.write(limits={"move_ms": 120, "start_ms": 1000, "memory_mb": 64})
    report = failure(source, "--for", league.file)
    assert f"Fault:     {kind}" in report
    assert words in cause(report)


def test_a_leagues_rules_and_table_size_apply(failure, league):
    league.write(seats=3, rules={"dice": 2, "spot_on": False})
    report = failure(sdk_bot("if turn.bid: return SPOT_ON"), "--for", league.file)
    assert "Table:     6 dice among 3 players" in report
    assert "spot on is switched off" in report
    assert "rules.spot_on" in cause(report)


@pytest.mark.parametrize(
    ("source", "step"),
    [
        (
            sdk_bot("if turn.palifico and turn.bid and turn.raises: return turn.total, turn.bid.face % 6 + 1"),
            "palifico",
        ),
        (sdk_bot(hooks="on_reveal=lambda reveal: reveal.losers[0]"), "after a calza"),
    ],
    ids=["changes the face, which is only a foul", "expects a loser"],
)
def test_a_bot_is_led_into_the_leagues_own_awkward_turns(failure, league, monkeypatch, source, step):
    situations = check.situations
    monkeypatch.setattr(check, "situations", lambda *given: [each for each in situations(*given) if step in each.title])
    league.write(seats=3, rules={"calza": True, "palifico": True, "foul": "die", "stakes": "difference"})
    assert re.search(f"FAILED .*{step}", failure(source, "--for", league.file))


@pytest.mark.parametrize("ones", ONES_OPTIONS)
def test_the_python_starter_passes_under_any_rules(league, ones):
    league.write(seats=3, rules={"ones": ones, "dice": 2, "spot_on": False})
    command("new", league.root / "mybot.py")
    command("check", league.root / "mybot.py", "--for", league.file)


@pytest.mark.parametrize("seats", [2, 8])
def test_a_bot_that_challenges_only_unlikely_bids_is_caught_without_a_raise(failure, league, seats):
    source = sdk_bot("if turn.bid and turn.chance(turn.bid) >= 0.25: turn.raises[0]")
    assert "No raise was left" in cause(failure(source, "--for", league.write(seats=seats).file))


def test_a_bot_that_is_not_there_is_bad_input_rather_than_a_failure(tmp_path):
    assert "there is no bot at" in refusal("check", tmp_path / "typo.py")
