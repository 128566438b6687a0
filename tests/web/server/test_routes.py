import re
import tracemalloc
from urllib.parse import unquote

import pytest

from arena.store.games import games_in
from arena.text import slug
from arena.web.site.own_wheel import own_wheel
from tests.web.helpers import MARKUP_NAME, bearer

AS_A_BROWSER = {"Accept": "text/html,*/*;q=0.8"}


@pytest.fixture(scope="module")
def client(played, open_client):
    return open_client(played)


def test_the_standings_are_those_of_arena_table(played, client):
    assert client.get("/standings.json").json["bots"] == list(played.rows.values())


def test_a_pairing_lists_every_game_over_its_pages(played, client, monkeypatch):
    monkeypatch.setattr("arena.web.server.app._GAMES_A_PAGE", 20)
    first, second, third = (client.get(f"/pairs/reader.steady.html?page={page}") for page in (1, 2, 3))
    wanted = [game["id"] for game in played.exported.values() if set(game["bots"]) == {"reader", "steady"}]
    assert re.findall(r'<li data-key="\w+"><a href="../replay.html\?game=(\w+)', first.text + second.text) == wanted
    assert 'href="?page=2"' in first.text
    assert third.status_code == 404
    assert client.get(f"/games/{wanted[-1]}.json").json == played.exported[wanted[-1]]


@pytest.mark.parametrize(("row", "column"), [("reader", "steady"), ("steady", "reader")])
def test_a_cell_of_the_map_opens_its_pairing_with_the_row_first(client, row, column):
    link, share = re.search(f'href="([^"]*)" title="{row} v {column}: (\\S+)', client.get("/").text).groups()
    page = client.get(f"/{link}").text
    assert f"<title>{row} v {column} " in page and f'class="tug"><b>{share}</b>' in page


def test_the_downloads_are_those_of_the_static_site(played, client):
    links = re.findall(r'href="([^"]*)" download', client.get("/start.html").text)
    assert len(links) == 10
    for link in links:
        response = client.get(f"/{link}")
        assert response.data == (played.site / unquote(link)).read_bytes()
        assert response.headers["Content-Disposition"].startswith("attachment")


def test_readers_of_the_wheel_share_one_copy_and_may_ask_for_a_part(league, open_client):
    client = open_client(league.write())
    wheel = own_wheel()
    tracemalloc.start()
    unread = [client.get(f"/starter/{wheel.name}") for _ in range(5)]
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < len(wheel.data)
    assert {response.content_length for response in unread} == {len(wheel.data)}
    part = client.get(f"/starter/{wheel.name}", headers={"Range": "bytes=100-199"})
    assert (part.status_code, part.data) == (206, wheel.data[100:200])


def test_the_server_knows_tokens_from_memory_and_learns_of_new_ones(league, open_client, monkeypatch):
    client = open_client(league.write())
    first = client.invite("Rusty")
    client.live._learn_the_tokens()
    person = client.live.owner_of(first).id
    assert client.live.known_holder_of(first) == person
    second = client.invite("Rusty")
    client.live._learn_the_tokens()
    monkeypatch.delattr(type(client.live), "open")
    assert [client.live.known_holder_of(token) for token in (first, second)] == [None, person]


def test_the_pages_keep_the_last_good_settings_while_the_file_has_a_typo(league, open_client):
    client = open_client(league.write(deadline="2099-03-01 23:59 Europe/Oslo"))
    league.file.write_text("bots: [")
    assert 'id="upload"' in client.get("/upload").text
    assert "2099-03-01 23:59 Europe/Oslo" in client.get("/").text
    start = client.get("/start.html").text
    assert "2099-03-01 23:59 Europe/Oslo" in start
    downloads = re.findall(r'href="([^"]*)" download', start)
    assert {client.get(f"/{link}").status_code for link in downloads} == {200}
    assert [client.get(page).status_code for page in ("/status.json", "/rules.html", "/play.html")] == [200] * 3


def test_the_rules_and_the_downloads_are_there_before_the_first_bot(league, open_client):
    client = open_client(league.write([], limits={"move_ms": 77}, packages=["scipy"], seed="PRIVATE-SEED"))
    rules, file = client.get("/rules.html").text, client.get("/starter/league.yaml").text
    assert "77 <small>ms" in rules and "these: scipy" in rules
    assert "move_ms: 77" in file and "- scipy" in file
    assert "PRIVATE-SEED" not in rules + file


def test_an_empty_front_page_has_the_deadline_and_leads_to_the_start_page(league, open_client):
    client = open_client(league.write([], deadline="2099-03-01 23:59 Europe/Oslo"))
    assert 'href="start.html">Start here' in client.get("/").text
    assert all("2099-03-01 23:59 Europe/Oslo" in client.get(page).text for page in ("/", "/start.html"))


def test_a_link_to_a_replaced_versions_game_still_works(played, client):
    with client.live.store(client.live.pages().view) as store:
        old = next(game for game in games_in(store, store.all_blocks()) if game.id not in played.exported)
    assert client.get(f"/games/{old.id}.json").json == old.as_dict()


def test_public_routes_are_under_a_strict_policy_and_hold_nothing_private(played, client):
    faulted = next(game for game in played.exported.values() if "fault" in game["rounds"][-1])["id"]
    flaky = slug(MARKUP_NAME)
    pages = [
        "",
        "start.html",
        "rules.html",
        "replay.html",
        "upload",
        f"bots/{flaky}.html",
        f"pairs/{flaky}.steady.html",
    ]
    for path in [*pages, "standings.json", "status.json", f"games/{faulted}.js", f"games/{faulted}.json"]:
        response = client.get(f"/{path}")
        assert response.status_code == 200
        assert not re.search(f"PRIVATE-|STEADY-LOG|flaky|{re.escape(str(played.root))}", response.text), path
        policy = response.headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy and "unsafe" not in policy
        assert response.headers["X-Content-Type-Options"] == "nosniff"


@pytest.mark.parametrize(
    "path",
    [
        "/bots/nobody.html",
        "/pairs/reader.reader.html",
        "/pairs/reader.steady.html?page=0",
        "/cross/0-1.html",
        "/games/000000000000.js",
        "/games/ab.js",
        "/results.sqlite",
        "/starter/spring.yaml",
        "/static/../tokens.py",
    ],
)
def test_what_is_not_there_is_a_404(client, path):
    assert client.get(path, headers=AS_A_BROWSER).status_code == 404


def test_a_token_shows_its_own_bots_log_and_no_other(client):
    flaky, steady = (client.get("/faults", headers=bearer(client.invite(name))) for name in (MARKUP_NAME, "steady"))
    assert "PRIVATE-LOG" in flaky.text and "STEADY-LOG" not in flaky.text
    assert "STEADY-LOG" in steady.text and "PRIVATE-LOG" not in steady.text
    assert client.get("/faults").status_code == 401
    assert client.get("/faults", headers=bearer(client.invite("newcomer"))).status_code == 404


def test_a_log_stays_text_in_a_terminal_and_in_a_page(played, open_client):
    client = open_client(played)  # Its own, as this signs it in.
    form = {"token": client.invite(MARKUP_NAME)}
    text = client.post("/faults", data=form)
    assert client.post("/faults", data=form, headers=AS_A_BROWSER).location == "upload#log"
    page = client.get("/upload", headers=AS_A_BROWSER)
    assert text.mimetype == "text/plain" and "<b>bold</b> \\x1b[31m" in text.text
    assert page.mimetype == "text/html" and "&lt;b&gt;bold" in page.text and "<img src=x" not in page.text


def test_before_the_first_run_the_site_says_so_and_then_follows_a_run_from_outside(league, open_client):
    client = open_client(league.write(games=2, seed=1))
    assert "No games yet" in client.get("/").text
    assert client.get("/standings.json").status_code == 404
    league.run()
    assert client.get("/standings.json").json["games"] == 2
