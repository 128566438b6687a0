"""Tries, drafts and versions, through the routes that the workbench's scripts use."""

import io
import json
import re
import zipfile

from arena import sdk
from arena.config.paths import LeaguePaths
from arena.jobs.tasks import PlayTry
from arena.languages.c import C
from arena.languages.python import Python
from arena.operations.entrant import tries
from arena.web.server.app import create_app
from arena.web.server.bench.rivals import rival_meant
from arena.web.server.live import LiveLeague, ServerOptions
from tests.support import arena, raw_bot, require_tool, wait_until
from tests.web.helpers import bearer, upload
from tests.web.site.packed import rounds_of

STARTER = Python().starter.read_text()
JSON, PAGE, RECEIPT = {"Accept": "application/json"}, {"Accept": "text/html"}, {"Prefer": "respond-async"}


def send(client, token, source, against="house:random_bot", name="mine.py", **headers):
    data = {"bot": (io.BytesIO(source.encode()), name), "against": against}
    return client.post("/try", data=data, headers=bearer(token) | JSON | headers)


def more(client, token, answer):
    return client.post(f"/{answer['address']}/more", headers=bearer(token) | JSON)


def listed(client, token):
    return client.get("/tries.json", headers=bearer(token)).json["tries"]


def lost_games(client, token, answer):
    page = client.get(answer["address"], headers=bearer(token) | PAGE).text
    return re.findall(r'href="\.\.(/lost-game.*?)"', page)


def save(client, token, text, revision):
    draft = json.dumps({"files": [{"path": "bot.py", "text": text}], "revision": revision}).encode()
    return client.post("/bench/draft.json", data={"draft": (io.BytesIO(draft), "blob")}, headers=bearer(token))


def state(client, token):
    return client.get("/bench/state.json", headers=bearer(token)).json


def test_a_draft_of_deeply_nested_json_is_a_bad_request(league, open_client):
    client = open_client(league.write())
    draft = io.BytesIO(b'{"unknown": ' + b"[" * 100_000)
    answer = client.post("/bench/draft.json", data={"draft": (draft, "blob")}, headers=bearer(client.invite("Ada")))
    assert (answer.status_code, answer.json["message"]) == (400, "That is not a draft.")


def test_every_baseline_of_a_class_can_be_chosen_as_the_rival():
    for baseline in ["honest", "starter", "reader", "guide"]:
        assert rival_meant(baseline, "Ada") == f"house:{baseline}"


def test_a_try_plays_under_the_leagues_rules_enters_nothing_and_is_private(league, open_client):
    client = open_client(league.write(seats=3, rules={"dice": 2}))
    ada, bo = client.invite("Ada"), client.invite("Bo")
    source = STARTER.replace("    if not turn.raises", "    print('<mine>', *turn.dice)\n    if not turn.raises")
    answer = send(client, ada, source).json
    assert (answer["ok"], answer["games"] % 201, answer["faults"]) == (True, 0, 0)
    share = answer["wins"] / answer["games"]
    assert 1 / 3 < answer["low"] < share < answer["high"]
    assert (answer["verdict"], answer["previous"]) == ("stronger", None)
    assert f"{share:.1%} (95% interval {answer['low']:.1%} to {answer['high']:.1%})" in answer["message"]
    assert "2 copies of random_bot" in answer["message"]
    mine = state(client, ada)
    assert (mine["versions"], mine["last_upload"], mine["tries_left"]) == ([], 0, 59)
    assert not (league.results / "results.sqlite").exists()

    links = lost_games(client, ada, answer)
    assert len(links) == 5
    for link in links:  # Each of its moves has the print that it made with that round's hand.
        game = json.loads(re.search(r'id="lost-game">(.*?)</script>', client.get(link, headers=bearer(ada)).text)[1])
        own = game["bots"].index("Your draft")
        assert game["places"][own] > 1
        expected = {}
        for number, (hands, _, steps, _) in enumerate(rounds_of(game), 1):
            for before, mover in enumerate(seat for seat, *_ in steps[1:-1]):
                if mover == own:
                    expected[f"{number} {before}"] = " ".join(["<mine>", *map(str, hands[own])])
        assert game["prints"] == expected
    for private in mine["last_try"], links[0], f"{answer['address']}/code.json":
        assert client.get(private, headers=bearer(bo)).status_code == 404
        assert client.get(private).status_code == 401
    assert more(client, bo, answer).status_code == 404
    assert listed(client, bo) == []


def test_a_try_is_compared_with_the_last_that_played_and_more_games_can_be_added_three_times(league, open_client):
    client = open_client(league.write(rules={"dice": 1}))
    token = client.invite("Ada")
    timid = STARTER.replace('"doubt", 0.25', '"doubt", 2')
    send(client, token, timid)
    broken = send(client, token, "1 / 0").json
    assert (broken["games"], broken["verdict"], more(client, token, broken).status_code) == (0, "undecided", 400)
    better = send(client, token, STARTER).json
    assert better["previous"]["verdict"] == "stronger"
    assert better["message"].endswith("Better than try 1.")

    worse = send(client, token, timid, "previous").json
    assert (worse["verdict"], worse["previous"]["games"]) == ("weaker", worse["games"])
    assert worse["message"].count("games against try 3") == 1
    assert send(client, token, timid).json["previous"] is None  # The code is the same.

    for _ in range(3):
        longer = more(client, token, better).json
        assert longer["address"] == better["address"]
        assert longer["games"] > better["games"] and longer["wins"] > better["wins"]
        assert longer["previous"]["games"] > better["previous"]["games"]
        better = longer
    assert "3 times" in more(client, token, better).json["message"]
    assert [(row["number"], row["words"]) for row in listed(client, token)] == [
        (5, ""),
        (4, "Worse than try 3"),
        (3, "Better than try 1"),
        (2, "Faulted"),
        (1, ""),
    ]
    assert state(client, token)["tries_left"] == 52


def test_games_against_another_version_are_not_added_to_a_try(league, open_client):
    client = open_client(league.write(rules={"dice": 1}))
    token = client.invite("Ada")
    upload(client, token, raw_bot())
    first = send(client, token, STARTER, "entered").json
    upload(client, token, STARTER)
    refused = more(client, token, first)
    assert (refused.status_code, "Its rival" in refused.json["message"]) == (409, True)
    assert client.get(first["address"], headers=bearer(token) | JSON).json == first


def test_only_the_latest_tries_are_kept_and_only_small_code(league, client, monkeypatch):
    monkeypatch.setattr(tries, "TRIES_KEPT", 2)
    token = client.invite("Ada")
    sources = ["OLDEST-CODE", "é\r\n", "#" * 600_000]
    addresses = [send(client, token, source, name="essay.pdf").json["address"] for source in sources]
    oldest, kept, large = [client.get(f"{address}/code.json", headers=bearer(token)) for address in addresses]
    assert (oldest.status_code, large.status_code) == (404, 404)
    assert kept.json["files"] == [{"path": "essay.pdf", "text": "é\r\n"}]
    assert [row["number"] for row in listed(client, token)] == [3, 2]
    assert state(client, token)["tries_left"] == 57
    with client.live.open() as opened:
        assert len(opened.register.notes.names("job ")) == 1


def test_what_is_refused_and_the_quota(league, client):
    token, private = client.invite("Ada"), league.root / "bots" / "private.py"
    private.write_text(raw_bot())
    assert send(client, "wrong", STARTER).status_code == 401
    for against in str(private), "house:reader@doubt=1", "entered", "previous":
        assert send(client, token, STARTER, against).status_code == 400
    client.live.options = client.live.options._replace(tries=1)
    assert send(client, token, "%PDF-1.4", name="essay.pdf").status_code == 400
    refused = send(client, token, STARTER)
    assert refused.status_code == 429
    assert 3000 < int(refused.headers["Retry-After"]) <= 3600
    assert "1 try in an hour" in refused.json["message"]


def test_with_no_tries_the_workbench_is_off(league, client):
    token = client.invite("Ada")
    off = create_app(LiveLeague(LeaguePaths(league.file), ServerOptions(max_megabytes=1, tries=0))).test_client()
    assert "bench.html" in client.get("/start.html").text
    assert "bench.html" not in off.get("/start.html").text
    answers = off.get("/bench.html"), send(off, token, STARTER), save(off, token, "", 0)
    assert [each.status_code for each in answers] == [404] * 3


def test_a_try_waits_behind_checks_and_a_bot_that_hangs_costs_only_its_own(league, open_client, monkeypatch):
    client = open_client(league.write(limits={"move_ms": 100}))
    ada, bo = client.invite("Ada"), client.invite("Bo")
    with monkeypatch.context() as patch:
        patch.setattr(client.live.jobs.runner, "cores", 0)
        patch.setattr(PlayTry, "most_seconds", 0.2)
        receipts = [send(client, ada, "import time; time.sleep(15)", **RECEIPT) for _ in range(2)]
        assert [(each.status_code, each.json["place"]) for each in receipts] == [(202, 1), (202, 2)]
        patch.setattr(client.live.jobs.runner, "cores", 2)
        wait_until(lambda: client.get(receipts[1].location, headers=bearer(ada)).status_code == 200)
    assert "stopped after 0 s. Your bot hangs" in client.get(receipts[0].location, headers=bearer(ada)).text
    looping = send(client, bo, raw_bot("sum(range(10**10))"))
    assert (looping.status_code, looping.json["games"], looping.json["faults"]) == (422, 0, 1)
    assert "loops for ever" in looping.json["details"]


def test_a_silent_crash_in_c_is_traced_to_its_line(client):
    require_tool("cc")
    lines = C().starter.read_text().split("\n")
    number = lines.index("Move play(const Turn *turn) {") + 2
    lines.insert(number - 1, "if (turn->game == 99) *(volatile int *)8 = 0;")  # The check doesn't get that far.
    token = client.invite("Ada")
    answer = send(client, token, "\n".join(lines), name="Åse Berg.c").json
    assert answer["faults"] == answer["games"] / 100
    page = client.get(state(client, token)["last_try"], headers=bearer(token) | PAGE).text
    assert f'data-path="bot.c" data-line="{number}"' in page
    assert "It crashed here: Segmentation fault." in page


def test_a_draft_outlives_the_server_is_never_overwritten_unawares_and_is_erased(league, client, open_client):
    ada, bo = client.invite("Ada"), client.invite("Bo")
    league_pages = client.get("/status.json").json["uploads"]
    assert save(client, ada, "SECRET-DRAFT", 0).json == {"revision": 1}
    assert client.get("/status.json").json["uploads"] == league_pages  # or every open page would load again
    stale = save(client, ada, "from a second tab", 0)
    assert (stale.status_code, stale.json["draft"]["files"][0]["text"]) == (409, "SECRET-DRAFT")
    assert save(client, ada, "x" * 600_000, 1).status_code == 400
    assert state(open_client(league), ada)["draft"]["files"] == [{"path": "bot.py", "text": "SECRET-DRAFT"}]

    arena("entrants", "team", league.file, "Bo", "Ada")
    assert state(client, bo)["draft"] is None
    assert upload(client, ada, raw_bot()).status_code == 200
    assert state(client, bo)["last_upload_words"].startswith("Ada handed in version 1")
    assert state(client, ada)["last_upload_words"].startswith("You handed in version 1")
    client.post("/versions/1/name", data={"name": "SECRET-NAME"}, headers=bearer(ada))
    assert "SECRET-TRY" in send(client, ada, "raise ValueError('SECRET-TRY')").json["details"]
    register = league.results / "register.sqlite"
    assert set(re.findall(rb"SECRET-(DRAFT|NAME|TRY)", register.read_bytes())) == {b"DRAFT", b"NAME", b"TRY"}
    arena("entrants", "erase", league.file, "Ada", "--yes")
    assert b"SECRET-" not in register.read_bytes()
    with client.live.open() as opened:
        assert opened.register.notes.names("job ") == []  # A try's code is not stored as plain text.
    assert [each["number"] for each in state(client, bo)["versions"]] == [1]


def test_versions_have_file_names_and_can_be_downloaded_and_gone_back_to(client):
    ada, bo = client.invite("Ada"), client.invite("Bo")
    folder = {"bot.py": "import helper\n" + raw_bot(), "helper.py": "# é\r\n"}
    files = [(io.BytesIO(text.encode()), name) for name, text in folder.items()]
    assert client.post("/upload", data={"bot": files}, headers=bearer(ada)).status_code == 200
    assert upload(client, ada, STARTER, "<second>.py").status_code == 200
    assert client.get("/versions/2", headers=bearer(ada)).text == STARTER
    assert client.get("/versions/2.json", headers=bearer(ada)).json["files"] == [{"path": "bot.py", "text": STARTER}]
    packed = zipfile.ZipFile(io.BytesIO(client.get("/versions/1", headers=bearer(ada)).data))
    assert {name: packed.read(name).decode() for name in packed.namelist()} == folder
    assert [client.get("/versions/1", headers=each).status_code for each in (bearer(bo), {})] == [404, 401]

    report = client.post("/versions/1/enter", headers=bearer(ada) | JSON).json["report"]
    wait_until(lambda: client.get(report).status_code == 200 and not client.live.jobs.runner.running())
    assert [(each["number"], each["is_playing"]) for each in state(client, ada)["versions"]] == [(2, False), (1, True)]
    page = client.get("/faults", headers=bearer(ada) | PAGE).text
    assert re.findall(r"<b>(.*?)</b>\s*<span.*\s*<code>(.*?)</code>", page) == [
        ("Back to version 1", "version-1.zip"),
        ("Version 2", "&lt;second&gt;.py"),
        ("Version 1", "bot.py and helper.py"),
    ]
    start = re.search(r'id="start">(.*?)</script>', client.get("/bench.html", headers=bearer(ada)).text)[1]
    assert {file["path"]: file["text"] for file in json.loads(start)["draft"]["files"]} == folder


def test_the_reference_names_all_of_the_sdk(client):
    reference = client.get("/bench.html", headers=bearer(client.invite("Ada"))).text.partition('id="reference"')[2]
    members = {name for name in dir(sdk.Turn) if not name.startswith("_")} - {"example"}
    assert set(re.findall(r"<code>turn\.(\w+)", reference)) == members
    assert set(sdk.__all__) <= set(re.findall(r"\w+", reference))
