"""The buttons and links that settle something about one student, from whichever page."""

from urllib.parse import urlencode

import flask
from flask import request
from werkzeug.exceptions import NotFound

from arena.course import remedies
from arena.course.people.finding import find
from arena.errors import ArenaError
from arena.web.server.console.routing import Console
from arena.web.server.console.steps import Step, as_step
from arena.web.server.console.visit import Visit
from arena.web.server.responses import see_other


def add_routes(console: Console) -> None:
    @console.page("/console/students/find", role="assistant")
    def lead_to_their_page(visit: Visit) -> flask.Response:
        """Open a part of the page of whoever a remedy names. For a team's bot, that is its first member's."""
        asked = request.args.to_dict()
        try:
            found = find(visit.league.ledger(), asked.pop("who", ""))
        except ArenaError as error:
            raise NotFound(f"No student's page fits: {error}") from None
        person = (found.members or found.people)[0]
        place = urlencode({"open": asked.get("open", "")}).replace("=", "-")
        return see_other(f"{person.id}.html?{urlencode(asked)}#{place}")


def _on_their_page(who: str, part: str, **filled_in: object) -> str:
    return "console/students/find?" + urlencode({"who": who, "open": part, **filled_in})


@as_step.register
def _bring_back(remedy: remedies.BringBack) -> Step:
    return Step("Bring them back", "console/students/drop", {"who": remedy.who, "undo": "yes"})


@as_step.register
def _join_team(remedy: remedies.JoinTeam) -> Step:
    if remedy.guest is None:
        return Step("Choose their team-mate", _on_their_page(remedy.host, "team"))
    return Step("Make them a team", "console/students/team", {"who": remedy.host, "guest": remedy.guest})


@as_step.register
def _excuse(remedy: remedies.Excuse) -> Step:
    return Step("Count it as on time", "console/students/excuse", {"who": remedy.who})


@as_step.register
def _use_version(remedy: remedies.UseVersion) -> Step:
    return Step(f"Use version {remedy.number}", "console/students/use", {"who": remedy.who, "version": remedy.number})


@as_step.register
def _give_the_time(remedy: remedies.GiveTheTime) -> Step:
    return Step("Give its real time", _on_their_page(remedy.who, "redate", version=remedy.number))


@as_step.register
def _give_own_mark(remedy: remedies.GiveOwnMark) -> Step:
    if remedy.points is None:
        return Step("Give them a mark of your own", _on_their_page(remedy.who, "mark"))
    points = f"{remedy.points:.2f}".rstrip("0").removesuffix(".")
    return Step(f"Make {points} their mark", _on_their_page(remedy.who, "mark", points=points))


@as_step.register
def _withdraw(remedy: remedies.Withdraw) -> Step:
    return Step(f"Withdraw {remedy.who}", "console/students/withdraw", {"who": remedy.who})


@as_step.register
def _see_the_log(remedy: remedies.SeeTheLog) -> Step:
    return Step("See their log", _on_their_page(remedy.who, "log"), needs_teacher=False)


@as_step.register
def _submit_one_bot(_: remedies.SubmitOneBot) -> Step:
    return Step("To hand in one bot, open its student's page", "console.html")
