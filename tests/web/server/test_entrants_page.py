"""An entrant's own page, its cookie and its reports, through Flask's test client."""

import io
import re

import pytest

from arena.course import checking
from tests.commands import command
from tests.support import raw_bot, wait_until
from tests.web.helpers import bearer, do_jobs_in_this_process, upload

GOOD, HTML = raw_bot(), {"Accept": "text/html"}


@pytest.fixture
def client(league, open_client):
    return open_client(league.write(games=4, rules={"dice": 1}))


def from_the_form(client, source, headers=HTML, **fields):
    return client.post(
        "/upload", data={"bot": (io.BytesIO(source.encode()), "a.py"), "scheme": "https:", **fields}, headers=headers
    )


def proof(client):
    return re.search(r'name="proof" value="(\w+)"', client.get("/upload").text)[1]


def states(client):
    return re.findall(r'<b>(.*?)</b>\s*<span class="state">(.*?)<', client.get("/upload").text)


def test_an_upload_from_the_form_signs_in_and_leads_to_a_report_that_anyone_with_its_address_can_read(client):
    token = client.invite("Rusty")
    response = from_the_form(client, "raise ValueError('<b>')", token=token)
    assert response.status_code == 303
    assert re.fullmatch(r"reports/\d+-[0-9a-f]{32}", response.location)
    cookie = response.headers["Set-Cookie"]
    assert all(part in cookie for part in ("HttpOnly", "SameSite=Lax", "Secure"))
    assert "Path" not in cookie
    stranger = client.application.test_client()
    wait_until(lambda: stranger.get(f"/{response.location}").status_code == 200)
    assert "ValueError: &lt;b&gt;" in stranger.get(f"/{response.location}", headers=HTML).text
    assert [stranger.get(f"/reports/{each}").status_code for each in ("*", response.location[8:-1])] == [404, 404]
    assert "Rusty" not in stranger.get("/upload").text
    assert states(client) == [("Upload", "refused")]
    assert token not in client.get("/upload").text


def test_the_cookie_acts_only_through_our_own_form_and_ends_with_its_token(league, client):
    client.post("/sign-in", data={"token": client.invite("Rusty")})
    for forged in {}, {"proof": "0" * 64}, {"proof": "é"}:
        assert from_the_form(client, GOOD, **forged).status_code == 403
        assert client.post("/sign-out", data=forged).status_code == 403
    assert not (league.root / "bots" / "submitted").exists()
    old_proof = proof(client)
    assert from_the_form(client, GOOD, proof=old_proof).status_code == 303
    client.invite("Rusty")
    assert from_the_form(client, GOOD, proof=old_proof).status_code == 401
    assert "Sign out" not in client.get("/upload").text


def test_another_site_cannot_sign_a_browser_in_and_signing_out_ends_the_cookie(client):
    token = client.invite("Rusty")
    assert (
        "Set-Cookie"
        not in client.post("/sign-in", data={"token": token}, headers={"Sec-Fetch-Site": "cross-site"}).headers
    )
    client.post("/sign-in", data={"token": token})
    client.post("/sign-out", data={"proof": proof(client)})
    assert client.get("/faults").status_code == 401


def test_an_upload_of_someone_who_is_shut_out_during_its_check_does_not_play(league, client, monkeypatch):
    check = checking.check_bot

    def check_and_replace(*given, **named):
        assert client.live.status()["bots"][0]["words"] == "A new version of Rusty is being checked."
        client.invite("Rusty")
        league.arena("withdraw", "Rusty")
        return check(*given, **named)

    monkeypatch.setattr(checking, "check_bot", check_and_replace)
    do_jobs_in_this_process(client)
    assert "It doesn't play" in upload(client, client.invite("Rusty"), GOOD).text
    assert not list(league.root.glob("bots/submitted/cup/[!.]*"))


def test_each_version_shows_its_state_and_the_log_says_which_version_it_is_of(league, client, monkeypatch):
    monkeypatch.setattr("arena.intake.check.check.secrets.randbits", lambda _: 1)  # It faults only in the league.
    do_jobs_in_this_process(client)
    token = client.invite("Rusty")
    client.post("/sign-in", data={"token": token})
    upload(
        client, token, raw_bot("assert message['game'] != 1 or seed == 1", on_line="seed = message.get('seed') or seed")
    )
    assert states(client) == [("Version 1", "waiting")]
    assert "Version 1 of Rusty is waiting to play, number 1" in client.get("/faults", headers=bearer(token)).text
    command("run", league.file)
    client.live.background.state = "idle"
    assert states(client) == [("Version 1", "rated")]

    upload(client, token, GOOD)
    assert sorted(states(client)) == [("Version 1", "rated"), ("Version 2", "waiting")]
    log = client.get("/faults", headers=bearer(token)).text
    assert "This is the log of version 1. Version 2 of Rusty is waiting to play" in log
    page = client.get("/upload").text
    assert 'id="message" class="note bad"' in page
    assert client.get(f"/games/{re.search(r'replay.html[?]game=([0-9a-f]+)', page)[1]}.json").status_code == 200


def test_after_the_deadline_uploads_are_refused_and_play_goes_on(league, open_client):
    client = open_client(league.write(games=4, deadline="2099-01-01 12:00 +01:00"))
    token = command("invite", league.file, "Rusty").stdout.strip()
    assert all("2099-01-01 12:00 UTC+01:00" in client.get(page).text for page in ("/upload", "/rules.html"))
    league.write(games=4, deadline="2020-01-01 12:00 Europe/Oslo")
    answer = from_the_form(client, GOOD, bearer(token), scheme=[])
    assert (answer.status_code, "the deadline was 2020-01-01 12:00 Europe/Oslo" in answer.text) == (403, True)
    assert not list(league.root.glob("bots/submitted/*/*"))
    assert client.live.why_closed() is None
