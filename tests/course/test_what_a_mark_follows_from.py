"""Hand-ins that come by several ways, out of order or in bad conditions, and the marks that follow from them."""

import json
import re
import shlex
from datetime import UTC, datetime

import pytest

from arena.config.paths import LeaguePaths
from arena.contests.final import extra_games
from arena.league import open_league
from arena.operations.entrant import uploads
from arena.operations.entrant.access import holder_of
from arena.register.storage.files import SentFile
from tests.commands import command, refusal, sdk_bot, write
from tests.course.test_download import zipped
from tests.course.test_final import CAREFUL
from tests.disk_trouble import contents
from tests.register.helpers import BEFORE, DEADLINE, Course, work

SOUND = {"sound": 100, "late_per_day": 0.5}  # Luck plays no part in it.
CRASHES = sdk_bot("1 / 0")
ONLY_OPENS = sdk_bot("return CHALLENGE if turn.bids else turn.raises[0]")
NEVER_WINS = "raise SystemExit"
ON_TIME = "HW_3_1001_attempt_2020-03-01-20-00-00"
ALSO_ON_TIME = "HW_3_1001_attempt_2020-03-02-20-00-00"
LATE = "HW_3_1001_attempt_2020-03-03-20-00-00"


@pytest.fixture
def course(league, monkeypatch):
    monkeypatch.setattr(extra_games, "MOST_GAMES", 4)
    course = Course(league)
    course.set(marks=SOUND)
    course.tokens = course.invite()
    return course


def upload(course, who, files):
    """Hand in as the site does. The next run checks it. `files` are pairs of a name and a text."""
    sent = [SentFile.of(name, text.encode()) for name, text in files]
    with open_league(LeaguePaths(course.file)) as league:
        person = holder_of(league, course.tokens[who])
        uploads.upload(league, person.id, sent, datetime.now(UTC), uploads.QUOTA_MEGABYTES)


def import_(course, files, *options):
    download = write(course.inbox / "download.zip", zipped(files))
    return command("import", download, "--to", course.file, *options).stdout


def grade_of(course, bot):
    return next(row for row in course.json("grades")["entrants"] if row["bot"] == bot)


def hand_in_numbers(course, who):
    return re.findall(r"Hand-in (\d+),", course.entrants("log", who))


@pytest.mark.parametrize("chosen", ["upload", "draft"])
def test_an_undated_draft_does_not_push_out_an_upload_and_is_asked_about(course, chosen):
    upload(course, "1001", [("bot.py", work("upload"))])
    course.run()
    said = course.import_({"bergase_1001_5001_bot.py": "draft"})
    assert "1 kept without playing" in said
    assert course.playing() == {"Fjord.py": work("upload")}
    course.run()
    asked = grade_of(course, "Fjord")
    assert (asked["status"], asked["mark"], asked["computed"]) == ("rated", None, 100)
    assert ["Nothing says which is the later" in question for question in asked["questions"]] == [True]
    assert grade_of(course, "Lantern")["mark"] == 0

    keep_the_upload, take_the_draft = re.findall(r"arena (entrants use .*)", command("grades", course.file).stderr)
    command(*shlex.split(keep_the_upload if chosen == "upload" else take_the_draft))
    course.import_({"bergase_1001_5001_bot.py": "draft"})  # The same download doesn't ask again.
    course.run()
    settled = grade_of(course, "Fjord")
    assert (settled["mark"], settled["questions"]) == (100, [])
    assert course.playing() == {"Fjord.py": work(chosen)}


def attempt(name, source):
    return {f"{name}.txt": "Name: Åse Berg (1001)\n", f"{name}_bot.py": source}


@pytest.mark.parametrize("order", ["one download", "an import in between", "the later one first"])
@pytest.mark.parametrize(
    "later", [attempt(ALSO_ON_TIME, CRASHES), attempt(LATE, work("good"))], ids=["then broken", "again late"]
)
def test_a_later_attempt_in_a_download_costs_a_good_one_nothing(course, later, order):
    course.set(marks=SOUND, deadline=DEADLINE)
    good = attempt(ON_TIME, work("good"))
    if order != "one download":
        import_(course, good if order == "an import in between" else later, "--late")
    import_(course, good | later, "--late")
    course.run()
    grade = grade_of(course, "Fjord")
    assert (grade["mark"], grade["late"], grade["questions"]) == (100, False, [])
    assert course.playing() == {"Fjord.py": work("good")}
    assert len(hand_in_numbers(course, "1001")) == 2


def test_a_comment_on_unmatched_work_goes_with_it_to_its_author(course):
    files = {"mystery.py": "mystery"}
    assert "Not matched" in course.import_(files)
    course.entrants("comment", "mystery", "A bold opening.")
    course.import_(files, "--credit", "mystery", "1002")
    course.run()
    command("grades", course.file, "--feedback", course.inbox / "pages")
    pages = {page.stem: "A bold opening." in page.read_text() for page in (course.inbox / "pages").iterdir()}
    assert pages == {"1001": False, "1002": True, "1003": False}


@pytest.mark.parametrize(("is_credited", "marks"), [(True, [0, 10, 0]), (False, [0, 0, 0])])
def test_work_that_fits_two_namesakes_holds_back_their_marks_and_nobody_elses(league, is_credited, marks):
    course = Course(league)
    course.set(marks={"sound": 10})
    course.sync("name,id\nAnn Lee,1\nAnn Lee,2\nBo Chen,3\n")
    files = {"Ann Lee_501_assignsubmission_file/bot.py": "ann"}
    course.import_(files)
    course.run()
    assert course.grades("mark")[:3] == [None, None, 0]
    said = command("grades", course.file).output
    assert "--credit 501 2" in said

    if is_credited:
        course.import_(files, "--credit", "501", "2")
    else:
        course.entrants("drop", course.grades("bot")[3])
    course.run()
    assert course.grades("mark") == marks


def test_timely_work_that_lacked_a_package_is_checked_again_and_is_on_time(course):
    course.set(marks=SOUND, deadline=DEADLINE)
    needy = write(course.inbox / "bot.py", sdk_bot(before="import filelock"))
    command("submit", needy, "--to", course.file, "--name", "Fjord", "--at", BEFORE, status=1)
    needy.unlink()
    course.run()
    refused = grade_of(course, "Fjord")
    assert (refused["status"], refused["mark"]) == ("refused", 0)

    course.set(marks=SOUND, deadline=DEADLINE, packages=["filelock"])
    waiting = grade_of(course, "Fjord")
    assert (waiting["mark"], len(waiting["questions"])) == (None, 1)
    course.run()
    grade = grade_of(course, "Fjord")
    assert (grade["status"], grade["mark"], grade["late"], grade["questions"]) == ("rated", 100, False, [])
    assert course.entries()["Fjord"]["versions"][0]["arrived"] == "2020-03-01T22:59:00Z"


@pytest.mark.parametrize("has_a_class", [True, False])
def test_marking_needs_no_listed_bots_file(league, monkeypatch, has_a_class):
    monkeypatch.setattr(extra_games, "MOST_GAMES", 4)
    course = Course(league)
    course.set(bots=["house:honest", league.bot("baseline.py", work("baseline"))], marks=SOUND)
    if has_a_class:
        course.sync()
    course.submit("Fjord", "a")
    course.run()
    command("final", course.file, "-j", 1)

    def all_that_is_read():
        return course.json("grades"), course.json("grades", "--current"), course.entries()

    before = all_that_is_read()
    assert grade_of(course, "Fjord")["mark"] == 100
    (league.root / "bots" / "baseline.py").rename(league.root / "moved.py")
    assert all_that_is_read() == before


@pytest.mark.parametrize("graded_by", ["run", "final"])
def test_a_bot_of_no_person_takes_no_place_in_the_class(course, graded_by):
    course.set(bots=[], marks={"rank": 100}, games=100, rules={"dice": 2})
    bots = {"Teacher": CAREFUL, "Fjord": ONLY_OPENS, "Lantern": NEVER_WINS}
    for name, source in bots.items():  # Copied in, they play without a check.
        write(course.submitted / f"{name}.py", source)
    command(graded_by, course.file, "-j", 1)
    rows = {row["bot"]: row for row in course.json("grades")["entrants"]}
    assert rows["Teacher"]["rank"] < rows["Fjord"]["rank"] < rows["Lantern"]["rank"]
    places = {bot: (row["class_rank"], row["mark"]) for bot, row in rows.items()}
    assert places == {"Fjord": (1, 100), "Lantern": (2, 0), "Comet": (None, 0), "Teacher": (None, 0)}


def test_a_refused_hand_in_comes_back_whole_and_inside_its_folder_whatever_its_paths(course, tmp_path):
    outside = tmp_path / "outside.py"
    names = {
        "../up.py": "up.py",
        "..\\..\\back.py": "back.py",
        str(outside): "/".join(outside.parts[1:][-10:]),
        "C:\\bot.py": "C_/bot.py",
        "2 twice.py": "2 twice.py",
        "twice.py": "twice.py",
        "TWICE.py": "3 TWICE.py",
        "twice.py/below.py": "2 below.py",
        "folder/inside.py": "folder/inside.py",
        "folder": "2 folder",
        "..": "file",
        "nul\0\x1b.py": "nul__.py",
        ".git/config": "_git/config",
        "\U0001f3b2" * 300: "\U0001f3b2" * 60,
        "deep/" * 100 + "down.py": "deep/" * 9 + "down.py",
    }
    upload(course, "1001", [(sent_as, f"# file {number}") for number, sent_as in enumerate(names)])
    course.run()
    assert grade_of(course, "Fjord")["status"] == "refused"

    (number,) = hand_in_numbers(course, "1001")
    before = contents(tmp_path)
    folder = tmp_path / "back"
    command("source", course.file, "1001", folder, "--hand-in", number)
    written = {path: data for path, data in contents(folder).items() if data is not None}
    assert written == {path: f"# file {number}".encode() for number, path in enumerate(names.values())}
    assert {path: data for path, data in contents(tmp_path).items() if path.split("/")[0] != "back"} == before
    assert "already exists" in refusal("source", course.file, "1001", folder, "--hand-in", number)
    assert f"has no hand-in {number}" in refusal("source", course.file, "1002", tmp_path / "bo", "--hand-in", number)


def test_a_download_that_holds_no_bot_comes_back_as_it_was_sent(course, tmp_path):
    damaged = zipped({"bot.py": work("a")})[:60]
    done = json.loads(import_(course, {"bergase_1001_5001_mine.zip": damaged}, "--format", "json"))
    assert [entry["result"] for entry in done["entries"]] == ["refused"]
    (number,) = hand_in_numbers(course, "1001")
    command("source", course.file, "Fjord", tmp_path / "back", "--hand-in", number)
    assert contents(tmp_path / "back") == {"mine.zip": damaged}
