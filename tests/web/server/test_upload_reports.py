"""What an entrant is told of an upload, also of one that never arrives."""

import datetime

from playwright.sync_api import expect

from tests.support import raw_bot
from tests.web.helpers import listening, upload

FILE = {"name": "mine.py", "mimeType": "text/plain", "buffer": raw_bot().encode()}


def test_a_report_names_its_file_time_and_version_or_else_its_line(league, open_client):
    client = open_client(league.write())
    token = client.invite("Ada")
    moment = datetime.datetime(2026, 3, 1, 12, 0, 5, tzinfo=datetime.UTC)
    passed = upload(client, token, raw_bot(), at=moment).text
    assert passed.startswith("This is the report on mine.py. It arrived at 2026-03-01 12:00:05 UTC. It is version 1.")
    refused = upload(client, token, "import sys\ndef play(:", Accept="application/json").json
    assert (refused["version"], refused["line"]["number"]) == (None, 2)
    assert refused["line"]["error"].startswith("SyntaxError")


def test_a_stopped_or_unsigned_upload_can_be_sent_again_and_a_late_one_has_a_way_on(league, open_client, browser):
    client = open_client(league.write(deadline="2099-01-01 12:00 UTC"))
    token = client.invite("Ada")
    with listening(client) as site, browser.new_context(timezone_id="Asia/Tokyo", locale="en-GB") as context:
        page = context.new_page()
        page.goto(f"{site}upload")
        form = page.locator("#upload")
        send = form.get_by_role("button", name="Check and enter")
        form.locator("[name=bot]").set_input_files(FILE)
        form.get_by_label("Token").fill("wrong")
        send.click()
        expect(form.get_by_role("alert")).to_contain_text("Your file was not kept: send it again")

        page.route("**/upload", lambda route: None if route.request.method == "POST" else route.continue_())
        for stop in form.get_by_role("button", name="Stop").click, lambda: page.evaluate("window.stop()"):
            send.click()
            expect(form.get_by_role("button", name="Sending…")).to_be_disabled()
            stop()
            expect(form.get_by_role("alert")).to_contain_text("The upload was stopped")
        page.unroute("**/upload")

        league.write(deadline="2020-01-01 12:00 UTC")
        form.get_by_label("Token").fill(token)
        send.click()
        expect(page.locator("h1")).to_have_text("Too late", timeout=30_000)
        expect(page.locator("#about")).to_contain_text("mine.py")
        expect(page.locator("#about time")).to_contain_text("GMT+9")
        expect(page.locator("#deadline")).to_contain_text("your time: 1 Jan 2020, 21:00 GMT+9")
        expect(page.locator("#message")).to_contain_text("Ask your teacher")
