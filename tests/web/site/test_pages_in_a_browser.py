"""The standings, the map, a bot's page and a pairing in a real browser, on a phone and on a desktop."""

import pytest
from playwright.sync_api import expect

from arena.text import slug

# The text that a reader can't get at: it isn't drawn, is cut by a box, spills out of its cell, or is off the page.
LOST_TEXT = """() => {
  const lost = [];
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const text = texts.currentNode;
    if (!text.data.trim() || text.parentElement.closest("svg, #language option")) continue;
    // Either the headings of the standings' figures are shown, or a menu of them.
    const isNarrow = document.getElementById("sort")?.checkVisibility();
    if (text.parentElement.closest(isNarrow ? "#standings thead .figure, #sort option" : "#sort")) continue;
    const range = new Range();
    range.selectNode(text);
    const drawn = range.getBoundingClientRect();
    let fits = drawn.width > 0;
    for (let box = text.parentElement; box && !box.matches(".scroller > .scroll"); box = box.parentElement) {
      if (getComputedStyle(box).overflow === "visible" && !box.matches("td, th, body")) continue;
      const { left, right, top, bottom } = box.getBoundingClientRect();
      fits &&= drawn.left > left - 1 && drawn.right < right + 1 && drawn.top > top - 3 && drawn.bottom < bottom + 3;
    }
    if (!fits) lost.push(text.data);
  }
  return lost;
}"""
SIGN = "box => getComputedStyle(box, '::after').content"


def visit(page, league, path="index.html", width=1280):
    page.set_viewport_size({"width": width, "height": 640})
    page.goto(f"{league.site.as_uri()}/{path}")


def names(page):
    return page.locator(".sortable tbody tr:visible .name").all_text_contents()


def test_no_text_is_dropped_or_cut_at_any_width(awkward, played, page):
    longest = slug(max(awkward.rows, key=len))
    paths = [
        "index.html",
        "start.html",
        "rules.html",
        "cross/0-0.html",
        f"bots/{longest}.html",
        f"bots/{slug('Crasher')}.html",
    ]
    pages = [*((awkward, path) for path in paths), (played, "index.html"), (played, "pairs/steady.html")]
    for league, path in pages:
        visit(page, league, path)
        page.locator("details").evaluate_all("all => all.forEach((each) => (each.open = true))")
        for width in 320, 390, 768, 900, 1280:
            page.set_viewport_size({"width": width, "height": 640})
            assert page.evaluate(LOST_TEXT) == [], (path, width)
            assert page.evaluate("document.documentElement.scrollWidth") <= width, (path, width)


def test_a_phone_shows_every_figure_of_a_row_with_its_label(awkward, page):
    visit(page, awkward, width=320)
    crasher, row = awkward.rows["Crasher"], page.locator('#standings [data-key="Crasher"]')
    assert row.locator(".margin").inner_text() == f"±{(crasher['high'] - crasher['low']) / 2:.0f}"
    assert row.locator(".faulty").inner_text() == str(crasher["faults"])
    labels = row.locator(".figure").evaluate_all("all => all.map(cell => getComputedStyle(cell, '::before').content)")
    assert labels == ['"Won"', '"Games"', '"Faults"', '"Could rank"', '"Beats next"', '"Versions"']
    row.get_by_role("link").click()
    expect(page.locator("h1")).to_have_attribute("data-bot", "Crasher")
    assert f"Could rank{crasher['best_rank']}" in page.locator(".figures").text_content()


def test_the_map_says_where_it_scrolls_and_keeps_its_names_in_view(awkward, played, page):
    visit(page, awkward, "cross/0-0.html", width=390)
    scroller, box = page.locator(".scroller"), page.locator(".scroll")
    assert "→" in scroller.evaluate(SIGN) and "↓" in scroller.evaluate(SIGN)
    box.evaluate("box => { box.scrollIntoView(); box.scrollTo(9999, 9999) }")
    expect(scroller).to_have_attribute("data-more", "left up")
    for last in "thead th", "tbody th", "tbody td":
        expect(page.locator(f".heat {last}").last).to_be_in_viewport(ratio=0.99)
    turns = page.locator(".upright").evaluate_all("all => all.map(name => getComputedStyle(name).rotate)")
    assert set(turns) == {"none"}  # A half turn would stand Chinese on its head.
    scroller.evaluate("box => box.removeAttribute('data-more')")  # as a live update does
    expect(scroller).to_have_attribute("data-more", "left up")
    visit(page, played)
    assert scroller.evaluate(SIGN) == "none"


def test_the_search_and_the_order_survive_back_reload_and_sharing(awkward, page):
    visit(page, awkward, width=390)
    page.get_by_label("Find a bot").fill("rocket")
    page.get_by_role("button", name="Bot").dblclick()
    shared = page.url
    page.get_by_role("link", name="TeamRocket_v1").click()
    page.wait_for_url("**/bots/*")
    for come_back in page.go_back, page.reload, lambda: (page.goto("about:blank"), page.goto(shared)):
        come_back()
        expect(page.get_by_label("Find a bot")).to_have_value("rocket")
        expect(page.locator("[aria-sort=descending]")).to_have_text("Bot")
        assert names(page) == ["TeamRocket_v2", "TeamRocket_v1"]
    visit(page, awkward, "index.html?sort=nothing%22%5D&order=sideways")
    assert names(page) == list(awkward.rows)


def test_a_search_ignores_accents_and_says_when_nothing_matches(awkward, page):
    visit(page, awkward)
    for text, found in ("zoe", ["Zoë"]), (" SOREN ", ["Søren"]), ("大师", ["骰子大师"]), ("<b>x", []):
        page.get_by_label("Find a bot").fill(text)
        assert names(page) == found
        assert page.locator(".no-match").inner_text() == ("" if found else "No bot's name has “<b>x” in it.")


def test_tables_outside_the_document_can_be_arranged(awkward, page):
    visit(page, awkward, "index.html?q=rocket&sort=name&order=descending")
    arranged = """markup => {
      const main = new DOMParser().parseFromString(markup, "text/html").querySelector("main");
      arrangeTables(main);
      return [...main.querySelectorAll("#standings tbody tr:not([hidden])")].map(row => row.dataset.key);
    }"""
    assert page.evaluate(arranged, (awkward.site / "index.html").read_text()) == ["TeamRocket_v2", "TeamRocket_v1"]


@pytest.mark.parametrize(("row", "column"), [("reader", "random_bot"), ("random_bot", "reader")])
def test_a_cell_opens_its_pairing_with_the_row_first(played, page, row, column):
    visit(page, played)
    cell = page.get_by_title(f"{row} v {column}")
    share = int(cell.inner_text())
    cell.click()
    expect(page.locator("h1:visible")).to_have_text(f"{row} v {column}")
    assert float(page.locator(".tug:visible b").first.inner_text().rstrip("%")) == pytest.approx(share, abs=0.5)


def test_the_start_page_writes_its_lines_for_the_chosen_language(played, page):
    page.goto(f"{played.site.as_uri()}/start.html")
    page.get_by_label("Write the lines for").select_option("mybot.js")
    lines = "\n".join(page.locator(".system pre").all_text_contents())
    assert lines.count("arena new mybot.js\narena check mybot.js") == 3
    assert "mybot.py" not in lines and "SITE_ADDRESS" not in lines


def test_the_start_page_fills_in_its_own_address_wherever_it_lies(played, page, tmp_path):
    site = tmp_path / "Åse's course"
    site.symlink_to(played.site)
    page.goto(f"file://{site}/start.html?from=mail#steps")
    lines = page.locator("[data-step=pip]").all_text_contents()
    assert len(lines) == 3 and all(f"'{site.as_uri()}'\n" in each for each in lines)
    assert "SITE_ADDRESS" not in page.content()
