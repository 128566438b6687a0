"""What readers see, in each format."""

import csv
import dataclasses
import io
import json
import re

import pytest

from arena.api import load_tournament
from arena.config.paths import LeaguePaths
from arena.report.formats import csv_table, markdown_text
from arena.report.standings import PlayLongerMatches, caveats_as_notices
from arena.terminal.standings import render_standings
from tests.commands import command
from tests.support import LeagueFolder

NAMES = ["<script>", "=1+1", "a|b", "007"]
BROKEN = "import sys; print('\\x1b]0;title\\x07\\x1b[2J', file=sys.stderr); raise ValueError('first line')"


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    league = LeagueFolder(tmp_path_factory.mktemp("league"))
    paths = ["house:reader", "house:threshold", "house:honest", league.bot("broken.py", BROKEN)]
    league.write(
        [{"name": name, "path": path} for name, path in zip(NAMES, paths, strict=True)], games=100, seed=1, name="Cup"
    )
    league.printed = league.run()
    return league


def test_run_prints_the_table_on_stdout_and_its_progress_on_stderr(played):
    assert played.printed.stdout == played.arena("table").stdout
    assert re.search(r"Rank +Bot +Elo +Games +Win % +Faults", played.printed.stdout)
    assert re.search(r"1  <script> +\d{4} ± \d+ +300 +\d\d\.\d% +0 +1 +>99% +1\n", played.printed.stdout)
    for words in "Playing 600 games", "600/600", "left", "007 faulted or forfeited in 100 of 100 games", "arena report":
        assert words in played.printed.stderr


def test_a_broken_bot_is_last_with_a_line_that_leads_to_its_traceback(played):
    assert played.table()["007"]["rank"] == 4
    line = played.printed.stdout.splitlines()[-1]
    assert line.startswith("007 faulted or forfeited 300 of 300 games: it failed to start")
    assert line.endswith(f"arena stats {played.file} 007")
    stats = played.arena("stats", "007").stdout
    assert "ValueError: first line" in stats
    assert "\\x1b[2J" in stats
    assert "\x1b" not in stats


def test_the_json_agrees_with_the_export(played):
    table, games = json.loads(played.arena("table", "--format", "json", "--cross").stdout), played.games()
    assert (table["name"], table["finished"], table["sandboxed"]) == ("Cup", True, True)
    assert list(table["bots"][0])[:8] == ["rank", "name", "elo", "low", "high", "games", "wins", "faults"]
    assert list(games[0]) == ["id", "bots", "deal", "leg", "rounds", "places"]
    assert len({game["id"] for game in games}) == len(games) == 600
    assert sum(row["elo"] for row in table["bots"][:3]) == pytest.approx(3 * 1500, abs=0.2)
    for row, points in zip(table["bots"], table["cross"]["points"], strict=True):
        won = [game for game in games if game["bots"][game["places"].index(1)] == row["name"]]
        assert row["wins"] == len(won)
        assert points == [sum(set(game["bots"]) == {row["name"], name} for game in won) for name in NAMES]
        assert row["low"] < row["elo"] < row["high"]
    assert "first line" not in json.dumps(games)


def test_both_legs_of_a_deal_have_the_same_dice_with_the_bots_swapped(played):
    games = played.games()
    for first, second in zip(games[::2], games[1::2], strict=True):
        assert first["bots"] == second["bots"][::-1]
        assert first["rounds"][0]["hands"] == second["rounds"][0]["hands"]


@pytest.mark.parametrize("cross", [[], ["--cross"]])
def test_names_stay_text_in_every_format(played, cross):
    rows = list(csv.DictReader(io.StringIO(played.arena("table", "--format", "csv", *cross).stdout)))
    assert [row["name"] for row in rows] == ["<script>", "'=1+1", "a|b", "007"]
    markdown = played.arena("table", "--format", "markdown", *cross).stdout
    assert all(f"| {name} " in markdown for name in ["&lt;script&gt;", "=1+1", "a\\|b", "007"])
    assert "<" not in markdown
    assert all(f"  {name}  " in played.arena("table", *cross).stdout for name in NAMES)


def test_each_run_writes_the_table_as_markdown_and_csv(played):
    for name, style in ("table.md", "markdown"), ("table.csv", "csv"):
        assert (played.results / name).read_text() == played.arena("table", "--format", style).stdout


def test_escaping():
    assert markdown_text("[a](http://b) *c* _d_ e_f `g` \\") == r"\[a\](http\://b) \*c\* \_d\_ e_f \`g\` \\"
    assert csv_table(["@a"], [["-b", -1.5, "c;=d", 'e,"f"']]) == '\'@a\n\'-b,-1.5,c;\'=d,"e,""f"""'


def test_the_notes_under_a_table(played):
    standings = load_tournament(played.file).standings()
    changes = {"groups": [["a", "b"], ["c", "d"]], "cycles": [["a", "b", "c"]], "sandboxed": False, "games": 1}
    text = render_standings(dataclasses.replace(standings, **changes), LeaguePaths(played.file))
    assert "[unfinished] [unsandboxed]" in text
    assert "never met, so Elo compares bots only within each: (a and b) and (c and d)" in text
    assert "a beats b, b beats c and c beats a" in text
    assert "Played under a fixed seed" in text
    for games in 2400, None:
        text = render_standings(dataclasses.replace(standings, games_for_even_seating=games), LeaguePaths(played.file))
        assert ("It evens out at games: 2400" in text) == bool(games)


def test_advice_on_more_games_names_no_key_of_the_file_in_a_notice(played):
    standings = dataclasses.replace(load_tournament(played.file).standings(), games_for_even_seating=2400)
    notices = list(caveats_as_notices(standings))
    advice = next(notice for notice in notices if "evens out" in notice.message)
    assert advice.message.endswith("It evens out at 2,400 games in a match.")
    assert advice.remedies == (PlayLongerMatches(2400),)
    assert not [notice for notice in notices if "games:" in notice.message]


def test_an_unsandboxed_league_is_marked_in_every_format(league):
    assert "[unsandboxed]" in league.write().run("--no-sandbox").stdout
    assert "unsandboxed" in (league.results / "table.md").read_text()
    assert next(csv.DictReader((league.results / "table.csv").read_text().splitlines()))["sandboxed"] == "false"
    assert json.loads(league.arena("table", "--format", "json").stdout)["sandboxed"] is False


def test_a_league_in_which_no_bot_starts_rates_nobody(league):
    league.write([league.bot(f"{name}.py", BROKEN) for name in "ab"]).run()
    assert [(row["rated"], row["wins"], row["faults"]) for row in league.table().values()] == [(False, 0, 20)] * 2


def test_the_standings_have_a_byte_order_mark_only_for_excel(league):
    league.write([{"name": "Åse", "path": "house:honest"}, "house:threshold"], games=2)
    command("run", league.file)
    plain, marked = (command("table", league.file, "--format", style).stdout_bytes for style in ("csv", "excel"))
    assert plain.startswith(b"rank,") and plain == (league.results / "table.csv").read_bytes()
    assert marked == b"\xef\xbb\xbf" + plain
