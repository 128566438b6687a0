"""Both Try and Enter mark the line at fault in the editor."""

import io
import re

from playwright.sync_api import expect

from tests.commands import sdk_bot
from tests.web.helpers import bearer
from tests.web.server.bench.test_in_a_browser import sign_in, type_on_top


def test_a_try_marks_an_endless_loop_and_enter_marks_a_syntax_error(league, client, bench_address, page):
    league.write(limits={"start_ms": 500})
    sign_in(page, bench_address, client.invite("Ada"))
    marked = page.locator(".cm-lintRange-error")
    type_on_top(page, "print('so far')\nwhile True: pass")
    page.locator("#try").click()
    expect(marked).to_have_text("while True: pass", timeout=30_000)
    expect(page.locator("#try-report")).to_contain_text("| so far")

    type_on_top(page, "\n\n\nif so")
    page.locator("#enter").click()
    expect(marked).to_have_text("if so", timeout=30_000)
    expect(page.get_by_role("button", name="Go to line 4 of bot.py")).to_be_visible()
    expect(page.locator("#result")).to_contain_text('File "bot.py", line 4')

    type_on_top(page, "# Line 4 is now another.")
    expect(marked).to_have_count(0)
    expect(page.get_by_role("button", name="Go to line")).to_have_count(0)


def test_a_refused_uploads_traceback_names_the_file_as_it_was_sent(client):
    headers = bearer(client.invite("sdk")) | {"Accept": "application/json"}
    source = io.BytesIO(sdk_bot("1 / 0").encode())
    details = client.post("/upload", data={"bot": (source, "my bot.py")}, headers=headers).json["details"]
    assert set(re.findall(r'File "(.*?)"', details)) == {"my bot.py", "arena/sdk.py"}


def test_a_loop_that_only_a_trys_games_reach_is_found_by_playing_them_again(league, client):
    league.write(limits={"move_ms": 100})
    source = sdk_bot("while turn.game == 40:\n    pass")  # The check doesn't get that far.
    headers = bearer(client.invite("Ada")) | {"Accept": "application/json"}
    answer = client.post("/try", data={"bot": (io.BytesIO(source.encode()), "bot.py")}, headers=headers).json
    assert answer["games"] > 0
    assert "Where:     line 4\n  | while turn.game == 40:" in answer["details"]
