"""Pages agree with each other and with the tournament file, whatever has been edited since the last run."""

import html
import json
import os
import re
import shlex
import subprocess

import pytest
import yaml

from arena.config.paths import LeaguePaths
from arena.report.standings import confidence
from arena.web.server.entrant_page import version_ratings
from arena.web.site import start_lines
from arena.web.site.handout import read_handout
from tests.commands import command, write
from tests.support import LeagueFolder, raw_bot

BOTS = ["house:honest", "house:threshold"]


def words_of(markup):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split())


@pytest.fixture(scope="module")
def edited(tmp_path_factory):
    """After its run, two bots were renamed, and its seats, rules, limits and deadline were edited."""
    league = LeagueFolder(tmp_path_factory.mktemp("edited"))
    for name in "ann", "bob":
        write(league.root / f"bots/submitted/cup/{name}.py", f"{raw_bot()}# {name}")
    command("run", league.write(BOTS, seed=1, games=4, rules={"dice": 2}, deadline="2098-01-01 12:00 UTC").file)
    for name in "ann", "bob":
        command("entrants", "rename", league.file, name, f"new_{name}")
    keys = {"rules": {"dice": 3, "calza": True}, "limits": {"memory_mb": 777}, "deadline": "2099-02-02 12:00 UTC"}
    command("report", league.write(BOTS, seed=1, games=6, seats=3, **keys).file)
    league.site = league.results / "site"
    return league


@pytest.mark.parametrize("kind", ["static", "live"])
def test_every_page_follows_the_file_and_the_results_say_that_they_dont(kind, edited, open_client):
    client = open_client(edited)

    def read(path):
        return client.get(f"/{path}").text if kind == "live" else (edited.site / path).read_text()

    front, rules, start, play = (words_of(read(f"{name}.html")) for name in ("index", "rules", "start", "play"))
    assert all("2099" in page and "2098" not in page for page in (front, rules, start))
    assert all("3 seats of 3 dice" in page and "777 MB" in page for page in (rules, start))
    assert ("3 seats, with 3 dice" if kind == "live" else "--rules '{dice: 3, calza: true}'") in play
    file = yaml.safe_load(read("starter/league.yaml"))
    assert (file["seats"], file["rules"]["dice"], file["limits"]["memory_mb"]) == (3, 3, 777)
    assert "played before the rules changed: seats went from 2 to 3; dice went from 2 to 3" in front


def test_the_static_play_pages_line_plays_the_leagues_game(edited):
    line = re.search('id="play-line">(.*?)<', (edited.site / "play.html").read_text())[1]
    _, *arguments = shlex.split(html.unescape(line))
    by_file = command("play", "--for", edited.site / "starter/league.yaml", "--seed", 1, typed="").output
    by_line = command(*arguments, "--seed", 1, typed="").output
    table_and_rules = by_line.partition("Your dice")[0]  # The dice also depend on the limits.
    assert "calza" in table_and_rules.lower() and by_file.startswith(table_and_rules)


def test_a_static_head_to_head_link_outlives_a_rename_of_either_bot(edited):
    for first in "ann", "new_ann":
        page = (edited.site / f"pairs/{first}.html").read_text()
        for second in "bob", "new_bob":
            heading = re.search(rf'id="vs-{second}".*?<h1>(.*?)</h1>', page, re.DOTALL)[1]
            assert words_of(heading) == "new_ann v new_bob"


def test_no_figure_says_sure_where_the_games_cant_tell():
    assert list(map(confidence, [None, 0.5, 0.96, 0.9749, 0.976])) == ["-", *["can't tell"] * 3, "98%"]


def test_an_edited_anchor_moves_no_unchanged_bot_and_its_copy_is_explained(league, open_client):
    mark = league.bot("mark.py", raw_bot())
    write(league.root / "bots/submitted/cup/ann.py", f"{raw_bot()}# the new mark")
    league.write(["house:random_bot", "house:honest", mark], seed=1, games=20, rules={"dice": 1}, anchor="mark")
    command("run", league.file)
    league.bot("mark.py", f"{raw_bot()}# the new mark")
    command("run", league.file)
    then, today = json.loads(command("history", league.file, "--format", "json").stdout)["tables"]
    ratings = [{row["name"]: row["elo"] for row in table["bots"]} for table in (then, today)]
    drifts = sorted(ratings[1][name] - ratings[0][name] for name in ("ann", "honest", "random_bot"))
    assert then["shift"] and drifts[1] == pytest.approx(0, abs=0.11)

    client = open_client(league)
    client.post("/sign-in", data={"token": client.invite("ann")})
    own_page = words_of(client.get("/upload").text)
    assert "very same program as the anchor" in own_page and "± 0" not in own_page
    assert "Elo 1500, as a copy of the anchor" in own_page


def test_with_no_anchor_every_list_of_versions_has_one_scale_and_its_margins(league, open_client):
    own = league.root / "bots/submitted/cup/ann.py"
    write(own, raw_bot())
    command("run", league.write(["house:random_bot", "house:honest"], seed=1, games=20, rules={"dice": 1}).file)
    of_its_day = league.table()["ann"]["elo"]
    write(own, f"{raw_bot()}# the same moves")
    stronger_field = ["house:random_bot", "house:honest", "house:threshold", "house:reader"]
    command("run", league.write(stronger_field, seed=1, games=20, rules={"dice": 1}).file)
    versions = json.loads(command("stats", league.file, "ann", "--format", "json").stdout)["versions"]
    assert len(versions) == 2 and versions[0]["elo"] < of_its_day - 30

    client = open_client(league)
    client.post("/sign-in", data={"token": client.invite("ann")})
    pages = [client.get("/upload").text]
    with client.live.open() as opened:
        (ann,) = opened.ledger().people()
        on_the_workbench = version_ratings(client.live.view(), opened, opened.work(ann.entry))
    token = command("invite", league.file, "Teacher", "--role", "teacher").stdout.strip()
    client.post("/sign-in", data={"token": token})
    pages.append(client.get(f"/console/students/{ann.id}.html").text)
    for version in versions:
        rating = f"{version['elo']:.0f} ± {(version['high'] - version['low']) / 2:.0f}"
        assert on_the_workbench[version["number"]] == rating
        assert all(f"Elo {rating}" in page for page in pages)


def test_the_uv_lines_lead_to_the_same_folder_after_the_pip_lines_have_failed(league, tmp_path):
    handout = read_handout(LeaguePaths(league.write(BOTS).file), None)
    lines = start_lines.lines_for(start_lines.SYSTEMS[-1], handout, "arena.whl")
    stand_ins = ["python3() { false; }", "python() { false; }", 'uv() { echo "$PWD $1 $2"; }']
    script = [*stand_ins, *lines.install["pip"], *lines.install["uv"], "cd /", *lines.come_back, "pwd"]
    environment = {"HOME": str(tmp_path), "PATH": os.defpath}
    said = subprocess.check_output(["bash", "-c", "\n".join(script)], cwd=tmp_path, env=environment, text=True)
    folder = tmp_path / "dice"
    assert said.splitlines() == [f"{folder} venv --clear", f"{folder} pip install", str(folder)]
