import html
import json
import os
import re
import shutil
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote, urlsplit

import msgspec
import pytest
import yaml

from arena import languages
from arena.config.paths import LeaguePaths
from arena.config.tournament import read_tournament
from arena.intake.bots import house_folder
from arena.league import open_results
from arena.report.habits import HabitSample, count_habits
from arena.store import sample
from arena.store.games import games_in
from arena.text import slug
from arena.web.site import static_site
from arena.web.site.charts import Axis
from arena.web.site.downloads import downloads
from arena.web.site.handout import Handout, read_handout
from arena.web.site.pages import Pages
from arena.web.site.view import LeagueView
from tests.commands import command
from tests.web.helpers import MARKUP_NAME


def files_of(site):
    return {path: path.read_text() for path in site.rglob("*") if path.is_file() and path.suffix != ".whl"}


@pytest.fixture
def copy(played, tmp_path):
    """The played league's results, in a folder of this test's own."""
    return LeaguePaths(played.file, shutil.copytree(played.results, tmp_path / "results"))


def test_report_before_a_run_writes_the_handout_but_never_over_a_site_with_standings(league):
    marks = {"beat": {"<i>wall": 12.5}, "sound": 10, "late_per_day": "7%"}
    bots = ["house:honest", {"name": "<i>wall", "path": "house:reader"}]
    league.write(bots, games=2, deadline="2099-03-01 23:59 Europe/Oslo", marks=marks).arena("report")
    front, start = ((league.results / "site" / name).read_text() for name in ("index.html", "start.html"))
    assert 'href="start.html">Start here' in front and "replay.html" not in front
    assert all("2099-03-01 23:59 Europe/Oslo" in page for page in (front, start))
    assert "&lt;i&gt;wall</bdi></th><td>12.5<" in start and "<b>22.5</b>" in start and "loses 7% of" in start
    assert "Bearer" not in start
    league.run()
    league.arena("report")
    (league.results / "results.sqlite").unlink()
    assert "run it first" in league.arena("report", status=2).stderr


def test_the_tournament_file_lists_the_leagues_own_baselines_and_no_private_bot(league):
    def rivals(bots, **keys):
        handout = read_handout(LeaguePaths(league.write(bots, **keys).file), None)
        return yaml.safe_load(downloads(handout)["league.yaml"])["bots"]

    copied = league.bot("bluffer.py", (house_folder() / "bluffer.py").read_text())
    private = [league.bot("honest.py", "# mine"), {"name": "tuned", "path": "house:reader", "params": {"doubt": 1}}]
    wall = {"name": "wall", "path": "house:balanced"}
    assert rivals(["house:starter", *private, wall, copied]) == ["house:starter", wall, "house:bluffer"]
    assert rivals(["house:raw"]) == ["house:raw", {"name": "stand_in_1", "path": "house:starter"}]


def test_the_site_holds_no_seed_source_log_or_path(played):
    for path, text in files_of(played.site).items():
        assert not re.search(f"PRIVATE-|STEADY-LOG|flaky|{re.escape(str(played.root))}", text), path


def test_names_stay_text(played):
    pages = "".join(text for path, text in files_of(played.site).items() if path.suffix == ".html")
    assert html.escape(MARKUP_NAME) in pages
    assert "<img src=x" not in pages
    assert "<i>One" not in pages


@pytest.mark.parametrize("fixture", ["played", "crowded"])
def test_every_link_leads_to_something_in_the_folder(fixture, request):
    files = files_of(request.getfixturevalue(fixture).site)
    scripts = "".join(text for path, text in files.items() if path.parent.name == "games")
    games = set(re.findall("[0-9a-f]{12}", scripts))
    seen = set()
    for path in (path for path in files if path.suffix == ".html"):
        for link in map(urlsplit, set(re.findall(r' (?:href|src)="([^"]*)"', files[path]))):
            assert not link.scheme and not link.path.startswith("/")
            target = Path(os.path.normpath(path.parent / link.path)) if link.path else path
            if target.suffix == ".whl":
                assert Path(unquote(str(target))).is_file()
                continue
            assert f'id="{link.fragment}"' in files[target] if link.fragment else target in files
            assert not link.query or link.query.removeprefix("game=") in games
            seen.add(target)
    assert {path for path in files if path.parent.name in ("bots", "pairs")} <= seen


def test_each_pairing_has_a_bounded_sample_and_says_so(played):
    sections = (played.site / "pairs" / "random_bot.html").read_text().split("<section")[1:]
    assert len(sections) == 3
    names = {slug(name): name for name in played.rows}
    for rival, section in zip(re.findall('id="vs-(.*?)"', "".join(sections)), sections, strict=True):
        games = re.findall(r"game=(\w+)", section)
        assert len(games) == 12
        assert "30 rated games" in section and "a sample of 12" in section
        assert all(set(played.exported[game]["bots"]) == {"random_bot", names[rival]} for game in games)


def test_pairings_beyond_the_budget_are_the_lowest_and_say_that_they_have_no_games(played, copy, monkeypatch):
    monkeypatch.setattr(sample, "_REPLAYS_UNPACKED", 30)
    files = files_of(static_site.write_site(copy).parent / "pairs")
    pages = "".join(files.values())
    assert pages.count("none of these") == 2 * 5  # Each is shown from both sides.
    kept = {frozenset(played.exported[game]["bots"]) for game in re.findall(r'<li data-key="(\w+)"', pages)}
    assert kept == {frozenset(list(played.rows)[:2])}


def test_habits_are_those_of_all_games_until_the_budget_is_reached(copy, monkeypatch):
    with open_results(copy) as (store, schedule):
        everything = count_habits(games_in(store, store.counted_blocks(schedule)), schedule.conditions.rules)
        assert HabitSample(schedule).own(store, "reader") == everything["reader"]
        assert HabitSample(schedule).field(store, without="reader").games == 3 * 90
    monkeypatch.setattr(sample, "_HABITS_READ_A_BOT", 24)
    page = (static_site.write_site(copy).parent / "bots" / "reader.html").read_text()
    assert "a sample of 24 of its 90 games" in page
    stats = command("stats", copy.file, "reader", "--results", copy.results).stdout
    false_bids = re.search(r"bids that were false +(\d+)", stats)[1]
    assert re.search(rf'Bids that were false.*\n.*title="{false_bids} of', page)


def test_the_json_is_that_of_arena_table(played):
    assert json.loads((played.site / "standings.json").read_text())["bots"] == list(played.rows.values())


def test_the_rules_page_shows_the_rules_in_force(played, crowded):
    assert "can't be bid" in html.unescape((played.site / "rules.html").read_text())
    rules = (crowded.site / "rules.html").read_text()
    assert "half the quantity" in rules and "2 dice" in rules and "512" in rules


def test_a_new_report_drops_stale_pages_and_keeps_other_files(copy):
    site = copy.results / "site"
    (site / "bots" / "withdrawn.html").touch()
    (site / "CNAME").write_text("mine")
    static_site.write_site(copy)
    assert not (site / "bots" / "withdrawn.html").exists()
    assert (site / "CNAME").read_text() == "mine"


def test_a_folder_that_arena_did_not_write_is_left_alone(played, copy):
    (copy.results / "site" / ".arena-site").unlink()
    (copy.results / "site" / "index.html").write_text("mine")
    assert "move them away" in played.arena("report", "--results", copy.results, status=2).stderr
    assert (copy.results / "site" / "index.html").read_text() == "mine"


def test_a_failed_build_leaves_the_last_site(copy, monkeypatch):
    def fill_the_disk(*_):
        raise OSError("no space left")

    before = files_of(copy.results / "site")
    monkeypatch.setattr(static_site, "replay_script", fill_the_disk)
    with pytest.raises(OSError, match="no space"):
        static_site.write_site(copy)
    assert files_of(copy.results / "site") == before


def test_a_bot_that_never_starts_is_drawn_off_the_scale(league):
    league.write(["house:honest", "house:random_bot", league.bot("dead.py", "1/0")], games=40, seed=1).run()
    with open_results(LeaguePaths(league.file)) as (store, schedule):
        first, second, dead = rows = LeagueView(store, schedule, schedule).standings.bots
    axis = Axis.for_standings(rows)
    assert dead.elo < axis.low < second.low < first.high < axis.high
    assert "◂ below" in static_site.write_site(LeaguePaths(league.file)).read_text()


def words_of(markup):
    return " ".join(html.unescape(re.sub("<[^>]*>", "", markup)).split())


def test_the_anchor_is_called_so_and_has_no_margin(awkward, played):
    for path in "index.html", "bots/bot0.html":
        words = words_of((awkward.site / path).read_text())
        assert "1000 anchor" in words and not re.search(r"± ?0", words)
    rules = words_of((awkward.site / "rules.html").read_text())
    assert "bot0 is the anchor: it keeps a rating of 1000" in rules and "1500" not in rules
    assert "The average is about 1500" in (played.site / "rules.html").read_text()


def test_a_games_line_says_whose_fault_it_was(awkward):
    lines = re.findall(r'<li data-key="(\w+)">(.*)', "".join(files_of(awkward.site / "pairs").values()))
    faulted = {key for key, game in awkward.exported.items() if any("fault" in each for each in game["rounds"])}
    assert (
        faulted and {key for key, line in lines if re.search("Crasher (crashed|forfeited)", words_of(line))} == faulted
    )


def test_the_links_to_the_viewer_name_the_leaders_game(played):
    for path, count in ("index.html", 2), ("rules.html", 1), ("bots/steady.html", 1):
        games = re.findall(r'href="[./]*replay.html([^"]*)"', (played.site / path).read_text())
        assert len(games) == count
        assert all(next(iter(played.rows)) in played.exported[game.removeprefix("?game=")]["bots"] for game in games)


def test_a_bots_page_has_the_notes_and_says_which_version_is_shown_and_which_are_provisional(copy):
    with open_results(copy) as (store, schedule):
        view = LeagueView(store, schedule, schedule)
        row = view.by_name["steady"]
        finished = words_of(Pages(view, live=False).bot(store, row))
        view.standings = replace(view.standings, games=100)
        view.versions["steady"][0] = view.versions["steady"][0]._replace(
            hash="unfinished", is_provisional=True, games=7
        )
        unfinished = words_of(Pages(view, live=False).bot(store, replace(row, games=40)))
    assert "of version 2." in finished and "current, 90 games" in finished
    assert "games, provisional" not in finished and "Unfinished" not in finished
    assert "of version 2. They are provisional" in unfinished and "Unfinished: 100 of 180 games" in unfinished
    assert "current, 40 games, provisional" in unfinished and "7 games, provisional" in unfinished


def test_the_start_page_offers_every_starter_and_a_file_that_checks_and_runs(crowded, tmp_path):
    offered = re.findall(r'href="([^"]*)" download', (crowded.site / "start.html").read_text())
    templates = {path.read_text() for path in Path(languages.__file__).with_name("starters").glob("starter.*")}
    assert {(crowded.site / each).read_text() for each in offered if "mybot" in each} == templates
    bot, file = (shutil.copy(crowded.site / "starter" / name, tmp_path) for name in ("mybot.py", "league.yaml"))
    command("check", bot, "--for", file)
    command("run", file)
    table = json.loads(command("table", file, "--format", "json").stdout)
    assert table["seats"] == 8 and table["games"] == len(crowded.exported) and not table["fixed_seed"]


@pytest.mark.parametrize("name", ["Cup: #1", "true", "007", "- [a, 'b\"", "!!python/none *x", "骰子 {seed: 1}"])
def test_the_tournament_file_has_the_leagues_conditions_and_its_name_as_text(name, copy, tmp_path):
    with open_results(copy) as (_, schedule):
        limits = msgspec.structs.replace(schedule.conditions.limits, move_ms=70, average_ms=5)
        rules = schedule.conditions.rules._replace(dice=3, ones="halve", spot_on=False)
        conditions = msgspec.structs.replace(schedule.conditions, limits=limits, rules=rules)
    changes = {"name": name, "conditions": conditions, "seats": 4, "packages_named": ("pandas", "scipy>=1.1")}
    file = tmp_path / "league.yaml"
    file.write_bytes(downloads(Handout(msgspec.structs.replace(schedule, **changes), None, {}))["league.yaml"])
    read = read_tournament(LeaguePaths(file))
    assert (read.name, read.rules, read.limits, read.seats, read.seed) == (name, rules, limits, 4, None)
    assert read.packages == changes["packages_named"]


def test_slugs_are_safe_and_distinct():
    names = ["a_b", "a b", "a/b", "A_B", "..", "日本", "中国", "a.b", slug("a b")]
    assert len(set(map(slug, names))) == len(names)
    assert all(re.fullmatch(r"[a-z0-9_-]+", slug(name)) for name in names)
    assert slug("random_bot") == "random_bot"
