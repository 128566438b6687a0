"""Gradebooks and released feedback, and what the teacher is told when a mark changes afterwards."""

import stat
import sys

import pytest
from msgspec.structs import replace

from arena.config.paths import LeaguePaths
from arena.contests.final import extra_games
from arena.course.marks import changes
from arena.league import open_league
from arena.operations import work
from arena.register.ledger.facts import Described, Enrolled, MarkBasis, MarkExported
from arena.register.ledger.ledger import Ledger
from tests.commands import command, refusal, write
from tests.register.helpers import AFTER, BEFORE, DEADLINE, Course

BOOK = "id,Dice Points Grade <Numeric MaxPoints:20>\n1001,{}\n1002,{}\n1003,{}\n"
EXCUSED = "Åse Berg (1001): from 90 to 100, because it is now on time."


@pytest.fixture
def course(league, monkeypatch):
    """Åse has 90 for late work, Bo 100 and Cy nothing."""
    monkeypatch.setattr(extra_games, "MOST_GAMES", 4)
    course = Course(league)
    course.set(deadline=DEADLINE, marks={"sound": 100, "late_per_day": 0.1})
    course.sync()
    course.submit("1001", 1, "--at", AFTER)
    course.submit("1002", 2, "--at", BEFORE)
    course.book = write(course.inbox / "book.csv", BOOK.format("", "", ""))
    return course


def final(course, *options):
    return command("final", course.file, "-j", 1, *options).stderr


def into(course, *options):
    return ["grades", course.file, "--into", course.book, "--column", "Dice", *options]


def fill_in_place(course, *options):
    done = command(*into(course, "--output", course.book, *options))
    assert done.stdout == ""
    return done.stderr


def exports(course):
    with open_league(LeaguePaths(course.file)) as league:
        return [fact.cell for fact in league.ledger().facts if isinstance(fact, MarkExported)]


def test_with_no_final_the_leagues_marks_must_be_asked_for(course):
    course.run()
    said = refusal(*into(course))
    assert "arena final" in said and "--current" in said
    assert command(*into(course, "--current")).stdout == BOOK.format(18, 20, 0)


def test_a_second_export_replaces_only_arenas_own_values_and_says_what_changed(course):
    final(course)
    assert "since the last export" not in fill_in_place(course)
    assert "No mark has changed since the last export." in fill_in_place(course)
    assert exports(course) == [18, 20, 0]

    course.entrants("excuse", "1001")
    write(course.book, BOOK.format("18.00", "0", "0.00"))
    said = fill_in_place(course)
    assert course.book.read_text() == BOOK.format(20, 0, 0)
    assert f"Changed since the last export:\n  {EXCUSED}\n" in said
    assert f"arena entrants mark {course.file} 1002 0 --reason TEXT" in said

    fill_in_place(course, "--overwrite")
    assert course.book.read_text() == BOOK.format(20, 20, 0)
    assert course.log("1001")[-1]["text"] == "Their mark was written into a gradebook, as 20."
    course.entrants("erase", "1002", "--yes")
    assert exports(course) == [18, 0, 20]


def test_a_question_leaves_the_cell_and_its_answer_is_the_reason_next_time(course):
    course.import_({"chenbo_1002_5001_bot.py": "draft"}, "--late")
    final(course)
    assert "until their questions are settled: 1002." in fill_in_place(course)
    assert course.book.read_text() == BOOK.format(18, "", 0)
    course.entrants("use", "1002", 1)
    assert "Bo Chen (1002): from no mark to 100, because their question was settled." in fill_in_place(course)


@pytest.mark.skipif(sys.platform == "win32", reason="It has no such modes.")
def test_the_output_keeps_its_mode_and_its_link_and_spares_the_league(course):
    final(course)
    for place in course.file, course.league.results / "site" / "marks.csv":
        assert "the league's own" in refusal(*into(course, "--output", place))
    assert "nowhere" in refusal(*into(course, "--output", course.inbox / "nowhere" / "filled.csv"))
    assert exports(course) == []
    course.book.chmod(0o640)
    link = course.inbox / "link.csv"
    link.symlink_to(course.book)
    command(*into(course, "--output", link))
    assert course.book.read_text() == BOOK.format(18, 20, 0)
    assert stat.S_IMODE(course.book.stat().st_mode) == 0o640


def test_whatever_changes_a_released_mark_names_the_student(course):
    final(course)
    assert "since the last release" not in command("grades", course.file, "--release").stderr
    assert EXCUSED in course.entrants("excuse", "1001", "--dry-run")
    said = course.entrants("excuse", "1001")
    assert EXCUSED in said and "grades --release" in said
    assert "released feedback" not in course.entrants("extend", "1003", AFTER)
    assert EXCUSED in command("grades", course.file).stderr
    assert EXCUSED in final(course)

    said = command("withdraw", course.file, "1002").stdout
    assert "Bo Chen (1002): from 100 to 0, because no work of theirs plays." in said and EXCUSED not in said
    command("grades", course.file, "--take-back")
    assert "released feedback" not in command("grades", course.file).stderr
    assert f"Changed since the last release:\n  {EXCUSED}\n" in command("grades", course.file, "--release").stderr
    assert "released feedback" not in command("grades", course.file).stderr


def test_a_student_is_told_of_nobodys_released_mark(course):
    final(course)
    command("grades", course.file, "--release")
    with open_league(LeaguePaths(course.file)) as league:
        league.by = league.ledger().people()[1].id
        assert ["Withdrew" in notice.message for notice in work.withdraw(league, "1002").notices] == [True]


BEFOREHAND = MarkBasis(mark=80, out_of=100, status="rated", version=1, digest="a", final=1, points=(("rank", 10),))


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ({}, {"version": 2, "digest": "b", "days_late": 2}, "version 2 now counts and it is now 2 days late"),
        ({}, {"digest": "b"}, "another bot now counts"),
        ({}, {"final": 2}, "it now rests on final 2"),
        ({}, {"points": (("rank", 5),)}, "its points for rank went from 10 to 5"),
        ({}, {"mark": 80, "out_of": 90}, "the marks are now out of 90"),
        ({}, {"mark": None, "is_held_back": True}, "a question holds it back"),
        ({}, {"is_the_teachers": True}, "the teacher gave a mark of their own"),
        ({"is_the_teachers": True}, {"is_the_teachers": True}, "the teacher changed their own mark"),
        ({"is_the_teachers": True}, {}, "the teacher's own mark was taken back"),
        ({"status": "unrated", "mark": None}, {}, "their work has now played"),
        ({}, {}, "the marking scheme has changed"),
    ],
)
def test_each_change_has_its_reason(old, new, reason):
    exported = MarkExported(id=3, person=1, basis=replace(BEFOREHAND, **old))
    ledger = Ledger([Enrolled(id=1, role="student"), Described(id=2, person=1, name="Ann Lee"), exported])
    basis = replace(BEFOREHAND, **{"mark": 75} | new)
    (notice,) = changes.since_the_last_export(ledger, {ledger.everyone[1]: basis})
    assert notice.message.endswith(f", because {reason}.")
