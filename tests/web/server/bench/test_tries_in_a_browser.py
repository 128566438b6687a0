"""A try's result, the list of tries and a lost game, as a student sees them."""

from playwright.sync_api import expect

from tests.web.accessibility import accessibility_problems
from tests.web.helpers import MARKUP_NAME
from tests.web.server.bench.test_in_a_browser import sign_in, type_on_top
from tests.web.server.bench.test_tries import STARTER, send

TIMID = STARTER.replace('"doubt", 0.25', '"doubt", 2')


def test_a_change_is_judged_in_view_on_a_phone_and_can_be_gone_back_on(client, bench_address, page):
    token = client.invite("Ada")
    printing = TIMID.replace("    if not turn.raises", f"    print('</script>{MARKUP_NAME}')\n    if not turn.raises")
    send(client, token, printing, "house:threshold")
    sign_in(page, bench_address, token)
    page.set_viewport_size({"width": 375, "height": 667})
    expect(page.locator(".verdict.weaker")).to_contain_text("Weaker than threshold")
    expect(page.locator("#which-code")).to_contain_text("other code than try 1")

    type_on_top(page, "# my idea")
    expect(page.locator("#try")).to_be_enabled()
    page.locator("#try").click()
    better = page.locator(".verdict.stronger", has_text="Better than try 1")
    expect(better).to_be_in_viewport(ratio=1)
    expect(page.locator("#which-code")).to_contain_text("has the code of try 2")
    assert accessibility_problems(page) == []

    # Enter is refused while more games are played.
    page.route("**/upload", lambda route: route.fulfill(status=429, json={"ok": False, "message": "Too soon."}))
    figures = better.locator("p").text_content()
    page.get_by_role("button", name="Play more").click()
    page.locator("#enter").click()
    expect(better.locator("p")).not_to_have_text(figures)
    expect(page.locator("#try")).to_be_enabled()
    expect(page.locator("#outcome")).to_have_text("Too soon.")
    expect(page.locator("#outcome")).to_be_in_viewport()

    page.locator("#try-list button", has_text="Try 1").last.click()
    expect(page.locator("#try-result h2")).to_contain_text("Try 1")
    page.locator("#open-try").click()
    expect(page.locator("#which-code")).to_contain_text("has the code of try 1")
    expect(page.locator(".cm-content")).not_to_contain_text("# my idea")
    expect(page.locator("#swapped")).to_contain_text("You opened try 1. The draft from before is kept.")

    page.goto(page.locator(".lost a").first.get_attribute("href"))
    page.keyboard.press("End")
    expect(page.locator("#caption")).to_contain_text("threshold wins the game")
    expect(page.locator("#log li:has-text('Your draft') + .printed").first).to_have_text(f"</script>{MARKUP_NAME}")
    assert accessibility_problems(page) == []


def test_a_fault_is_marked_only_in_the_code_that_was_tried(client, bench_address, page):
    sign_in(page, bench_address, client.invite("Ada"))
    type_on_top(page, "1 / 0")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".cm-lintRange-error")).to_have_text("1 / 0")
    type_on_top(page, "sound = True")
    expect(page.locator(".cm-lintRange-error")).to_have_count(0)
    expect(page.locator("#saved")).to_have_text("Saved")
    page.reload()
    expect(page.locator("#which-code")).to_contain_text("other code than try 1")
    expect(page.locator("#error")).to_contain_text("ZeroDivisionError")
    expect(page.locator("#go-to-line")).to_be_hidden()
    expect(page.locator(".cm-lintRange-error")).to_have_count(0)
