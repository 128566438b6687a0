import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from arena.config.paths import LeaguePaths
from arena.web.server.app import create_app
from arena.web.server.live import LiveLeague, ServerOptions
from tests.support import LeagueFolder, raw_bot, require_tool, token_for
from tests.web.helpers import MARKUP_NAME

_OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-sync",
    "--no-pings",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@pytest.fixture(scope="session")
def played(tmp_path_factory):
    """A finished league with its site. One bot has two versions; another has a name like markup, and crashes."""
    league = LeagueFolder(tmp_path_factory.mktemp("played"))
    crash = "if message['game'] == 1: sys.exit('PRIVATE-LOG <b>bold</b> \\x1b[31m')"
    bots = [
        "house:reader",
        "house:random_bot",
        league.bot("steady.py", raw_bot()),
        {"name": MARKUP_NAME, "path": league.bot("flaky.py", raw_bot(crash, before="# PRIVATE-SOURCE"))},
    ]
    league.write(bots, name="Cup <i>One</i>", games=30, seed="PRIVATE-SEED").run()
    league.bot("steady.py", raw_bot(before="print('STEADY-LOG', file=sys.stderr)"))
    league.run()
    league.arena("report")
    league.site = league.results / "site"
    league.rows, league.exported = league.table(), {game["id"]: game for game in league.games()}
    return league


@pytest.fixture(scope="session")
def crowded(tmp_path_factory):
    """21 bots at tables of 8, one more than a heat map shows at once. Ones can be bid."""
    league = LeagueFolder(tmp_path_factory.mktemp("crowded"))
    kinds = ["house:random_bot", "house:threshold", "house:bluffer"]
    bots = [{"name": f"bot{number}", "path": kinds[number % 3]} for number in range(21)]
    league.write(bots, seats=8, games=8, matches_per_bot=1, rules={"dice": 2, "ones": "halve"}, seed=1).run()
    league.arena("report")
    league.site = league.results / "site"
    league.exported = {game["id"]: game for game in league.games()}
    return league


@pytest.fixture(scope="session")
def awkward(tmp_path_factory):
    """26 bots whose names are long, alike or not English, at tables of 8. One is the anchor, and Crasher crashes."""
    league = LeagueFolder(tmp_path_factory.mktemp("awkward"))
    long = "The_Extraordinarily_Long_Named_Bluffing_Machine_of_Class_"
    names = ["TeamRocket_v1", "TeamRocket_v2", f"{long}7A", f"{long}7B", "W" * 40, "骰子大师", "吹牛大王二号"]
    names += ["Zoë", "Søren", "قرصان النرد", *(f"bot{number}" for number in range(15))]
    kinds = ["house:random_bot", "house:threshold", "house:honest"]
    bots = [{"name": name, "path": kinds[number % 3]} for number, name in enumerate(names)]
    bots.append({"name": "Crasher", "path": league.bot("crasher.py", raw_bot("sys.exit(1)"))})
    keys = {"seats": 8, "games": 8, "matches_per_bot": 2, "rules": {"dice": 1}, "seed": 1}
    league.write(bots, name="The Autumn Term Liar's Dice Cup: #1", anchor={"bot": "bot0", "elo": 1000}, **keys).run()
    league.arena("report")
    league.site = league.results / "site"
    league.rows, league.exported = league.table(), {game["id"]: game for game in league.games()}
    return league


@pytest.fixture(scope="session")
def open_client():
    """Gives the live site of a league, in this process. It takes uploads, and plays nothing."""

    def open_client(league):
        live = LiveLeague(LeaguePaths(league.file), ServerOptions(max_megabytes=1))
        client = create_app(live).test_client()
        client.live, client.invite = live, lambda name: token_for(league.file, name)
        return client

    return open_client


@pytest.fixture(scope="module")
def browser():
    """For one module only: while Playwright runs, this thread has an event loop, which other tests don't expect."""
    # The shell is the same engine without the browser's own windows, which cost more than most of these pages.
    chromium = shutil.which("chromium-headless-shell") or require_tool("chromium")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=_OFFLINE)


@pytest.fixture
def page(browser):
    """Fails the test on a script's error, a breach of the security policy, or an alert."""
    problems = []
    page = browser.new_page(reduced_motion="reduce")
    page.set_default_timeout(60_000)
    page.on("pageerror", problems.append)
    page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
    page.on("console", lambda message: "Content Security Policy" in message.text and problems.append(message.text))
    yield page
    page.close()
    assert not problems
