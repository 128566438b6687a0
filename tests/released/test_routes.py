"""A real server takes the token that 1.0.0 issued, and answers on the routes that 1.0.0 documented."""

import contextlib
import http.client
import json
import re
import subprocess

import pytest

from tests.released.helpers import RELEASED, copy_of, json_lines, without_new_keys
from tests.support import ARENA, wait_until

LEAGUE = "format-1/sampled"
TOKEN = (RELEASED / LEAGUE / "token.txt").read_text().strip()
BEARER = {"Authorization": f"Bearer {TOKEN}"}


class Site:
    def __init__(self, port):
        self.port = port

    def text(self, path, headers=(), body=None, status=200):
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request("GET" if body is None else "POST", path, body, dict(headers))
            response = connection.getresponse()
            text = response.read().decode()
        assert response.status == status, text
        return text

    def json(self, path, headers=(), **others):
        return json.loads(self.text(path, {"Accept": "application/json", **dict(headers)}, **others))

    def answer(self, path, headers=(), status=200, **others):
        """What an entrant's route or an error says, once it is known to have the documented form."""
        answer = self.json(path, headers, status=status, **others)
        assert answer["ok"] is (status == 200) and answer["message"] and isinstance(answer["details"], str)
        return answer

    def upload(self, source, status):
        part = 'Content-Disposition: form-data; name="bot"; filename="bot.py"'
        body = f"--cut\r\n{part}\r\n\r\n{source}\r\n--cut--\r\n".encode()
        headers = {**BEARER, "Content-Type": "multipart/form-data; boundary=cut"}
        return self.answer("/upload", headers, body=body, status=status)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    file = copy_of(LEAGUE, tmp_path_factory.mktemp("served")) / "cup.yaml"
    with subprocess.Popen([*ARENA, "serve", file, "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            site = Site(int(re.search(r"http://127\.0\.0\.1:(\d+)", server.stdout.readline())[1]))
            wait_until(lambda: site.json("/status.json")["state"] == "idle")
            yield site
        finally:
            server.terminate()


def test_the_released_token_opens_its_bots_stored_log(site):
    log = "second version, at a table of 3"
    assert log in site.text("/faults", BEARER)
    assert log in site.answer("/faults", BEARER)["details"]
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    assert log in site.answer("/faults", form, body=f"token={TOKEN}")["details"]


def test_a_wrong_token_or_none_is_refused(site):
    site.answer("/faults", {"Authorization": f"Bearer {TOKEN}0"}, status=401)
    site.answer("/upload", body="", status=401)


def test_the_released_token_uploads(site):
    site.upload("", status=400)
    site.upload("raise SystemExit", status=422)
    # The version that is in the league already, so that the other tests find the league as it was.
    site.upload((RELEASED / LEAGUE / "bots/submitted/cup/entrant.py").read_text(), status=200)


def test_the_standings_and_the_status_have_their_released_keys(site):
    released = json.loads((RELEASED / LEAGUE / "table.json").read_text())
    standings, status = site.json("/standings.json"), site.json("/status.json")
    assert standings.keys() >= released.keys() - {"cross"}
    rows = {row["name"]: row for row in standings["bots"]}
    for row in released["bots"]:
        assert rows[row["name"]].keys() >= row.keys() and rows[row["name"]]["wins"] == row["wins"]
    assert status.keys() >= {"state", "games", "games_planned", "checks", "revision"}
    assert (status["games"], status["games_planned"], status["checks"]) == (released["games"], released["games"], 0)


def test_a_released_games_addresses_still_answer(site):
    game = json_lines((RELEASED / LEAGUE / "export.jsonl").read_text(encoding="utf-8"))[0]
    assert without_new_keys(site.json(f"/games/{game['id']}.json"), game) == game
    assert "<html" in site.text(f"/replay.html?game={game['id']}")
    site.answer("/games/000000000000.json", status=404)
