import json
import re

import pytest
from playwright.sync_api import expect

from arena.config.paths import LeaguePaths
from arena.league import open_results
from tests.commands import command
from tests.support import LeagueFolder, raw_bot
from tests.web.helpers import MARKUP_NAME, after_a_moment

LONG = "The_Extraordinarily_Long_Named_{}_Bluffing_Machine_of_the_Class"
NAMES = [LONG.format("A"), LONG.format("B"), MARKUP_NAME, "W" * 64, *(f"bot{number}" for number in range(5))]


@pytest.fixture(scope="module")
def cup(tmp_path_factory):
    """A playoff of nine, which has the rows of one of sixteen. Then the rules changed, and most of the bots left."""
    league = LeagueFolder(tmp_path_factory.mktemp("cup"))
    # Each plays by chance, but for a weakness that grows down the list, so that few ties are level.
    on_turn = "if random.random() < {} / 9: answer = {{'action': 'fold'}}"
    sources = [raw_bot(on_turn.format(n), before=f"import random; random.seed({n})") for n in range(9)]
    bots = [{"name": name, "path": league.bot(f"{n}.py", sources[n])} for n, name in enumerate(NAMES)]
    command("run", league.write(bots, seats=3, games=3, matches_per_bot=1, rules={"dice": 1}, seed=1).file)
    league.result = json.loads(command("playoff", league.file, "--top", 9, "--games", 30, "--format", "json").stdout)
    command("run", league.write(games=2, rules={"dice": 1, "ones": "plain"}).file)
    command("report", league.file)
    league.site = league.results / "site"
    return league


def test_the_bracket_reveals_a_round_at_a_time_and_leads_to_replays_and_back(cup, page):
    page.set_viewport_size({"width": 1280, "height": 720})
    page.clock.install()
    page.goto((cup.site / "index.html").as_uri())
    page.get_by_role("link", name="Playoff").click()
    page.wait_for_load_state()
    rounds = [each["ties"] for each in cup.result["rounds"]]
    byes = [tie["winner"] for tie in rounds[0] if tie["decided_by"] == "bye"]

    def require_revealed(count):
        for number, ties in enumerate(rounds):
            section, names = page.locator(".round").nth(number), [name for tie in ties for name in tie["bots"] if name]
            known = names if number <= count else [name for name in names if number == 1 and name in byes]
            assert section.locator(".bot bdi:visible").evaluate_all("all => all.map(each => each.title)") == known
            wins = [str(n) for tie in ties if number < count and tie["games"] for n in tie["wins"]]
            assert [text.split()[-1] for text in section.locator(".score:visible").all_inner_texts()] == wins
            assert section.locator("a:visible").count() == len(wins) // 2
        assert page.locator("#champion").is_visible() == (count == 4) and page.title() == "Playoff · cup"
        assert page.evaluate("[document.documentElement.scrollWidth, document.documentElement.scrollHeight]") == [
            1280,
            720,
        ]

    require_revealed(0)
    labels = page.locator(".round").first.locator("bdi").all_inner_texts()
    assert len(set(labels)) == 9
    page.locator("#reveal").click()
    for key, count in ("Space", 2), ("PageUp", 1), ("PageDown", 2), ("ArrowRight", 3):
        after_a_moment(page).keyboard.press(key)
        require_revealed(count)
    page.reload()
    page.locator(".round").nth(2).locator("a").first.click()
    page.locator(".games a").first.click()
    expect(page.locator("#about")).to_contain_text(rounds[2][0]["games"][0])
    assert page.locator("#title a[href]").count() == 0  # The bots have left, and have no pages.
    page.go_back()
    page.go_back()
    require_revealed(3)
    page.keyboard.press("Space")
    require_revealed(4)
    expect(page.locator("#champion bdi")).to_have_text(cup.result["winner"])
    page.set_viewport_size({"width": 320, "height": 640})
    expect(page.locator(".round").first.locator("bdi")).to_have_text([n for tie in rounds[0] for n in tie["bots"] if n])
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_a_double_press_reveals_one_round(cup, page):
    page.clock.install(time=0)
    page.goto((cup.site / "playoff.html").as_uri())
    page.clock.pause_at(3600)
    page.locator("#reveal").dblclick()
    expect(page.locator("#told")).to_contain_text("1 of 4")
    for revealed, key in enumerate(["Enter", "Space"], start=2):
        after_a_moment(page).keyboard.press(key)
        page.keyboard.press(key)
        expect(page.locator("#told")).to_contain_text(f"{revealed} of 4")
    page.keyboard.down("Enter")
    after_a_moment(page).keyboard.down("Enter")  # It is being held down.
    expect(page.locator("#champion")).to_be_hidden()


def test_a_static_site_replays_a_playoff_under_its_own_rules_and_keeps_its_secret(cup):
    with open_results(LeaguePaths(cup.file)) as (store, _):
        conditions = store.playoffs()[0].conditions
    assert not [file for file in cup.site.rglob("*.*") if conditions.seed.encode() in file.read_bytes()]
    wanted = cup.result["rounds"][-1]["ties"][0]["games"][0]
    script = json.loads((cup.site / "games" / f"{wanted[:2]}.js").read_text()[len("receiveGames(") : -len(");\n")])
    (game,) = (game for game in script["games"] if game["id"] == wanted)
    assert conditions.rules.ones == "never"  # though the league has since made them plain
    assert all(counted[1:] == [1] for _, _, _, counted, *_ in game["rounds"] if counted)


def test_a_playoffs_game_leads_back_to_its_tie(cup, page, open_client):
    page.goto(f"{cup.site.as_uri()}/pairs/playoff-4-1.html")
    page.locator(".games a").first.click()
    page.get_by_role("link", name="Back to the tie").click()
    page.wait_for_url("**/pairs/playoff-4-1.html")
    client = open_client(cup)
    wanted = cup.result["rounds"][-1]["ties"][0]["games"][-1]
    assert '"tie":"pairs/playoff-4-1.html"' in client.get(f"/games/{wanted}.js").text
    assert '"tie"' not in client.get(f"/games/{cup.games()[0]['id']}.js").text


def test_a_live_site_lists_a_ties_games(cup, open_client):
    client = open_client(cup)
    assert all('href="playoff.html"' in client.get(path).text for path in ("/", "/upload", "/playoff.html"))
    listed = re.findall(r"replay.html\?game=(\w+)\"><b>", client.get("/pairs/playoff-4-1.html").text)
    assert listed == cup.result["rounds"][-1]["ties"][0]["games"][:30]
    assert client.get(f"/games/{listed[-1]}.json").json["id"] == listed[-1]
    for missing in "1-1.html", "0-1.html", "5-1.html", "4-1.html?page=9":  # The first is a bye.
        assert client.get(f"/pairs/playoff-{missing}").status_code == 404


def test_a_league_with_no_playoff_has_no_page_for_one(league, open_client):
    command("run", league.write(games=2).file)
    client = open_client(league)
    assert "playoff.html" not in client.get("/").text and client.get("/playoff.html").status_code == 404
