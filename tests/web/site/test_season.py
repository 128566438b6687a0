"""A league with a past, on both kinds of site. Its anchor was set, its rules changed, and a bot left."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.commands import command, write
from tests.released.helpers import RELEASED, copy_of
from tests.support import LeagueFolder, raw_bot
from tests.web.accessibility import accessibility_problems
from tests.web.helpers import listening

# The labels of an axis that touch their neighbour, or stick out of their card.
CROWDED_LABELS = """() => [...document.querySelectorAll(".axis, .season")].flatMap((axis) => {
  const card = axis.closest(".card").getBoundingClientRect();
  const boxes = [...axis.querySelectorAll("text")].map((each) => each.getBoundingClientRect())
    .filter((box) => box.width);
  const touch = (a, b) =>
    a !== b && a.left < b.right + 2 && b.left < a.right + 2 && a.top < b.bottom && b.top < a.bottom;
  return boxes.filter((box) => box.left < card.left || box.right > card.right || boxes.some((b) => touch(box, b)));
})"""


@pytest.fixture(scope="module")
def season(tmp_path_factory):
    league = LeagueFolder(tmp_path_factory.mktemp("season"))
    own, tables = league.root / "bots/submitted/cup/zoe.py", []
    bots = ["house:honest", "house:threshold", {"name": "=Zoë", "path": "house:bluffer"}]

    def run(bots, rules=(), **keys):
        command("run", league.write(bots, seed=1, games=8, rules={"dice": 2, **dict(rules)}, **keys).file)
        tables.append(league.table())

    write(own, raw_bot())
    run([*bots, "house:random_bot"])
    write(own, raw_bot() + "# another")
    run(bots)
    run(bots, anchor={"bot": "honest", "elo": 1000})
    run(
        bots,
        {"ones": "plain", "calza": True},
        anchor={"bot": "honest", "elo": 1000},
        deadline="2099-01-01 12:00 +01:00",
    )
    command("playoff", league.file, "--top", 4, "--games", 4)
    command("report", league.file)
    league.tables, league.site = tables, league.results / "site"
    return league


@pytest.fixture(params=["static", "live"])
def read(request, season, open_client):
    if request.param == "static":
        return lambda path: (season.site / path).read_bytes().decode()
    client = open_client(season)
    return lambda path: (answer := client.get(f"/{path}")).status_code == 200 and answer.text


def drawn(page, name):
    return [int(elo) for elo in re.findall(rf"<title>{name}: rank \d+, Elo (-?\d+)<", page)]


def test_charts_and_versions_are_on_one_scale_with_the_change_of_rules_marked(season, read):
    expected = [pytest.approx(table["zoe"]["elo"] - table["honest"]["elo"] + 1000, abs=0.51) for table in season.tables]
    under_old_rules = pytest.approx(season.tables[0]["zoe"]["elo"], abs=0.51)
    changes = "ones went from never to plain; calza went from off to on"
    for page in map(read, ["index.html", "bots/zoe.html"]):
        assert drawn(page, "zoe")[:4] == expected
        assert re.findall(r"New rules from .*</time>: (.*?)\.<", page) == [changes]
        assert 'class="change" x1="83.3%"' in page and "not recorded" not in page
    assert list(map(int, re.findall(r'<td class="elo"><b>(-?\d+)', page))) == [expected[3], under_old_rules]
    assert page.count("<small>on the scale of its day") == 1
    assert drawn(read("index.html"), "honest") == [1000] * 4


def test_stats_says_too_that_a_version_of_other_rules_is_not_comparable(season):
    versions = json.loads(command("stats", season.file, "zoe", "--format", "json").stdout)["versions"]
    assert [version["elo"] for version in versions] == [season.tables[at]["zoe"]["elo"] for at in (0, 3)]
    assert [version["on_todays_scale"] for version in versions] == [False, True]


def test_the_history_command_prints_the_scale_of_the_charts(season, read):
    tables = json.loads(command("history", season.file, "--format", "json").stdout)["tables"]
    printed = [row["elo"] for table in tables for row in table["bots"] if row["name"] == "zoe"]
    assert printed == pytest.approx(drawn(read("index.html"), "zoe"), abs=0.51)
    said = command("history", season.file).stdout
    assert said.count("to today's scale") == 2 and "New rules: ones went from never to plain" in said


def front_page_of(name, tmp_path):
    root = copy_of(name, tmp_path)
    command("report", root / "cup.yaml")
    return (root / "results/cup/site/index.html").read_text()


def test_a_released_history_is_drawn_on_todays_scale_and_says_that_its_rules_are_unknown(tmp_path):
    page = front_page_of("format-2/term", tmp_path)
    runs = json.loads((RELEASED / "format-2/term/history.json").read_text())["tables"]
    today = json.loads(command("history", next(tmp_path.rglob("cup.yaml")), "--format", "json").stdout)["tables"]
    shifts = [table["shift"] for table in today]
    for name in "Fjord", "Tuned", "shy":
        stored = [
            row["elo"] + shift
            for run, shift in zip(runs[1:], shifts[1:], strict=True)
            for row in run["bots"]
            if row["name"] == name
        ]
        assert len(stored) > 1 and drawn(page, name) == pytest.approx(stored, abs=0.55)
    assert shifts[0] is None and "leaves out 1 run" in page  # Its only unchanged bot had won nothing.
    assert "were not recorded" in page and "New rules" not in page


@pytest.mark.parametrize("name", ["format-1/sampled", "format-2/four-seats"], ids=["no history", "one run"])
def test_a_league_without_a_past_has_no_chart(name, tmp_path):
    page = front_page_of(name, tmp_path)
    assert 'id="standings"' in page and 'id="season"' not in page


def test_the_csv_is_the_commands_and_a_bot_that_left_says_so(season, read):
    assert read("standings.csv").encode() == command("table", season.file, "--format", "excel").stdout_bytes
    assert read("standings.csv").startswith("\N{BYTE ORDER MARK}rank,")
    its_games = re.search(r'href="\.\./(pairs/zoe\b[^"#]*)', read("bots/zoe.html"))[1].replace("zoe", "random_bot")
    for path in "bots/random_bot.html", its_games:
        assert "random_bot</bdi> has left the league" in read(path)


def test_readers_get_no_advice_and_a_bots_page_only_the_notes_about_it(season, read):
    advised = command("table", season.file).stdout
    doubt, *pair = re.search(r"(tell (\S+) from (\S+))\. If", advised).group(1, 2, 3)
    assert "games: " in advised
    pages = {name: read(f"bots/{name}.html") for name in ("honest", "threshold", "zoe")} | {None: read("index.html")}
    for name, page in pages.items():
        assert "games: " not in page and (doubt in page) == (name in (*pair, None))


def test_a_version_whose_rating_was_never_stored_shows_its_games(tmp_path):
    command("duel", "house:honest", "house:threshold", "--games", 6, "--keep", tmp_path / "kept")
    command("report", tmp_path / "kept")
    assert all("current, 6 games" in page.read_text() for page in tmp_path.glob("kept/results/*/site/bots/*"))
    assert len(list(tmp_path.glob("kept/results/*/site/bots/*"))) == 2


def test_every_axis_is_legible_and_a_phone_has_one_head_and_can_sort(season, page):
    for path in "bots/zoe.html", "index.html":
        page.goto((season.site / path).as_uri())
        for width in 1280, 1000, 720, 390, 320:
            page.set_viewport_size({"width": width, "height": 640})
            assert page.evaluate(CROWDED_LABELS) == [], (path, width)
            assert page.evaluate("document.documentElement.scrollWidth") <= width
    lefts = "cells => cells.slice(0, 3).map((cell) => cell.getBoundingClientRect().left)"
    head, row = page.locator("#standings thead th:visible"), page.locator("#standings [data-key=zoe] > *")
    assert head.all_text_contents() == ["#", "Bot", "Elo"] and head.evaluate_all(lefts) == row.evaluate_all(lefts)
    room = "cells => Math.min(...cells.map((cell) => cell.offsetWidth))"
    assert page.locator("#standings td.figure").evaluate_all(room) > 70  # or their labels run together
    page.get_by_label("Sort by").select_option(label="Versions")
    first = page.locator("#standings tbody tr").first
    assert (first.get_attribute("data-key"), first.locator("[data-label=Versions]").inner_text()) == ("zoe", "2")
    verdicts = page.locator("[data-label='Beats next']").all_inner_texts()
    assert "can't tell" in verdicts
    assert all(re.fullmatch(r"-|can't tell|>?9[789]% sure", verdict) for verdict in verdicts)


def test_an_accessibility_checker_finds_nothing_on_any_kind_of_page(season, league, open_client, page, tmp_path):
    """The viewer, the playing table and the workbench are checked by their own tests."""
    client, problems = open_client(season), []

    def check(*addresses):
        for address in addresses:
            page.goto(address)
            problems.extend(accessibility_problems(page))

    paths = ["index", "bots/zoe", "bots/random_bot", "pairs/zoe", "pairs/playoff-1-1", "rules", "start"]
    check(*(f"{season.site.as_uri()}/{path}.html" for path in paths), f"{season.site.as_uri()}/playoff.html#round=2")
    command("grades", season.file, "--feedback", tmp_path / "feedback")
    command("report", league.write([], deadline="2099-01-01 12:00 +01:00").file)
    check(next(tmp_path.glob("feedback/*")).as_uri(), (league.results / "site/index.html").as_uri())
    with listening(client) as site:
        check(*(site + path for path in ["cross/0-0.html", "pairs/zoe.honest.html", "upload", "faults"]))
        page.get_by_label("Token").fill(client.invite("zoe"))
        page.get_by_role("button", name="Sign in").click()
        expect(page.locator("#uploads")).to_be_visible()
        problems += accessibility_problems(page)
        page.set_viewport_size({"width": 360, "height": 640})
        check(site)
        page.goto("about:blank")
    assert problems == []
