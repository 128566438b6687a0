import os
import subprocess
from pathlib import Path

import pytest

from arena.intake.reading.snapshot import program_from_files
from arena.program import File
from tests.commands import command, refusal, write
from tests.support import REPOSITORY, require_tool

READS = "process.stdin.resume()"


@pytest.fixture
def new_node(monkeypatch):
    """`.ci/run` puts one in .venv, and leaves the system's own to the tests of JavaScript."""
    monkeypatch.setenv("PATH", f"{REPOSITORY}/.venv/node/bin:{os.environ['PATH']}")
    said = subprocess.run([require_tool("node"), "-p", "!!process.features.typescript"], capture_output=True).stdout
    if said.strip() != b"true":
        require_tool("a node that strips types")


def test_the_starter_passes_the_check_and_plays_as_the_javascript_one_does(new_node, league):
    for name in "typed.ts", "plain.js":
        command("new", league.root / "bots" / name)
    assert "passed." in command("check", league.root / "bots" / "typed.ts").stdout
    league.write(["../bots/typed.ts", "../bots/plain.js"], games=20).run()
    assert [(row["wins"], row["faults"]) for row in league.table().values()] == [(10, 0), (10, 0)]


def test_a_folder_imports_its_own_modules_and_a_crash_names_its_line(new_node, tmp_path):
    write(tmp_path / "bot" / "odds.ts", "export const half: number = 0.5;\nthrow new Error('no ' + half);")
    write(tmp_path / "bot" / "player.ts", f'import {{ half }} from "./odds.ts";\n{READS}')
    said = command("check", tmp_path / "bot", status=1).stdout
    assert "no 0.5" in said and "odds.ts:2" in said


def test_an_older_node_is_named_and_the_bot_is_not_blamed(tmp_path, monkeypatch):
    node = write(tmp_path / "node", '#!/bin/sh\n[ "$1" = --version ] && echo v20.20.2 || echo false', executable=True)
    monkeypatch.setenv("PATH", str(tmp_path))
    command("new", tmp_path / "bot.ts")
    said = refusal("check", tmp_path / "bot.ts")
    assert "needs Node 22.18 or later" in said and f"{Path(node).resolve()} is v20.20.2" in said


@pytest.mark.parametrize(
    ("files", "start"),
    [
        ({"bot.ts": READS, "dist/out.js": "minified"}, "dist/out.js"),
        ({"bot.ts": READS, "bot.js": READS}, "bot.js"),
        ({"bot.ts": READS, "jest.config.js": "x", "types.d.ts": READS}, "bot.ts"),
        ({"play.mts": f'import "./odds.js"; {READS}', "odds.js": "x"}, "play.mts"),
    ],
)
def test_what_was_compiled_from_it_plays_in_its_place(files, start):
    program = program_from_files([File(path, False, text.encode()) for path, text in files.items()], "It")
    assert program.command == ("node", f"./{start}")
