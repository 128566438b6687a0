"""A student's page, the pages under it, and what staff decide there."""

import html
import io
import re
import threading
import zipfile
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from arena.config.paths import LeaguePaths
from arena.course import remedies
from arena.course.checking import uploaded_program
from arena.course.marks import grading
from arena.course.people.details import Details
from arena.jobs import queue
from arena.league import open_league
from arena.league.serving import ServingLock
from arena.operations import erasing, marking, people
from arena.program import File
from arena.register import drafts, placing
from arena.register.change import now
from arena.register.ledger.facts import Checked, Described, HandIn
from arena.register.programs import digest_of
from arena.register.storage.files import SentFile
from arena.store.writer import someone_waits_for
from arena.web.server.console import latest_marks
from arena.web.server.console.steps import as_step
from arena.web.server.console.students import differences, listings
from tests.support import raw_bot, wait_until
from tests.web.accessibility import accessibility_problems
from tests.web.console.desk import Desk, sign_in, staff_token
from tests.web.helpers import MARKUP_NAME, bearer, listening

TOKEN = re.compile(r"arena_[0-9a-f]{40}")
ON_TIME = datetime(2020, 3, 1, 12, tzinfo=UTC)
LATE = datetime(2020, 3, 3, 12, tzinfo=UTC)
MARKS = {"sound": 40, "rank": 60, "late_per_day": 0.1}


class Course:
    """Ada, Bo and a student whose name is markup, after their deadline."""

    def __init__(self, league, open_client):
        self.league = league.write(deadline="2020-03-01 23:59 Europe/Oslo", marks=MARKS, games=2)
        with self.opened() as opened:
            people.sync(opened, [Details("Ada Lee", ("1",)), Details("Bo Eng", ("2",)), Details(MARKUP_NAME, ("3",))])
            self.ada, self.bo, self.markup = [person.id for person in opened.ledger().people()]
        self.client = open_client(league)
        self.teacher = Desk(self.client, staff_token(league))

    def opened(self):
        return open_league(LeaguePaths(self.league.file))

    def hand_in(self, student, files, arrived=ON_TIME, outcome="accepted"):
        """Store work as if it had been uploaded and checked, and give its id."""
        with self.opened() as opened, opened.changing("upload") as change:
            kept = change.register.files
            sent = [kept.keep(SentFile.of(name, text.encode())) for name, text in files.items()]
            hand_in = HandIn(senders=(student,), source="site", arrived=arrived, timing="at")
            hand_in = change.add_hand_in(hand_in, sent, ", ".join(files))
            check = Checked(hand_in=hand_in.id, outcome=outcome)
            if outcome == "accepted":
                program = uploaded_program(kept.read(sent))
                stored = kept.keep_program(program)
                check = Checked(hand_in=hand_in.id, outcome=outcome, digest=digest_of(program), program=stored)
            change.attach_report(change.add(check), f"It was {outcome}.", f"It printed {MARKUP_NAME}")
        return hand_in.id

    def page(self, student, rest=".html", status=200):
        return self.teacher.page(f"console/students/{student}{rest}", status)

    def do(self, action, student, status=200, **fields):
        return self.teacher.send(f"console/students/{action}", status, student=student, **fields)

    def work(self, student):
        with self.opened() as opened:
            return opened.work(opened.ledger().everyone[student].entry)


@pytest.fixture
def course(league, open_client):
    return Course(league, open_client)


def words_of(page):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", page)).split())


def bot(remark):
    return {"bot.py": raw_bot(before=f"# {remark}")}


def test_pages_work_with_no_work_and_for_an_open_claim(course):
    with course.opened() as opened, opened.changing("join") as change:
        claim = placing.enrol(change, "claim")
        change.add(Described(person=claim.id, name="Cy"))
        placing.give_an_entry(change, claim, "Comet", "typed")
    assert "has not been confirmed" in course.page(claim.id)
    assert "Nothing has been handed in" in course.page(course.ada)
    assert "no games" in course.page(course.ada, "/games.html")
    assert "saved no draft" in course.page(course.ada, "/workbench.html")
    course.page(10**6, status=404)


def test_source_reports_differences_and_downloads_stay_text(course):
    student = course.markup
    first = course.hand_in(student, bot("first"))
    second = course.hand_in(student, bot(MARKUP_NAME))
    refused = course.hand_in(student, {f"{MARKUP_NAME}.html": MARKUP_NAME, "../data.bin": "\0"}, outcome="refused")
    course.do("comment", student, text=f"</textarea>{MARKUP_NAME}")
    with course.opened() as opened, opened.register.transaction():
        draft = drafts.Draft([drafts.TextFile(f"{MARKUP_NAME}.py", f"'{MARKUP_NAME}'")])
        drafts.save(opened.register, opened.ledger().everyone[student], draft, now())

    changes = f"/differences.html?old={first}&new={second}"
    for rest in ".html", f"/hand-ins/{second}.html", f"/hand-ins/{refused}.html", changes, "/workbench.html":
        assert "<img src=x" not in course.page(student, rest)
    assert "<img src=x" not in course.page(course.ada)
    assert f'<span class="remark"># {html.escape(MARKUP_NAME)}' in course.page(student, f"/hand-ins/{second}.html")
    assert "It isn't text" in course.page(student, f"/hand-ins/{refused}.html")
    assert f"'{MARKUP_NAME}'" in words_of(course.page(student, "/workbench.html"))
    assert re.search(rf"\d−# first \d+\+# {re.escape(MARKUP_NAME)}", words_of(course.page(student, changes)))  # noqa: RUF001

    address = f"/console/students/{student}/hand-ins/{refused}/download"
    download = course.client.get(address, headers=bearer(course.teacher.token))
    assert download.headers["Content-Disposition"].startswith("attachment")
    assert "data.bin" in zipfile.ZipFile(io.BytesIO(download.data)).namelist()
    assert "# first" in course.page(student, f"/hand-ins/{first}/download")
    course.page(course.ada, f"/hand-ins/{first}/download", 404)


def test_huge_files_are_cut_and_slow_ones_are_still_whole(monkeypatch):
    files = [File("a.py", False, b"x = 1\r\n" * 40_000), File("b.py", False, b"y = '\x1b'")]
    first, second = listings.listings_of(files)
    assert (len(first.lines), first.is_cut, second.lines) == (listings.MOST_LINES, True, None)
    for seconds in 60, -1:
        monkeypatch.setattr(listings, "_MOST_SECONDS", seconds)
        (line,) = listings.listings_of(files, "b.py")[1].lines
        assert "".join(piece.text for piece in line) == r"y = '\x1b'"

    monkeypatch.setattr(differences, "_MOST_SECONDS", -1)
    (found,) = differences.differences_between([File("a", False, b"1\n2")], [File("b", False, b"1\n3")])
    assert [line.kind for line in found.stretches[0]] == ["removed", "removed", "added", "added"]


def test_each_decision_and_its_undo(course):
    ada = course.ada
    course.hand_in(ada, bot("timely"))
    course.hand_in(ada, bot("late"), LATE)

    course.do("extend", ada, time="2020-03-04T23:59", zone="Europe/Oslo")
    assert not course.work(ada).playing.is_late
    assert "until 2020-03-04 23:59 Europe/Oslo" in course.page(ada)
    course.do("extend", ada, undo="yes")
    assert course.work(ada).playing.is_late
    course.do("excuse", ada)
    assert not course.work(ada).playing.is_late
    course.do("excuse", ada, undo="yes")
    assert course.work(ada).playing.is_late

    course.do("withdraw", ada)
    assert course.work(ada).playing, "That was only a preview."
    course.do("withdraw", ada, accept="yes")
    assert not course.work(ada).playing
    course.do("use", ada, version=1)
    assert course.work(ada).playing.number == 1

    course.do("mark", ada, points="87,5", reason="An oral exam.")
    assert "Mark 87.5 of 100" in words_of(course.page(ada))
    course.do("mark", ada, undo="yes")
    assert "Mark None yet" in words_of(course.page(ada))

    old_name = course.work(ada).entry.name
    course.do("rename", ada, name="Glacier")
    assert f"Go back to {old_name}" in course.page(ada)
    course.do("team", course.bo, mate=ada, host="mate", accept="yes")
    assert course.work(course.bo).entry.name == "Glacier"
    course.do("team", course.bo, undo="yes", accept="yes")
    assert course.work(course.bo).entry.name != "Glacier"

    course.do("drop", ada, accept="yes")
    assert "Bring them back" in course.page(ada)
    course.do("drop", ada, undo="yes")
    assert course.work(ada).playing


def test_bad_input_is_refused_beside_its_field(course):
    file = ("bot.py", b"pass")
    for action, fields, field, words in [
        ("extend", {"time": "2020-02-30T10:00", "zone": "UTC"}, "time", "no such time"),
        ("extend", {"time": "2020-03-04T10:00", "zone": "EST"}, "zone", "not a time zone"),
        ("mark", {"points": "1e3", "reason": "x"}, "points", "at most two decimals"),
        ("mark", {"points": "3"}, "reason", "needs a reason"),
        ("rename", {"name": "threshold"}, "name", "is taken"),
        ("comment", {"text": " "}, "text", "Write the comment"),
        ("erase", {"accept": "yes"}, "is_understood", "can't be undone"),
        ("submit", {"when": "late"}, "bot", "Choose a file"),
        ("submit", {"bot": file, "when": "now"}, "when", "The deadline was"),
        ("submit", {"bot": file, "when": "at", "time": "2999-01-01T10:00", "zone": "UTC"}, "time", "has not come"),
    ]:
        answer = course.do(action, course.ada, 400, **fields)
        assert (answer["field"], words in answer["message"]) == (field, True), answer["message"]
    assert not course.work(course.ada).attempts


def test_an_assistant_comments_and_gives_tokens_but_none_of_the_staffs(course):
    assistant = Desk(course.client, staff_token(course.league, "Al", "assistant"))
    page = assistant.page(f"console/students/{course.ada}.html")
    assert set(re.findall(r'action="[./]*console/students/(\w+)"', page)) == {"comment", "token"}
    assistant.send("console/students/comment", student=course.ada, text="Well done.")
    assert "Al Ada Lee (1) Comment: Well done." in words_of(course.page(course.ada).replace("<td", " <td"))

    first = TOKEN.search(assistant.send("console/students/token", student=course.ada)["html"])[0]
    assert assistant.send("console/students/token", student=course.ada)["accept"]
    assert course.client.live.owner_of(first).id == course.ada
    assistant.send("console/students/token", student=course.ada, accept="yes")
    assert course.client.live.owner_of(first) is None
    teacher = course.client.live.owner_of(course.teacher.token)
    assistant.send("console/students/token", 400, student=teacher.id, accept="yes")
    assistant.send("console/students/token", 400, who=teacher.name, accept="yes")


def test_work_is_handed_in_through_the_queue_and_a_question_is_settled_by_its_link(course):
    def check():
        with course.opened() as opened:
            jobs = list(queue.open_checks(opened.register).values())
        for job in jobs:
            course.client.live.jobs.wait_for(job)

    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("bot.py", raw_bot(before="# from the zip"))
    course.do("submit", course.ada, bot=("work.zip", packed.getvalue()), when="late")
    check()
    playing = course.work(course.ada).playing
    assert playing.is_late
    assert "# from the zip" in course.page(course.ada, f"/hand-ins/{playing.arrival.id}.html")
    assert "<td>Tess Teacher</td>" in course.page(course.ada)

    course.do("extend", course.ada, time="2020-03-04T23:59", zone="Europe/Oslo")
    link = re.search(r'href="[./]*([^"]*)">Give its real time', course.page(course.ada))[1]
    led_to = course.client.get(f"/{html.unescape(link)}", headers=bearer(course.teacher.token)).location
    assert led_to == f"{course.ada}.html?open=redate&version=1#open-redate"
    assert '<details id="open-redate" open>' in course.teacher.page(f"console/students/{led_to}")
    course.do("redate", course.ada, version=1, time="2020-03-03T10:00", zone="Europe/Oslo")
    check()
    work = course.work(course.ada)
    assert (len(work.versions), work.playing.is_late, work.questions_on(work.playing)) == (1, False, [])


def test_remedies_buttons_do_what_they_say(course):
    course.hand_in(course.ada, bot("late"), LATE)

    def press(remedy):
        step = as_step(remedy)
        course.teacher.send(step.address, accept="yes", **step.fields)
        return course.work(course.bo)

    assert press(remedies.JoinTeam("1", "2")).playing.is_late
    assert not press(remedies.Excuse("1")).playing.is_late
    name = course.work(course.ada).entry.name
    assert not press(remedies.Withdraw(name)).playing
    assert press(remedies.UseVersion(name, 1)).playing
    course.do("drop", course.bo, accept="yes")
    assert len(press(remedies.BringBack("2")).entry.members) == 2
    assert as_step(remedies.GiveOwnMark("1", 100.0)).address.endswith("points=100")


def test_marks_follow_each_fact_and_erasing_takes_its_turn_from_a_server(course, monkeypatch):
    course.hand_in(course.ada, bot("late"), LATE)
    course.hand_in(course.bo, {"bot.py": raw_bot(f"sys.exit({MARKUP_NAME!r})")})
    course.league.run()
    with course.opened() as opened:
        late_mark = marking.grades(opened).rows[0].mark
    assert f"Mark {late_mark:g} of 100" in words_of(course.page(course.ada))
    with monkeypatch.context() as patch:
        patch.delattr(grading, "compute_standings")  # The league is not rated again.
        course.do("excuse", course.ada)
        assert f"Mark {late_mark / 0.8:g} of 100" in words_of(course.page(course.ada))
        wait_until(lambda: "The median is" in course.teacher.page("console.html"))  # The class's page shares them.
        wait_until(lambda: "data-under-way" not in course.teacher.page("console.html"))
    with monkeypatch.context() as patch:  # A large class's page doesn't wait for new ratings.
        patch.setattr(latest_marks, "MOST_ENTRIES_TO_WAIT_FOR", 0)
        course.do("withdraw", course.ada, accept="yes")
        assert "Mark Working…" in words_of(course.page(course.ada))
        wait_until(lambda: "Mark 0 of 100" in words_of(course.page(course.ada)))
    games = course.page(course.bo, "/games.html")
    assert "replay.html?game=" in games
    assert "&lt;img src=x" in games

    paths = LeaguePaths(course.league.file)
    serving = ServingLock(paths)
    serving.hold()
    is_playing = threading.Event()

    def play_until_somebody_waits():
        with course.opened() as opened, opened.writer():
            is_playing.set()
            wait_until(lambda: someone_waits_for(paths.results))

    erase = {"is_understood": "yes"}
    assert course.do("erase", course.bo, **erase)["accept"] == "Erase for good"
    with monkeypatch.context() as patch, course.opened() as opened, opened.writer():  # as a final, which goes on
        patch.setattr(erasing, "_SECONDS_FOR_A_SERVER_TO_GIVE_WAY", 0.01)
        assert "nothing has changed" in course.do("erase", course.bo, 400, accept="yes", **erase)["message"]
    assert course.work(course.bo).playing
    player = threading.Thread(target=play_until_somebody_waits)
    player.start()
    assert is_playing.wait(60)
    assert course.do("erase", course.bo, accept="yes", **erase)["go_to"] == "console.html"
    player.join()
    serving.release()
    course.page(course.bo, status=404)
    assert "Bo Eng" not in course.teacher.page("console/log.html")


def test_a_students_page_in_a_browser(course, page):
    course.hand_in(course.ada, bot("timely"))
    course.hand_in(course.ada, bot("late"), LATE)
    with listening(course.client) as site:
        sign_in(page, site, course.teacher.token, f"console/students/{course.ada}.html?open=extend")
        page.get_by_label("Their deadline").fill("2020-03-04T23:59")
        page.get_by_role("button", name="Extend", exact=True).click()
        expect(page.locator("#summary")).to_contain_text("Their own deadline")
        assert not accessibility_problems(page)
        page.get_by_role("button", name="Take the extension back").click()
        expect(page.locator("#summary")).to_contain_text("2 days late")

        page.get_by_role("button", name="Show the differences").click()
        expect(page.locator(".added")).to_contain_text("# late")
        assert not accessibility_problems(page)
        page.get_by_role("link", name="version 2").click()
        expect(page.locator(".source")).to_contain_text("# late")
        assert not accessibility_problems(page)
