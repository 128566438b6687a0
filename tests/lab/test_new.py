import json
import random
import shlex
import subprocess
import sys

import pytest

from arena import protocol
from arena.game import Game, Rules
from arena.game.rules import ONES_OPTIONS
from arena.referee.refereed_game import RefereedGame
from tests.commands import command, refusal, write
from tests.support import require_tool

# For each starter: a compiler's command under which a warning is an error, and the command that runs the result.
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror", "-o", "bot"]
COMPILED = {
    "mybot.c": (["gcc", "-std=gnu17", *STRICT], ["./bot"]),
    "mybot.cc": (["g++", "-std=gnu++17", *STRICT], ["./bot"]),
    "mybot.rs": (["rustc", "--edition=2021", "-Dwarnings", "-o", "bot"], ["./bot"]),
    "mybot.go": (["go", "build", "-o", "bot"], ["./bot"]),
    "my-bot.java": (["javac", "-Xlint:all", "-Werror"], ["java", "-cp", ".", "Bot"]),
}
LATER_RULES = {"opener": "winner", "stakes": "difference", "calza": True, "palifico": True, "foul": "die"}
LATER_KEYS = {
    "params": {"type": "turn", "seed": -1.5e-3, "dice": True, "say": 'é "}], \\', "rules": {"bids": [[], {}, None]}},
    "bank_ms": 12.5,
}


def transcript(ones):
    """Whole rounds at tables from the smallest to the largest, with keys and messages that no bot knows yet."""
    generator = random.Random(ones)
    rules = Rules(20, ones, **LATER_RULES if ones == "lowest" else {})
    lines = [protocol.hello(0, 8, rules, 1000, seed=2**31 - 1), b'{"type":"news","dice":"none"}']
    lines[0] = protocol.with_params(lines[0], '{"a":"doubt","doubt":0.61}' * (ones == "halve"))
    for game, most in enumerate([1, 2, 3, 5] * 2 + [20] * (ones in ("highest", "never"))):
        counts = [20] * 8 if most == 20 else [most, 1, *(generator.choice([0, 0, most]) for _ in range(6))]
        hands = [sorted(generator.choices(range(1, 7), k=count)) for count in counts]
        state = Game(counts, rules, opener=1)
        if rules.palifico and game % 2:
            state.ones, state.palifico = "plain", True
        table = RefereedGame(state, game, lambda *_, hands=hands: hands)
        lines.append(table.turn_line(0))
        while table.state.raises:
            table.move(generator.choice(table.state.raises))
            lines.append(table.turn_line(0))
        table.move("challenge") if game % 2 else table.fault("crash", "scripted")
        lines += [table.reveal_line(), protocol.game_over(game, [*range(1, 9)])]
    return "".join(json.dumps(LATER_KEYS | json.loads(line), ensure_ascii=False) + "\n" for line in lines)


def test_the_python_starter_reads_its_param(tmp_path):
    command("new", tmp_path / "mybot.py")
    given, unset = (
        subprocess.run([sys.executable, "mybot.py"], cwd=tmp_path, input=lines, capture_output=True, text=True).stdout
        for lines in (transcript("halve"), transcript("halve").replace('"doubt": ', '"other": '))
    )
    assert given.count("challenge") > unset.count("challenge") > 0


def answers(run, folder):
    outputs = (
        subprocess.run(run, cwd=folder, input=transcript(ones).encode(), stdout=subprocess.PIPE, check=True).stdout
        for ones in ONES_OPTIONS
    )
    return b"".join(outputs).splitlines()


@pytest.fixture(scope="module")
def python_answers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("starter")
    command("new", folder / "mybot.py")
    # It has no hooks, so it declines the events. The compiled starters have hooks.
    lines = answers([sys.executable, "mybot.py"], folder)
    return [b'{"ready":true}' if line == b'{"ready":true,"events":false}' else line for line in lines]


@pytest.mark.parametrize("name", COMPILED)
def test_a_compiled_starter_has_no_warnings_and_moves_as_the_python_one_does(tmp_path, python_answers, name):
    build, run = COMPILED[name]
    require_tool(build[0])
    command("new", tmp_path / name)
    subprocess.run([*build, name], cwd=tmp_path, check=True)
    assert len(set(python_answers)) > 100
    assert answers(run, tmp_path) == python_answers


def test_the_javascript_starter_counts_ones_as_the_round_does(tmp_path):
    require_tool("node")
    command("new", tmp_path / "mybot.js")
    turn = {"type": "turn", "dice": [1, 1, 1], "counts": [3, 1], "bids": [{"quantity": 3, "face": 4}]}
    turn["raises"] = [{"quantity": 4, "face": 4}]
    turns = "".join(json.dumps(turn | {"wild": wild}) + "\n" for wild in (True, False))
    lines = protocol.hello(0, 2, Rules(3, "opening"), 1000, 0) + turns.encode()
    moves = subprocess.check_output(["node", "mybot.js"], cwd=tmp_path, input=lines).splitlines()[1:]
    assert [json.loads(move)["action"] for move in moves] == ["bid", "challenge"]


@pytest.mark.parametrize("name", ["mybot.py", "mybot.js", "new folder/Zoë's bot.PY", "-dash.py"])
def test_the_starter_passes_the_check_that_it_suggests(tmp_path, monkeypatch, name):
    if name.endswith(".js"):
        require_tool("node")
    monkeypatch.chdir(tmp_path)
    suggested = command("new", "--", name).stdout.split("Next: arena ")[1]
    assert "passed." in command(*shlex.split(suggested)).stdout


@pytest.mark.parametrize("name", ["my bot.c", "mybot.cpp", "my bot.rs", "mybot.go", "my-bot.java"])
def test_a_compiled_starter_passes_the_check(tmp_path, name):
    require_tool({"c": "gcc", "cpp": "g++", "rs": "rustc", "go": "go", "java": "javac"}[name.rpartition(".")[2]])
    command("new", tmp_path / name)
    assert "passed." in command("check", tmp_path / name).stdout


def test_it_never_overwrites(tmp_path):
    mine = write(tmp_path / "mybot.py", "my work")
    (tmp_path / "link.py").symlink_to(tmp_path / "elsewhere.py")
    assert "already exists" in refusal("new", mine)
    assert "already exists" in refusal("new", tmp_path / "link.py")
    assert mine.read_text() == "my work"
    assert not (tmp_path / "elsewhere.py").exists()


@pytest.mark.parametrize("name", ["mybot", "mybot.hs"])
def test_a_language_without_a_starter_is_refused(tmp_path, name):
    assert "must end in .py, .c, .cpp, .go, .java, .js, .rs or .ts, as in mybot.py" in refusal("new", tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_a_file_in_the_way_is_named(tmp_path):
    assert str(tmp_path / "bots") in refusal("new", write(tmp_path / "bots", "") / "mybot.py")
