"""Where the marks have a price for late work, the site takes it, and first says what it costs."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.register.helpers import Course, work
from tests.web.helpers import bearer, listening, upload

MARKS = {"sound": 100, "late_per_day": "10%"}
COST = "2 days late, which takes 20% off its mark."
TIMELY = "The last version that came on time still counts if it earns more."
PASSED = datetime.now(UTC) - timedelta(hours=30)
DEADLINE = f"{PASSED:%Y-%m-%d %H:%M} UTC"


@pytest.fixture
def course(league):
    course = Course(league)
    course.set(deadline=DEADLINE, marks=MARKS)
    return course


@pytest.fixture
def client(course, open_client):
    client = open_client(course.league)
    client.token = course.invite()["1001"]
    client.post("/sign-in", data={"token": client.token})
    return client


def versions(course):
    return [(version["late"], version["playing"]) for version in course.entries()["Fjord"]["versions"]]


def test_the_cost_is_said_beforehand_on_the_receipt_and_in_the_report(course, client):
    assert COST in client.application.test_client().get("/upload").text
    assert TIMELY not in client.get("/upload").text
    assert "late" not in upload(client, client.token, work(1), at=PASSED - timedelta(hours=1)).text

    page = client.get("/upload").text
    assert f"{COST} {TIMELY}" in page and 'id="upload"' in page
    state = client.get("/bench/state.json").json
    assert state["closed"] is None and f"{COST} {TIMELY}" in state["late"]

    receipt = upload(client, client.token, work(2), Prefer="respond-async")
    assert receipt.status_code == 202 and f"{COST} {TIMELY}" in receipt.text
    answer = upload(client, client.token, work(3))
    assert answer.status_code == 200 and f"It counts as late: it is {COST} {TIMELY}" in answer.text
    assert versions(course)[-1] == (True, True)

    report = f"/reports/{receipt.location.rpartition('/')[2]}"
    assert COST in client.get(report).text
    course.entrants("extend", "1001", "2099-01-01 12:00 UTC")
    assert "late" not in client.get(report).text
    assert 'id="late"' not in client.get("/upload").text


def test_the_cost_is_never_more_than_the_whole_mark(course, client):
    course.set(deadline=DEADLINE, marks=MARKS | {"late_per_day": "60%"})
    assert "takes 100% off" in client.get("/upload").text


def test_with_no_price_it_is_kept_and_counts_once_there_is_one(course, client):
    course.set(deadline=DEADLINE, marks={"sound": 100})
    answer = upload(client, client.token, work(1))
    assert answer.status_code == 403 and "is kept" in answer.text
    course.run()
    assert versions(course) == [(True, False)]

    course.set(deadline=DEADLINE, marks=MARKS)
    course.run()
    assert versions(course) == [(True, True)]
    assert course.grades("mark")[0] == 80


def test_going_back_to_a_timely_version_costs_nothing(course, client):
    upload(client, client.token, work(1), at=PASSED - timedelta(hours=1))
    upload(client, client.token, work(2))
    assert client.post("/versions/1/enter", headers=bearer(client.token)).status_code == 202
    course.run()
    assert versions(course) == [(False, True), (True, False)]


def test_the_workbench_asks_before_it_enters_late_work(course, client, page):
    with listening(client) as address:
        page.goto(f"{address}bench.html")
        page.fill("[name=token]", client.token)
        page.press("[name=token]", "Enter")
        assert COST in page.wait_for_selector("#late").inner_text()
        page.click("#enter")
        assert COST in page.wait_for_selector("dialog[open]").inner_text()
        assert course.log("1001")[-1]["kind"] != "hand_in"
        page.click("dialog[open] >> text=Enter it late")
        page.wait_for_selector("#outcome.good")
        assert COST in page.inner_text("#outcome")
