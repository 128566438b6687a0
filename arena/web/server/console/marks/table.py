"""The page of marks, with the questions that hold any back."""

import flask

from arena.contests.remedies import GradeThatFinal
from arena.course.marks.grade_tables import render_grades
from arena.course.marks.grading import Grades
from arena.course.remedies import GradeTheLeague, SetTheMarks
from arena.operations import marking
from arena.report.standings import PlayLongerMatches
from arena.text import csv_bytes
from arena.web.server.console.marks.source import LEAGUE, render_with_grades, source_asked_for
from arena.web.server.console.routing import Console
from arena.web.server.console.steps import Step, as_step
from arena.web.server.console.visit import Visit
from arena.web.server.responses import as_a_download


def add_routes(console: Console) -> None:
    @console.page("/console/marks.html", role="teacher")
    def show_marks(visit: Visit) -> str:
        return render_with_grades(visit, "marks.html", _changes)

    @console.page("/console/marks/marks.csv", role="teacher")
    def download_marks(visit: Visit) -> flask.Response:
        grades = source_asked_for().grades(visit)
        return as_a_download("marks.csv", csv_bytes(render_grades(grades, "csv")))


def _changes(grades: Grades) -> dict[str, object]:
    return {"changes": marking.changes_since_given_out(grades)}


@as_step.register
def _grade_the_league(_: GradeTheLeague) -> Step:
    return Step("See the marks of the league as it stands", f"console/marks.html?of={LEAGUE}")


@as_step.register
def _grade_that_final(remedy: GradeThatFinal) -> Step:
    return Step(f"See the marks of final {remedy.number} as it was", f"console/marks.html?of={remedy.number}")


@as_step.register
def _play_longer_matches(_: PlayLongerMatches) -> Step:
    return Step("Change the games in a match", "console/settings.html#games")


@as_step.register
def _set_the_marks(_: SetTheMarks) -> Step:
    return Step("Set the marks", "console/settings.html")
