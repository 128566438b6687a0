"""A class that a release kept in its register opens whole. Only commands and the site's routes are asked."""

import csv
import html
import json
import os
import re
import subprocess
import urllib.request

import pytest

from arena.config.paths import LeaguePaths
from arena.league import open_league
from arena.web.server.app import create_app
from arena.web.server.live import LiveLeague, ServerOptions
from tests.released.helpers import RELEASED, as_on_its_day, copy_of, json_lines, without_new_keys
from tests.support import ARENA, arena, wait_until

LEAGUE = "format-2/register"
FROZEN = RELEASED / LEAGUE
AS_JSON = {"Accept": "application/json"}
# Ranks and intervals are left out, since a later release may work them out better.
MARK_FACTS = "name", "id", "email", "bot", "status", "games", "faults", "late", "days_late", "mark", "out_of", "points"


def printed(name):
    """What the release's command printed."""
    return json.loads((FROZEN / f"{name}.json").read_text(encoding="utf-8"))


def answered(name):
    """What the release's site answered, with a record for each request."""
    return json_lines((FROZEN / f"{name}.jsonl").read_text(encoding="utf-8"))


def token_of(student_id):
    with (FROZEN / "tokens.csv").open(encoding="utf-8-sig", newline="") as file:
        return next(row["token"] for row in csv.DictReader(file) if row["id"] == student_id)


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def lines_shown(page):
    """The pieces of text between a page's tags."""
    pieces = (" ".join(html.unescape(piece).split()) for piece in re.split(r"<[^>]*>", page))
    return [piece for piece in pieces if piece]


def marks_in(grades):
    """What each row says of its mark, by the student's name."""
    marks = {}
    for row in grades["entrants"]:
        facts = {key: row[key] for key in MARK_FACTS}
        facts["verdicts"] = {baseline: result["verdict"] for baseline, result in row["beats"].items()}
        marks[row["name"]] = facts
    return marks


class Course:
    """A copy of the frozen league."""

    def __init__(self, tmp_path):
        self.root = copy_of(LEAGUE, tmp_path)
        self.file = self.root / "cup.yaml"

    def prints(self, command, *options):
        return json.loads(arena(*command.split(), self.file, *options, "--format", "json").stdout)

    def change(self, command, *arguments):
        arena("entrants", command, self.file, *arguments)

    def row_of(self, student_id):
        return next(row for row in self.prints("grades")["entrants"] if row["id"] == student_id)

    def site(self):
        return create_app(LiveLeague(LeaguePaths(self.file), ServerOptions(max_megabytes=1))).test_client()

    def answers_again(self, name):
        """Repeat the recorded requests, and yield today's JSON with the release's, where that had any to give."""
        site = self.site()
        for record in answered(name):
            headers = AS_JSON | bearer(record["token"]) if "token" in record else AS_JSON
            response = site.get(f"/{record['address']}", headers=headers)
            assert response.status_code == record["status"], record
            if record["status"] == 200:
                yield response.json, record["answer"]


def require_tern_on_time(course):
    (entry,) = [entry for entry in course.prints("entrants list")["entries"] if entry["bot"] == "Tern"]
    expected = [{"number": 1, "arrived": "2026-03-01T22:58:00Z", "late": False, "playing": True}]
    assert without_new_keys(entry["versions"], expected) == expected


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


@pytest.mark.parametrize(("record", "options"), [("grades", []), ("grades-current", ["--current"])])
def test_everyone_has_the_released_mark(course, record, options):
    today = course.prints("grades", *options)
    released = printed(record)
    assert list(marks_in(today).items()) == list(marks_in(released).items())
    assert without_new_keys(today["final"], released["final"]) == released["final"]


def test_refused_work_keeps_its_reason(course):
    today = {row["name"]: row["reason"] for row in course.prints("grades")["entrants"]}
    for row in printed("grades")["entrants"]:
        if row["reason"]:
            assert row["reason"] in today[row["name"]]


@pytest.mark.parametrize(
    ("command", "record"), [("entrants list", "entrants"), ("history", "history"), ("playoff", "playoff")]
)
def test_a_command_prints_what_the_release_printed(course, command, record):
    released = printed(record)
    assert without_new_keys(as_on_its_day(course.prints(command)), released) == released


def test_nothing_is_played_again_and_no_mark_moves(course):
    verified = arena("verify", course.file).stdout
    arena("playoff", course.file)
    arena("final", course.file)
    assert arena("verify", course.file).stdout == verified
    assert "Playing 34 games in 17 matches" in arena("run", course.file).stderr  # Tern's, and no others
    assert "Nothing to play" in arena("run", course.file).stderr
    assert marks_in(course.prints("grades")) == marks_in(printed("grades"))


def test_a_run_checks_the_waiting_upload_and_it_is_on_time(course):
    arena("run", course.file)
    require_tern_on_time(course)


@pytest.mark.parametrize("record", ["reports", "tries", "versions"])
def test_an_address_gives_the_released_answer(course, record):
    answers = list(course.answers_again(record))
    assert answers
    for today, released in answers:
        assert without_new_keys(today, released) == released


def test_a_released_try_keeps_its_verdict_and_its_lost_games(course):
    played = next(line for line in answered("tries") if line["answer"].get("wins") == 93)
    headers = bearer(played["token"]) | {"Accept": "text/html"}
    page = course.site().get(played["address"], headers=headers).text
    assert "Too close to call against honest" in page
    assert "Round 1: " in page and "Your draft bids" in page


def test_each_token_opens_its_own_draft_and_versions(course):
    answers = list(course.answers_again("workbench"))
    assert sum(released["draft"] is not None for _, released in answers) == 3
    for today, released in answers:
        assert without_new_keys(today["versions"], released["versions"]) == released["versions"]
        assert today["last_try"] == released["last_try"]
        if released["draft"] is None:
            assert today["draft"] is None
            continue
        assert today["draft"]["files"] == released["draft"]["files"]
        assert today["draft"]["revision"] == released["draft"]["revision"]
        # Otherwise the page would tell its author of a hand-in that they know of.
        assert today["draft"]["knows_of"] == today["last_upload"]


def test_released_feedback_says_all_that_it_said(course):
    site = course.site()
    for record in answered("feedback"):
        response = site.get("/feedback", headers=bearer(record["token"]))
        assert response.status_code == record["status"]
        if record["status"] != 200:
            continue
        today = lines_shown(response.text)
        released = lines_shown(record["main"])
        own_text = released[released.index("← Your bot") + 1 : released.index("Released at")]
        assert "\n".join(own_text) in "\n".join(today)
        assert "Written after the release." not in today


def test_the_marks_of_released_feedback_are_known(course):
    shown = [re.search(r"Your mark: (\S+) of", record.get("main") or "") for record in answered("feedback")]
    with open_league(LeaguePaths(course.file)) as league:
        known = {person.released.basis.mark for person in league.ledger().people() if person.released}
    assert known >= {float(found[1]) for found in shown if found} != set()


def test_new_feedback_has_the_stored_comments(course, tmp_path):
    comments = {
        "A clear report, Åse.": {"1001"},
        "Good teamwork.": {"1002", "1003"},
        "Written after the release.": {"1004"},
    }
    arena("grades", course.file, "--feedback", tmp_path / "pages")
    pages = {page.stem: page.read_text(encoding="utf-8") for page in (tmp_path / "pages").glob("*.html")}
    assert pages.keys() == {page.stem for page in (FROZEN / "feedback").iterdir()}
    assert all("Questions by Friday, please." in page for page in pages.values())
    for comment, student_ids in comments.items():
        readers = {student_id for student_id, page in pages.items() if comment in page}
        assert readers == student_ids  # 1005 is in a team with 1004, but that release kept comments private.


@pytest.mark.parametrize(("command", "student_id", "days_late"), [("extend", "1009", 2), ("excuse", "1010", 1)])
def test_added_time_can_be_undone(course, command, student_id, days_late):
    course.change(command, student_id, "--undo")
    assert course.row_of(student_id)["days_late"] == days_late


def test_a_dropped_student_comes_back_with_their_token_and_their_bot(course):
    course.change("drop", "1013", "--undo")
    state = course.site().get("/bench/state.json", headers=bearer(token_of("1013"))).json
    assert [(version["number"], version["is_playing"]) for version in state["versions"]] == [(1, True)]


def test_unmatched_work_is_still_known_by_its_name_in_the_download(course, tmp_path):
    download = tmp_path / "submissions"
    download.mkdir()
    work = (FROZEN / "bots/submitted/cup/nobodyzed.py").read_bytes()
    (download / "nobodyzed_9999_5004_bot.py").write_bytes(work)
    report = json.loads(arena("import", download, "--to", course.file, "--late", "--format", "json").stdout)
    assert [(entry["bot"], entry["result"]) for entry in report["entries"]] == [("nobodyzed", "unchanged")]


def test_a_folder_bot_keeps_its_run_bit(course, tmp_path):
    assert os.access(FROZEN / "bots/submitted/cup/Swift/start", os.X_OK)
    arena("source", course.file, "Swift", tmp_path / "swift")
    assert os.access(tmp_path / "swift/start", os.X_OK)


def test_the_erased_stay_erased(course):
    arena("run", course.file)
    course.prints("grades")
    for file in course.root.rglob("*"):
        if file.is_file() and file.name != "tokens.csv":
            assert not re.search(rb"(?i)wynne|xanthos|yannick|zeller", file.read_bytes()), file


def test_erasing_reaches_the_old_feedback_pages_though_the_folder_has_moved(course):
    def pages():
        return {page.stem: page.read_text(encoding="utf-8") for page in (course.root / "feedback").iterdir()}

    before = pages()
    rivals = [student_id for student_id, page in before.items() if student_id != "1001" and "Glacier" in page]
    assert rivals
    course.change("erase", "1001", "--yes")
    after = pages()
    assert after.keys() == before.keys() - {"1001"}
    assert not [student_id for student_id, page in after.items() if re.search("Glacier|Fjord|Åse", page)]
    for student_id, page in after.items():
        assert re.sub(r"Anonymous \d+", "Glacier", page) == re.sub(r"Anonymous \d+", "Glacier", before[student_id])
    assert "Glacier" not in course.site().get("/feedback", headers=bearer(token_of("1002"))).text


def test_a_server_checks_the_waiting_upload_and_it_is_on_time(course):
    (waiting,) = [record["address"] for record in answered("reports") if record["status"] == 202]
    with subprocess.Popen([*ARENA, "serve", course.file, "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            site = re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
            without_proxy = urllib.request.build_opener(urllib.request.ProxyHandler({}))

            def has_passed():
                with without_proxy.open(urllib.request.Request(site + waiting, headers=AS_JSON), timeout=60) as answer:
                    return json.load(answer)["ok"]

            wait_until(has_passed)
        finally:
            server.terminate()
    require_tern_on_time(course)
