"""An upload is safe from the moment that it arrives, whatever then happens to the server or the machine."""

import json
import re
import subprocess
import threading
from datetime import UTC, datetime
from urllib.parse import urljoin

import pytest

from arena.course import checking
from arena.errors import HostError
from arena.intake.builds import compile as compiling
from arena.jobs import queue
from arena.jobs.tasks import CheckHandIn
from arena.web.server.upload_routes import MOST_WAITING
from tests.commands import command, write
from tests.support import REPOSITORY, raw_bot, require_tool, token_for, wait_until
from tests.web.helpers import do_jobs_in_this_process, serving, upload

GOOD, JSON = raw_bot(), {"Accept": "application/json"}
AT_ONCE = JSON | {"Prefer": "respond-async"}
DEADLINE = "2020-03-01 23:59 UTC"
LAST_SECOND, TOO_LATE = datetime(2020, 3, 1, 23, 59, 59, tzinfo=UTC), datetime(2020, 3, 2, tzinfo=UTC)


@pytest.fixture
def client(league, open_client):
    return open_client(league.write(games=2))


@pytest.fixture
def stuck(client, monkeypatch):
    """The checks of bots whose names begin with Stuck go on, after their builds, only once this is set."""
    released = threading.Event()
    check_bot = checking.check_bot

    def check(bot, tournament, *, on_built, **options):
        if bot.name.startswith("Stuck"):
            on_built()
            assert released.wait(120)
        return check_bot(bot, tournament, on_built=on_built, **options)

    monkeypatch.setattr(checking, "check_bot", check)
    do_jobs_in_this_process(client)
    yield released
    released.set()


def report_of(client, receipt):
    wait_until(lambda: client.get(receipt.json["report"], headers=JSON).json["ok"] is not None)
    return client.get(receipt.json["report"], headers=JSON).json


def versions(league):
    entries = json.loads(command("entrants", "list", league.file, "--format", "json").stdout)["entries"]
    return {entry["bot"]: [(each["arrived"], each["late"]) for each in entry["versions"]] for entry in entries}


def test_a_receipt_comes_before_the_check_and_the_work_counts_from_its_arrival(league, client, stuck):
    league.write(deadline=DEADLINE)
    receipt = upload(client, client.invite("Stuck"), GOOD, at=LAST_SECOND, **AT_ONCE)
    assert (receipt.status_code, receipt.json["ok"], receipt.location) == (202, None, receipt.json["report"])
    assert client.get(receipt.location).status_code == 202 and versions(league) == {"Stuck": []}
    page = client.get(receipt.location, headers={"Accept": "text/html"}).text
    assert 'arrived at <time datetime="2020-03-01T23:59:59Z" data-seconds>2020-03-01 23:59:59 UTC</time>' in page
    stuck.set()
    assert report_of(client, receipt)["ok"]
    assert versions(league) == {"Stuck": [("2020-03-01T23:59:59Z", False)]}


def test_bots_that_hang_hold_up_nobody_and_a_long_queue_gives_receipts(client, stuck, monkeypatch):
    monkeypatch.setattr(CheckHandIn, "seconds_on_a_core", 0.01)
    hanging = [upload(client, client.invite(f"Stuck {n}"), GOOD, **AT_ONCE) for n in range(MOST_WAITING)]
    receipt = upload(client, client.invite("Rusty"), GOOD, **JSON)
    assert receipt.status_code == 202 and report_of(client, receipt)["ok"]
    assert {client.get(each.location).status_code for each in hanging} == {202}
    stuck.set()
    assert all(report_of(client, each)["ok"] for each in hanging)


def test_the_last_of_an_entrants_waiting_uploads_plays(league, client, stuck):
    token = client.invite("Stuck")
    receipts = [upload(client, token, f"{GOOD}# {n}\n", **AT_ONCE) for n in range(3)]
    stuck.set()
    assert all(report_of(client, each)["ok"] for each in receipts)
    assert len(versions(league)["Stuck"]) == 3
    assert (league.root / "bots/submitted/cup/Stuck.py").read_text() == f"{GOOD}# 2\n"


def test_uploads_in_the_queue_are_checked_after_a_kill(league, tmp_path):
    league.write(games=2, limits={"move_ms": 200})
    bot = write(tmp_path / "bot.py", raw_bot(before="import time; time.sleep(0.1)"))
    tokens = [token_for(league.file, f"Bot {n}") for n in range(4)]
    with serving(league) as server:
        options = [
            "-s",
            "--noproxy",
            "*",
            "-F",
            f"bot=@{bot}",
            "-H",
            "Prefer: respond-async",
            server.address + "upload",
        ]
        for token in tokens:
            subprocess.run([require_tool("curl"), *options, "-F", f"token={token}"], check=True, capture_output=True)
    assert not all(versions(league).values())
    with serving(league) as server:
        server.wait_for(checks=0)
    assert [len(each) for each in versions(league).values()] == [1] * 4


def test_every_refusal_is_logged_and_an_extension_opens_the_door_for_one(league, client, caplog):
    league.write(deadline=DEADLINE)
    rusty, dusty = client.invite("Rusty"), client.invite("Dusty")
    command("entrants", "extend", league.file, "Rusty", "2020-03-04 12:00 UTC")
    sent = [(rusty, GOOD), (dusty, GOOD), ("wrong", GOOD), (rusty, "#" * 2**21), (rusty, ""), (rusty, "import nothing")]
    with caplog.at_level("INFO", "arena.web"):
        statuses = [upload(client, token, source, at=TOO_LATE).status_code for token, source in sent]
        assert statuses == [200, 403, 401, 413, 400, 422]
        wait_until(lambda: len(re.findall("Upload: .*refused", caplog.text)) == 5)
    assert "refused from Dusty, at 2020-03-02T00:00:00Z: Uploads are closed: the deadline was" in caplog.text
    wait_until(lambda: versions(league)["Dusty"])  # It is kept, and doesn't play.
    assert versions(league) == {"Rusty": [("2020-03-02T00:00:00Z", False)], "Dusty": [("2020-03-02T00:00:00Z", True)]}
    assert [path.name for path in league.root.glob("bots/submitted/cup/[!.]*")] == ["Rusty.py"]


def test_a_full_disk_in_a_build_is_the_organisers_to_mend_and_the_upload_waits(league, client, caplog, monkeypatch):
    require_tool("cc")
    source, compile_ = (REPOSITORY / "arena/languages/starters/starter.c").read_text(), compiling._compile
    is_full = True

    def compile_unless_full(*arguments):
        if is_full:
            raise HostError("the temporary folder is full")
        return compile_(*arguments)

    monkeypatch.setattr(compiling, "_compile", compile_unless_full)
    monkeypatch.setattr(queue, "FIRST_RETRY_SECONDS", 0.05)
    do_jobs_in_this_process(client)
    answer = upload(client, client.invite("Rusty"), source, "bot.c", at=LAST_SECOND)
    assert answer.status_code == 503 and "not your bot's" in answer.text and "is kept" in answer.text
    wait_until(lambda: "temporary folder is full" in caplog.text)
    is_full = False
    wait_until(lambda: versions(league) == {"Rusty": [("2020-03-01T23:59:59Z", False)]})


def test_old_links_lead_to_a_renamed_bot(league, client):
    upload(client, client.invite("Rusty"), GOOD), league.run()
    (old,) = set(re.findall(r'href="(bots/rusty[^"#]*)"', client.get("/").text, re.IGNORECASE))
    command("entrants", "rename", league.file, "Rusty", "Dusty")
    wait_until(lambda: client.get(old).location)
    assert 'data-bot="Dusty"' in client.get(urljoin(old, client.get(old).location)).text
