"""The replay viewer in Chromium: its address, its layout, its keys and its words."""

import re

import pytest
from playwright.sync_api import expect

from arena.config.paths import LeaguePaths
from arena.game import PlacedBid
from arena.league import open_results
from arena.referee.records import Fault, Round
from arena.referee.table import FORFEIT
from arena.store.games import PlayedGame, games_in
from tests.rules_by_hand import EVERY_OPTION, PERUDO, game_of_perudo, game_under_every_option
from tests.web.accessibility import accessibility_problems
from tests.web.helpers import serving
from tests.web.site.viewer import GAME, HARD_NAMES, LAYOUT_FLAWS, short_game, site_with

SCREENS = [(320, 568), (375, 553), (568, 320), (844, 340), (768, 1024), (1366, 650)]


@pytest.fixture
def show(played, page, tmp_path):
    def show(game, moment="", rules=None):
        page.goto("about:blank")
        page.goto(site_with(game, played, tmp_path, rules) + moment)
        expect(page.locator("#felt")).to_be_visible()

    return show


@pytest.fixture
def paused(played, page):
    """The leader's game, under a clock that the test moves."""
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    page.goto(f"{played.site.as_uri()}/replay.html")
    expect(page.locator("#felt")).to_be_visible()


def test_the_address_holds_the_game_the_move_and_the_view(played, page):
    page.goto(f"{played.site.as_uri()}/rules.html")
    page.get_by_role("link", name="Replay").click()
    page.wait_for_url("**/replay.html?game=*")
    expect(page.locator("#about")).to_contain_text(page.url[-12:])
    for key in "v", "v", "Shift+ArrowRight", "Shift+ArrowRight", "ArrowRight":
        page.keyboard.press(key)
    felt = page.locator("#felt").inner_html()
    for leave_and_return in page.reload, lambda: (page.locator("#title a").first.click(), page.go_back()):
        leave_and_return()
        expect(page.locator("#round")).to_contain_text("Round 3")
        assert page.locator("#felt").inner_html() == felt
        assert page.locator(".hand.open").count() == 1
    page.go_back()
    assert page.url.endswith("rules.html")


def test_fast_steps_stay_within_safaris_limit_and_the_address_catches_up(page, paused):
    page.evaluate("""() => {
      const replace = history.replaceState.bind(history);
      window.changes = 0;
      history.replaceState = (...given) => (changes++, replace(...given));
      let presses = 0;
      const press = () => dispatchEvent(new KeyboardEvent("keydown", {key: presses++ % 3 ? "ArrowRight" : "Home"}));
      for (let at = 0; at < 300; at++) setTimeout(press, 97 * at);
    }""")
    page.clock.run_for(30_000)
    assert 30 < page.evaluate("changes") <= 100
    assert page.evaluate("location.hash") == "#step=2"


@pytest.mark.parametrize("damage", [lambda file: file.unlink(), lambda file: file.write_text("")])
def test_a_failed_load_can_be_tried_again(played, page, tmp_path, damage):
    address = site_with(short_game(["ann", "bo"]), played, tmp_path)
    script = (file := tmp_path / "games" / f"{GAME[:2]}.js").read_bytes()
    damage(file)
    page.goto(f"{address}#step=2")
    expect(page.locator("h1:visible")).to_have_text("Couldn't load this game")
    file.write_bytes(script)
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#position:visible")).to_have_value("2")
    expect(page.locator("h1:visible")).to_have_text("ann v bo")


def test_a_static_site_knows_that_a_game_is_not_in_it_whatever_its_id(league, page):
    league.write(games=2, rules={"dice": 1}).run()
    league.arena("report")
    taken = {game["id"][:2] for game in league.games()}
    start = next(each for each in ("00", "7f", "ff") if each not in taken)
    page.goto(f"{(league.results / 'site').as_uri()}/replay.html?game={start}0123456789")
    expect(page.locator("h1:visible")).to_have_text("That game is not in this report")


def test_a_live_site_tells_a_failed_load_from_an_unknown_game(league, page):
    league.write(games=2, rules={"dice": 1}).run()
    with serving(league) as server:
        page.goto(f"{server.address}replay.html?game={GAME}")
        expect(page.locator("h1:visible")).to_have_text("No such game here")
        page.route("**/games/*", lambda route: route.fulfill(status=502))
        page.goto(f"{server.address}replay.html?game={league.games()[0]['id']}")
        expect(page.locator("h1:visible")).to_have_text("Couldn't load this game")
        page.unroute("**/games/*")
        page.get_by_role("button", name="Try again").click()
        expect(page.locator("#felt")).to_be_visible()


def test_a_link_keeps_opening_after_its_bot_was_replaced(played, page):
    with open_results(LeaguePaths(played.file)) as (store, _):
        old = next(game for game in games_in(store, store.all_blocks()) if game.id not in played.exported)
    page.goto(f"{played.site.as_uri()}/replay.html?game={old.id}")
    expect(page.locator("h1:visible")).to_have_text(" v ".join(old.bots))


@pytest.mark.parametrize(("seats", "dice"), [(2, 5), (2, 10), (3, 5), (4, 10), (5, 5), (6, 5), (7, 5), (8, 5)])
def test_the_table_and_its_controls_fit_every_screen(page, show, seats, dice):
    show(short_game(HARD_NAMES[-seats:], dice))
    for width, height in SCREENS:
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate("async () => { for (const _ of 'abc') await new Promise(requestAnimationFrame) }")
        assert page.evaluate(LAYOUT_FLAWS) == [], (width, height)


@pytest.mark.parametrize(
    "names",
    [
        HARD_NAMES,
        [f"{'x' * 20}{one}{'y' * 20}{other}{'z' * 20}" for one in "ab" for other in "ab"],
        ["n" * 40, "n" * 41, "n" * 42],
    ],
)
def test_no_two_names_are_cut_alike(page, show, names):
    show(short_game(names), f"#step={len(names)}")
    labels = page.locator(".seat bdi").all_inner_texts()
    assert len(set(labels)) == len(names)
    assert all(label == name for label, name in zip(labels, names, strict=True) if name.startswith("TeamRocket"))
    assert page.locator("#log .move bdi").all_inner_texts() == labels
    assert page.locator("#full-names:visible bdi").all_inner_texts() == names


@pytest.mark.parametrize("control", ["#next-round", "#play", "#view", "#position", ".seat a >> nth=0"])
def test_space_plays_and_pauses_wherever_the_focus_is_and_leaves_it_there(page, paused, control):
    page.locator(control).focus()
    page.keyboard.press("Space")
    page.clock.run_for(1400)
    page.keyboard.press("Space")
    page.clock.run_for(10_000)
    assert page.locator("#position").input_value() == "2"
    assert page.locator(control).evaluate("control => control === document.activeElement")


def test_earlier_rounds_hold_a_click_and_the_focus_during_play(page, paused):
    page.get_by_label("Next round").click()
    reveal = str(int(page.locator("#position").input_value()) - 1)
    page.keyboard.press("Space")
    first = page.locator("#rounds button:visible").first
    first.hover()
    page.mouse.down()
    page.clock.run_for(6000)
    page.mouse.up()
    assert page.locator("#position").input_value() == reveal
    page.keyboard.press("Home")
    assert first.evaluate("button => button === document.activeElement")


def test_two_forfeits_are_each_told_and_a_game_with_no_result_has_no_places(page, show):
    faults = Fault(0, "timeout", FORFEIT, "forfeit"), Fault(1, "illegal", FORFEIT, "forfeit")
    show(PlayedGame(GAME, ["ann", "bo"], 0, 0, [Round([(1,), (2,)], [], "fault", 0, None, [0, 1], faults)], [1, 1]))
    page.keyboard.press("ArrowRight")
    assert page.locator(".speech").all_inner_texts() == ["Forfeits", "Forfeits"]
    assert "timeout" not in page.locator("#centre").inner_text()
    assert page.locator("#log li").all_inner_texts() == [
        f"ann forfeits after a timeout: {FORFEIT}.",
        f"bo forfeits after an illegal move: {FORFEIT}.",
    ]
    page.keyboard.press("End")
    assert page.locator(".speech").all_inner_texts() == ["no result", "no result"]


def test_each_reveal_follows_the_rounds_own_rules(page, show):
    page.set_viewport_size({"width": 320, "height": 568})
    show(game_under_every_option(GAME), rules=EVERY_OPTION)
    expect(page.locator("#rule")).to_be_empty()  # It doesn't give away that the round will open on ones.
    seen = []
    for reveal in 4, 8, 10, 16:
        page.locator("#position").fill(str(reveal))
        told = page.locator(".speech :is(.lost, .won)").all_inner_texts()
        seen.append((told, page.locator("#felt .wild").count(), page.locator("#rule").inner_text().count("wild")))
    assert seen == [(["loses 2 dice"], 0, 1), ([], 0, 1), (["loses a die"], 0, 0), (["wins a die back"], 1, 0)]
    assert (
        page.locator("#log .outcome")
        .inner_text()
        .endswith("The call is right, so cy wins a die back, with one calza left.")
    )
    assert page.evaluate(LAYOUT_FLAWS) == []


def test_a_phone_shows_each_step_of_perudo_with_its_rule(page, show):
    page.set_viewport_size({"width": 375, "height": 553})
    show(game_of_perudo(GAME), rules=PERUDO)
    rule = page.locator("#rule")
    for step, words in (2, "two 1s after four 6s"), (6, "palifico round"), (7, "cy has two calzas left"):
        page.locator("#position").fill(str(step))
        expect(rule).to_contain_text(words)
    expect(page.locator(".speech .latest").last).to_have_text("Calza!")
    assert page.evaluate(LAYOUT_FLAWS) == []


def test_a_seat_that_is_out_has_no_dice_to_give_odds_by(page, show):
    show(short_game(["ann", "bo", "cy"]), "#step=1&seat=0")
    assert "by ann's dice" in page.locator("#centre").inner_text()
    page.keyboard.press("Shift+ArrowRight")
    page.keyboard.press("ArrowRight")
    assert page.locator("#centre").inner_text().endswith("likely, with no dice seen")
    assert page.locator("#odds-note").inner_text().startswith("ann is out")


def test_a_newcomer_is_told_each_step_in_plain_words_and_nothing_early(page, show):
    likely = Round([(1, 4, 4), (2, 3, 5, 5, 6)], [PlacedBid(0, 4, 4)], "challenge", 1, 3, [0])
    last = Round([(2,), (3, 3)], [PlacedBid(0, 1, 2)], "spot_on", 1, 1, [0])
    show(PlayedGame(GAME, ["ann", "bo"], 0, 1, [likely, last], [2, 1]))
    heard = page.get_by_role("status")
    expect(heard).to_contain_text("ann holds 1, 4, 4. bo holds 2, 3, 5, 5, 6.")
    page.locator("#position").fill("2")
    expect(heard).to_have_text("bo challenges, claiming that the table holds fewer than four 4s.")
    assert not re.search(r"true|false|loses|too high|Round 1 of|deal|\bleg", page.locator("#viewer").inner_text())
    page.get_by_label("Step forward").click()
    why = "bo challenges four 4s, and the table holds three 4s, counting one 1 as wild."
    why += " The bid is false, so ann loses a die."
    expect(heard).to_contain_text(why)
    expect(page.locator("#caption")).to_have_text(f"{why} is a 1, which counts as any face.")
    assert page.locator("#rounds li:visible").count() == 1
    assert "bluff" not in page.locator("#viewer").inner_text()
    assert accessibility_problems(page) == []
    page.get_by_label("Go to the result").click()
    expect(heard).to_contain_text("bo wins the game")
    assert [seat.locator(".die").count() for seat in page.locator(".seat").all()] == [0, 2]
    page.get_by_label("Go to the start").click()
    assert page.locator("#rounds li:visible").count() == 0


def test_a_games_card_names_every_bot_at_its_table(crowded, page):
    page.goto(next((crowded.site / "pairs").iterdir()).as_uri())
    card = page.locator(".games a").first
    game = crowded.exported[card.get_attribute("href")[-12:]]
    places = [f"{place}. {name}" for place, name in zip(game["places"], game["bots"], strict=True)]
    assert sorted(card.locator(".places > *").all_inner_texts()) == sorted(places)
