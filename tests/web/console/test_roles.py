"""Asks every route of the console as each kind of person. A new route fails here until it is given its role."""

import re

import pytest

from arena.config.paths import LeaguePaths
from arena.errors import Remedy
from arena.league import open_league
from arena.web.server.console.steps import as_step
from tests.register.helpers import Course
from tests.support import LeagueFolder
from tests.web.console.desk import staff_token
from tests.web.helpers import bearer


def routes(method, folder, names):
    return {f"{method} /console{folder}{name}" for name in names.split()}


FOR_ASSISTANTS = {
    "GET /console.html",
    *routes("GET", "/", "staff.html log.html students/find students/N.html"),
    *routes("GET", "/students/N/", "games.html workbench.html differences.html hand-ins/N.html hand-ins/N/download"),
    *routes("POST", "/", "students/comment students/token feedback/comment"),
}
FOR_TEACHERS = {
    *routes("GET", "/", "joining.html settings.html import.html audit.html final.html marks.html gradebook.html"),
    *routes("GET", "/", "feedback.html playoff.html backup.html"),
    *routes("GET", "/", "import/credit/N.html audit/N/N.html backup/latest.zip marks/marks.csv"),
    *routes("GET", "/feedback/", "feedback.zip N.html N/N/games-N.html"),
    *routes("POST", "/joining/", "class-list link replace-link close-link tokens guest"),
    *routes("POST", "/joining/", "confirm-clear confirm add undo reject bring-back"),
    *routes("POST", "/students/", "rename team extend excuse use withdraw mark drop erase redate submit"),
    *routes("POST", "/settings/", "save starter"),
    *routes("POST", "/staff/", "invite token remove"),
    *routes("POST", "/import/", "begin piece start credit check stop dismiss"),
    *routes("POST", "/audit/", "start stop dismiss"),
    *routes("POST", "/final/", "start add standings stop dismiss"),
    *routes("POST", "/gradebook/", "preview fill"),
    *routes("POST", "/feedback/", "release take-back zip"),
    *routes("POST", "/", "release/stop release/dismiss zip/stop zip/dismiss"),
    *routes("POST", "/playoff/", "start go-on stop dismiss"),
    *routes("POST", "/backup/", "start stop dismiss"),
}
ALL = FOR_ASSISTANTS | FOR_TEACHERS


class Site:
    """A class with one hand-in, and a token for each kind of person. It does no job and plays no game."""

    def __init__(self, folder, open_client):
        course = Course(LeagueFolder(folder))
        student = course.invite()["1001"]
        course.submit("1001", "first")
        self.file = course.file
        self.client = open_client(course.league)
        self.client.live.jobs.close()
        joining = {"code": course.json("invite", "--link")["code"], "name": "Åse Berg", "who": "1001"}
        claim = self.client.application.test_client().post(
            "/join", data=joining, headers={"Accept": "application/json"}
        )
        self.tokens = {
            "student": student,
            "claim": claim.json["token"],
            "assistant": staff_token(course.league, "Al", "assistant"),
            "teacher": staff_token(course.league),
        }
        self.number = self.client.live.owner_of(student).id

    def ask(self, route, role):
        method, path = route.split()
        headers = bearer(self.tokens[role]) if role in self.tokens else {}
        return self.client.open(path.replace("N", str(self.number)), method=method, headers=headers)

    def decisions_and_jobs(self):
        with open_league(LeaguePaths(self.file)) as league:
            return [fact for fact in league.ledger().facts if hasattr(fact, "by")], league.register.jobs.open()


@pytest.fixture(scope="module")
def site(tmp_path_factory, open_client):
    return Site(tmp_path_factory.mktemp("roles") / "league", open_client)


def test_every_route_has_its_role_here(site):
    found = {
        f"{method} {re.sub('<.*?>', 'N', rule.rule)}"
        for rule in site.client.application.url_map.iter_rules()
        for method in rule.methods - {"HEAD", "OPTIONS"}
        if rule.rule.startswith("/console")
    }
    assert found == ALL


@pytest.mark.parametrize(
    ("role", "closed", "status"),
    [("guest", ALL, 401), ("student", ALL, 403), ("claim", ALL, 403), ("assistant", FOR_TEACHERS, 403)],
)
def test_a_route_refuses_whoever_lacks_its_role(site, role, closed, status):
    before = site.decisions_and_jobs()
    answers = {route: site.ask(route, role) for route in closed}
    assert {route: answer.status_code for route, answer in answers.items()} == dict.fromkeys(closed, status)
    assert not [route for route, answer in answers.items() if "Berg" in answer.text]
    assert site.decisions_and_jobs() == before


@pytest.mark.parametrize(("role", "allowed"), [("assistant", FOR_ASSISTANTS), ("teacher", ALL)])
def test_a_route_lets_its_role_in_and_explains_an_empty_form(site, role, allowed):
    statuses = {route: site.ask(route, role).status_code for route in sorted(allowed)}
    assert {route: status for route, status in statuses.items() if status in (401, 403, 500)} == {}


def test_every_remedy_has_a_step_or_is_known_to_have_none():
    import arena.terminal.remedies  # noqa: F401 (It loads every kind.)

    kinds = [kind for kind in Remedy.__subclasses__() if kind.__module__.startswith("arena.")]  # Other tests add some.
    without_a_step = {kind.__name__ for kind in kinds if kind not in as_step.registry}
    for_a_bots_author = {"AllowMoreGames", "AllowMoreTime", "CheckForALeague", "ListGames"}
    for_the_machines_owner = {"ChooseOneSeed", "EraseThereToo", "HideTheReviewsCode", "LayOutALeague"}
    asked_by_a_form = {"ConfirmErasure", "LimitTheTime", "SubmitAs", "SubmitLate"}
    assert without_a_step == for_a_bots_author | for_the_machines_owner | asked_by_a_form
