"""The page of settings: what it writes, what it foresees, and what it refuses."""

import html
import json
import re
import shutil

import pytest
from playwright.sync_api import expect

from arena.config.paths import LeaguePaths
from arena.config.tournament import read_tournament
from arena.lab.starters import lay_out_class
from arena.league import open_league
from arena.operations.marking import grades
from arena.operations.settings.first import awaits_set_up
from arena.operations.settings.values import label_of, points_key
from arena.register.ledger.facts import SettingChange, SettingsChanged
from tests.commands import command
from tests.register.helpers import Course
from tests.support import LeagueFolder, arena, raw_bot
from tests.web.accessibility import accessibility_problems
from tests.web.console.desk import Desk, sign_in, staff_token
from tests.web.helpers import MARKUP_NAME, listening

SAVE = "console/settings/save"


def form_of(desk):
    """The fields as a browser would send them, if nothing were typed."""
    shown = html.unescape(re.search(r'name="shown" value="(.*?)"', desk.page("console/settings.html"))[1])
    fields = json.loads(shown)
    time, _, zone = fields["deadline"].rpartition(" ")
    return fields | {"shown": shown, "deadline": time.replace(" ", "T"), "zone": zone}


def save(desk, status=200, form=None, **typed):
    return desk.send(SAVE, status, **(form or form_of(desk)) | typed, accept="yes")


def preview(desk, **typed):
    answer = desk.send(SAVE, **form_of(desk) | typed)
    assert answer["accept"] == "Save"
    return answer["message"]


@pytest.fixture
def client(league, open_client):
    lay_out_class(league.file)
    return open_client(league)


@pytest.fixture
def teacher(league, client):
    return Desk(client, staff_token(league))


@pytest.fixture(scope="module")
def marked_once(tmp_path_factory):
    league = LeagueFolder(tmp_path_factory.mktemp("marked"))
    bots = ["house:honest", {"name": MARKUP_NAME, "path": league.bot("mine.py", raw_bot())}]
    league.write(bots, marks={"sound": 10}).run()
    return league


@pytest.fixture
def marked(marked_once, league, open_client):
    """A teacher's desk in a league that has been played, where one bot has a mark of 10."""
    shutil.copytree(marked_once.root, league.root, dirs_exist_ok=True)
    return Desk(open_client(league), staff_token(league))


def test_only_what_changed_is_written_and_the_log_and_the_pages_follow(league, teacher):
    before = league.file.read_text()
    league.file.chmod(0o600)
    save(teacher, name=MARKUP_NAME, average_ms="25", deadline="2099-03-01T23:59", zone="America/New York")

    expected = before.replace("Liar's Dice League", f'"{MARKUP_NAME}"').replace("average_ms: 10", "average_ms: 25")
    assert league.file.read_text() == expected.replace("deadline:", "deadline: 2099-03-01 23:59 America/New_York")
    assert league.file.stat().st_mode & 0o777 == 0o600
    assert re.search(r"Tess Teacher</td>.*a move: from 10 to 25\.", teacher.page("console/log.html"))
    for address in "index.html", "console/log.html", "console/settings.html":
        assert html.escape(MARKUP_NAME) in teacher.page(address)
        assert MARKUP_NAME not in teacher.page(address)


def files_that_hold(league, text):
    files = [path for path in league.root.rglob("*") if path.is_file()]
    return [path.name for path in files if text.lower().encode() in path.read_bytes().lower()]


def test_a_change_outlives_the_erasure_of_the_teacher_who_made_it(league, open_client):
    course = Course(league)
    course.set(marks={"sound": 10})
    course.sync()
    course.submit("1001", "first")
    course.run()
    client = open_client(league)
    teacher = Desk(client, staff_token(league))
    leaver = Desk(client, staff_token(league, "Una Zyxwell"))
    stale_form = form_of(teacher)
    save(leaver, sound="20")
    leaver.send("console/students/mark", who="1001", points="7", reason="Oral exam")
    command("grades", league.file, "--release", "--feedback", league.root / "feedback")
    staff_token(league, "Una Zyxwell", "assistant")
    assert "take them off it first" in course.refusal("erase", "Una Zyxwell", "--yes")
    teacher.send("console/staff/remove", name="Una Zyxwell", accept="yes")
    assert files_that_hold(league, "Zyxwell")

    course.entrants("erase", "una zyxwell", "--yes")
    assert files_that_hold(league, "Zyxwell") == []
    changes = [event["by"] for event in course.log() if "from 10 to 20" in event["text"]]
    assert changes == ["somebody who was erased"]
    assert "who was erased" in save(teacher, 409, stale_form, sound="30")["message"]
    assert course.grades("mark")[0] == 7
    teacher.page("console/log.html")
    leaver.page("console/log.html", 401)
    command("verify", league.file)


def test_a_change_loses_the_name_of_an_erased_students_bot(league):
    course = Course(league)
    course.sync()
    changes = (
        SettingChange(points_key("Fjord"), label_of(points_key("Fjord")), "5", ""),
        SettingChange("anchor", "The anchor", "Fjord", "honest"),
    )
    with open_league(LeaguePaths(league.file)) as opened, opened.recording("settings") as change:
        change.add(SettingsChanged(changes=changes))
    course.entrants("erase", "1001", "--yes")
    assert files_that_hold(league, "Fjord") == []
    told = r"Points for beating Anonymous \d+: from 5 to none. The anchor: from Anonymous \d+ to honest."
    assert [event for event in course.log() if re.fullmatch(told, event["text"])]


def test_the_set_up_ends_at_joining_and_lets_play_begin_even_if_nothing_changed(league, teacher):
    with open_league(LeaguePaths(league.file)) as opened:
        assert awaits_set_up(opened)
        assert teacher.send(SAVE, **form_of(teacher), first="yes")["go_to"] == "console/joining.html"
        assert not awaits_set_up(opened)


@pytest.mark.parametrize(
    ("typed", "field", "words"),
    [
        ({"seats": "9", "rank": "5"}, "seats", "Seats must be a whole number from 2 to 8"),
        ({"name": " "}, "name", "Give the league a name"),
        ({"beat:reader": "lots"}, "beat:reader", "must be a number from 0"),
        ({"beat:champion": "5"}, "beat:champion", "tick it first"),
        ({"late_per_day": "150"}, "late_per_day", "must be a share"),
        ({"spot_on": "false", "calza": "true"}, "calza", "needs spot_on"),
        ({"deadline": "2099-03-29T02:30", "zone": "Europe/Oslo"}, "deadline", "clocks of Europe/Oslo change"),
        ({"deadline": "2099-10-25T02:30", "zone": "Europe/Oslo"}, "deadline", "clocks of Europe/Oslo change"),
        ({"deadline": "2099-03-01T12:00", "zone": "EST"}, "zone", "is not a time zone"),
        ({"shown": '{"seed": ""}', "seed": "1"}, "seed", "no setting"),
        ({"shown": '{"house:../x.py": ""}', "house:../x.py": "yes"}, "house:../x.py", "no setting"),
    ],
)
def test_a_refusal_names_its_field_and_writes_nothing(league, teacher, typed, field, words):
    before = league.file.read_bytes()
    answer = save(teacher, 400, **typed)
    assert answer["field"] == field
    assert words in answer["message"]
    assert league.file.read_bytes() == before


def test_two_who_change_one_setting_are_told_and_different_settings_both_hold(league, client, teacher):
    other = Desk(client, staff_token(league, "Olga"))
    stale = form_of(teacher)
    save(other, rank="25")
    league.file.write_text(league.file.read_text().replace("sound: 10", "sound: 11"))

    assert re.match(r"Olga changed this .* it is now 25", save(teacher, 409, stale, rank="30")["message"])
    assert "edited the league's file" in save(teacher, 409, stale, sound="12")["message"]
    save(teacher, 200, stale, seats="3")
    tournament = read_tournament(LeaguePaths(league.file))
    assert (tournament.seats, tournament.marks.rank, tournament.marks.sound) == (3, 25, 11)


def test_a_file_with_a_typo_or_that_is_read_only_says_what_to_do(league, teacher):
    form = form_of(teacher)
    league.file.chmod(0o444)
    assert "read-only" in teacher.page("console/settings.html")
    assert "read-only" in save(teacher, 400, form, rank="1")["message"]
    league.file.chmod(0o644)
    league.file.write_text(league.file.read_text() + "gaems: 3\n")
    assert re.search(r"(?s)text editor.*line \d+: unknown key", teacher.page("console/settings.html", 503))
    assert "gaems" in save(teacher, 400, form, rank="1")["message"]


def test_a_preview_says_what_is_played_and_whose_marks_move(league, marked):
    before = league.file.read_bytes()
    points = preview(marked, sound="15")
    assert "No game is played again" in points
    assert f"{MARKUP_NAME}: from 10 to 15" in points
    rules = preview(marked, dice="3")
    assert "Ones: from “Wild, and can't be bid” to “Not wild”" in preview(marked, ones="plain")
    assert "20 games to play, in 1 match" in rules
    assert f"The marks of {MARKUP_NAME} wait" in rules
    assert "40 games to play, in 2 matches" in preview(marked, **{"house:reader": "yes"})
    assert "until the league has 3 bots" in preview(marked, seats="3")
    assert "No mark moves" in preview(marked, name="Other")
    assert league.file.read_bytes() == before
    assert "from 10 to 15" not in marked.page("console/log.html")

    save(marked, sound="15", name="Other")
    assert "Other" in marked.page("index.html")
    with open_league(LeaguePaths(league.file)) as opened:
        assert [grade.mark for grade in grades(opened).rows] == [15]


def test_an_earlier_deadline_names_those_whom_it_makes_late(league, open_client):
    league.write(["house:honest"], marks={"sound": 10, "late_per_day": 1})
    league.bot("ada.py", raw_bot())
    arena(
        "submit", league.root / "bots" / "ada.py", "--to", league.file, "--name", "Ada", "--at", "2001-03-02 10:00 UTC"
    )
    league.run()
    teacher = Desk(open_client(league), staff_token(league))
    message = preview(teacher, deadline="2001-03-01T12:00", zone="UTC")
    assert "That deadline has passed" in message
    assert "Ada: from 10 to 0" in message


def test_a_preview_says_that_a_finals_marks_would_stop(league, marked):
    league.arena("final")
    assert "stops the marks of final 1, since the league would have other limits" in preview(marked, average_ms="5")
    assert "gave no verdicts" in preview(marked, **{"beat:honest": "5"})
    assert "from 10 to 15" in preview(marked, sound="15")


def test_the_set_up_in_a_browser(league, client, teacher, browser):
    league.file.write_text("bots: [house:starter, house:random_bot]\nmarks: {beat: {starter: 10, random_bot: 5}}\n")
    page = browser.new_page(timezone_id="Asia/Tokyo")
    with listening(client) as site:
        sign_in(page, site, teacher.token, "console/settings.html?first")
        starter = page.locator("#starter")
        expect(starter).to_contain_text("would earn 5 of 15")
        page.get_by_label("Points for beating random_bot").fill("7")
        expect(starter).to_contain_text("would earn 7 of 17")
        assert not accessibility_problems(page)

        page.get_by_label("Rules").select_option(label="Perudo: ones can be bid, with calza and palifico")
        page.locator("[name=deadline]").fill("2099-03-01T23:59")
        page.get_by_label("The league's name").fill("Mine")
        league.file.write_text(league.file.read_text() + "name: Theirs\n")
        button = page.get_by_role("button", name="Save, and invite the class")
        button.click()
        expect(page.locator(".refusal")).to_contain_text("it is now Theirs")
        expect(page.locator("[name=told]")).not_to_have_value("")
        button.click()
        page.wait_for_url("**/console/joining.html")
        page.close()
    tournament = read_tournament(LeaguePaths(league.file))
    assert (tournament.name, tournament.deadline.words) == ("Mine", "2099-03-01 23:59 Asia/Tokyo")
    assert tournament.rules.palifico
