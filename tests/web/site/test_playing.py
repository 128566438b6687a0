"""The playing page in Chromium: the tutorial from a disk, and a game on a live site."""

import re

import pytest
from playwright.sync_api import expect

from arena.web.server import tables
from tests.web.accessibility import accessibility_problems
from tests.web.helpers import after_a_moment, listening, serving

PHONE = {"width": 360, "height": 640}


def bid(page, quantity, face):
    page.get_by_role("radio", name=str(face)).check()
    page.get_by_label("Quantity").select_option(str(quantity))
    press(page, "Bid")


def press(page, name):
    button = page.get_by_role("button", name=re.compile(f"^{name}"))
    button.wait_for()
    after_a_moment(page)
    button.click()


def fits(page):
    box = page.locator("#actions").bounding_box()
    return box["y"] + box["height"] <= PHONE["height"] and page.evaluate("document.body.scrollWidth <= innerWidth")


def test_the_tutorial_teaches_the_game_and_the_tips_from_a_disk(played, page):
    page.set_viewport_size(PHONE)
    page.clock.install()
    page.context.set_offline(True)
    page.goto(f"{played.site.as_uri()}/play.html")
    page.get_by_role("link", name="Take the tutorial").click()
    lesson, go = page.locator("#lesson"), page.locator("#go")
    expect(lesson).to_contain_text(re.compile("Count what you hold.*Now bid two 4s"))
    expect(page.get_by_role("radio", name="1")).to_be_disabled()
    expect(page.get_by_role("button", name="Challenge")).to_be_disabled()
    bid(page, 2, 4)
    expect(lesson).to_contain_text("Expect a third of the rest")
    page.get_by_role("radio", name="4").check()
    assert page.locator("#quantity option").first.inner_text().startswith("3")
    assert "%" not in page.locator("#table").inner_text()
    page.get_by_label("Show odds").check()
    expect(go).to_have_text("Bid three 4s 80%")
    assert accessibility_problems(page) == []
    press(page, "Bid")
    expect(page.get_by_role("log")).to_contain_text(re.compile("Tutor holds 3, 4, 5, 5.*so Tutor loses a die"))
    page.reload()
    press(page, "Next round")
    expect(lesson).to_contain_text("Wild ones")
    page.reload()
    bid(page, 3, 5)
    after_a_moment(page).get_by_role("button", name="Next round").dblclick()
    expect(lesson).to_contain_text("bluff now and then")
    expect(page.locator("#trouble")).to_be_empty()
    bid(page, 2, 6)
    page.get_by_role("button", name="Challenge").click()
    press(page, "Next round")
    expect(lesson).to_contain_text("Read the bids")
    assert fits(page)
    page.get_by_role("button", name="Spot on").click()
    press(page, "See the result")
    expect(page.get_by_role("log")).to_contain_text("You win the game")
    press(page, "Finish")
    expect(page.get_by_role("heading", name="Play Liar's Dice")).to_be_focused()


def test_a_game_by_keyboard_under_a_sub_path_outlasts_a_reload_and_a_lost_connection(league, page):
    league.write(["house:honest", "house:reader", "house:bluffer"], seats=3, games=3, seed=1, rules={"dice": 2})
    page.set_viewport_size(PHONE)
    page.clock.install()
    with serving(league) as server:

        def proxy(route):
            if (url := route.request.url).startswith(f"{server.address}spring/"):
                return route.continue_(url=url.replace("/spring/", "/"))
            return route.abort()

        page.route("**/*", proxy)
        page.goto(f"{server.address}spring/play.html")
        assert accessibility_problems(page) == []
        page.get_by_label("Rival 2").select_option("champion")
        page.get_by_role("button", name="Sit down").press("Enter")
        go, felt = page.locator("#go"), page.locator("#felt")
        expect(go).to_have_text("Bid one 2")
        assert fits(page)
        assert page.locator(".hand .die").count() == 2
        before = felt.inner_html()
        page.reload()
        expect(go).to_have_text("Bid one 2")
        assert felt.inner_html() == before

        page.route("**/tables/*", lambda route: route.abort(), times=1)
        page.keyboard.press("Enter")
        expect(go).to_have_text("Try again")
        for _ in range(100):
            after_a_moment(page).keyboard.press("Enter")
            expect(go).not_to_have_text("Waiting…")
            if go.inner_text() == "Play again":
                break
            if page.locator("#challenge").is_enabled():
                page.keyboard.press("Tab")
        expect(page.get_by_role("log")).to_contain_text(re.compile("wins? the game"))
        assert accessibility_problems(page) == []
        after_a_moment(page).keyboard.press("Enter")
        expect(page.locator("#round")).to_have_text("Round 1")
        expect(felt).not_to_have_attribute("data-step", "end")

        page.route("**/tables/*", lambda route: route.continue_(url=f"{server.address}tables/gone"))
        page.reload()
        expect(page.locator("#news")).to_contain_text("Your table closed because the server restarted")


@pytest.mark.parametrize("number", range(1, 7))
def test_a_lesson_leads_through_the_controls_and_stays_in_view(played, page, number):
    page.set_viewport_size(PHONE)
    page.clock.install()
    page.goto(f"{played.site.as_uri()}/play.html#tutorial={number}")
    go = page.locator("#go")
    pointed_at = page.locator(".use-next")
    expect(pointed_at).to_be_enabled()
    title = page.locator("#lesson b").first.inner_text()
    go.click()
    expect(pointed_at).to_be_focused()
    for wrong_call in page.locator("#actions .plain:enabled:not(.use-next)").all():
        wrong_call.click()
        expect(page.locator("#lesson")).to_contain_text(re.compile(f"{title}.*That is legal, but"))
        expect(page.locator("#lesson")).to_be_in_viewport(ratio=1)
        assert fits(page)
    pointed_at.click()
    if go.inner_text().startswith("Set how many"):
        pointed_at.select_option(re.search(r"\d", go.inner_text())[0])
    if number < 5:
        press(page, "Bid")
    expect(page).to_have_url(re.compile(f"tutorial={number + 1}$"))


@pytest.fixture
def seated(league, open_client, browser):
    """A page at a table, whose person opens. Its clock can be put forward."""
    client = open_client(league.write(rules={"dice": 5}))
    with listening(client) as site, browser.new_context(viewport=PHONE, reduced_motion="reduce") as context:
        problems = []
        context.on("weberror", lambda error: problems.append(error.error))
        page = context.new_page()
        page.clock.install()
        page.goto(f"{site}play.html")
        page.get_by_label("Rival").select_option("honest")
        press(page, "Sit down")
        expect(page.locator("#go")).to_have_text("Bid one 2")
        key = page.evaluate("served.id")
        yield page
        client.delete(f"/tables/{key}")
    assert not problems


def lose_the_round(page):
    """Bid every die, which can only be called."""
    bid(page, 10, 6)
    expect(page.locator("#go")).to_have_text("Next round")


def test_a_double_enter_is_one_step_and_a_reload_is_none(seated):
    go = seated.locator("#go")
    lose_the_round(seated)
    seated.reload()
    expect(go).to_have_text("Next round")
    seated.clock.pause_at(seated.evaluate("Date.now() / 1000 + 5"))
    seated.keyboard.press("Enter")
    expect(go).to_have_text("Bid one 2")
    seated.keyboard.press("Enter")
    assert go.inner_text().strip() == "Bid one 2"
    seated.clock.resume()
    seated.reload()
    expect(go).to_have_text("Bid one 2")
    expect(seated.locator("#round")).to_have_text("Round 2")


def test_a_second_tab_is_told_that_its_move_came_too_late_and_catches_up(seated):
    other = seated.context.new_page()
    other.goto(seated.url)
    expect(other.locator("#go")).to_have_text("Bid one 2")
    lose_the_round(seated)
    press(other, "Bid")
    expect(other.locator("#go")).to_have_text("Next round")
    expect(other.locator("#trouble")).to_contain_text("wasn't played: you had already moved in another tab")
    press(other, "Next round")
    expect(other.locator("#trouble")).to_be_empty()


def test_an_open_table_keeps_and_shows_its_own_rules_when_the_leagues_are_edited(seated, league):
    rules = seated.locator("#table-rules dl")
    before = rules.text_content().split()
    league.write(rules={"ones": "halve", "spot_on": False})
    seated.reload()
    expect(seated.locator("#spot_on")).to_be_visible()
    assert rules.text_content().split() == before and "half the quantity" not in rules.text_content()
    assert "half the quantity" in seated.request.get(seated.url).text()


def test_a_hung_server_is_named_and_the_move_can_be_sent_again(seated):
    held = []
    seated.route("**/tables/*", lambda route: held.append(route), times=1)
    bid(seated, 10, 6)
    expect(seated.locator("#go")).to_have_text("Waiting…")
    seated.clock.fast_forward(10_000)
    expect(seated.locator("#trouble")).to_contain_text("The server isn't answering")
    press(seated, "Try again")
    expect(seated.locator("#go")).to_have_text("Next round")


def test_leave_asks_first_and_a_full_house_leads_to_signing_in(seated, monkeypatch):
    seated.get_by_role("button", name="Leave").dblclick()
    assert accessibility_problems(seated) == []
    press(seated, "Keep playing")
    lose_the_round(seated)

    monkeypatch.setattr(tables, "GUESTS_SHARE", 1 / tables.MOST_TABLES)
    with seated.context.browser.new_page(viewport=PHONE) as guest:
        guest.goto(seated.url)
        guest.get_by_role("button", name="Sit down").click()
        expect(guest.locator("#news")).to_contain_text("All the tables for guests are taken")
        expect(guest.locator("#news").get_by_role("link", name="sign in")).to_be_in_viewport()

    press(seated, "Leave")
    press(seated, "End the game")
    expect(seated.get_by_role("heading", name="Play Liar's Dice")).to_be_focused()
    seated.reload()
    expect(seated.get_by_role("button", name="Sit down")).to_be_visible()
