"""The first teacher's link, the staff, and what all of the console's forms share."""

import re

import pytest
from playwright.sync_api import expect

from arena.config.paths import LeaguePaths
from arena.league import open_league
from arena.operations import people
from arena.operations.conflicts import ChangedMeanwhile
from arena.operations.staff import invite_staff, list_staff
from arena.web.server.console.first_teacher import first_link
from tests.commands import command
from tests.support import arena
from tests.web.accessibility import accessibility_problems
from tests.web.console.desk import Desk, sign_in, staff_token
from tests.web.helpers import MARKUP_NAME, bearer, listening, upload

TOKEN = re.compile(r"arena_[0-9a-f]{40}")


@pytest.fixture
def client(league, open_client):
    return open_client(league.write())


@pytest.fixture
def teacher(league, client):
    return Desk(client, staff_token(league))


def test_the_first_link_makes_one_teacher_and_then_stops_working(client):
    link = f"/{first_link(client.live)}"
    assert client.get(f"{link}x").status_code == 403
    assert client.post("/welcome.html", data={"name": "Mallory"}).status_code == 403
    assert client.get(link).status_code == 200
    assert "Give a name" in client.post(link, data={"name": " "}).text

    welcome = client.post(link, data={"name": "Tess"})
    assert "Tess, teacher" in client.get("/console/staff.html").text
    assert first_link(client.live) is None
    other_browser = client.application.test_client()
    assert other_browser.post(link, data={"name": "Mallory"}).status_code == 403
    assert "Mallory" not in Desk(other_browser, TOKEN.search(welcome.text)[0]).page("console/staff.html")


def test_a_teacher_invites_and_removes_staff_and_the_log_names_who(client, teacher):
    answer = teacher.send("console/staff/invite", name="Al", role="assistant")
    assistant = Desk(client, TOKEN.search(answer["html"])[0])
    assert "Al, assistant" in assistant.page("console/staff.html")
    assert teacher.send("console/staff/invite", 400, name="AL", role="teacher")["field"] == "name"

    assert teacher.send("console/staff/remove", name="Al")["accept"] == "Remove"
    assistant.page("console/staff.html")
    teacher.send("console/staff/remove", name="Al", accept="yes")
    assistant.page("console/staff.html", 401)
    assert re.search(r"Tess Teacher</td><td>Al</td><td[^>]*>Taken off the staff", teacher.page("console/log.html"))


def test_the_last_teacher_stays(teacher):
    assert "only teacher" in teacher.send("console/staff/remove", 400, name="Tess Teacher", accept="yes")["message"]
    teacher.send("console/staff/token", 400, name="Tess Teacher", role="assistant", accept="yes")
    teacher.page("console/staff.html")


def test_a_new_token_ends_the_old_one(client, teacher):
    answer = teacher.send("console/staff/token", name="Tess Teacher", role="teacher", accept="yes")
    teacher.page("console/staff.html", 401)
    Desk(client, TOKEN.search(answer["html"])[0]).page("console/staff.html")


def test_the_first_link_never_works_again(league, client):
    link = f"/{first_link(client.live)}"
    teacher = Desk(client, TOKEN.search(client.post(link, data={"name": "Tess"}).text)[0])
    with open_league(LeaguePaths(league.file)) as opened:
        invite_staff(opened, "Bea", "teacher", replace=False)  # Her token is never handed out.
    assert "only teacher" in teacher.send("console/staff/remove", 400, name="Tess", accept="yes")["message"]
    assert client.application.test_client().post(link, data={"name": "Tess"}).status_code == 403


def test_whoever_is_removed_stays_out(league, client, teacher):
    token = staff_token(league, "Al", "teacher")
    number = client.live.owner_of(token).id
    browser = client.application.test_client()
    browser.post("/sign-in", data={"token": token})
    proof = re.search(r'name="proof" value="(\w+)"', browser.get("/console/staff.html").text)[1]
    teacher.send("console/staff/remove", name="Al", accept="yes")

    teacher.send("console/staff/token", 400, name="Al", role="teacher", accept="yes")  # from a page that was open
    teacher.send("console/students/drop", 400, student=number, undo="yes")
    teacher.send("console/joining/bring-back", 400, claims=number)
    teacher.send("console/staff/invite", name="Al", role="assistant")
    assert browser.get("/console.html").status_code == 401
    fields = {"name": "Al again", "role": "teacher", "proof": proof}
    assert browser.post("/console/staff/invite", data=fields).status_code == 401
    Desk(client, token).page("console.html", 401)


def test_the_console_asks_a_new_browser_to_sign_in(client, teacher):
    response = client.application.test_client().get("/console.html", headers={"Accept": "text/html"})
    assert response.status_code == 401
    assert ">Sign in</h1>" in response.text
    assert "This needs your token" in response.text


def test_a_teacher_who_is_made_an_assistant_loses_the_old_token(league, client, teacher):
    before = Desk(client, staff_token(league, "Al", "teacher"))
    answer = teacher.send("console/staff/token", name="Al", role="assistant", accept="yes")
    before.page("console/staff.html", 401)
    Desk(client, TOKEN.search(answer["html"])[0]).page("console/settings.html", 403)


def test_removing_somebody_names_the_ways_in_that_they_may_still_have(league, client, teacher):
    al = Desk(client, staff_token(league, "Al", "teacher"))
    for bot in "Fjord", "Glacier":
        al.send("console/joining/guest", name=bot)
    al.send("console/staff/invite", name="Bea", role="teacher")
    teacher.send("console/students/token", who="Glacier", accept="yes")
    command("next", league.file, league.file.with_name("second.yaml"))
    message = teacher.send("console/staff/remove", name="Al")["message"]
    assert "made for Bea and Fjord, and those still work" in message
    assert "still on the staff of second.yaml" in message


def test_an_assistant_gets_no_token_of_staff_or_of_a_claim_and_no_link(league, client, teacher):
    assistant = Desk(client, staff_token(league, "Al", "assistant"))
    teacher.send("console/joining/class-list", list=("class.csv", b"name,id\nTess Teacher,1001\n"), accept="yes")
    teacher.send("console/joining/link")
    code = re.search(r"code=(\w+)", teacher.page("console/joining.html"))[1]
    joined = client.post("/join", data={"code": code, "name": "Tess Teacher", "who": "1001"})
    claim = client.live.owner_of(joined.text.strip())
    for person in client.live.owner_of(teacher.token), client.live.owner_of(assistant.token), claim:
        assistant.send("console/students/token", 400, student=person.id, accept="yes")

    answer = assistant.send("console/students/token", who="Tess Teacher", role="teacher", accept="yes")
    Desk(client, TOKEN.search(answer["html"])[0]).page("console.html", 403)  # It is her namesake's, in the class.
    teacher.send("console/joining/confirm", 400, claims=claim.id, student=client.live.owner_of(teacher.token).id)
    for address in "console.html", "console/log.html", "console/staff.html", f"console/students/{claim.id}.html":
        assert code not in assistant.page(address)


def test_staff_are_no_entrants(league, client, teacher):
    assert upload(client, teacher.token, "print()").status_code == 403
    for address in "bench.html", "bench/state.json", "faults", "feedback":
        assert client.get(f"/{address}", headers=bearer(teacher.token)).status_code == 403
    assert "Nobody has entered" in arena("entrants", "list", league.file).stdout


def test_a_form_that_relies_on_the_cookie_needs_its_proof(client, teacher):
    assert client.post("/sign-in", data={"token": teacher.token}).location == "console.html"
    fields = {"name": "Al", "role": "teacher"}
    assert client.post("/console/staff/invite", data=fields).status_code == 403
    proof = re.search(r'name="proof" value="(\w+)"', client.get("/console/staff.html").text)[1]
    assert client.post("/console/staff/invite", data=fields | {"proof": proof}).status_code == 200


def test_the_second_of_two_who_change_one_thing_is_told(league, client, teacher):
    client.invite("Fjord")
    client.invite("Glacier")
    staff_token(league, "Al", "assistant")
    paths = LeaguePaths(league.file)
    with open_league(paths) as opened:
        tess, al = list_staff(opened)
        seen = opened.register.head().last_fact
    with open_league(paths, al.id) as opened:
        people.comment(opened, "Fjord", "Al's words")
    with open_league(paths, tess.id) as opened:
        opened.last_fact_seen = seen
        with pytest.raises(ChangedMeanwhile, match=r"Al changed this .* Comment: Al's words"):
            people.comment(opened, "Fjord", "Tess's words")
        assert opened.ledger().entry_named("Fjord").people[0].comment.text == "Al's words"
        people.comment(opened, "Glacier", "another student")
        people.comment(opened, "Glacier", "her own second thought")
        people.rename(opened, "Fjord", "Another thing")


def test_forms_in_a_browser(client, teacher, page):
    with listening(client) as site:
        sign_in(page, site, teacher.token, "console/staff.html")
        name = page.get_by_label("Their name")
        name.fill("tess teacher")
        name.press("Enter")
        expect(name).to_have_accessible_description(re.compile("is a teacher already"))
        expect(name).to_have_value("tess teacher")
        assert not accessibility_problems(page)

        name.fill(MARKUP_NAME)
        name.press("Enter")
        expect(page.locator("#dialog")).to_contain_text(f"{site}console.html")
        assert not accessibility_problems(page)
        page.keyboard.press("Escape")
        expect(page.locator("#staff")).to_contain_text(MARKUP_NAME)
        expect(name).to_have_value("")

        page.get_by_role("button", name=f"Remove {MARKUP_NAME}").click()
        page.locator("#dialog").get_by_role("button", name="Remove").click()
        expect(page.locator("#news")).to_contain_text("is no longer on the staff")
        expect(page.locator("#staff")).not_to_contain_text(MARKUP_NAME)

        news = page.locator("#news").bounding_box()
        assert news["y"] + news["height"] <= page.locator("main").bounding_box()["y"]  # It covers nothing.

        page.get_by_role("link", name="Rules").click()
        page.get_by_role("link", name="Console", exact=True).click()
        page.get_by_role("link", name="Staff").click()
        expect(page.get_by_label("Their name")).to_be_visible()

        page.context.clear_cookies()  # as signing out in another tab does
        expect(page.get_by_label("Token")).to_be_visible()
        expect(page.locator("body")).not_to_contain_text("Tess")
        assert not page.request.get(f"{site}status.json").json()["is_staff"]
        expect(page.get_by_role("link", name="Console", exact=True)).to_be_hidden()
