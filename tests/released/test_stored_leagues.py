"""What a release stored opens, whole, in every later one."""

import json
import re
from pathlib import Path

import pytest
import yaml

from arena.store.formats import RESULTS
from tests.released.helpers import RELEASED, as_on_its_day, copy_of, frozen, json_lines, without_new_keys
from tests.support import arena

# For each league, some stored versions: the bot's name, the version, and where the same files lie.
VERSIONS = {
    "format-1/three-seats": [("entrant", 1, "bots/submitted/cup/.retired/*/entrant.py"), ("twin", 1, "steady.py")],
    "format-1/two-seats": [
        ("lookup", 1, "bots/lookup/*"),
        ("launched", 1, "bots/submitted/cup/launched/*"),
        ("leaver", 1, "bots/submitted/cup/.retired/*/leaver.py"),
    ],
    "format-2/four-seats": [("entrant", 1, "bots/submitted/cup/entrant.py")],
    "format-2/class": [("entrant", 1, "bots/submitted/cup/entrant.py")],
    "format-2/term": [
        ("Fjord", 1, "bots/submitted/cup/.retired/*/Fjord.py"),
        ("Comet", 1, "bots/submitted/cup/.retired/*/Comet.py"),
        ("Tuned", 1, "bots/submitted/cup/Tuned/*"),
    ],
    "format-2/register": [
        ("Lantern", 3, "bots/submitted/cup/Lantern/*"),
        ("Lark", 2, "bots/submitted/cup/.retired/*/Lark.py"),
        ("Moss", 1, "bots/submitted/cup/.retired/*/Moss.py"),
        ("Slate", 1, "bots/submitted/cup/.retired/*/Slate.py"),
        ("Swift", 1, "bots/submitted/cup/Swift/*"),
        ("Umber", 1, "bots/submitted/cup/.retired/*/Umber.py"),
    ],
    "format-1/sampled": [
        ("entrant", 1, "bots/submitted/cup/.retired/*/entrant.py"),
        ("entrant", 2, "bots/submitted/cup/entrant.py"),
    ],
}
WAITING = {"format-2/register": "Tern"}  # the bot whose upload that release had not yet checked
LEAGUE_FACTS = "name", "seats", "games", "games_planned", "finished", "sandboxed", "fixed_seed"
BOT_COUNTS = "games", "wins", "faults", "faults_by_kind", "versions", "rated"


class StoredLeague:
    """A copy of a frozen league, with the games and the table that its release gave."""

    def __init__(self, name, tmp_path):
        self.name, self.root = name, copy_of(name, tmp_path)
        self.file = self.root / "cup.yaml"
        self.released_games = json_lines((self.root / "export.jsonl").read_text(encoding="utf-8"))
        self.released_table = json.loads((self.root / "table.json").read_text())

    def games(self):
        return json_lines(arena("export", self.file).stdout)

    def games_of_released_bots(self):
        return [game for game in self.games() if WAITING.get(self.name) not in game["bots"]]

    def games_stored(self):
        """Verify the league, which counts every stored game, also those that no longer count."""
        return int(re.match(r"Verified ([\d,]+) stored games", arena("verify", self.file).stdout)[1].replace(",", ""))

    def table(self):
        return json.loads(arena("table", self.file, "--format", "json", "--cross").stdout)


def by_name(table):
    return {row["name"]: row for row in table["bots"]}


@pytest.fixture(params=frozen("cup.yaml"))
def stored(request, tmp_path):
    return StoredLeague(request.param, tmp_path)


def test_the_export_is_the_released_one(stored):
    assert without_new_keys(stored.games(), stored.released_games) == stored.released_games


def test_the_table_has_the_released_counts_and_elo_differences(stored):
    table, released = stored.table(), stored.released_table
    assert [table[key] for key in LEAGUE_FACTS] == [released[key] for key in LEAGUE_FACTS]
    rows, released_rows = by_name(table), by_name(released)
    assert rows.keys() == released_rows.keys()
    for name, row in released_rows.items():
        assert [rows[name][key] for key in BOT_COUNTS] == [row[key] for key in BOT_COUNTS], name
    shifts = [rows[name]["elo"] - row["elo"] for name, row in released_rows.items() if row["faults"] < row["games"]]
    assert max(shifts) - min(shifts) <= 1
    if "cross" in released:
        order = [list(rows).index(name) for name in released_rows]
        for key, cells in released["cross"].items():
            assert [[table["cross"][key][row][column] for column in order] for row in order] == cells


def test_it_verifies_and_a_run_plays_only_an_upload_that_waited(stored):
    stored_before = stored.games_stored()
    report = arena("run", stored.file).stderr
    assert ("Nothing to play" in report) == (stored.name not in WAITING)
    old = stored.games_of_released_bots()
    assert without_new_keys(old, stored.released_games) == stored.released_games
    assert stored.games_stored() - stored_before == len(stored.games()) - len(old)


def test_more_games_keep_the_old_ones_and_submitted_bots_play_them(stored):
    keys = yaml.safe_load(stored.file.read_bytes())
    seats = stored.released_table["seats"]
    stored.file.write_text(yaml.safe_dump(keys | {"games": keys["games"] + seats}))
    arena("run", stored.file)
    old = [game for game in stored.games_of_released_bots() if game["deal"] < keys["games"] // seats]
    assert without_new_keys(old, stored.released_games) == stored.released_games

    rows, released_rows = by_name(stored.table()), by_name(stored.released_table)
    submitted = [path.stem for path in (RELEASED / stored.name).glob("bots/submitted/cup/[!.]*")]
    assert submitted
    for name in submitted:
        assert rows[name]["games"] > released_rows[name]["games"]
        assert (rows[name]["faults"], rows[name]["versions"]) == (0, released_rows[name]["versions"])


def test_source_gives_back_the_stored_versions(stored, tmp_path):
    for name, version, originals in VERSIONS[stored.name]:
        folder = tmp_path / f"{name}-{version}"
        arena("source", stored.file, name, folder, "--version", version)
        expected = {path.name: path.read_bytes() for path in (RELEASED / stored.name).glob(originals)}
        assert expected and {path.name: path.read_bytes() for path in folder.iterdir()} == expected


@pytest.mark.parametrize(
    ("name", "last_words"),
    [("format-1/three-seats", "AssertionError"), ("format-1/two-seats", "RuntimeError: unlucky three")],
)
def test_stats_shows_a_stored_traceback(name, last_words, tmp_path):
    assert last_words in arena("stats", StoredLeague(name, tmp_path).file, "flaky").stdout


def test_the_games_of_a_withdrawn_bot_count_again_when_it_returns(tmp_path):
    stored = StoredLeague("format-1/two-seats", tmp_path)
    (leaver,) = stored.root.glob("bots/submitted/cup/.retired/*/leaver.py")
    arena("submit", leaver, "--to", stored.file)
    assert "Nothing to play" in arena("run", stored.file).stderr
    assert by_name(stored.table())["leaver"]["games"] == 630


def test_a_class_keeps_its_history_its_playoff_and_who_was_late(tmp_path):
    stored = StoredLeague("format-2/class", tmp_path)

    def today_and_released(name):
        released = json.loads((stored.root / f"{name}.json").read_text())
        today = as_on_its_day(json.loads(arena(name, stored.file, "--format", "json").stdout))
        return without_new_keys(today, released), released

    for today, released in map(today_and_released, ["history", "playoff"]):
        assert today == released
    today, released = (
        [[row[key] for key in ("name", "id", "email", "bot", "status", "late")] for row in grades["entrants"]]
        for grades in today_and_released("grades")
    )
    assert today == released


def test_each_released_format_has_a_frozen_league():
    """A format gets a successor only once it has been released. Today's is frozen when it is released itself."""
    folders = {Path(name).parent.name for name in frozen("cup.yaml")}
    assert folders - {f"format-{RESULTS.version}"} == {f"format-{number}" for number in range(1, RESULTS.version)}
