"""A league of release 1.1.0 comes into the register whole."""

import csv
import json
import shutil
from types import SimpleNamespace

import pytest

from arena.config.paths import LeaguePaths
from arena.web.server.app import create_app
from arena.web.server.live import LiveLeague, ServerOptions
from tests.commands import command, refusal
from tests.disk_trouble import kills
from tests.released.helpers import RELEASED, as_on_its_day, copy_of, json_lines, without_new_keys
from tests.support import bot_of_token

TERM = "format-2/term"
TOKENS = {row["bot"]: row["token"] for row in csv.DictReader((RELEASED / TERM / "tokens.csv").open(encoding="utf-8"))}
REPORTS = json_lines((RELEASED / TERM / "reports.jsonl").read_text(encoding="utf-8"))


@pytest.fixture
def term(tmp_path):
    root = copy_of(TERM, tmp_path)
    return SimpleNamespace(root=root, file=root / "cup.yaml", results=root / "results" / "cup")


def assert_as_released(term, name):
    released = json.loads((term.root / f"{name}.json").read_text())
    for row in released.get("entrants", []):
        del row["low"], row["high"]  # Intervals are worked out afresh, by today's method.
        if row["bot"] == "stranger":
            row["rank"] = 5  # It is exactly level with Lantern, and the release put it below.
    today = as_on_its_day(json.loads(command(name, term.file, "--format", "json").stdout))
    assert without_new_keys(today, released) == released


def test_grades_history_and_games_are_as_they_were_and_the_old_files_go(term):
    assert_as_released(term, "grades")
    assert "Nothing to play" in command("run", term.file).stderr
    assert_as_released(term, "history")
    assert not {"imports.json", "tokens.json", "uploads"} & {path.name for path in term.results.iterdir()}
    assert (term.results / "register.sqlite").stat().st_mode & 0o077 == 0


def test_tokens_sign_ins_and_the_addresses_of_reports_survive(term):
    client = create_app(LiveLeague(LeaguePaths(term.file), ServerOptions(max_megabytes=1))).test_client()
    for report in REPORTS:
        answer = client.get(report["address"], headers={"Accept": "application/json"}).json
        assert without_new_keys(answer, report["answer"]) == report["answer"]
    assert [bot_of_token(term.file, token) for token in TOKENS.values()] == list(TOKENS)
    client.set_cookie("arena_token", TOKENS["Fjord"])
    page = client.get("/upload").text
    assert "Sign out" in page and REPORTS[0]["address"] in page


def test_lateness_that_a_release_recorded_can_be_put_right(term):
    command("entrants", "excuse", term.file, "Bo Chen")
    assert not any(
        row["late"] for row in json.loads(command("grades", term.file, "--format", "json").stdout)["entrants"]
    )


def test_a_kill_at_any_step_loses_nothing(term):
    def reset():
        shutil.rmtree(term.results)
        shutil.copytree(RELEASED / TERM / "results" / "cup", term.results)

    imports = "from arena.register.opening import *"
    for _ in kills(imports, f"open_register(LeaguePaths(Path({str(term.file)!r}))).close()", reset):
        assert_as_released(term, "grades")
        assert bot_of_token(term.file, TOKENS["Guest"]) == "Guest"
        assert not (term.results / "tokens.json").exists()


def test_a_damaged_old_file_is_named_and_nothing_is_made_or_deleted(term):
    (term.results / "tokens.json").write_text("{")
    assert "tokens.json is damaged" in refusal("grades", term.file)
    assert (term.results / "imports.json").exists() and not (term.results / "register.sqlite").exists()
