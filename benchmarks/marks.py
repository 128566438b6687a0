"""A class of 200 at the end of term: how long its feedback takes, and the console's pages that give marks out."""

import contextlib
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from arena.config.paths import LeaguePaths
from arena.course.marks import handing_back
from arena.league import open_league
from arena.operations import marking
from arena.operations.invitations import confirm_delivery
from arena.operations.staff import invite_staff
from arena.register import placing
from arena.register.ledger.facts import Opened, Placed
from arena.web.server.app import create_app
from arena.web.server.live import LiveLeague, ServerOptions
from benchmarks.common import BOTS, scratch_folder
from benchmarks.synthetic import build_league

STUDENTS = 200
_SAMPLE = 10  # The time of a release grows with its pages, and all of them would take minutes.
_KEYS = {"matches_per_bot": 10, "marks": {"rank": 50, "sound": 50}}


def main() -> None:
    with scratch_folder() as folder:
        paths = build_class(folder)
        time_the_feedback(paths)
        time_the_pages(paths)


def build_class(folder: Path) -> LeaguePaths:
    """Give each student a bot with at least 2,000 stored games."""
    paths = LeaguePaths(build_league(folder, STUDENTS, 200, BOTS / "thinker.py", **_KEYS))
    with open_league(paths) as league, league.changing("invite") as change:
        for number in range(STUDENTS):
            entry = change.add(Opened(name=f"bot{number}"))
            author = placing.enrol(change, "nameless")
            change.add(Placed(person=author.id, entry=entry.id))
    return paths


def time_the_feedback(paths: LeaguePaths) -> None:
    with open_league(paths) as league:
        grades = marking.grades(league)
        assert [grade.status for grade in grades.rows] == ["rated"] * STUDENTS
        sample = replace(grades, rows=grades.rows[:: STUDENTS // _SAMPLE])
        with _timed(f"Releasing feedback to {_SAMPLE} of the {STUDENTS} students"):
            handing_back.release(league, sample, lambda _: None, with_code=True)
        # A bot is reviewed once, so this is a quick way to a zip of the full size.
        one_student_many_times = replace(grades, rows=grades.rows[:1] * STUDENTS)
        handing_back.keep_for_a_zip(league, one_student_many_times, lambda _: None, with_code=True)


def time_the_pages(paths: LeaguePaths) -> None:
    with open_league(paths) as league:
        student = league.ledger().people()[0]
        invitations = invite_staff(league, "Teacher", "teacher", replace=False)
        confirm_delivery(league, invitations)
    client = create_app(LiveLeague(paths, ServerOptions())).test_client()
    headers = {"Authorization": f"Bearer {invitations.made[0].token}"}
    for address in "marks.html", "feedback.html", f"feedback/{student.id}.html", "feedback/feedback.zip":
        with _timed(f"/console/{address}"):
            assert client.get(f"/console/{address}", headers=headers).status_code == 200


@contextlib.contextmanager
def _timed(what: str) -> Iterator[None]:
    started = time.perf_counter()
    cpu_at_the_start = time.process_time()
    yield
    print(f"{what}: {time.perf_counter() - started:.2f} s, with {time.process_time() - cpu_at_the_start:.2f} s of CPU")
