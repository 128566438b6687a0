"""Bots that are exactly level, wherever a rank is shown."""

import json

import pytest

from arena.intake.bots import load_bot
from tests.commands import command
from tests.support import LeagueFolder

STARTER = load_bot("house:starter").program.files[0].data.decode()


@pytest.fixture(scope="module")
def level(tmp_path_factory):
    """The starter uses no randomness, so at one table a copy of it splits every deal with it."""
    league = LeagueFolder(tmp_path_factory.mktemp("level"))
    copies = [league.bot("ann.py", STARTER), league.bot("bo.py", f"{STARTER}# Bo's\n")]
    league.write(["house:starter", *copies, league.bot("broken.py", "1 / 0")], rules={"dice": 1}, seed=1)
    command("run", league.file)
    return league


def shown(league, name, *options):
    return json.loads(command(name, league.file, *options, "--format", "json").stdout)


def test_an_exact_tie_shares_a_rank_and_gets_no_advice(level):
    assert [row["rank"] for row in shown(level, "table")["bots"]] == [1, 1, 1, 4]
    assert [row["rank"] for row in shown(level, "history")["tables"][0]["bots"]] == [1, 1, 1, 4]
    assert "The games can't tell" not in command("table", level.file).stdout
    assert "starter: rank 1 of 4" in command("stats", level.file, "starter").stdout


def test_the_site_gives_each_of_them_its_own_rivals(level):
    command("report", level.file)
    assert (level.results / "site" / "index.html").read_text().count('class="leader">1<') == 3
    page = (level.results / "site" / "bots" / "bo.html").read_text()
    assert [name for name in ("ann", "bo", "starter") if f'<tr data-key="{name}">' in page] == ["ann", "starter"]


def test_a_playoff_says_when_a_tie_decides_who_is_in(level):
    assert "ann, bo and starter share a rank" in command("playoff", level.file, "--top", 2, "--games", 2).stderr


def test_whoever_hands_in_the_unedited_starter_keeps_their_row(level):
    rows = shown(level, "grades", "--beat", "starter")["entrants"]
    assert [(row["bot"], row["rank"]) for row in rows] == [("ann", 1), ("bo", 1), ("broken", 4)]


@pytest.mark.parametrize("anchor", [None, "honest", "ann"])
def test_identical_files_get_one_rating_however_their_luck_fell(league, anchor):
    source = load_bot("house:random_bot").program.files[0].data.decode()
    keys = {"rules": {"dice": 1}, "seed": 1} | ({"anchor": {"bot": anchor, "elo": 1000}} if anchor else {})
    league.write(["house:honest", league.bot("ann.py", source), league.bot("bo.py", source)], **keys)
    command("run", league.file)
    rows = {row["name"]: row for row in shown(league, "table")["bots"]}
    ann, bo = ([rows[name][key] for key in ("rank", "elo", "low", "high", "best_rank")] for name in ("ann", "bo"))
    assert rows["ann"]["wins"] != rows["bo"]["wins"]
    assert ann == bo
    if anchor:
        assert [rows[anchor][key] for key in ("elo", "low", "high")] == [1000] * 3
    else:
        assert sum(row["elo"] for row in rows.values()) == pytest.approx(3 * 1500, abs=0.2)
