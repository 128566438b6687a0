import hashlib
import io
from datetime import UTC, datetime, timedelta

import pytest

from arena.errors import SandboxUnavailable
from arena.intake.bots import load_bot
from arena.operations.entrant.uploads import MOST_UPLOADS, WINDOW
from arena.program import File
from arena.web.server import live
from tests.intake.helpers import as_bytes, zip_of
from tests.support import REPOSITORY, raw_bot, require_tool
from tests.web.helpers import bearer, do_jobs_in_this_process, upload

GOOD, BROKEN = raw_bot(), "import no_such_module"
WINDOW_SECONDS = WINDOW.seconds
NOON = datetime(2027, 3, 1, 12, tzinfo=UTC)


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
    stored_hash = hashlib.sha256(client.invite("Rusty").encode()).hexdigest()
    for token in None, "wrong", "é", replaced, stored_hash:
        response = upload(client, token, GOOD)
        assert response.status_code == 401 and response.headers["WWW-Authenticate"] == "Bearer"
    assert not (league.root / "bots" / "submitted").exists()


def test_bad_files_are_refused_with_the_reason(league, client):
    token = client.invite("Rusty")
    for source, name, status, reason in [
        ("#" * (2**20 + 1), "a.py", 413, "at most 1 MB"),
        ("#" * 2**21, "a.py", 413, "at most 1 MB"),
        ("", "a.py", 400, "empty"),
        ("PK", "a.zip", 400, "not really a zip"),
        ("#!/usr/bin/env no-such-runtime\n", "a", 422, "not installed"),
    ]:
        response = upload(client, token, source, name)
        assert response.status_code == status and reason in response.text
    assert "-F bot=@" in client.post("/upload", headers=bearer(token)).text
    assert not submitted(league)


def test_uploading_too_often_is_a_429_for_that_bot_only_and_lifts_as_time_passes(league, client):
    token = client.invite("Rusty")
    assert {upload(client, token, BROKEN, at=NOON).status_code for _ in range(MOST_UPLOADS)} == {422}
    for seconds in 0, WINDOW_SECONDS - 1:
        response = upload(client, token, GOOD, at=NOON + timedelta(seconds=seconds))
        assert response.status_code == 429 and response.headers["Retry-After"] == str(WINDOW_SECONDS - seconds)
    assert not submitted(league)
    assert upload(client, client.invite("Dusty"), BROKEN, at=NOON).status_code == 422
    assert upload(client, token, GOOD, at=NOON + timedelta(seconds=WINDOW_SECONDS)).status_code == 200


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

    monkeypatch.setattr(live, "require_working_sandbox", refuse)
    client = open_client(league.write())
    response = upload(client, client.invite("Rusty"), GOOD)
    assert response.status_code == 403 and "can't sandbox" in response.text


def test_the_organisers_mistake_is_logged_and_not_shown_to_the_entrant(league, client, caplog):
    league.write(["house:honest", "../bots/moved.py"])
    response = upload(client, client.invite("Rusty"), GOOD)
    assert response.status_code == 503 and "moved.py" not in response.text
    assert "moved.py" in caplog.text


def upload_files(client, token, files):
    data = {"bot": [(io.BytesIO(as_bytes(content)), name) for name, content in files.items()]}
    return client.post("/upload", data=data, headers=bearer(token))


def test_an_archive_and_its_loose_files_are_the_same_bot(league, client):
    files = {"main.py": raw_bot(before="import helper"), "helper.py": ""} | {f"{n}.txt": "" for n in range(20)}
    token = client.invite("Rusty")
    packed = zip_of({f"mine/{name}": text for name, text in files.items()})
    assert "joined" in upload_files(client, token, {"mine.zip": packed, "report.pdf": "%PDF-"}).text
    assert "exactly like this" in upload_files(client, token, files).text
    assert {path.name for path in league.root.glob("bots/submitted/cup/Rusty/*")} == set(files)


def test_an_uploaded_script_has_one_hash_whatever_it_is_called(league, client):
    source = f"#!/usr/bin/env python3\r\n{GOOD}"
    upload(client, client.invite("Rusty"), source, "mine.txt")
    assert load_bot(league.root / "bots/submitted/cup/Rusty").program.files == (File("Rusty", True, source.encode()),)


def test_what_cannot_play_is_named_and_counts_as_an_upload(league, client):
    token = client.invite("Rusty")
    for files, words in [
        ({"home/me/bot.py.txt": GOOD}, "bot.py.txt has .txt at the end"),
        ({"a.zip": zip_of({"../bot.py": GOOD})}, "a.zip: bot.py has a path that leads out"),
        ({"bot.py": GOOD, "../a.py": ""}, "Your upload: a.py has a path that leads out"),
        ({"a.py": GOOD, "b.py": GOOD}, "Your upload has several files that could start the bot: a.py and b.py"),
        ({"a.zip": zip_of({"bot.yaml": "command: [make]"})}, "a.zip/bot.yaml, line 1: a command can't run make"),
    ]:
        response = upload_files(client, token, files)
        assert response.status_code == 400 and response.text.splitlines()[-1].startswith(words)
    assert upload(client, token, GOOD).status_code == 429


def test_the_size_limit_is_for_all_the_files_together(client):
    files = {"bot.py": "#" * 2**19, "a.txt": "#" * (2**19 + 1)}
    assert upload_files(client, client.invite("Rusty"), files).status_code == 413


def test_a_missing_runtime_is_left_to_the_organiser(client, caplog):
    response = upload(client, client.invite("Rusty"), "#!/usr/bin/env no-such-runtime\n", "a")
    assert response.status_code == 422 and "tell the organiser" in response.text and "/usr" not in response.text
    assert "Rusty's upload needs no-such-runtime" in caplog.text


def test_a_full_league_says_so_and_logs_the_remedy(league, client, caplog, monkeypatch):
    monkeypatch.setattr("arena.schedule.schedule.MAX_MATCHES", 1)
    do_jobs_in_this_process(client)
    response = upload(client, client.invite("Rusty"), GOOD)
    assert response.status_code == 403 and "league is full" in response.text and str(league.root) not in response.text
    assert "matches_per_bot" in caplog.text and not submitted(league)


def test_a_bots_uploads_have_a_quota_that_the_organiser_can_raise(league, client, caplog):
    client.live.options = client.live.options._replace(quota_megabytes=1)
    token = client.invite("Rusty")
    versions = [f"{GOOD}\n# {str(number) * 600_000}" for number in range(3)]
    statuses = [upload(client, token, source).status_code for source in versions]
    assert statuses == [200, 200, 403] and submitted(league) == {"Rusty.py": versions[1]}
    assert upload(client, client.invite("Dusty"), GOOD).status_code == 200
    assert "Rusty has used its quota" in caplog.text and "--quota" in caplog.text
    assert client.get("/versions/1", headers=bearer(token)).text == versions[0]
    client.live.options = client.live.options._replace(quota_megabytes=2)
    assert upload(client, token, versions[2]).status_code == 200


def test_a_small_upload_takes_a_whole_block_of_the_quota(league, client):
    upload(client, client.invite("Rusty"), GOOD)
    with client.live.open() as opened:
        assert [hand_in.size for hand_in in opened.ledger().hand_ins.values()] == [4096]
