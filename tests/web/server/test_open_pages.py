"""Pages that stay open while the league changes, and sign-ins among leagues that share a host."""

import datetime

import pytest
from playwright.sync_api import expect

from tests.commands import command, write
from tests.support import LeagueFolder, raw_bot, wait_until
from tests.web.helpers import after_a_moment, listening

MUCH_LATER = datetime.datetime(2099, 1, 1, tzinfo=datetime.UTC)
KEYS = {"games": 2, "rules": {"dice": 1}}


@pytest.fixture
def page(browser):
    """In Tokyo. Its clock can be put forward, so that no test waits for a page's next look at the server."""
    with browser.new_context(timezone_id="Asia/Tokyo", locale="en-GB", reduced_motion="reduce") as context:
        problems = []
        context.on("weberror", lambda error: problems.append(error.error))
        context.clock.install()
        yield context.new_page()
    assert not problems


def comes_to_show(page, selector, text):
    def shows():
        page.clock.fast_forward(2000)
        return page.locator(selector, has_text=text).first.is_visible()

    wait_until(shows, seconds=30)


def sign_in(page, token):
    page.locator("#sign-in").get_by_label("Token").fill(token)
    page.get_by_role("button", name="Sign in").click()


def test_an_entrants_page_follows_a_withdrawal_the_deadline_and_a_sign_out(league, open_client, page, monkeypatch):
    for source in raw_bot(), raw_bot() + "# another":
        write(league.root / "bots/submitted/cup/Rusty.py", source)
        command("run", league.write(deadline="2099-01-01 12:00 +01:00", **KEYS).file)
    client = open_client(league)  # It has seen none of that, as after a restart.
    token = client.invite("Rusty")
    with listening(client) as site:
        page.goto(f"{site}upload")
        expect(page.locator("#log")).to_contain_text("for 30 days")
        sign_in(page, "wrong")
        expect(page.locator("#message")).to_contain_text("That token is not valid")
        sign_in(page, token)
        expect(page.locator("#uploads .state")).to_have_text(["rated", "replaced"])
        expect(page.locator("#deadline")).to_contain_text("12:00 UTC+01:00 (your time: 1 Jan 2099, 20:00 GMT+9)")
        expect(page.locator("#uploads time").first).to_contain_text("GMT+9")
        page.goto(f"{site}bench.html")
        expect(page.locator("#version-list small").first).to_contain_text("GMT+9")
        page.goto(f"{site}upload")

        command("withdraw", league.file, "Rusty")
        comes_to_show(page, ".lede", "not in the league now")
        expect(page.locator("#uploads .state")).to_have_text(["withdrawn", "replaced"])

        other_tab = page.context.new_page()
        other_tab.goto(f"{site}upload")
        other_tab.get_by_role("button", name="Sign out").click()
        comes_to_show(page, "h1", "Enter a bot")
        expect(page.locator("#address")).to_have_text(f"{site}upload")

        tomorrow = datetime.date.today() + datetime.timedelta(days=1)
        league.write(deadline=f"{tomorrow} 23:00 UTC", **KEYS)
        comes_to_show(page, "#deadline", str(tomorrow))
        for module in "entrant_routes", "live":  # Only the time changes.
            monkeypatch.setattr(f"arena.web.server.{module}.now", lambda: MUCH_LATER)
        page.clock.fast_forward(3 * 86_400_000)
        comes_to_show(page, "#own", "Uploads are closed: the deadline was")


def test_leagues_on_one_host_keep_their_own_sign_ins_and_an_earlier_cookie_still_works(tmp_path, open_client, page):
    spring, autumn = (open_client(LeagueFolder(tmp_path / name).write(**KEYS)) for name in ("spring", "autumn"))
    with listening(spring) as first, listening(autumn) as second:

        def headings():
            return [(page.goto(f"{site}upload"), page.locator("h1").inner_text())[1] for site in (first, second)]

        page.context.add_cookies([{"name": "arena_token", "value": spring.invite("Ann"), "url": first}])
        page.goto(f"{second}upload")
        sign_in(page, autumn.invite("Bo"))
        expect(page.locator("h1")).to_have_text("Bo")
        assert headings() == ["Ann", "Bo"]
        page.goto(f"{first}upload")
        page.get_by_role("button", name="Sign out").click()
        expect(page.locator("h1")).to_have_text("Enter a bot")
        assert headings() == ["Enter a bot", "Bo"]
        page.goto(f"{first}upload")
        sign_in(page, spring.invite("Cy"))
        expect(page.locator("h1")).to_have_text("Cy")
        assert headings() == ["Cy", "Bo"]


def test_a_bracket_comes_alive_keeps_a_presenters_place_and_hides_a_new_playoff(league, open_client, page):
    command("run", league.write(["house:honest", "house:threshold", "house:bluffer"], seed=1, **KEYS).file)
    with listening(open_client(league)) as site:
        page.goto(f"{site}playoff.html")
        command("playoff", league.file, "--top", 3, "--games", 2)
        comes_to_show(page, "#told", "0 of 2")
        assert page.locator(".bracket").evaluate("box => getComputedStyle(box).display") == "grid"
        for _ in range(2):
            after_a_moment(page).keyboard.press("Space")
        page.locator(".replays").first.click()
        page.get_by_role("link", name="← Playoff").click()
        expect(page.locator("#told")).to_contain_text("2 of 2")
        page.locator(".replays").first.click()
        page.locator(".games a").first.click()
        page.wait_for_url("**/replay.html*")
        page.get_by_role("navigation").get_by_role("link", name="Playoff").click()
        expect(page.locator("#champion")).to_be_visible()

        command("playoff", league.file, "--top", 3, "--games", 2, "--new")
        comes_to_show(page, "h1", "Playoff 2")
        for _ in range(2):
            expect(page.locator("#told")).to_contain_text("0 of 2")
            expect(page.locator("#champion")).to_be_hidden()
            page.reload()
