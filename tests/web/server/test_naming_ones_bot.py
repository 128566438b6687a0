"""A student chooses their bot's public name on their own page."""

import re

import pytest

from arena.operations.entrant.bot_name import MOST_RENAMES
from tests.register.helpers import DEADLINE, Course
from tests.web.helpers import bearer, listening


@pytest.fixture
def course(league):
    return Course(league)


@pytest.fixture
def client(course, open_client):
    client = open_client(course.league)
    client.token = course.invite()["1001"]
    return client


def rename(client, name):
    return client.post("/rename", data={"name": name}, headers=bearer(client.token))


def test_a_rename_needs_the_forms_proof_and_is_logged_under_the_students_name(course, client):
    course.submit("Fjord", 1)
    assert client.post("/rename", data={"name": "Glacier"}).status_code == 401
    client.post("/sign-in", data={"token": client.token})
    assert client.post("/rename", data={"name": "Glacier"}).status_code == 403

    proof = re.search(r'name="proof" value="(\w+)"', client.get("/upload").text)[1]
    answer = client.post("/rename", data={"name": " Glacier  II ", "proof": proof}, headers={"Accept": "text/html"})
    assert (answer.status_code, answer.location) == (303, "upload")
    assert set(course.playing()) == {"Glacier II.py"}
    event = course.log("1001")[-1]
    assert (event["by"], event["kind"]) == ("Åse Berg (1001)", "rename")

    course.sync()
    assert "Glacier II" in course.entries()


def test_a_name_that_means_somebody_else_is_refused_without_saying_whom(course, client):
    course.entrants("rename", "Comet", "Meteor")
    for name in "lantern", "Comet", "honest", "champion", "Chen, Bo", "1002", "bo@example.org":
        answer = rename(client, name)
        assert (answer.status_code, answer.text) == (400, f"The name '{name}' is not available. Choose another.\n")
    for name in "", "a/b", ".hidden", "x" * 65, "bell\a", "__pycache__":
        assert rename(client, name).status_code == 400
    assert list(course.entries()) == ["Fjord", "Lantern", "Meteor"]
    assert [rename(client, name).status_code for name in ("Åse Berg", "FJORD")] == [200, 200]


def test_renames_are_bounded_and_end_at_ones_own_deadline(course, client):
    course.set(deadline=DEADLINE, marks={"sound": 10, "late_per_day": "10%"})
    client.post("/sign-in", data={"token": client.token})
    assert 'id="rename"' not in client.get("/upload").text
    assert rename(client, "Glacier").status_code == 403

    course.entrants("extend", "1001", "2099-01-01 12:00 UTC")
    statuses = [rename(client, f"Glacier {number}").status_code for number in range(MOST_RENAMES + 1)]
    assert statuses == [*[200] * MOST_RENAMES, 403]
    course.entrants("rename", "1001", "Fjord")


def test_the_form_works_in_a_browser(client, page):
    with listening(client) as address:
        page.goto(f"{address}upload")
        page.fill("#sign-in [name=token]", client.token)
        page.click("#sign-in button")
        page.fill("#rename [name=name]", "<b>Glacier")
        page.click("#rename button")
        page.wait_for_selector("h1:text-is('<b>Glacier')")
