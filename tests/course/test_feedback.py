"""Feedback on its way from the teacher to one student."""

import re

import pytest
from msgspec.structs import replace

from arena.config.paths import LeaguePaths
from arena.contests.final import extra_games
from arena.store.writer import open_writer
from arena.web.server.app import create_app
from arena.web.server.live import LiveLeague, ServerOptions
from tests.commands import command, refusal, sdk_bot, write
from tests.register.helpers import AFTER, BEFORE, DEADLINE, Course

ROSTER = "name,id,bot\nAnn Zelda,1,Zelda\nBo Ng,2,Lantern\nCy Roy,3,Comet\n"
MARKS = {"beat": {"starter": 50}, "rank": 30, "sound": 20, "late_per_day": 0.1}
SHAKY = sdk_bot("if turn.game == 49: 1 / 0")  # The check plays fewer games.


@pytest.fixture
def course(league):
    course = Course(league)
    course.set(bots=["house:starter"], games=100, seed=1, marks=MARKS, deadline=DEADLINE)
    tokens = course.invite(ROSTER)
    course.entrants("team", "1", "2")
    course.submit("Zelda", "the team", "--at", BEFORE)
    command("submit", write(course.inbox / "bot.py", SHAKY), "--to", course.file, "--name", "Comet", "--at", AFTER)
    course.run()
    course.client = create_app(LiveLeague(LeaguePaths(course.file), ServerOptions(max_megabytes=1))).test_client()
    course.read = lambda who: course.client.get("/feedback", headers={"Authorization": f"Bearer {tokens[who]}"})
    course.tokens, course.pages = tokens, league.root / "pages"
    return course


def test_each_student_reads_their_own_once_it_is_released_and_until_it_is_taken_back(course):
    course.entrants("comment", "--all", "For everyone.")
    course.entrants("comment", "2", "<i>For Bo")
    assert "WHO or --all" in course.refusal("comment", "2", "two", "words")
    assert course.read("2").status_code == 404
    command("grades", course.file, "--release")
    pages = {who: course.read(who).text for who in "123"}
    for text, readers in (
        ("For everyone.", "123"),
        ("&lt;i&gt;For Bo", "12"),
        ("log of the team", "12"),
        ("Cy Roy", "3"),
    ):
        assert "".join(who for who, page in pages.items() if text in page) == readers
    assert course.client.get("/feedback").status_code == 401
    assert course.client.get("/feedback", headers={"Accept": "text/html"}).location == "upload#log"

    points = course.json("grades")["entrants"][2]["points"]
    shown = re.findall(r"</th><td>([-\d.]+)</td>", pages["3"].partition('id="mark"')[2].partition("</table>")[0])
    assert list(map(float, shown)) == pytest.approx([*points.values(), sum(points.values())])
    assert "late, and has been graded" in pages["3"] and "provisional" not in pages["3"]

    assert "--release" in course.entrants("comment", "2", "--undo")
    course.client.post("/sign-in", data={"token": course.tokens["2"]})
    assert 'href="feedback"' in course.client.get("/upload").text
    signed_in = course.client.get("/feedback").text
    # A browser's page also notes its sign-in, by which it locks.
    assert re.sub(r' data-(sign-in|home)="[^"]*"', "", signed_in) == pages["2"]
    assert "goes alone" in refusal("grades", course.file, "--take-back", "--release")
    assert "3 students" in command("grades", course.file, "--take-back").stdout
    assert course.read("2").status_code == 404 and 'href="feedback"' not in course.client.get("/upload").text


def test_feedback_on_an_unfinished_league_says_so(course):
    with open_writer(course.league.results) as writer:  # as a run with more games leaves it when it is stopped
        schedule = writer.last_schedule()
        writer.start_run(replace(schedule, deals=2 * schedule.deals), [])
    command("grades", course.file, "--release")
    assert "provisional" in course.read("1").text


def test_every_game_of_a_final_that_it_names_opens_and_an_erased_name_is_in_none(course, monkeypatch):
    monkeypatch.setattr(extra_games, "MOST_GAMES", 100)
    command("final", course.file, "-j", 1)
    course.entrants("comment", "1", "For Ann.")
    command("grades", course.file, "--release", "--feedback", course.pages)
    live, file = course.read("3").text, (course.pages / "3.html").read_text()
    games = set(re.findall(r'href="replay.html\?game=(\w+)"', live))
    assert games and games.isdisjoint(course.games())
    assert all(course.client.get(f"/games/{game}.js").status_code == 200 for game in games)
    assert games == set(re.findall(r'href="#game-(\w+)"', file)) == set(re.findall(r'id="game-(\w+)"', file))

    assert "Zelda" in live and "Zelda" in file
    course.entrants("erase", "1", "--yes")
    kept = [path.read_bytes() for path in (*course.pages.iterdir(), course.league.results / "register.sqlite")]
    assert not any(text in each for each in kept for text in (b"Zelda", b"For Ann."))
    assert "Your mark" in course.read("2").text


def test_an_erased_name_does_not_stay_in_a_team_mates_tracebacks(course):
    command("submit", write(course.inbox / "bot.py", SHAKY), "--to", course.file, "--name", "Zelda", "--at", AFTER)
    course.run()
    command("grades", course.file, "--release", "--feedback", course.pages)
    course.entrants("erase", "1", "--yes")
    for page in course.read("2").text, (course.pages / "2.html").read_text():
        assert "ZeroDivisionError" in page
        assert "Zelda" not in page
    assert b"Zelda" not in (course.league.results / "register.sqlite").read_bytes()
