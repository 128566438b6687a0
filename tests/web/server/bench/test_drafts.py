"""Saves, earlier drafts and the check on Enter, through the routes that the workbench's scripts use."""

import io
import json
import re
from pathlib import Path
from types import SimpleNamespace

from arena.register import drafts
from tests.support import arena, raw_bot
from tests.web.helpers import bearer
from tests.web.server.bench import test_tries


def send(client, token, text, *stamps, to="draft"):
    history = [{"writer": writer, "edits": edits} for writer, edits in stamps]
    draft = json.dumps({"files": [{"path": "bot.py", "text": text}], "history": history}).encode()
    return client.post(f"/bench/{to}.json", data={"draft": (io.BytesIO(draft), "blob")}, headers=bearer(token))


def state(client, token):
    return client.get("/bench/state.json", headers=bearer(token)).json


def earlier_texts(client, token):
    addresses = [f"/bench/earlier/{earlier['id']}.json" for earlier in state(client, token)["earlier_drafts"]]
    return [client.get(address, headers=bearer(token)).json["files"][0]["text"] for address in addresses]


def test_a_save_may_come_twice_or_late_and_a_conflict_keeps_only_its_latest_typing(client):
    ada = client.invite("Ada")
    for text, edits in ("a", 1), ("abc", 3), ("abc", 3), ("ab", 2):
        send(client, ada, text, ("home", edits))
    draft = state(client, ada)["draft"]
    assert (draft["files"][0]["text"], draft["revision"], earlier_texts(client, ada)) == ("abc", 2, [])

    for text, edits in ("ax", 1), ("axyz", 3), ("axy", 2):
        assert send(client, ada, text, ("home", 1), ("school", edits)).status_code == 409
    assert earlier_texts(client, ada) == ["axyz"]
    assert send(client, ada, "axyz", ("home", 3), ("school", 4)).status_code == 200
    assert earlier_texts(client, ada) == []


def test_earlier_drafts_are_bounded_private_and_erased(league, client):
    ada = client.invite("Ada")
    bo = client.invite("Bo")
    arena("entrants", "team", league.file, "Ada", "Bo")
    for number in [*range(drafts.MOST_EARLIER + 1), 5]:
        send(client, ada, f"SECRET {number}", to="earlier")
    assert earlier_texts(client, ada) == [f"SECRET {n}" for n in [5, *range(20, 5, -1), 4, 3, 2, 1]]
    for letter in "abcde":
        send(client, ada, "SECRET" + letter * 500_000, to="earlier")
    assert [text[-1] for text in earlier_texts(client, ada)] == list("edcb")

    newest = state(client, ada)["earlier_drafts"][0]["id"]
    assert earlier_texts(client, bo) == []
    assert client.get(f"/bench/earlier/{newest}.json", headers=bearer(bo)).status_code == 404

    def keys(token):
        return re.search(r'"keys": \["(\w{64})"\]', client.get("/bench.html", headers=bearer(token)).text)[1]

    key = keys(ada)
    assert keys(client.invite("Ada")) == key != keys(bo)
    arena("entrants", "erase", league.file, "Ada", "--yes")
    stored = (league.results / "register.sqlite").read_bytes()
    assert b"SECRET" not in stored
    assert key.encode() not in stored


def test_a_backup_holds_tries_with_their_code_and_earlier_drafts(league, client, open_client, tmp_path):
    ada = client.invite("Ada")
    send(client, ada, "# set aside", to="earlier")
    address = test_tries.send(client, ada, "1 / 0").json["address"]
    tries = test_tries.listed(client, ada)
    arena("backup", league.file, tmp_path / "backup.zip")
    file = arena("restore", tmp_path / "backup.zip", tmp_path / "restored").stdout.strip()

    restored = open_client(SimpleNamespace(file=Path(file)))
    assert earlier_texts(restored, ada) == ["# set aside"]
    assert test_tries.listed(restored, ada) == tries
    assert restored.get(f"/{address}/code.json", headers=bearer(ada)).json["files"][0]["text"] == "1 / 0"
    assert "ZeroDivisionError" in restored.get(f"/{address}", headers=bearer(ada)).text


def test_of_two_who_enter_at_once_the_second_is_refused_and_told_whose_version_it_is(league, client):
    ada = client.invite("Ada")
    bo = client.invite("Bo")
    arena("entrants", "team", league.file, "Ada", "Bo")

    def enter(token, replaces):
        data = {"bot": (io.BytesIO(f"{raw_bot()}# {token}".encode()), "bot.py"), "replaces": replaces}
        return client.post("/upload", data=data, headers=bearer(token)).status_code

    assert [enter(ada, 0), enter(bo, 0)] == [200, 409]
    assert state(client, ada)["anothers_upload"] is None
    seen = state(client, bo)
    assert seen["anothers_upload"]["words"] == "Ada handed in version 1"
    assert enter(bo, seen["last_upload"]) == 200
    assert [version["author"] for version in state(client, bo)["versions"]] == ["You", "Ada"]
