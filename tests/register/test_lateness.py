"""Lateness is worked out from when work arrived, so it can always be put right."""

import shutil

import pytest

from tests.commands import write
from tests.disk_trouble import kills
from tests.register.helpers import AFTER, BEFORE, DEADLINE, LATER, work


@pytest.fixture
def course(course):
    course.set(deadline=DEADLINE)
    course.sync()
    return course


def late(course, bot="Fjord"):
    return [each["late"] for each in course.entries()[bot]["versions"]]


def test_a_download_is_believed_before_the_moment_of_importing(course):
    course.import_({"bergase_1001_51_bot.py": 1, "chenbo_LATE_1002_52_bot.py": 2}, "--late")
    course.import_({"Cy Diaz.py": 3}, "--late")
    course.run()
    assert course.grades("late") == [False, True, True]
    course.set(deadline="2099-01-01 12:00 UTC")
    assert course.grades("late") == [False, True, False]
    course.entrants("extend", "Lantern", "2099-01-01 12:00 UTC")
    assert course.grades("late") == [False, False, False]


def test_a_canvas_download_with_nobody_late_says_so(course):
    assert "Canvas marks nobody" in course.import_({"bergase_1001_51_bot.py": 1}, "--late")
    assert late(course) == [False]


def test_going_back_to_a_version_that_was_on_time_is_on_time(course):
    course.submit("Fjord", 1, "--at", BEFORE)
    assert "It counts as late." in course.submit("Fjord", 2, "--late").stdout
    assert "plays again, in place of version 2. It was on time." in course.entrants("use", "Fjord", 1)
    assert course.playing() == {"Fjord.py": work(1)}
    course.entrants("use", "Fjord", 2), course.submit("Fjord", 1, "--late"), course.run()
    assert (late(course), course.grades("late")[0]) == ([False, True], False)
    assert "no version 3" in course.refusal("use", "Fjord", 3)


def test_the_whole_of_the_deadlines_minute_is_in_time_and_the_earliest_arrival_counts(course):
    for time, is_late in ("2020-03-02T23:00:00Z", True), ("2020-03-02 23:59:59 +01:00", False), (AFTER, False):
        course.submit("Fjord", 1, "--at", time)
        assert late(course) == [is_late]
    assert (
        "--at needs a date, a time and a time zone" in course.submit("Fjord", 1, "--at", "2020-03-02", status=2).stderr
    )


def test_an_extension_covers_what_came_before_it_ends_and_can_be_undone(course):
    course.submit("Fjord", 1, "--at", AFTER), course.submit("Fjord", 2, "--late")
    said = course.entrants("extend", "1001", LATER)
    assert "Version 1 is now on time." in said and "Version 2, which plays, counts as late" in said
    assert (late(course), course.entries()["Fjord"]["deadline"]) == ([False, True], LATER)
    course.entrants("extend", "1001", "--undo")
    assert late(course) == [True, True]
    course.entrants("extend", "1001", "2099-01-01", "12:00", "+01:00")
    course.submit("Fjord", 3)
    assert "--late" in course.submit("Lantern", 3, status=2).stderr


def test_an_excuse_covers_only_what_has_been_handed_in(course):
    course.submit("Fjord", 1, "--late")
    assert "Version 1 is now on time." in course.entrants("excuse", "Fjord")
    course.submit("Fjord", 2, "--late")
    assert late(course) == [False, True]
    course.entrants("excuse", "Fjord", "--undo")
    assert late(course) == [True, True]


def test_a_kill_at_any_step_of_a_late_submission_leaves_both_or_neither(course, tmp_path):
    course.set(deadline=DEADLINE), course.sync(), course.submit("Fjord", 1, "--at", BEFORE)
    saved, bot = shutil.copytree(course.league.root, tmp_path / "saved"), write(course.inbox / "new.py", work(2))
    words = ["submit", str(bot), "--to", str(course.file), "--name", "Fjord", "--late"]

    def reset():
        shutil.rmtree(course.league.root)
        shutil.copytree(saved, course.league.root)

    quiet = "sys.stdout = sys.stderr = open(os.devnull, 'w'); "
    outcomes = set()
    logs = set()
    for _ in kills(
        "from arena.cli import main, organisers; import arena.operations.submitting, arena.report.added_time",
        f"{quiet}main({words}, standalone_mode=False)",
        reset,
        under=course.league.root,
    ):
        (playing,) = [each for each in course.entries()["Fjord"]["versions"] if each["playing"]]
        outcomes.add((playing["late"], course.playing()["Fjord.py"]))
        log = tuple(event["text"] for event in course.log())
        if log not in logs:  # The same command finishes it from each state that a kill can leave.
            logs.add(log)
            course.submit("Fjord", 2, "--late")
            assert (late(course), course.playing()) == ([False, True], {"Fjord.py": work(2)})
    assert outcomes == {(False, work(1)), (True, work(2))}
