"""The static site in Firefox: from a disk, and over plain HTTP. Playwright can't drive a stock Firefox."""

import functools
import http.server
import json
import os
import subprocess
import threading

import pytest
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from tests.support import require_tool, token_for, wait_until
from tests.web.helpers import serving
from tests.web.site.test_browser import WATCH, check_against_record
from tests.web.site.viewer import HARD_NAMES, LAYOUT_FLAWS, short_game, site_with

PLAIN_HOST = "league.test"  # Unlike localhost, it is no secure context, so its pages have no clipboard.
PREFERENCES = {
    "marionette.port": 0,
    "network.dns.localDomains": PLAIN_HOST,
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.security.https_first": False,
    "ui.prefersReducedMotion": 1,
}


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    profile = tmp_path_factory.mktemp("firefox")
    lines = [f"user_pref({json.dumps(name)}, {json.dumps(value)});" for name, value in PREFERENCES.items()]
    (profile / "user.js").write_text("\n".join(lines))
    command = [require_tool("firefox-esr"), "--headless", "--marionette", "--no-remote", "--profile", profile]
    environment = {**os.environ, "HOME": str(profile), "MOZ_CRASHREPORTER_DISABLE": "1"}
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
        try:
            port_file = profile / "MarionetteActivePort"
            driver = Marionette(port=int(wait_until(lambda: port_file.exists() and port_file.read_text())))
            driver.start_session()
            driver.timeout.implicit = 60
            yield driver
            driver.delete_session()
        finally:
            process.kill()


@pytest.fixture
def plain_http(played):
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=played.site)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://{PLAIN_HOST}:{server.server_port}/"
        server.shutdown()


def find(firefox, selector):
    return firefox.find_element("css selector", selector)


def evaluate(firefox, expression):
    return firefox.execute_script(f"return {expression}", sandbox=None)


def press(firefox, key):
    firefox.actions.sequence("key", "keyboard").key_down(key).key_up(key).perform()


def test_the_site_opens_from_a_disk_and_the_viewer_matches_the_record(played, firefox):
    firefox.navigate(f"{played.site.as_uri()}/index.html")
    assert all(name in find(firefox, "#standings").text for name in played.rows)
    firefox.find_element("link text", "Replay").click()
    find(firefox, ".seat")
    game = played.exported[firefox.get_url()[-12:]]
    check_against_record(evaluate(firefox, f"({WATCH})()"), game, "never")


def test_space_plays_after_a_click_and_a_reload_keeps_the_move(played, firefox):
    firefox.navigate(f"{played.site.as_uri()}/replay.html")
    find(firefox, ".seat")
    evaluate(firefox, "void (window.setTimeout = () => 1)")  # Play then takes its first step, and no more.
    find(firefox, "#next-round").click()
    press(firefox, "v")
    roll = int(find(firefox, "#position").get_property("value"))
    for label in "Pause", "Play":
        press(firefox, Keys.SPACE)
        assert find(firefox, "#play").get_attribute("aria-label") == label
    firefox.refresh()
    find(firefox, ".seat")
    assert find(firefox, "#position").get_property("value") == str(roll + 1)
    assert find(firefox, "#view").get_property("value") == "0"


def test_eight_seats_and_the_controls_fit_a_short_window(played, firefox, tmp_path):
    firefox.set_window_rect(width=844, height=480)
    firefox.navigate(site_with(short_game(HARD_NAMES), played, tmp_path))
    find(firefox, ".seat")
    assert evaluate(firefox, f"({LAYOUT_FLAWS})()") == []


def test_over_plain_http_the_link_is_shown_and_selected(played, firefox, plain_http):
    game = next(iter(played.exported))
    link = f"{plain_http}replay.html?game={game}#step=2&seat=1"
    firefox.navigate(link)
    find(firefox, ".seat")
    assert evaluate(firefox, "isSecureContext") is False
    assert not find(firefox, "#link-text").is_displayed()
    find(firefox, "#link").click()
    assert find(firefox, "#link-text").is_displayed()
    selected = "(field => field.value.slice(field.selectionStart, field.selectionEnd))(document.activeElement)"
    assert evaluate(firefox, selected) == link


def test_a_bot_is_edited_and_tried_at_the_workbench(league, firefox):
    token = token_for(league.write().file, "Ada")
    with serving(league) as server:
        firefox.navigate(f"{server.address.replace('127.0.0.1', PLAIN_HOST)}bench.html")
        find(firefox, "[name=token]").send_keys(token + Keys.ENTER)
        find(firefox, "#file option")
        evaluate(firefox, "document.getElementById('editor').shadowRoot.querySelector('.cm-content').focus()")
        for key in *"1/0", Keys.ENTER:
            press(firefox, key)
        find(firefox, "#try").click()
        assert find(firefox, "[data-line]").text == "Go to line 1 of bot.py"
        assert "ZeroDivisionError" in find(firefox, "#try-report").text
