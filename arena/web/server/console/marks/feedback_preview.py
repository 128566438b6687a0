"""Shows a teacher one student's feedback as that student sees it, and the games behind its figures."""

from dataclasses import dataclass
from typing import NamedTuple

from flask import request
from werkzeug.exceptions import NotFound

from arena.course.marks.feedback import GameSet, StoredFeedback
from arena.operations import feedback
from arena.operations.entrant.access import NotThere
from arena.operations.entrant.own_work import games_of_a_set, released_to
from arena.register.ledger.people import Person
from arena.web.server.console.marks.source import LATEST, source_named
from arena.web.server.console.routing import Console
from arena.web.server.console.visit import Visit
from arena.web.server.responses import links_from_here
from arena.web.site.feedback import feedback_on_the_site
from arena.web.site.links import Links
from arena.web.site.pages import render

_RELEASED = "released"  # It stands in place of a source, for the page that the student can read now.


@dataclass(frozen=True)
class _LinksForStaff(Links):
    """A student's own links to their games need that student's token."""

    games_folder: str = ""

    def games_behind(self, game_set: int) -> str:
        return f"{self.games_folder}/games-{game_set}.html"


class _Found(NamedTuple):
    feedback: StoredFeedback | None
    source_in_words: str = ""


def add_routes(console: Console) -> None:
    @console.page("/console/feedback/<int:number>.html", role="teacher")
    def show_preview(visit: Visit, number: int) -> str:
        student = visit.student(number)
        edition = request.args.get("of") or LATEST
        with_code = feedback.was_last_given_with_code(visit.league.ledger(), default=visit.live.options.with_code)
        if "code" in request.args:
            with_code = request.args["code"] == "yes"
        found = _find(visit, student, edition, with_code=with_code)
        html = None
        if found.feedback:
            links = _LinksForStaff(live=True, root=links_from_here().root, games_folder=f"{student.id}/{edition}")
            html = feedback_on_the_site(found.feedback, visit.league.ledger(), links)
        return visit.render(
            "feedback_preview.html",
            student=student,
            html=html,
            edition=edition,
            source_in_words=found.source_in_words,
            with_code=with_code,
        )

    @console.page("/console/feedback/<int:number>/<edition>/games-<int:game_set>.html", role="teacher")
    def show_games(visit: Visit, number: int, edition: str, game_set: int) -> str:
        student = visit.student(number)
        page = request.args.get("page", 1, type=int)
        try:
            games = games_of_a_set(visit.league, _game_sets(visit, student, edition), game_set, page)
        except NotThere:
            raise NotFound("This feedback has no such games. It may have changed, so open it again.") from None
        way_back = f"console/feedback/{student.id}.html?of={edition}"
        links = links_from_here()
        return render(
            "feedback_games.html", visit.live.name, links, page=page, feedback_address=way_back, **games._asdict()
        )


def _find(visit: Visit, student: Person, edition: str, *, with_code: bool) -> _Found:
    if edition == _RELEASED:
        released = released_to(visit.league, student)
        return _Found(released.feedback if released else None)
    grades = source_named(edition).grades(visit)
    preview = feedback.preview_feedback(visit.league, grades, student, with_code=with_code)
    return _Found(preview, grades.source_in_words)


def _game_sets(visit: Visit, student: Person, edition: str) -> list[GameSet]:
    if edition == _RELEASED:
        released = released_to(visit.league, student)
        return released.game_sets if released else []
    return feedback.preview_game_sets(visit.league, source_named(edition).grades(visit), student)
