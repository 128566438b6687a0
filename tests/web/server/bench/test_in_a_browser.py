"""The workbench as a student uses it, on a small laptop."""

from playwright.sync_api import expect

from tests.support import arena, raw_bot
from tests.web.accessibility import accessibility_problems
from tests.web.helpers import MARKUP_NAME, upload


def sign_in(page, address, token):
    page.set_viewport_size({"width": 1024, "height": 600})
    page.goto(address)
    page.get_by_label("Token").fill(token)
    page.keyboard.press("Enter")
    expect(page.locator(".cm-content")).to_be_visible()


def type_on_top(page, text):
    page.locator("#editor .cm-content").focus()
    page.keyboard.press("Control+Home")
    page.keyboard.insert_text(f"{text}\n")


def test_a_student_mends_a_crash_tries_and_enters_by_keyboard(client, bench_address, page):
    sign_in(page, bench_address, client.invite("Ada"))
    type_on_top(page, f"print('</script>{MARKUP_NAME}')\n1 / 0")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#try-report")).to_contain_text("ZeroDivisionError")
    expect(page.locator(".cm-lintRange-error")).to_have_text("1 / 0")
    page.get_by_role("button", name="Go to line 2 of bot.py").press("Enter")
    page.keyboard.press("Control+Shift+K")
    page.reload()  # before that has been saved
    expect(page.locator("#saved")).to_have_text("Saved")
    expect(page.locator(".cm-content")).to_contain_text(MARKUP_NAME)
    expect(page.locator(".cm-content")).not_to_contain_text("1 / 0")

    expect(page.locator("#try")).to_be_enabled()
    page.locator("#try").press("Enter")
    expect(page.locator("#verdicts")).to_contain_text("games against threshold")
    expect(page.locator("#tries-left")).to_have_text("58")
    assert page.evaluate("document.documentElement.scrollHeight <= innerHeight && !document.querySelector('main img')")
    assert accessibility_problems(page) == []

    page.locator(".cm-content").focus()
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(page.get_by_role("tab", name="Result")).to_be_focused()
    page.locator("#enter").press("Enter")
    expect(page.locator("#outcome")).to_contain_text("Ada joined the league")
    page.get_by_role("tab", name="Result").press("ArrowRight")
    page.get_by_label("Name of version 1").fill(MARKUP_NAME)
    page.keyboard.press("Enter")
    expect(page.locator("#version-note")).to_contain_text("is saved")
    type_on_top(page, "# a new idea")
    page.locator("#compare button").press("Enter")
    expect(page.locator("#changes .cm-changedLine").first).to_have_text("# a new idea")
    page.goto(bench_address.replace("bench.html", "upload"))
    expect(page.locator("#uploads q")).to_have_text(MARKUP_NAME)


def test_neither_a_second_tab_nor_a_team_mate_is_overwritten_unawares(league, client, bench_address, page):
    ada, bo = client.invite("Ada"), client.invite("Bo")
    arena("entrants", "team", league.file, "Ada", "Bo")
    other = page.context.browser.new_page()
    sign_in(page, bench_address, ada)
    sign_in(other, bench_address, ada)
    type_on_top(other, "# at school")
    expect(other.locator("#saved")).to_have_text("Saved")
    other.close()
    type_on_top(page, "# at home")
    page.get_by_role("button", name="Take the other").click()
    expect(page.locator(".cm-line").first).to_have_text("# at school")

    assert upload(client, bo, raw_bot()).status_code == 200
    page.locator("#enter").click()
    expect(page.locator("#news")).to_be_visible()
    expect(page.locator("#question")).to_contain_text("handed in version 1")
    page.get_by_role("button", name="Enter mine").click()
    expect(page.locator("#outcome")).to_contain_text("replaced its previous version")
    expect(page.locator("#news")).to_be_hidden()
    page.get_by_role("tab", name="Versions").click()
    page.get_by_role("button", name="Go back to it").click()
    page.locator("#question [value=yes]").click()
    expect(page.locator("#against [value=entered]")).to_have_text("your version 1")


def test_a_new_team_mate_is_asked_and_asked_again_if_overtaken(league, client, bench_address, page):
    ada = client.invite("Ada")
    assert upload(client, ada, raw_bot()).status_code == 200
    bo = client.invite("Bo")
    arena("entrants", "team", league.file, "Ada", "Bo")
    sign_in(page, bench_address, bo)
    type_on_top(page, "# Bo's")
    page.locator("#enter").click()
    expect(page.locator("#question")).to_contain_text("Ada handed in version 1")
    assert upload(client, ada, raw_bot() + "# later").status_code == 200
    page.get_by_role("button", name="Enter mine").click()
    expect(page.locator("#question")).to_contain_text("Ada handed in version 2")
    page.locator("#question").get_by_role("button", name="Cancel").click()
    page.get_by_role("tab", name="Versions").click()
    expect(page.locator("#version-list .about")).to_have_text(["Ada handed it in · not rated"] * 2)


def test_enter_makes_a_new_line_and_files_come_and_go_without_loss(client, bench_address, page):
    sign_in(page, bench_address, client.invite("Ada"))
    page.get_by_role("button", name="New file").click()
    page.get_by_label("The file's name").fill("BOT.py")
    assert "clashes with bot.py" in page.locator("#file-name").evaluate("field => field.validationMessage")
    page.get_by_label("The file's name").fill("help.py")
    page.keyboard.press("Enter")
    expect(page.locator("#file option")).to_have_text(["bot.py", "help.py"])
    page.locator("#editor .cm-content").focus()
    for typed, key in ("best = None", "Enter"), ("turn.rais", "Tab"):
        page.keyboard.type(typed)
        expect(page.locator(".cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled)")).to_be_visible()
        page.wait_for_timeout(100)  # The editor heeds no key in a list's first 75 ms.
        page.keyboard.press(key)
    expect(page.locator("#editor .cm-line")).to_have_text(["best = None", "turn.raises"])

    page.get_by_role("button", name="Rename").click()
    page.get_by_label("The file's name").fill("helper.py")
    page.keyboard.press("Enter")
    expect(page.locator("#file option:checked")).to_have_text("helper.py")
    page.get_by_role("button", name="Remove").click()
    expect(page.locator("#file option")).to_have_text(["bot.py"])
    page.get_by_role("button", name="See earlier drafts").click()
    page.get_by_role("button", name="Bring it back").click()
    page.locator("#file").select_option(label="helper.py")
    expect(page.locator("#editor .cm-line")).to_have_text(["best = None", "turn.raises"])
    expect(page.locator("#earlier-list li")).to_have_count(2)
    assert accessibility_problems(page) == []


def test_typing_outlasts_a_new_token_and_the_next_student_cannot_read_it(client, bench_address, page):
    sign_in(page, bench_address, client.invite("Ada"))
    new_token = client.invite("Ada")
    type_on_top(page, "# PRIVATE")
    page.get_by_role("link", name="Sign in again").click()
    sign_in(page, bench_address, client.invite("Bo"))
    expect(page.locator("#editor")).not_to_contain_text("PRIVATE")
    stored = page.evaluate("Object.values({ ...localStorage, ...sessionStorage })")
    assert len(stored) == 1
    assert b"PRIVATE" not in bytes.fromhex(stored[0])

    page.goto(bench_address.replace("bench.html", "upload"))
    page.get_by_role("button", name="Sign out").click()
    expect(page.locator("h1")).to_have_text("Enter a bot")
    sign_in(page, bench_address, new_token)
    expect(page.locator("#editor .cm-line").first).to_have_text("# PRIVATE")
    expect(page.locator("#saved")).to_have_text("Saved")
    assert page.evaluate("localStorage.length") == 0
