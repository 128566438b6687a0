"""The console's home: each student's stage, the pictures, what needs the teacher, and the record of first uses."""

import io
import re
import threading
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from arena.config.deadline import read_time
from arena.config.paths import LeaguePaths
from arena.course.checking import uploaded_program
from arena.course.people.details import Details
from arena.errors import ArenaError, HostError, TooFewBots
from arena.league import open_league
from arena.operations import people, work
from arena.operations.invitations import confirm_delivery, invite_class
from arena.operations.next_assignment import start_next
from arena.operations.own_marks import give_mark
from arena.operations.progress import Achievement, Achievements, read_progress
from arena.program import File
from arena.register import placing
from arena.register.ledger.facts import Checked, Described, FirstUse, HandIn
from arena.register.programs import digest_of
from arena.register.storage.files import SentFile
from arena.web.server import first_uses
from arena.web.server.console import latest_marks
from arena.web.server.console.class_table import pictures
from tests.commands import command
from tests.support import raw_bot, wait_until
from tests.web.accessibility import accessibility_problems
from tests.web.console.desk import Desk, sign_in, staff_token
from tests.web.helpers import MARKUP_NAME, bearer, listening

DEADLINE = "2020-03-02 23:59 Europe/Oslo"
KEYS = {"games": 4, "rules": {"dice": 1}, "deadline": DEADLINE}
MARKS = {"beat": {"honest": 40}, "sound": 60, "late_per_day": 0.1}
CLASS_LIST = [
    Details("Åse Berg", ("1001",), "ase@example.org", bot="Fjord"),
    Details("Bo Chen", ("1002",), "bo@example.org", bot="Lantern"),
    Details("Cy Diaz", ("1003",), "cy@example.org", bot="Comet"),
    Details(MARKUP_NAME, ("<b>1004</b>",), bot="Meadow"),
]


class Course:
    def __init__(self, league, client):
        self.paths = LeaguePaths(league.file)
        self.client = client
        self.teacher = Desk(client, staff_token(league))
        with self.open() as opened:
            invitations = invite_class(opened, CLASS_LIST, replace=False)
            confirm_delivery(opened, invitations)
        self.ids = {made.person.entry.name: made.person.id for made in invitations.made}
        self.tokens = {made.person.entry.name: made.token for made in invitations.made}

    def open(self):
        return open_league(self.paths)

    def do(self, operation, *arguments):
        with self.open() as opened:
            operation(opened, *arguments)

    def hand_in(self, bot, outcome="accepted", day=1):
        """Write an import and its check straight into the register."""
        source = raw_bot(before=f"# {bot} {day}").encode()
        program = uploaded_program([File("bot.py", False, source)])
        arrived = read_time(f"2020-03-0{day} 12:00 UTC").start
        with self.open() as opened, opened.changing("import") as change:
            files = change.register.files
            hand_in = HandIn(senders=(self.ids[bot],), source="import", arrived=arrived, timing="at")
            hand_in = change.add_hand_in(hand_in, [files.keep(SentFile.of("bot.py", source))])
            kept = files.keep_program(program)
            check = change.add(Checked(hand_in=hand_in.id, outcome=outcome, digest=digest_of(program), program=kept))
            change.attach_report(check, "A report.")

    def visit_as(self, bot):
        assert self.client.get("/bench/state.json", headers=bearer(self.tokens[bot])).status_code == 200

    def page(self):
        return self.teacher.page("console.html")

    def tags(self):
        rows = dict(re.findall(r'<tr data-key="(\d+)" data-tags="([^"]*)"', self.page()))
        bots = {number: bot for bot, number in self.ids.items()}
        return {bots[int(number)]: set(tags.split()) for number, tags in rows.items()}

    def first_uses(self):
        with self.open() as opened:
            return [(fact.person, fact.of) for fact in opened.ledger().facts if isinstance(fact, FirstUse)]


@pytest.fixture(autouse=True)
def patience(monkeypatch):
    monkeypatch.setattr(latest_marks, "SECONDS_TO_WAIT", 60)


@pytest.fixture
def course(league, open_client):
    return Course(league, open_client(league.write(**KEYS, marks=MARKS)))


def test_an_empty_league_says_what_to_do_next(league, open_client):
    client = open_client(league.write())
    page = Desk(client, staff_token(league)).page("console.html")
    assert "Add your class</a>" in page
    assert "There is no deadline" in page
    for_an_assistant = Desk(client, staff_token(league, "Al", "assistant")).page("console.html")
    assert "Nobody is in the class yet" in for_an_assistant
    assert not re.search("joining.html|settings.html", for_an_assistant)


def test_a_student_goes_through_the_stages(course):
    assert course.tags()["Fjord"] == {"never_signed_in", "no_bot"}
    course.visit_as("Fjord")
    course.client.live.first_uses.write()
    assert course.tags()["Fjord"] == {"signed_in", "no_bot"}

    course.client.live.jobs.close()  # The try needn't be played.
    bot = {"bot": (io.BytesIO(b"pass"), "bot.py"), "against": "honest"}
    headers = bearer(course.tokens["Fjord"]) | {"Prefer": "respond-async"}
    assert course.client.post("/try", data=bot, headers=headers).status_code == 202
    course.client.live.first_uses.write()
    assert course.tags()["Fjord"] == {"only_tried", "no_bot"}

    course.hand_in("Fjord", "refused")
    assert course.tags()["Fjord"] == {"refused", "last_refused", "no_bot"}
    course.hand_in("Fjord", day=3)
    assert course.tags()["Fjord"] == {"handed_in", "late"}
    course.do(work.excuse, "Fjord")
    course.hand_in("Fjord", "refused", day=4)
    assert course.tags()["Fjord"] == {"handed_in", "last_refused"}
    course.do(people.drop, "Fjord")
    assert course.tags()["Fjord"] == {"dropped"}
    assert course.tags()["Comet"] == {"never_signed_in", "no_bot"}
    assert "of 3</i>" in course.page()


def test_teams_withdrawals_and_questions(course):
    course.hand_in("Fjord")
    course.do(people.form_team, "Fjord", ["Lantern"])
    course.hand_in("Comet")
    course.do(work.withdraw, "Comet")
    course.hand_in("Meadow", "unchecked")
    assert course.tags() == {
        "Fjord": {"handed_in"},
        "Lantern": {"handed_in"},
        "Comet": {"not_playing", "no_bot"},
        "Meadow": {"unchecked", "no_bot", "question"},
    }
    page = course.page()
    assert "1 student has a question" in page
    assert re.search(r'<path class="step-3" d="M0 100H0V50.0H1V50.0.*H100V50.0"', page)  # Two of the four handed in.
    assert "Work for Meadow that came by 2020-03-01 12:00 UTC has not been checked." in page
    assert MARKUP_NAME not in page
    assert "<b>1004" not in page


def test_a_claim_is_counted_and_is_no_student_until_it_is_confirmed(course):
    with course.open() as opened, opened.changing("join") as change:
        claim = placing.enrol(change, "claim")
        change.add(Described(person=claim.id, name="Claimant"))
        placing.give_an_entry(change, claim, None)
    assert "1 claim waits" in course.page()
    assert "Claimant" not in course.page()
    with course.open() as opened, opened.changing("confirm") as change:
        placing.tie(change, change.person(claim.id), [change.person(course.ids["Comet"])])
    assert "claim waits" not in course.page()
    assert "signed_in" in course.tags()["Comet"]


def test_a_first_use_is_written_once_and_never_by_the_request(course, monkeypatch):
    def fail(*_):
        raise HostError("the disk is full")

    course.visit_as("Fjord")
    course.page()
    assert course.first_uses() == []
    with monkeypatch.context() as patch:
        patch.setattr(first_uses, "record_first_uses", fail)
        course.client.live.first_uses.write()
    course.client.live.first_uses.write()
    course.visit_as("Fjord")
    course.client.live.first_uses.write()
    assert course.first_uses() == [(course.ids["Fjord"], "token")]


def test_first_uses_go_with_an_erased_person_and_stay_out_of_the_next_assignment(course, league):
    course.visit_as("Fjord")
    course.visit_as("Comet")
    course.client.live.first_uses.write()
    course.visit_as("Lantern")  # This one is still in memory when they are erased.
    for bot in "Fjord", "Lantern":
        command("entrants", "erase", league.file, bot, "--yes")
    course.client.live.first_uses.write()
    assert course.first_uses() == [(course.ids["Comet"], "token")]

    next_file = league.file.with_name("second.yaml")
    with course.open() as opened:
        start_next(opened, next_file, new_class=False)
    with open_league(LeaguePaths(next_file)) as second:
        assert {student.stage for student in read_progress(second, Achievements()).students} == {"never_signed_in"}


def test_marks_and_verdicts_are_those_of_the_league_and_then_of_the_final(course, league):
    course.hand_in("Fjord")
    assert "There are none yet" in course.page()
    command("run", league.file, "-j", 1)
    with course.open() as opened:
        give_mark(opened, "Comet", 100, "an oral")
    page = course.page()
    assert "From the league as it stands" in page
    assert "Students by mark. 0 to 10: 2. 80 to 90: 1. 90 to 100: 1." in page
    assert course.tags()["Fjord"] == {"handed_in", "undecided-1"}
    assert course.tags()["Lantern"] == {"never_signed_in", "no_bot"}

    command("final", league.file, "-j", 1)
    assert "From final 1." in course.page()
    league.write(**KEYS | {"rules": {"dice": 2}}, marks=MARKS)
    assert "They can't be worked out" in course.page()
    assert len(course.tags()) == 4


def test_the_page_does_not_wait_for_slow_marks(course, monkeypatch):
    may_end = threading.Event()

    def slowly(*_):
        may_end.wait(60)
        return Achievements({course.ids["Fjord"]: Achievement({}, 55, [])})

    monkeypatch.setattr(latest_marks, "read_achievements", slowly)
    monkeypatch.setattr(latest_marks, "SECONDS_TO_WAIT", 0)
    assert "data-under-way" in course.page()
    may_end.set()
    wait_until(lambda: "data-under-way" not in course.page())
    assert "The median is 55." in course.page()

    course.visit_as("Comet")  # A sign-in moves no mark.
    course.client.live.first_uses.write()
    may_end.clear()
    assert "data-under-way" not in course.page()
    course.hand_in("Comet")
    assert "data-under-way" in course.page()
    assert "handed_in" in course.tags()["Comet"]
    may_end.set()


def test_a_mark_on_an_edge_is_in_the_band_above_but_for_the_top_mark():
    students = [SimpleNamespace(achievement=Achievement({}, mark, [])) for mark in (0, 0.29, 0.3, 0.9, 3, None)]
    histogram = pictures.histogram_of(students, 3)
    assert [band.students for band in histogram.bands] == [2, 1, 0, 1, 0, 0, 0, 0, 0, 1]
    assert histogram.marked == 5


def test_it_says_why_play_is_on_hold_and_how_long_is_left(course, league):
    assert "The deadline has passed" in course.page()
    background = course.client.live.background
    background.state = "stalled"
    background.failure = TooFewBots("too few")
    assert "on hold" not in course.page()
    background.failure = ArenaError("<b> is missing")
    assert "is tried again every minute: &lt;b&gt; is missing." in course.page()
    league.write(seed=1, deadline="2999-01-01 12:00 UTC")
    assert "because the league has a fixed seed" in course.page()
    assert "days left" in course.page()
    league.write(gmaes=3)
    assert re.search("the tournament file has a mistake.*gmaes", course.page())


def test_searching_filtering_and_copying_in_a_browser(course, page):
    course.hand_in("Lantern")
    course.do(people.drop, "Comet")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    names = page.locator("#class tbody tr:visible .name")
    with listening(course.client) as site:
        sign_in(page, site, course.teacher.token)
        expect(names).to_have_text([MARKUP_NAME, "Åse Berg", "Bo Chen"])
        searches = {"berg ase": "Åse Berg", "1002": "Bo Chen", "BO@": "Bo Chen", "comet": "Cy Diaz"}
        for text, name in searches.items():
            page.get_by_role("searchbox").fill(text)
            expect(names).to_have_text([name])

        page.get_by_role("link", name="Never signed in").click()
        page.get_by_role("button", name="Name").click()
        page.get_by_label("Tick everybody in this list").check()
        course.hand_in("Fjord")
        expect(page.locator("#tally")).to_have_text("1 student listed, 2 ticked (1 of them is not in this list)")
        page.get_by_role("button", name="Copy the addresses of those ticked").click()
        expect(page.locator("#news")).to_contain_text("Copied 1 address.")
        expect(page.locator("#news")).to_contain_text(f"1 student has no address: {MARKUP_NAME}.")
        assert page.evaluate("navigator.clipboard.readText()") == "ase@example.org"
        assert not accessibility_problems(page)

        page.get_by_label("Whom to show").select_option("Handed in")
        page.reload()
        expect(names).to_have_text(["Bo Chen", "Åse Berg"])
        expect(names.first.locator("a")).to_have_attribute("href", f"console/students/{course.ids['Lantern']}.html")

        more = [Details(f"Zed {number}", (f"9{number}",), f"z{number}@example.org") for number in range(105)]
        course.do(people.sync, more)
        page.goto(f"{site}console.html?q=zed")
        expect(names).to_have_count(100)
        page.get_by_role("button", name="Copy the addresses of those listed").click()
        expect(page.locator("#news")).to_contain_text("Copied 105 addresses.")
        page.get_by_role("button", name="Show the other 5").press("Enter")
        expect(names).to_have_count(105)
