"""When imported work came: by Moodle's worksheet, in whatever order that is given, or on the teacher's word."""

from datetime import UTC, datetime, timedelta

import pytest

from arena.config.deadline import read_time
from tests.commands import command, refusal
from tests.register.helpers import DEADLINE, Course, work
from tests.support import wait_until

ON_TIME = "Monday, 2 March 2020, 11:59 PM"
TWO_DAYS_LATE = "Wednesday, 4 March 2020, 12:00 AM"
ANN = "Ann Lee_3_assignsubmission_file/bot.py"
BO = "Bo Ng_2_assignsubmission_file/bot.py"


def worksheet(anns_time, bos_time="-", group=""):
    return (
        '\ufeffIdentifier,"Full name","Email address",Group,Grade,"Maximum grade","Last modified (submission)"\n'
        f'"Participant 3","Ann Lee",ann@example.org,{group},,100.00,"{anns_time}"\n'
        f'"Participant 2","Bo Ng",bo@example.org,{group},,100.00,"{bos_time}"\n'
    )


@pytest.fixture
def course(league):
    course = Course(league)
    course.set(deadline=DEADLINE)
    return course


def arrivals(course, who):
    """How each hand-in counts, in the order in which they came."""
    texts = [event["text"] for event in course.log(who) if event["kind"] == "hand_in"]
    return [text.partition("in a download, ")[2].partition(".")[0] for text in texts]


def give(course, files, sheet, order):
    if order == "sync first":
        course.sync(sheet)
    if order != "together":
        course.import_(files, "--late")
    if order == "sync afterwards":
        course.sync(sheet)
    if order in ("together", "import again"):
        course.import_(files, "--late", "--roster", course.roster(sheet))


ORDERS = ["together", "sync first", "sync afterwards", "import again"]


@pytest.mark.parametrize("order", ORDERS)
def test_the_worksheet_gives_the_times_in_any_order(course, order):
    files = {ANN: "ann", BO: "bo"}
    give(course, files, worksheet(ON_TIME, TWO_DAYS_LATE), order)
    log = course.log()
    course.import_(files, "--on-time")
    course.sync(worksheet(ON_TIME, TWO_DAYS_LATE))
    assert course.log() == log
    assert (arrivals(course, "Ann Lee"), arrivals(course, "Bo Ng")) == (["on time"], ["2 days late"])


@pytest.mark.parametrize("order", ORDERS)
def test_a_groups_work_has_its_members_time(course, order):
    give(course, {"Red_2_assignsubmission_file/bot.py": "red"}, worksheet(ON_TIME, ON_TIME, "Red"), order)
    assert arrivals(course, "Ann Lee") == arrivals(course, "Bo Ng") == ["on time"]


@pytest.mark.parametrize("order", ORDERS)
def test_each_download_keeps_the_time_of_its_own_worksheet(course, order):
    give(course, {ANN: "first"}, worksheet(ON_TIME), "together")
    give(course, {ANN: "second"}, worksheet(TWO_DAYS_LATE), order)
    assert arrivals(course, "Ann Lee") == ["on time", "2 days late"]
    assert list(course.playing().values()) == [work("second")]


def test_the_same_files_count_from_the_earlier_time(course):
    for time in TWO_DAYS_LATE, ON_TIME, TWO_DAYS_LATE:
        give(course, {ANN: "same"}, worksheet(time), "together")
    assert arrivals(course, "Ann Lee") == ["on time"]


def test_an_old_worksheet_does_not_vouch_for_newer_work(course):
    give(course, {ANN: "first"}, worksheet(ON_TIME), "together")
    said = course.import_({ANN: "second"}, "--late", "--roster", course.roster(worksheet(ON_TIME)))
    assert "the time of earlier work, but not of the latest, for: Ann Lee" in said
    assert arrivals(course, "Ann Lee") == ["on time", "late, by an unknown time"]


def test_a_newer_worksheet_corrects_one_that_came_apart_from_the_download(course):
    course.sync(worksheet(ON_TIME))
    assert "a worksheet that was given earlier: Ann Lee" in course.import_({ANN: "ann"}, "--late")
    course.sync(worksheet(TWO_DAYS_LATE))
    course.sync(worksheet(ON_TIME))
    assert arrivals(course, "Ann Lee") == ["2 days late"]


def test_a_worksheet_from_before_the_deadline_must_be_given_again(course):
    course.sync(worksheet(ON_TIME))
    deadline = read_time(f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S} UTC")
    course.set(deadline=deadline.words)
    wait_until(lambda: deadline.has_passed)
    assert "given before the deadline" in course.import_({ANN: "ann"}, "--late")
    assert arrivals(course, "Ann Lee") == ["late, by an unknown time"]
    course.sync(worksheet(ON_TIME))
    assert arrivals(course, "Ann Lee") == ["on time"]


def test_a_time_that_cannot_be_right_or_has_no_zone_is_not_used(course):
    to_come = f"{datetime.now(UTC) + timedelta(days=2):%Y-%m-%d %H:%M}"
    assert "still to come" in course.import_({ANN: "ann"}, "--late", "--roster", course.roster(worksheet(to_come)))
    course.set()
    assert "give the league a deadline" in course.sync(worksheet(ON_TIME))
    course.set(deadline=DEADLINE)
    assert arrivals(course, "Ann Lee") == ["late, by an unknown time"]
    course.sync(worksheet(ON_TIME))
    assert arrivals(course, "Ann Lee") == ["on time"]


def test_erasing_takes_the_times_along(course):
    give(course, {ANN: "ann", BO: "bo"}, worksheet(ON_TIME, TWO_DAYS_LATE), "together")
    course.entrants("erase", "Bo Ng", "--yes")
    assert b"2020-03-04" not in (course.league.results / "register.sqlite").read_bytes()
    assert arrivals(course, "Ann Lee") == ["on time"]


def test_on_time_speaks_only_for_work_of_unknown_time(course):
    files = {"ann.py": "ann", "ngbo_LATE_1002_5001_bot.py": "bo", "HW_cy_attempt_2020-03-03-20-00-00_bot.py": "cy"}
    course.import_({"ann.py": "ann"}, "--late")
    assert "Canvas marks these as late" in course.import_(files, "--on-time")
    download = course.inbox / "download.zip"
    entries = command("import", download, "--to", course.file, "--on-time", "--format", "csv").stdout.splitlines()
    assert [line.split(",")[2].lower() for line in entries[1:]] == ["false", "true", "true"]
    assert "--on-time" in refusal("import", download, "--to", course.file)
    assert "leave one out" in refusal("import", download, "--to", course.file, "--late", "--on-time")
