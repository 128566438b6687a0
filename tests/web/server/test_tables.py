"""The tables at which visitors play, through their routes."""

import contextlib
import os
import re
import threading
import urllib.request
from pathlib import Path

import psutil
import pytest

from arena.game import Game, Rules
from arena.register.ledger.people import Person
from arena.web.server import tables
from tests.support import raw_bot, wait_until
from tests.web.helpers import serving, upload
from tests.web.site.packed import rounds_of

JSON = {"Accept": "application/json"}


@pytest.fixture
def site(league, open_client, monkeypatch):
    opened, really_open = [], tables.RemoteTable
    monkeypatch.setattr(tables, "RemoteTable", lambda *given: opened.append(really_open(*given)) or opened[-1])
    yield lambda **keys: open_client(league.write(**keys))
    for table in opened:
        table.end()
    wait_until(no_table_is_left)


def no_table_is_left():
    return all(thread.name != "table" for thread in threading.enumerate())


def sit(client, *rivals, **fields):
    proof = re.search(r'name="proof" value="(\w+)"', client.get("/play.html").text)[1]
    return client.post("/tables", data={"rival": list(rivals), "proof": proof, **fields}, headers=JSON)


def ready(client, response):
    assert response.status_code == 200, response.json
    return wait_until(lambda: "game" in (shown := client.get(f"/tables/{response.json['table']}").json) and shown)


def answer(client, shown, move):
    return client.post(f"/tables/{shown['table']}", data={"prompt": shown["prompt"], "move": move}, headers=JSON)


def waiting_bots(parent):
    def is_stopped(process):
        with contextlib.suppress(psutil.NoSuchProcess):
            return process.status() == psutil.STATUS_STOPPED

    return list(filter(is_stopped, psutil.Process(parent).children(recursive=True)))


def why_closed(client, key):
    response = client.get(f"/tables/{key}", headers=JSON)
    assert response.status_code == 404
    return response.json["message"]


def have_ended(processes):
    def lives(process):
        with contextlib.suppress(psutil.NoSuchProcess):
            return process.status() != psutil.STATUS_ZOMBIE

    return not any(map(lives, processes))


def sign_in(client, name):
    client.post("/sign-in", data={"token": (token := client.invite(name))})
    return token


def test_a_game_follows_the_leagues_rules_and_shows_no_hidden_die(site):
    options = {"ones": "opening", "opener": "next", "stakes": "difference", "calza": True, "palifico": True}
    client = site(seats=3, rules={"dice": 3, **options}, seed="PRIVATE-SEED")
    shown = ready(client, sit(client, "honest", "honest"))
    assert shown["game"]["bots"] == ["You", "honest", "honest (2)"]
    assert "no bid to call" in answer(client, shown, "challenge").json["message"]
    assert answer(client, shown, "10x2").status_code == answer(client, shown, "").status_code == 400
    while not (game := shown["game"])["places"]:
        own, *others = game["rounds"][-1][0]
        assert all(own) and not any(die for hand in others for die in hand)
        assert "PRIVATE" not in str(shown)
        move = game["calls"][0] if game["calls"] else "{}x{}".format(*game["raises"][0])
        earlier, shown = shown, ready(client, answer(client, shown, move))
        assert answer(client, earlier, move).json == shown  # Sent twice, it is played once.

    again = Game([3] * 3, Rules(3, **options))
    for hands, bids, _, call_name in rounds_of(game):
        for seat, quantity, face in bids:
            assert seat == again.turn
            again.bid(quantity, face)
        (again.challenge if call_name == "Challenge" else again.spot_on)(hands)
    assert again.places == game["places"]
    assert ready(client, answer(client, shown, ""))["game"]["number"] == 1


def test_the_leagues_seed_has_no_part_in_the_dice(site):
    client = site(rules={"dice": 20}, seed=1)
    hands = {str(ready(client, sit(client, "honest"))["game"]["rounds"][0][0]) for _ in range(3)}
    assert len(hands) > 1


def test_tables_are_limited_and_some_are_kept_for_entrants(site, monkeypatch):
    monkeypatch.setattr(tables, "MOST_TABLES", 3)
    client = site()
    first, second = (ready(client, sit(client, "honest"))["table"] for _ in range(2))
    assert re.search("tables for guests are taken.*sign in", sit(client, "honest").json["message"])
    ready(client, sit(client, "honest", previous=first))
    assert "you sat down at another" in why_closed(client, first)

    sign_in(client, "Rusty")
    own = ready(client, sit(client, "honest"))["table"]
    ready(client, sit(client, "honest"))
    assert "you sat down at another" in why_closed(client, own)
    refusal = sit(client.application.test_client(), "honest").json["message"]
    assert "All tables are taken" in refusal
    assert "sign in" not in refusal  # It wouldn't help.
    sign_in(client, "Dusty")
    assert sit(client, "honest").status_code == 503
    monkeypatch.setattr(tables, "IDLE_SECONDS_WHEN_FULL", 0)
    ready(client, sit(client, "honest"))
    assert re.search("others were waiting.*sign in", why_closed(client, second))


def test_a_browser_that_asks_for_more_than_its_share_replaces_its_own_tables(site, monkeypatch):
    monkeypatch.setattr(tables, "MOST_TABLES", 3)
    monkeypatch.setattr(tables, "MOST_TABLES_OF_A_BROWSER", 1)
    greedy = site()
    first, second = (ready(greedy, sit(greedy, "honest"))["table"] for _ in range(2))
    neighbour = greedy.application.test_client()
    ready(neighbour, sit(neighbour, "honest"))
    assert [greedy.get(f"/tables/{key}").status_code for key in (first, second)] == [404, 200]


def test_an_address_with_all_the_guests_tables_gives_way_to_another_until_they_are_level(site, monkeypatch):
    monkeypatch.setattr(tables, "MOST_TABLES", 3)
    client = site()

    def sit_from(address):
        browser = client.application.test_client()
        browser.environ_base["HTTP_X_FORWARDED_FOR"] = address
        return sit(browser, "honest")

    first = ready(client, sit_from("2001:db8::1"))["table"]
    ready(client, sit_from("2001:db8::2"))
    assert sit_from("2001:db8::3").status_code == 503
    ready(client, sit_from("192.0.2.1"))
    assert re.search("your network had more than its share.*sign in", why_closed(client, first))
    assert sit_from("192.0.2.1").status_code == sit_from("2001:db8::1").status_code == 503


def test_an_idle_table_ends(site, monkeypatch):
    monkeypatch.setattr(tables, "IDLE_SECONDS", 0.5)
    client = site()
    key = sit(client, "honest").json["table"]
    wait_until(no_table_is_left)
    assert "because you made no move" in why_closed(client, key)


def test_a_table_that_was_left_is_told_from_one_lost_in_a_restart(site):
    client = site()
    key = ready(client, sit(client, "honest"))["table"]
    client.delete(f"/tables/{key}")
    ready(client, sit(client, "honest"))  # This clears away the tables that have closed.
    assert "because you left it" in why_closed(client, key)
    assert why_closed(site(), key) == "Your table closed because the server restarted."


def test_somebody_whose_claim_is_open_is_not_told_to_sign_in_again(site, monkeypatch):
    monkeypatch.setattr(tables, "GUESTS_SHARE", 1 / tables.MOST_TABLES)
    client = site()
    ready(client, sit(client, "honest"))
    sign_in(client, "Rusty")
    monkeypatch.setattr(Person, "is_open_claim", True)
    refusal = sit(client, "honest").json["message"]
    assert "once staff have confirmed" in refusal
    assert "sign in" not in refusal


def test_a_second_answer_to_one_prompt_is_refused(site):
    client = site()
    earlier = ready(client, sit(client, "honest"))
    later = ready(client, answer(client, earlier, "1x2"))
    refusal = answer(client, earlier, "1x3")
    assert refusal.status_code == 409
    assert "wasn't played" in refusal.json["message"]
    assert client.get(f"/tables/{later['table']}").json == later


def test_a_tables_bots_give_way_to_the_league_and_end_when_the_visitor_leaves(site):
    client = site()
    key = ready(client, sit(client, "honest"))["table"]
    (bot,) = wait_until(lambda: waiting_bots(os.getpid()))
    assert bot.nice() == min(19, os.nice(0) + 15)
    assert Path(f"/proc/{bot.pid}/oom_score_adj").read_text() == "1000\n"
    processes = [bot, bot.parent()]
    client.delete(f"/tables/{key}")
    wait_until(lambda: have_ended(processes))


def test_a_killed_server_leaves_no_process_of_a_table(league):
    with serving(league.write(seed=1)) as server:  # With a fixed seed, the league itself isn't played.
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        direct.open(f"{server.address}tables", b"rival=champion").close()
        wait_until(lambda: waiting_bots(server.process.pid))
        processes = psutil.Process(server.process.pid).children(recursive=True)
    wait_until(lambda: have_ended(processes))


def test_without_a_sandbox_there_is_only_the_tutorial(site):
    client = site()
    client.live.has_sandbox = False
    page = client.get("/play.html").text
    assert "Take the tutorial" in page and "Sit down" not in page
    assert client.post("/tables", data={"rival": "honest"}).status_code == 403


def test_only_its_entrant_plays_a_submitted_bot_and_it_is_sandboxed(site, league):
    client = site()
    assert sit(client, "own").status_code == 403
    assert sit(client, str(league.file)).status_code == sit(client, "honest", "honest").status_code == 400
    snoop = f"if [bid['quantity'] for bid in message['bids']] == [9]: open({str(league.file)!r})"
    assert upload(client, sign_in(client, "Rusty"), raw_bot(snoop)).status_code == 200
    assert "Rusty: your own bot" in client.get("/play.html").text
    assert sit(client, "own", proof="").status_code == 403
    game = ready(client, answer(client, ready(client, sit(client, "own")), "9x6"))["game"]
    assert (game["bots"], game["places"]) == (["You", "Rusty"], [1, 2])
    assert "is out for a crash" in rounds_of(game)[0].steps[-1][2]
    sign_in(client, "Dusty")
    assert "Rusty" not in client.get("/play.html").text
    assert (sit(client, "own").status_code, sit(client, "Rusty").status_code) == (403, 400)
