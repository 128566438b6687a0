"""Private pages on a shared computer, once their reader has signed out."""

import pytest
from playwright.sync_api import expect

from tests.support import raw_bot
from tests.web.console.desk import staff_token
from tests.web.helpers import listening, upload


@pytest.fixture
def computer(browser):
    problems = []
    with browser.new_context(reduced_motion="reduce") as context:
        context.on("weberror", lambda error: problems.append(error.error))
        yield context
    assert not problems


def opened(computer, address):
    page = computer.new_page()
    page.goto(address)
    return page


def sign_in(page, token):
    page.locator("#sign-in").get_by_label("Token").fill(token)
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()


def test_every_page_of_a_student_locks_at_once_and_back_leads_to_none(league, open_client, computer):
    client = open_client(league.write())
    ada = client.invite("Ada")
    assert upload(client, ada, raw_bot()).status_code == 200
    with listening(client) as site:
        page = opened(computer, f"{site}upload")
        sign_in(page, ada)
        page.get_by_role("link", name="Report").click()
        expect(page.locator("#message")).to_contain_text("Ada")
        others = [opened(computer, address) for address in (page.url, f"{site}bench.html", f"{site}upload")]
        page.goto(f"{site}upload")

        computer.route("**/status.json", lambda route: route.abort())  # No tab can ask the server.
        page.get_by_role("button", name="Sign out").click()
        for other in others:
            expect(other.locator("main")).to_contain_text("locked")
            assert "Ada" not in other.content()
        computer.unroute("**/status.json")
        for other in others:
            expect(other.get_by_label("Token").first).to_be_visible()

        page.go_back()
        expect(page).to_have_url(f"{site}upload")
        expect(page.locator("h1")).to_have_text("Enter a bot")


def test_a_page_locks_when_somebody_else_signs_in_and_does_not_show_theirs(league, open_client, computer):
    client = open_client(league.write())
    tokens = [staff_token(league), client.invite("Ada"), client.invite("Bo")]
    with listening(client) as site:
        computer.request.post(f"{site}sign-in", form={"token": tokens[0]})
        for address, next_token in zip(["console.html", "bench.html"], tokens[1:], strict=True):
            page = opened(computer, site + address)
            expect(page.locator("main[data-sign-in]")).to_be_visible()
            computer.request.post(f"{site}sign-in", form={"token": next_token})
            expect(page).to_have_url(f"{site}index.html")
