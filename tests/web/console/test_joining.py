"""The class's link, the claims that come through it, and the console's page for both."""

import base64
import csv
import html
import io
import json
import re
import threading

import pytest
from playwright.sync_api import expect

from arena.config.paths import LeaguePaths
from arena.jobs.tasks import CheckHandIn, PlayTry
from arena.league import open_league
from arena.operations import class_link
from arena.operations.entrant import share_of_claims
from arena.web.server.job_runner import JobRunner
from tests.commands import command
from tests.register.helpers import ROSTER, Course, work
from tests.support import bot_of_token, wait_until
from tests.web.accessibility import accessibility_problems
from tests.web.console.desk import Desk, sign_in, staff_token
from tests.web.helpers import MARKUP_NAME, bearer, do_jobs_in_this_process, listening, upload

TOKEN = re.compile(r"arena_[0-9a-f]{40}")
JSON = {"Accept": "application/json"}
PAGE = {"Accept": "text/html"}


class Site:
    """A course with an open link, and its teacher at the console."""

    def __init__(self, course, client):
        self.course = course
        self.client = client
        self.teacher = Desk(client, staff_token(course.league))
        self.link = course.json("invite", "--link")

    def ask_to_join(self, name, who, headers=JSON):
        return self.client.post("/join", data={"code": self.link["code"], "name": name, "who": who}, headers=headers)

    def join(self, name, who):
        return self.ask_to_join(name, who).json["token"]

    def bot(self, token):
        return bot_of_token(self.course.file, token)

    def number(self, token):
        return self.client.live.owner_of(token).id

    def get(self, address, token):
        return self.client.get(address, headers=bearer(token))

    def save_draft(self, token, text):
        draft = self.get("/bench/state.json", token).json["draft"] or {}
        sent = json.dumps(draft | {"files": [{"path": "bot.py", "text": text}]}).encode()
        response = self.client.post("/bench/draft.json", data={"draft": (io.BytesIO(sent), "d")}, headers=bearer(token))
        assert response.status_code == 200

    def draft(self, token):
        return self.get("/bench/state.json", token).json["draft"]["files"][0]["text"]

    def send_try(self, token):
        data = {"bot": (io.BytesIO(work("try").encode()), "bot.py"), "against": "house:honest"}
        return self.client.post("/try", data=data, headers=bearer(token) | JSON | {"Prefer": "respond-async"})


@pytest.fixture
def site(league, open_client):
    course = Course(league)
    client = open_client(league)
    do_jobs_in_this_process(client)
    return Site(course, client)


@pytest.fixture
def idle_site(site, monkeypatch):
    """It takes uploads and tries, and leaves them in the queue."""
    monkeypatch.setattr(site.client.live.jobs, "wake", lambda: None)
    return site


def test_only_the_open_link_lets_anybody_join(site):
    first = site.link
    assert first["path"] == f"/join.html?code={first['code']}"
    assert site.course.json("invite", "--link") == first
    assert site.client.get(first["path"]).status_code == 200
    token = site.join("Ann", "1")

    second = site.course.json("invite", "--link", "--replace")
    assert site.client.get(first["path"]).status_code == 403
    assert site.ask_to_join("Bob", "2").status_code == 403
    site.link = second
    assert site.ask_to_join("Bob", "2").status_code == 200

    command("invite", site.course.file, "--close")
    for code in second["code"], "", "é":
        site.link = {"code": code}
        assert site.ask_to_join("Cid", "3").status_code == 403
    assert site.get("/bench/state.json", token).status_code == 200
    log = json.dumps(site.course.log())
    assert "link was closed" in log
    assert second["code"] not in log


def test_the_answer_is_the_same_on_the_list_and_off_it(site):
    site.course.sync()

    def seen_by(name, who):
        browser = site.client.application.test_client()
        joined = browser.post("/join", data={"code": site.link["code"], "name": name, "who": who}, headers=PAGE)
        token = TOKEN.search(joined.text)[0]
        pages = [joined.text, browser.get("/upload").text, browser.get("/bench.html").text]
        pages += [browser.post("/rename", data={"name": wish}, headers=bearer(token)).text for wish in ("1001", "9")]
        assert "yet to confirm" in pages[1]
        assert pages[-1] == pages[-2]
        return re.sub("[0-9a-f]{40,64}", "", "".join(pages).replace(site.bot(token), ""))

    assert seen_by("Åse Berg", "1001") == seen_by("No Body", "9999")


@pytest.mark.parametrize(("name", "who"), [(" ", "1"), ("Ann", "--"), ("A\x1b[2J", "1"), ("Ann", "1" * 201)])
def test_bad_details_are_refused_and_stay_in_the_form(site, name, who):
    refused = site.ask_to_join(name, who, PAGE)
    assert refused.status_code == 400
    assert f'value="{who}"' in refused.text
    assert site.ask_to_join(name, who).json["ok"] is False
    assert not site.course.entries()


def test_a_reload_makes_no_second_claim_and_staff_stay_signed_in(site):
    assert site.ask_to_join("Ann", "1", PAGE).status_code == 200
    assert site.ask_to_join("Ann", "1", PAGE).status_code == 303
    site.client.post("/sign-in", data={"token": site.teacher.token})
    assert "private window" in site.client.get(site.link["path"]).text
    assert site.ask_to_join("Tess", "2", PAGE).status_code == 403
    assert site.client.get("/console/joining.html").status_code == 200
    assert len(site.course.entries()) == 1


def test_a_claim_sees_nothing_of_its_student_until_it_is_confirmed(idle_site):
    site = idle_site
    course = site.course
    course.set(marks={"beat": {"honest": 10}})
    own_token = course.invite()["1001"]
    course.import_({"1001.py": "PRIVATE"})
    course.entrants("team", "1001", "1002")
    course.entrants("extend", "1001", "2044-03-04 23:59 UTC")
    course.entrants("comment", "1001", "PRIVATE")
    course.entrants("mark", "1001", "7", "--reason", "PRIVATE")
    site.save_draft(own_token, "PRIVATE")
    own_try = site.send_try(own_token).json["report"]
    course.run()
    claim = site.join("Åse Berg", "1001")
    command("grades", course.file, "--release")

    private = ["/upload", "/bench.html", "/bench/state.json", "/faults", "/feedback", "/feedback/games-1.html"]
    private += ["/versions/1", "/versions/1.json", f"/{own_try}", site.link["path"], "/console/joining.html"]
    secrets = re.compile("PRIVATE|Fjord|Bo Chen|ase@example|2044-03")

    def secrets_seen():
        browser = site.client.application.test_client()
        browser.post("/sign-in", data={"token": claim})
        answers = [browser.get(address, headers=headers) for address in private for headers in ({}, PAGE)]
        return {secret for answer in answers for secret in secrets.findall(answer.text)}

    assert secrets_seen() == set()
    assert site.get(f"/{own_try}", claim).status_code == 404
    for address in "/versions/1/name", "/versions/1/enter":
        assert site.client.post(address, headers=bearer(claim)).status_code == 404
    assert (
        "your own bot"
        not in site.client.post("/sign-in", data={"token": claim}).text + site.client.get("/play.html").text
    )
    assert "has not been confirmed" in course.refusal("team", "1001", site.bot(claim))

    course.entrants("confirm", "1001")
    assert secrets_seen() >= {"PRIVATE", "Fjord", "2044-03"}
    course.entrants("confirm", "1001", "--undo")
    assert secrets_seen() == set()


def test_a_claim_gets_the_same_answers_whoever_it_names(idle_site):
    site = idle_site
    course = site.course
    course.set(deadline="2020-03-02 23:59 UTC")
    course.invite()
    course.entrants("team", "1001", "1002")
    course.entrants("extend", "1001", "2044-03-04 23:59 UTC")
    course.entrants("drop", "1003")

    def answers_to(name, who):
        token = site.join(name, who)
        answers = [site.get(address, token) for address in ("/bench/state.json", "/faults", "/feedback", "/versions/1")]
        answers.append(upload(site.client, token, work("x"), Prefer="respond-async"))
        for against in "Fjord", "entered", "1001":
            data = {"bot": (io.BytesIO(b"pass"), "bot.py"), "against": against}
            answers.append(site.client.post("/try", data=data, headers=bearer(token)))
        return [(answer.status_code, answer.text.replace(site.bot(token), "")) for answer in answers]

    strangers = answers_to("No Body", "9999")
    assert answers_to("Åse Berg", "ase@example.org") == strangers
    assert answers_to("Cy Diaz", "1003") == strangers


def test_a_parted_claim_gets_no_log_of_the_students_version(site):
    own_token = site.course.invite()["1001"]
    claim = site.join("Åse Berg", "1001")
    upload(site.client, claim, work("the claim"))
    site.course.entrants("confirm", "1001")
    upload(site.client, own_token, work("PRIVATE"))
    site.course.run()
    assert "PRIVATE" in site.get("/faults", claim).text
    site.course.entrants("confirm", "1001", "--undo")
    assert "PRIVATE" not in site.get("/faults", claim).text


def test_confirming_keeps_all_and_an_undo_parts_what_the_token_handed_in(site):
    course = site.course
    own_token = course.invite()["1001"]
    site.save_draft(own_token, "her own")
    claim = site.join("Ase Berg", "ASE@example.org")
    neutral = site.bot(claim)
    site.save_draft(claim, "the claim's")
    assert upload(site.client, claim, work("before")).status_code == 200
    tried = site.send_try(claim).json["report"]

    course.entrants("confirm", neutral, "--dry-run")
    assert site.bot(claim) == neutral
    course.entrants("confirm", neutral)
    assert site.bot(claim) == site.bot(own_token) == "Fjord"
    assert (site.draft(claim), site.draft(own_token)) == ("the claim's", "her own")
    assert site.get(f"/{tried}", claim).status_code in (200, 202)
    assert course.playing() == {"Fjord.py": work("before")}
    assert upload(site.client, own_token, work("hers")).status_code == 200
    assert upload(site.client, claim, work("after")).status_code == 200
    site.save_draft(claim, "the claim's again")

    course.entrants("confirm", "1001", "--undo")
    assert (site.bot(claim), site.bot(own_token)) == (neutral, "Fjord")
    assert course.playing() == {"Fjord.py": work("hers"), f"{neutral}.py": work("after")}
    assert (site.draft(claim), site.draft(own_token)) == ("the claim's again", "her own")
    assert "was parted from them" in json.dumps(course.log("1001"))
    site.client.live.jobs.runner.drain()


def test_a_team_gets_a_claims_work_and_keeps_only_its_own_after_an_undo(site):
    course = site.course
    course.sync()
    course.entrants("team", "1001", "1002")
    claim = site.join("Bo Chen", "1002")
    neutral = site.bot(claim)
    upload(site.client, claim, work("claimed"))
    course.entrants("confirm", "--all")
    assert course.playing() == {"Fjord.py": work("claimed")}
    course.submit("1001", "the team")

    course.entrants("confirm", "1002", "--undo")
    assert course.playing() == {"Fjord.py": work("the team"), f"{neutral}.py": work("claimed")}
    entries = course.entries()
    assert [person["id"] for person in entries["Fjord"]["people"]] == ["1001", "1002"]
    assert len(entries["Fjord"]["versions"]) == len(entries[neutral]["versions"]) == 1


def test_all_takes_only_the_clear_claims(site):
    course = site.course
    more = ["Di Eng,1004", "Ed Fox,1005", "Flo Gray,1006", "Gus Hill,1007", "Hal Ito,1008"]
    course.sync(ROSTER + "".join(f"{row},,\n" for row in more))
    command("invite", course.file, "1004")
    clear = site.join("Åse", "01001")
    unclear = {
        "rival": site.join("Bo Chen", "1002"),
        "second machine": site.join("Bo Chen", "bo@example.org"),
        "typo": site.join("Cy Diaz", "1030"),
        "has a token": site.join("Di Eng", "1004"),
        "a classmate's id": site.join("Ed Fox", "1006"),
        "another name": site.join("Zed Young", "1007"),
        "stranger": site.join("New Comer", "2001"),
        "parted": site.join("Hal Ito", "1008"),
    }
    course.entrants("confirm", "1008")
    course.entrants("confirm", "1008", "--undo")
    assert "Confirmed 1 claim" in course.entrants("confirm", "--all")
    assert site.bot(clear) == "Fjord"
    assert all(site.client.live.owner_of(token).is_open_claim for token in unclear.values())
    assert "the name is that of Cy Diaz" in course.entrants("claims")

    assert "fits several" in course.refusal("confirm", "1002")
    course.entrants("confirm", site.bot(unclear["rival"]), site.bot(unclear["second machine"]))
    assert site.bot(unclear["rival"]) == site.bot(unclear["second machine"]) == "Lantern"
    assert "--as 1003" in course.refusal("confirm", "1030")
    course.entrants("confirm", "1030", "--as", "1003")
    assert course.entries()["Comet"]["people"] == [{"name": "Cy Diaz", "id": "1003", "email": "cy@example.org"}]
    assert "can't be a new student" in course.refusal("confirm", "Zed Young", "--add")
    course.entrants("confirm", "New Comer", "--add")
    assert site.client.live.owner_of(unclear["stranger"]).listed
    course.entrants("confirm", "2001", "--undo")
    named_so = [entry for entry in course.entries().values() if entry["people"][0]["name"] == "New Comer"]
    assert sorted("unconfirmed" in entry for entry in named_so) == [False, True]


def test_with_no_list_each_is_a_person_and_a_later_list_gives_nothing_away(site):
    token = site.join("Åse Berg", "1001")
    assert not site.client.live.owner_of(token).is_open_claim
    assert "No clear claim" in site.course.entrants("confirm", "--all")
    assert "1 clear claim" in site.course.sync()
    assert site.bot(token) != "Fjord"
    site.course.entrants("confirm", "--all")
    assert site.bot(token) == "Fjord"
    assert len(site.course.entries()) == 3


def test_a_claims_work_holds_the_mark_back_and_ranks_once_it_is_confirmed(site):
    course = site.course
    course.set(marks={"beat": {"honest": 10}, "rank": 10})
    course.sync()
    course.submit("1002", "bo")
    assert upload(site.client, site.join("Åse Berg", "ase@example.org"), work("claimed")).status_code == 200
    site.join("Cy Diaz", "1003")
    course.run()
    command("final", course.file, "-j", 1)

    def rows():
        return {row["name"]: row for row in course.json("grades")["entrants"]}

    before = rows()
    assert list(before) == ["Åse Berg", "Bo Chen", "Cy Diaz"]
    assert before["Åse Berg"]["mark"] is None
    assert "unconfirmed claim" in before["Åse Berg"]["questions"][0]
    assert before["Cy Diaz"]["mark"] == 0
    assert "entrants confirm" in command("grades", course.file).stderr
    command("report", course.file)
    public = [path.read_text() for path in (course.league.results / "site").rglob("*.html")]
    public += [site.client.get(address).text for address in ("/", "/status.json", "/standings.json")]
    assert not re.search("Berg|ase@example", "".join(public))

    course.entrants("confirm", "--all")
    after = rows()
    assert after["Åse Berg"]["questions"] == []
    assert after["Åse Berg"]["mark"] == after["Bo Chen"]["mark"] > 0  # They play alike, so each has half for its rank.
    assert after["Bo Chen"]["mark"] == before["Bo Chen"]["mark"] - 5


def test_work_from_a_claim_that_fits_nobody_holds_back_those_who_have_none(site):
    course = site.course
    course.set(marks={"sound": 10})
    course.sync()
    course.submit("1002", "bo")
    assert upload(site.client, site.join("Xy Zz", "9999"), work("mistyped")).status_code == 200
    course.run()
    assert course.grades("mark") == [None, 10, None]
    course.entrants("reject", "--strangers")
    course.run()
    assert course.grades("mark") == [0, 10, 0]


def test_a_full_link_has_room_again_once_strangers_are_rejected(site, monkeypatch):
    monkeypatch.setattr(class_link, "MOST_WITHOUT_A_LIST", 2)
    monkeypatch.setattr(class_link, "SPARE_CLAIMS", 1)
    strangers = [site.join("Script", "1"), site.join("Script", "2")]
    assert site.ask_to_join("Script", "3").status_code == 429
    site.course.sync()
    student = site.join("Bo Chen", "1002")
    strangers.append(site.join("Script", "3"))
    assert site.ask_to_join("Åse Berg", "1001").status_code == 429
    assert "Nobody else can join" in site.teacher.page("console/joining.html")

    site.course.entrants("reject", "--strangers")
    assert [site.bot(token) for token in strangers] == [None, None, None]
    assert site.bot(student)
    assert len(site.course.entries()) == 4
    assert site.ask_to_join("Åse Berg", "1001").status_code == 200
    site.course.entrants("reject", "2", "--undo")
    assert site.bot(strangers[1])


def test_all_open_claims_have_one_share_of_the_server(idle_site, monkeypatch):
    site = idle_site
    monkeypatch.setattr(share_of_claims, "MOST_OPEN_TRIES", 2)
    monkeypatch.setattr(share_of_claims, "QUOTAS", 0)
    student = site.course.invite()["1001"]
    claims = [site.join("Script", str(number)) for number in range(9)]
    tokens = [*claims[:3], student]
    assert [site.send_try(token).status_code for token in tokens] == [202, 202, 429, 202]
    uploads = [upload(site.client, token, work("x"), Prefer="respond-async") for token in tokens]
    assert [response.status_code for response in uploads] == [202, 403, 403, 202]
    shares = {share_of_claims.share_of_connections(site.client.live.owner_of(token)) for token in claims}
    assert shares <= set(range(-8, 0))


def test_claims_have_one_bound_on_waiting_checks_but_each_can_hand_in(idle_site, monkeypatch):
    site = idle_site
    monkeypatch.setattr(share_of_claims, "MOST_OPEN_CHECKS", 2)
    student = site.course.invite()["1001"]
    script = site.join("Script", "1")
    newcomer = site.join("Bo Chen", "1002")
    tokens = [script, script, script, newcomer, newcomer, student, student]
    uploads = [upload(site.client, token, work("x"), Prefer="respond-async") for token in tokens]
    assert [response.status_code for response in uploads] == [202, 202, 429, 202, 429, 202, 202]


def test_the_class_goes_before_claims_and_never_waits_for_them(idle_site):
    site = idle_site
    runner = site.client.live.jobs.runner
    runner.cores = 1
    tokens = site.course.invite()
    claims = [site.join("Script", "1"), site.join("Script", "2"), site.join("Cy Diaz", "1003")]
    started = []
    may_end = threading.Event()

    def hold(order, listener, task, called_off):
        started.append(task)
        assert may_end.wait(60)

    def places():
        return [activity.name for activity in site.client.live.activities() if activity.state == "checking"]

    runner.place = hold
    for claim in claims:
        upload(site.client, claim, work("x"), Prefer="respond-async")
    try:
        JobRunner.wake(site.client.live.jobs)
        wait_until(lambda: len(started) == 1)  # The first claim's check has the only core, and keeps it.
        site.send_try(claims[0])
        assert site.send_try(tokens["1001"]).json["place"] in (0, 1)
        wait_until(lambda: len(started) == 2)
        upload(site.client, tokens["1001"], work("x"), Prefer="respond-async")
        wait_until(lambda: len(started) == 3)
        assert [type(task) for task in started] == [CheckHandIn, PlayTry, CheckHandIn]

        upload(site.client, tokens["1002"], work("x"), Prefer="respond-async")
        assert places()[2:] == ["Lantern", site.bot(claims[1]), site.bot(claims[2])]
        site.course.entrants("confirm", "1003")
        assert places()[2:] == ["Comet", "Lantern", site.bot(claims[1])]
        assert len(started) == 3
    finally:
        runner.stop()
        may_end.set()
        runner.wait_until(lambda: not runner.running())


def test_the_next_assignment_and_a_backup_keep_claims_as_they_are(site, tmp_path):
    course = site.course
    course.sync()
    confirmed = site.join("Åse Berg", "1001")
    course.entrants("confirm", "--all")
    waiting = site.join("Bo Chen", "1002")
    parted = site.join("Cy Diaz", "1003")
    course.entrants("confirm", "1003")
    course.entrants("confirm", "1003", "--undo")
    rejected = site.join("Script", "7")
    course.entrants("reject", "7")
    following = course.file.with_name("next.yaml")
    command("next", course.file, following)
    command("backup", course.file, tmp_path / "backup.zip")
    command("restore", tmp_path / "backup.zip", tmp_path / "restored")
    restored = tmp_path / "restored" / "tournaments" / "cup.yaml"

    for file in following, restored:
        assert [bot_of_token(file, token) for token in (confirmed, waiting, rejected)] == [
            "Fjord",
            site.bot(waiting),
            None,
        ]
        command("entrants", "confirm", file, "--all")
        assert bot_of_token(file, waiting) == "Lantern"
        assert bot_of_token(file, parted) != "Comet"
        assert "Cy Diaz" in command("entrants", "log", file).stdout
    with open_league(LeaguePaths(restored)) as league:
        assert class_link.present_link(league).code == site.link["code"]


def test_erasing_a_student_erases_the_claims_in_their_name(site):
    course = site.course
    course.sync()
    parted = site.join("Åse Berg", "1001")
    assert upload(site.client, parted, work("PRIVATE")).status_code == 200
    course.entrants("confirm", "1001")
    course.entrants("confirm", "1001", "--undo")
    course.entrants("reject", "1001")
    confirmed = site.join("Ms Berg", "ase@example.org")
    course.entrants("confirm", "1001")
    waiting = site.join("A Berg", "1001")
    other = site.join("Bo Chen", "1002")

    assert "claims in their name" in course.refusal("erase", "1001")
    course.entrants("erase", "1001", "--yes")
    assert [site.bot(token) for token in (parted, confirmed, waiting)] == [None, None, None]
    assert site.bot(other)
    assert not re.search(b"Berg|ase@example|PRIVATE", (course.league.results / "register.sqlite").read_bytes())
    assert "Berg" not in site.teacher.page("console/joining.html") + site.teacher.page("console/log.html")


def test_staff_come_and_go_by_command(site):
    token = command("invite", site.course.file, "Al Moss", "--role", "assistant").stdout.strip()
    assistant = Desk(site.client, token)
    assistant.page("console/staff.html")
    assistant.page("console/joining.html", 403)
    assert not site.course.entries()
    command("invite", site.course.file, "Al Moss", "--remove")
    assistant.page("console/staff.html", 401)


def test_the_console_settles_claims(site):
    teacher = site.teacher
    teacher.send("console/joining/class-list", list=("class.csv", ROSTER.encode()))
    assert not site.course.entries()
    teacher.send("console/joining/class-list", list=("class.csv", ROSTER.encode()), accept="yes")
    seen = site.join("Åse Berg", "1001")
    unseen = site.join("Bo Chen", "1002")
    stranger = site.join(MARKUP_NAME, MARKUP_NAME)
    site.join(MARKUP_NAME, "1003")
    number = site.number(stranger)
    page = teacher.page("console/joining.html")
    assert MARKUP_NAME not in page
    assert MARKUP_NAME in html.unescape(page)

    teacher.send("console/joining/confirm-clear", claims=site.number(seen))
    assert site.bot(seen) == "Fjord"
    assert site.bot(unseen) != "Lantern"
    assert teacher.send("console/joining/confirm", 400, claims=number, who="Nobody")["field"] == "who"
    teacher.send("console/joining/confirm", claims=number, who="Cy Diaz", accept="yes")
    assert site.bot(stranger) == "Comet"
    assert "no longer open" in teacher.send("console/joining/reject", 400, claims=number, accept="yes")["message"]
    teacher.send("console/joining/undo", claims=number, accept="yes")
    assert MARKUP_NAME not in teacher.send("console/joining/reject", claims=number, accept="yes")["html"]
    assert site.bot(stranger) is None
    teacher.send("console/joining/bring-back", claims=number)
    teacher.send("console/joining/add", claims=number, accept="yes")
    assert site.client.live.owner_of(stranger).listed
    assert MARKUP_NAME not in teacher.page("console/joining.html")


def test_the_console_gives_tokens_for_a_mail_merge_and_a_guest(site):
    def download(**fields):
        sheet = base64.b64decode(site.teacher.send("console/joining/tokens", **fields)["download"]["base64"])
        return {row["id"]: row["token"] for row in csv.DictReader(io.StringIO(sheet.decode("utf-8-sig")))}

    site.teacher.send("console/joining/tokens", 400)
    site.course.sync()
    joined = site.join("Åse Berg", "1001")
    site.course.entrants("confirm", "--all")
    tokens = download()
    assert [site.bot(token) for token in tokens.values()] == ["Lantern", "Comet"]
    site.teacher.send("console/joining/guest", 400, name="Lantern")
    site.teacher.send("console/joining/tokens", replace="yes")
    assert site.bot(tokens["1002"]) == "Lantern"
    assert len(download(replace="yes", accept="yes")) == 3
    assert site.bot(joined) is None
    assert site.bot(TOKEN.search(site.teacher.send("console/joining/guest", name="Rusty")["html"])[0]) == "Rusty"


def test_from_a_dropped_list_to_a_confirmed_student_in_a_browser(idle_site, page, browser):
    site = idle_site
    sheet = list(b"name,id\n" + "Иван Петров,1001".encode("cp1251"))
    with listening(site.client) as address:
        sign_in(page, address, site.teacher.token, "console/joining.html")
        encoding = page.get_by_label("The list's encoding")
        expect(encoding).to_be_hidden()
        dragged = page.evaluate_handle(
            """(bytes) => {
                const dragged = new DataTransfer();
                dragged.items.add(new File([Uint8Array.from(bytes)], "class.csv"));
                return dragged;
            }""",
            sheet,
        )
        page.dispatch_event(".drop-zone", "drop", {"dataTransfer": dragged})
        encoding.select_option(label="Cyrillic")
        page.get_by_role("button", name="See what would change").click()
        expect(page.locator("#dialog")).to_contain_text("Иван Петров")
        page.get_by_role("button", name="Accept the list").click()
        expect(page.locator("#class-list")).to_contain_text("has 1 student")

        student = browser.new_page()
        student.goto(page.locator("#link a").inner_text())
        student.get_by_label("Your name").fill("Иван Петров")
        student.get_by_label("Your student id").fill("1001")
        student.keyboard.press("Enter")
        expect(student.locator(".to-copy")).to_contain_text("arena_")
        student.get_by_role("link", name="Your bot").click()
        expect(student.locator("#claim-waits")).to_be_visible()

        site.join("No Body", "7")
        expect(page.locator("#strangers")).to_be_visible()
        assert not accessibility_problems(page)
        page.get_by_role("button", name="Confirm 1 clear claim").click()
        expect(student.locator("#claim-waits")).to_be_hidden()
        student.close()
