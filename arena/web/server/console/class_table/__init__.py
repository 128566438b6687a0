"""The console's home: what needs the teacher, pictures of the class's progress and marks, and the table of students."""

import flask

from arena.course.remedies import DropSomebody, Invite, RenameABot, SeeTheClass
from arena.operations.long_work.imports import notes_on_credits
from arena.operations.progress import read_progress
from arena.web.server.console.class_table import needs, pictures, rows
from arena.web.server.console.routing import Console
from arena.web.server.console.steps import Step, as_step
from arena.web.server.console.visit import Visit


def add_routes(console: Console) -> None:
    @console.page("/console.html", role="assistant")
    def show_class(visit: Visit) -> flask.Response:
        achievements, is_current = console.latest_marks.of_the_class(visit.league)
        progress = read_progress(visit.league, achievements)
        students = progress.in_the_class
        scheme = visit.league.tournament.marks
        page = visit.render(
            "class.html",
            progress=progress,
            students=students,
            achievements=achievements,
            is_current=is_current,
            scheme=scheme,
            hold_ups=needs.hold_ups(visit.live),
            uncredited=notes_on_credits(visit.league.ledger()),
            questions=needs.questions_of(students),
            countdown=needs.countdown_to(visit.league.tournament.deadline),
            rows=rows.rows_of(progress.students, achievements.baselines),
            stage_words=rows.STAGE_WORDS,
            stages=pictures.stage_counts(students),
            timeline=pictures.timeline_of(students, visit.league.tournament.deadline),
            histogram=pictures.histogram_of(students, scheme.out_of if scheme else 0),
        )
        response = flask.Response(page)
        if not is_current:
            response.call_on_close(console.latest_marks.catch_up)  # Any sooner, it would slow this page down.
        return response


@as_step.register
def _see_the_class(_: SeeTheClass) -> Step:
    return Step("See the class", "console.html#students", needs_teacher=False)


@as_step.register
def _drop_somebody(_: DropSomebody) -> Step:
    return Step("Find a student, and drop them on their page", "console.html#students")


@as_step.register
def _rename_a_bot(_: RenameABot) -> Step:
    return Step("Find the student, and rename the bot on their page", "console.html#students")


@as_step.register
def _invite(_: Invite) -> Step:
    return Step("See who has no token", "console.html?show=no_token#students", needs_teacher=False)
