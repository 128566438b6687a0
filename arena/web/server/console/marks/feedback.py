"""The page on which a teacher comments, releases the feedback, takes it back or fetches it as files."""

import flask

from arena.course.marks.grading import Grades
from arena.course.remedies import ReleaseFeedback, TakeBackFeedback, WriteFeedback
from arena.events import Notice
from arena.jobs.tasks import GiveFeedback, ReleaseToTheClass, ZipTheFeedback
from arena.operations import feedback, people
from arena.operations.long_work import ordering
from arena.web.server.console.long_work import jobs
from arena.web.server.console.marks.source import render_with_grades, source_asked_for
from arena.web.server.console.routing import Console
from arena.web.server.console.steps import Step, as_step
from arena.web.server.console.visit import Answer, Visit, about_field
from arena.web.server.responses import as_a_download
from arena.web.site.feedback import feedback_file


def add_routes(console: Console) -> None:
    jobs.add_job_actions(console, ReleaseToTheClass)
    jobs.add_job_actions(console, ZipTheFeedback)

    @console.page("/console/feedback.html", role="teacher")
    def show_feedback(visit: Visit) -> str:
        def given_out(grades: Grades | None) -> dict[str, object]:
            return {
                "released": feedback.what_is_released(visit.league, grades),
                "zipped": feedback.last_zip(visit.league, grades),
            }

        ledger = visit.league.ledger()
        return render_with_grades(
            visit,
            "feedback.html",
            given_out,
            job=_job_to_show(visit),
            comment=ledger.class_comment,
            with_code=feedback.was_last_given_with_code(ledger, default=visit.live.options.with_code),
            **given_out(None),
        )

    @console.action("/console/feedback/comment", role="assistant")
    def comment_for_the_class(visit: Visit) -> Answer:
        with about_field("text"):
            return Answer(people.comment(visit.league, None, visit.text("text")).notices)

    @console.action("/console/feedback/release", role="teacher")
    def release(visit: Visit) -> Answer:
        grades = source_asked_for().grades(visit)
        notices = feedback.preview_release(grades, with_code=_wants_code(visit))
        if not visit.is_accepted:
            wait = Notice("Each page takes a few seconds to work out. Students see theirs once all are ready.")
            return Answer([*notices, wait], accept="Release")
        ordering.require_none_under_way(visit.league, ZipTheFeedback)
        return _start(visit, ReleaseToTheClass, grades)

    @console.action("/console/feedback/take-back", role="teacher")
    def take_back(visit: Visit) -> Answer:
        ordering.require_none_under_way(visit.league, ReleaseToTheClass)  # It would put the pages up again.
        return visit.previewed(lambda: feedback.take_back_feedback(visit.league), "Take it back")

    @console.action("/console/feedback/zip", role="teacher")
    def make_zip(visit: Visit) -> Answer:
        ordering.require_none_under_way(visit.league, ReleaseToTheClass)
        return _start(visit, ZipTheFeedback, source_asked_for().grades(visit))

    @console.page("/console/feedback/feedback.zip", role="teacher")
    def download_zip(visit: Visit) -> flask.Response:
        return as_a_download("feedback.zip", feedback.zip_of_feedback(visit.league, feedback_file))


def _wants_code(visit: Visit) -> bool:
    return bool(visit.text("code"))


def _start(visit: Visit, kind: type[GiveFeedback], grades: Grades) -> Answer:
    """Queue the work, since reviewing a class's bots takes minutes."""
    final = grades.final.number if grades.final else None
    notices = ordering.start(visit.league, kind(final=final, with_code=_wants_code(visit)))
    visit.live.jobs.wake()
    return Answer(notices, go_to=f"console/feedback.html?of={source_asked_for().key}")


def _job_to_show(visit: Visit) -> jobs.JobView:
    """Choose the kind of job that was last ordered. The two kinds are not done at once."""
    views = [jobs.view_of(visit, kind) for kind in (ReleaseToTheClass, ZipTheFeedback)]
    return max(views, key=_id_of_the_last_job)._replace(why_closed=None)  # Neither runs a bot.


def _id_of_the_last_job(view: jobs.JobView) -> int:
    order = view.under_way or view.setback or view.done
    return order.job.id if order else 0


# Releasing is a link and no button, since the teacher has to choose whether the review's code goes with it.
@as_step.register
def _release_feedback(_: ReleaseFeedback) -> Step:
    return Step("Release the feedback again", "console/feedback.html#release")


@as_step.register
def _take_back_feedback(_: TakeBackFeedback) -> Step:
    return Step("Take it back", "console/feedback/take-back", {})


@as_step.register
def _write_feedback(_: WriteFeedback) -> Step:
    return Step("Get the pages as files", "console/feedback.html#zip")
