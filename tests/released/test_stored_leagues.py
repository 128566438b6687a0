"""What a release stored opens, whole, in every later one. Add a folder for each new format; never change an old one."""

import json
import shutil
from pathlib import Path

import pytest

from arena.league.database import FORMAT_VERSION
from tests.support import arena

RELEASED = Path(__file__).with_name("released")


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_released_league_opens_verifies_and_goes_on(version, tmp_path):
    league = Path(shutil.copytree(RELEASED / f"format-{version}", tmp_path / "league"))
    file = league / "cup.yaml"
    games = [json.loads(line) for line in (league / "export.jsonl").read_text().splitlines()]

    def exported():
        return [json.loads(line) for line in arena("export", file).stdout.splitlines()]

    assert exported() == games
    rows = json.loads(arena("table", file, "--format", "json").stdout)["bots"]
    for row, released in zip(rows, json.loads((league / "table.json").read_text())["bots"], strict=True):
        assert all(row[key] == released[key] for key in ("name", "games", "wins", "faults", "versions"))
    assert "AssertionError" in arena("stats", file, "flaky").stdout
    arena("verify", file)
    arena("source", file, "entrant", tmp_path / "first", "--version", 1)
    assert (tmp_path / "first" / "entrant.py").read_bytes() == (league / "steady.py").read_bytes()

    assert "Nothing to play" in arena("run", file).stderr
    file.write_text(file.read_text().replace("games: 6", "games: 9"))
    arena("run", file)
    assert [game for game in exported() if game["deal"] < 2] == games
