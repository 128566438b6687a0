"""Whatever is uploaded stays in the league once, with its time, its name and its report."""

import io
import json
import random
import re
import tarfile
import zipfile
from datetime import UTC, datetime, timedelta

import pytest

from arena.operations.entrant.uploads import MOST_UPLOADS
from tests.commands import command
from tests.intake.helpers import tar_of, zip_of
from tests.support import raw_bot, token_for, wait_until
from tests.web.helpers import bearer, serving, upload

GOOD = raw_bot()
JSON = {"Accept": "application/json"}
PAGE = {"Accept": "text/html"}
DEADLINE = "2020-03-01 23:59 UTC"
IN_TIME = datetime(2020, 3, 1, 12, tzinfo=UTC)
TOO_LATE = datetime(2020, 3, 2, 12, tzinfo=UTC)
MEGABYTE = 1 << 20


@pytest.fixture
def client(league, open_client):
    return open_client(league.write(games=2))


def upload_bytes(client, token, data, file_name):
    return client.post("/upload", data={"bot": (io.BytesIO(data), file_name)}, headers=bearer(token))


def own_page(client, token):
    return client.get("/faults", headers=bearer(token) | PAGE).text


def reports_on(page):
    return re.findall(r'href="(reports/[^"]+)"', page)


def versions_of_rusty(league):
    """Give each version's arrival, whether it is late, and whether it plays."""
    (entry,) = json.loads(command("entrants", "list", league.file, "--format", "json").stdout)["entries"]
    return [(version["arrived"], version["late"], version["playing"]) for version in entry["versions"]]


def test_a_version_that_is_downloaded_and_uploaded_again_keeps_its_file_name_and_its_first_report(league, client):
    token = client.invite("Rusty")
    upload(client, token, GOOD, "first_idea.py", at=IN_TIME)
    (report,) = reports_on(own_page(client, token))
    first_report = client.get(report).text
    assert "Rusty joined the league" in first_report

    download = client.get("/versions/1", headers=bearer(token))
    assert "exactly like this" in upload_bytes(client, token, download.data, "Rusty (1).py").text

    page = own_page(client, token)
    assert "<code>first_idea.py</code>" in page
    assert reports_on(page) == [report]
    assert client.get(report).text == first_report
    assert versions_of_rusty(league) == [("2020-03-01T12:00:00Z", False, True)]


def test_empty_uploads_neither_reset_the_limit_nor_push_out_reports(client):
    token = client.invite("Rusty")
    for number in range(MOST_UPLOADS):
        assert upload(client, token, f"{GOOD}# {number}", at=IN_TIME).status_code == 200
    reports = {report: client.get(report).text for report in reports_on(own_page(client, token))}
    assert len(reports) == MOST_UPLOADS

    assert {upload(client, token, "", at=IN_TIME).status_code for _ in range(50)} == {400}
    assert upload(client, token, GOOD, at=IN_TIME).status_code == 429
    for hours in range(1, 61):  # These are far enough apart for each to be recorded.
        assert upload(client, token, "", at=IN_TIME + timedelta(hours=hours)).status_code == 400

    assert reports.keys() <= set(reports_on(own_page(client, token)))
    assert {report: client.get(report).text for report in reports} == reports


def large_lone_file(number):
    padding = random.Random(number).randbytes(9 * MEGABYTE // 2).hex()
    return f"{GOOD}# {padding}\n".encode(), "bot.py"


def large_zip(number):
    return zip_of({"bot.py": GOOD, "table.bin": random.Random(number).randbytes(9 * MEGABYTE)}), "bot.zip"


@pytest.mark.parametrize("large_upload", [large_lone_file, large_zip])
def test_three_versions_of_9_mb_are_stored_once_and_count_once_against_the_quota(league, client, large_upload):
    client.live.options = client.live.options._replace(max_megabytes=10, quota_megabytes=26)
    client.application.config["MAX_CONTENT_LENGTH"] = 11 * MEGABYTE
    token = client.invite("Rusty")
    for number in range(3):
        assert upload_bytes(client, token, *large_upload(number)).status_code == 200

    sizes = [file.stat().st_size for file in league.results.rglob("*") if file.is_file()]
    assert 27 * MEGABYTE < sum(sizes) < 28 * MEGABYTE
    shown = [file.stat().st_size for file in (league.root / "bots").rglob("*") if file.is_file()]
    assert sum(shown) < 10 * MEGABYTE  # The folder of submitted bots shows only the version that plays.
    assert upload(client, token, GOOD).status_code == 403

    client.live.options = client.live.options._replace(quota_megabytes=28)
    first = client.get("/versions/1", headers=bearer(token))
    assert upload_bytes(client, token, first.data, large_upload(0)[1]).status_code == 200
    assert [plays for _, _, plays in versions_of_rusty(league)] == [True, False, False]


def test_a_timely_upload_that_lacked_a_package_is_checked_again_by_the_server_and_is_on_time(league, open_client):
    client = open_client(league.write(games=2, deadline=DEADLINE))
    token = token_for(league.file, "Rusty")
    refused = upload(client, token, raw_bot(before="import filelock"), at=IN_TIME)
    assert refused.status_code == 422 and "filelock" in refused.text
    (report,) = reports_on(own_page(client, token))
    with serving(league) as server:
        server.wait_for(state="idle", games=2, checks=0)
        assert server.get(report)["ok"] is False
        league.write(games=2, deadline=DEADLINE, packages=["filelock"])
        server.wait_for(state="idle", games=6)
        assert server.get(report)["ok"]
        assert server.table()["Rusty"]["faults"] == 0
    assert versions_of_rusty(league) == [("2020-03-01T12:00:00Z", False, True)]


def test_a_late_upload_is_kept_and_plays_after_an_extension(league, client):
    league.write(games=2, deadline=DEADLINE)
    token = client.invite("Rusty")
    upload(client, token, GOOD, at=IN_TIME)
    late = upload(client, token, f"{GOOD}# better", at=TOO_LATE)
    assert late.status_code == 403 and "the deadline was 2020-03-01 23:59 UTC" in late.text and "is kept" in late.text
    wait_until(lambda: "kept, and needs an extension" in own_page(client, token))
    report = reports_on(own_page(client, token))[0]
    assert client.get(report, headers=JSON).json["ok"] is False
    assert [plays for _, _, plays in versions_of_rusty(league)] == [True, False]

    command("entrants", "extend", league.file, "Rusty", "2020-03-03 12:00 UTC")
    assert versions_of_rusty(league) == [("2020-03-01T12:00:00Z", False, False), ("2020-03-02T12:00:00Z", False, True)]
    assert (league.root / "bots/submitted/cup/Rusty.py").read_text() == f"{GOOD}# better"
    answer = client.get(report, headers=JSON).json
    assert answer["ok"] and "doesn't play" not in answer["message"]

    command("entrants", "extend", league.file, "Rusty", "--undo")
    assert [plays for _, _, plays in versions_of_rusty(league)] == [True, False]


@pytest.mark.parametrize(("pack", "file_name"), [(zip_of, "bot.zip"), (tar_of, "bot.tar.gz")])
def test_the_servers_own_process_opens_no_archive_that_is_uploaded_or_tried(client, monkeypatch, pack, file_name):
    packed = pack({"bot.py": GOOD, "table.bin": random.Random(1).randbytes(100_000)})
    token = client.invite("Rusty")
    opened = []
    for kind in zipfile.ZipFile, tarfile.TarFile:
        monkeypatch.setattr(kind, "__init__", lambda archive, *_, **__: opened.append(type(archive)))

    assert upload_bytes(client, token, packed, file_name).status_code == 200
    assert upload_bytes(client, token, packed[:500], file_name).status_code == 400
    form = {"bot": (io.BytesIO(packed), file_name), "against": "house:random_bot"}
    assert client.post("/try", data=form, headers=bearer(token)).status_code == 200
    assert "Version 1" in own_page(client, token)
    assert not opened


def test_a_broken_tournament_file_costs_no_upload(league):
    league.write(games=2, deadline="2099-01-01 12:00 UTC")
    token = token_for(league.file, "Rusty")
    with serving(league) as server:
        server.wait_for(state="idle", games=2)
        league.file.write_text("bots: [house:honest")
        server.wait_for(state="stalled")
        assert 'name="bot"' in server.text("upload")
        report = server.send("upload", token, GOOD)["report"]
        wait_until(lambda: "is kept" in server.get(report)["message"])
        assert "cup.yaml" not in server.get(report)["message"]
        mended = datetime.now(UTC)

        league.write(games=2, deadline="2099-01-01 12:00 UTC")
        server.wait_for(state="idle", games=6)
    ((arrived, is_late, plays),) = versions_of_rusty(league)
    assert datetime.fromisoformat(arrived) <= mended and plays and not is_late


def test_a_broken_tournament_file_does_not_lift_the_deadline(league, open_client):
    client = open_client(league.write(deadline=DEADLINE))
    token = client.invite("Rusty")
    league.file.write_text("bots: [house:honest")
    late = upload(client, token, GOOD, at=TOO_LATE)
    assert late.status_code == 403 and "is kept" in late.text
