import threading

import pytest
from werkzeug.exceptions import ServiceUnavailable, TooManyRequests

from arena.errors import SandboxUnavailable
from arena.web.server import uploads
from arena.web.server.uploads import MOST_QUEUED, MOST_UPLOADS, WINDOW_SECONDS, CheckQueue
from tests.support import REPOSITORY, raw_bot, require_tool, wait_until
from tests.web.helpers import bearer, upload

GOOD, BROKEN = raw_bot(), "import no_such_module"


@pytest.fixture
def client(league, open_client):
    return open_client(league.write(games=2))


def submitted(league):
    return {path.name: path.read_text() for path in league.root.glob("bots/submitted/cup/[!.]*")}


def test_a_good_bot_is_stored_under_its_tokens_name(league, client):
    response = upload(client, client.invite("Rusty"), GOOD, file_name="../../threshold.PY")
    assert response.status_code == 200 and "Rusty joined the league" in response.text
    assert submitted(league) == {"Rusty.py": GOOD}


def test_a_broken_bot_gets_the_diagnosis_and_the_last_version_stays(league, client):
    token = client.invite("Rusty")
    upload(client, token, GOOD)
    response = upload(client, token, BROKEN, Accept="application/json")
    assert response.status_code == 422 and not response.json["ok"]
    assert "previous version stays" in response.json["message"]
    assert "The module no_such_module isn't available" in response.json["details"]
    assert submitted(league) == {"Rusty.py": GOOD}


def test_the_check_runs_in_the_sandbox(league, client):
    target = league.root / "written"
    response = upload(client, client.invite("Rusty"), raw_bot(before=f"open({str(target)!r}, 'w')"))
    assert response.status_code == 422 and "sandbox refused" in response.text
    assert not target.exists()


def test_a_script_needs_no_suffix(league, client):
    assert upload(client, client.invite("v1.2"), f"#!/usr/bin/env python3\n{GOOD}", "mybot").status_code == 200
    assert list(submitted(league)) == ["v1.2.bin"]


def test_a_javascript_bot_is_taken(league, client):
    require_tool("node")
    source = (REPOSITORY / "bots" / "examples" / "node_bot.js").read_text()
    assert upload(client, client.invite("Rusty"), source, "bot.js").status_code == 200
    assert list(submitted(league)) == ["Rusty.js"]


def test_without_a_valid_token_nothing_is_stored(league, client):
    replaced = client.invite("Rusty")
    client.invite("Rusty")
    for token in None, "wrong", "é", replaced, client.live.tokens.hashes()["Rusty"]:
        response = upload(client, token, GOOD)
        assert response.status_code == 401 and response.headers["WWW-Authenticate"] == "Bearer"
    assert not (league.root / "bots" / "submitted").exists()


def test_bad_files_are_refused_with_the_reason(league, client):
    token = client.invite("Rusty")
    for source, name, status, reason in [
        ("#" * (2**20 + 1), "a.py", 413, "at most 1 MB"),
        ("#" * 2**21, "a.py", 413, "at most 1 MB"),
        ("", "a.py", 400, "empty"),
        ("PK", "a.zip", 400, "not a bot"),
        ("#!/usr/bin/env no-such-runtime\n", "a", 422, "not installed"),
    ]:
        response = upload(client, token, source, name)
        assert response.status_code == status and reason in response.text
    assert "-F bot=@" in client.post("/upload", headers=bearer(token)).text
    assert not submitted(league)


def test_uploading_too_often_is_a_429_for_that_bot_only(league, client):
    client.live.uploads.queue = CheckQueue(clock=lambda: 0)
    token = client.invite("Rusty")
    assert {upload(client, token, BROKEN).status_code for _ in range(MOST_UPLOADS)} == {422}
    response = upload(client, token, GOOD)
    assert response.status_code == 429 and response.headers["Retry-After"] == str(WINDOW_SECONDS)
    assert not submitted(league)
    assert upload(client, client.invite("Dusty"), BROKEN).status_code == 422


def test_the_limit_lifts_as_time_passes():
    now = 0
    queue = CheckQueue(clock=lambda: now)
    for _ in range(MOST_UPLOADS):
        with queue.turn("Rusty"):
            pass
    now = WINDOW_SECONDS - 1
    with pytest.raises(TooManyRequests, match="in 1 s"), queue.turn("Rusty"):
        pass
    now = WINDOW_SECONDS
    with queue.turn("Rusty"):
        assert len(queue) == 1


def test_checks_take_turns_in_a_bounded_queue():
    queue, checked = CheckQueue(), []

    def check(name):
        with queue.turn(name):
            checked.append(name)

    waiting = [threading.Thread(target=check, args=[f"bot{number}"]) for number in range(MOST_QUEUED - 1)]
    with queue.turn("first"):
        with pytest.raises(TooManyRequests, match="still being checked"):
            check("First")
        for thread in waiting:
            thread.start()
        wait_until(lambda: len(queue) == MOST_QUEUED)
        with pytest.raises(ServiceUnavailable):
            check("one too many")
        assert not checked
    for thread in waiting:
        thread.join()
    assert len(checked) == MOST_QUEUED - 1 and len(queue) == 0


@pytest.mark.parametrize(
    ("close", "reason"),
    [
        (lambda league: league.write(seed=7), "fixed seed"),
        (lambda league: league.run("--seed", 7), "fixed seed"),
        (lambda league: league.run("--no-sandbox"), "without the sandbox"),
    ],
    ids=["seed key", "--seed", "--no-sandbox"],
)
def test_an_unsafe_league_takes_no_uploads(league, client, close, reason):
    close(league)
    response = upload(client, client.invite("Rusty"), GOOD)
    assert response.status_code == 403 and reason in response.text
    assert reason in client.get("/upload").text
    assert not submitted(league)


def test_a_machine_without_a_sandbox_takes_no_uploads(league, open_client, monkeypatch):
    def refuse():
        raise SandboxUnavailable("the kernel offers no Landlock")

    monkeypatch.setattr(uploads, "require_working_sandbox", refuse)
    client = open_client(league.write())
    response = upload(client, client.invite("Rusty"), GOOD)
    assert response.status_code == 403 and "can't sandbox" in response.text


def test_the_organisers_mistake_is_logged_and_not_shown_to_the_entrant(league, client, caplog):
    league.write(["house:honest", "../bots/moved.py"])
    response = upload(client, client.invite("Rusty"), GOOD)
    assert response.status_code == 503 and "moved.py" not in response.text
    assert "moved.py" in caplog.text
