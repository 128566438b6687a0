"""A teacher can sign the marks: late work, their own word, a final that keeps its terms, and an appeal."""

import json
import re

import pytest

from arena.config.paths import LeaguePaths
from arena.contests import runner
from arena.course import final as final_of_a_class
from arena.league import open_league
from arena.operations import people
from arena.store.writer import Writer
from arena.web.server.app import create_app
from arena.web.server.live import LiveLeague, ServerOptions
from tests.commands import command, refusal, sdk_bot
from tests.course.test_final import CAREFUL, HOPELESS, KEYS, MARKS, blocks, by_bot, course, hand_in  # noqa: F401
from tests.register.helpers import AFTER, BEFORE, DEADLINE, LATER
from tests.support import token_for

# ruff: noqa: F811

WITH_A_DEADLINE = KEYS | {"deadline": DEADLINE}


def feedback_page(course, student):
    folder = course.inbox / "feedback"
    command("grades", course.file, "--feedback", folder)
    return " ".join((folder / f"{student}.html").read_text().split())


def stop_at_the_first_block(course, monkeypatch, *options):
    add_blocks = Writer.add_blocks

    def stop(writer, finished):
        add_blocks(writer, finished)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Writer, "add_blocks", stop)
        command("final", course.file, "-j", 1, *options, status=130)


def test_a_late_version_never_costs_what_the_timely_one_earned(course):
    course.set(**WITH_A_DEADLINE)
    hand_in(course, "Comet", HOPELESS, "--at", BEFORE), hand_in(course, "Comet", CAREFUL + "# c\n", "--at", AFTER)
    hand_in(course, "Fjord", CAREFUL, "--at", BEFORE), hand_in(course, "Fjord", HOPELESS + "# f\n", "--at", AFTER)
    rows = by_bot(course, "final")
    assert (rows["Fjord"]["late"], rows["Fjord"]["points"]["beat random_bot"]) == (False, 40)
    assert (rows["Comet"]["days_late"], rows["Comet"]["points"]["beat random_bot"]) == (1, 40)
    assert rows["Comet"]["points"]["late"] < 0 and "late" not in rows["Fjord"]["points"]
    page = feedback_page(course, 1001)
    assert "Version 1 came by hand, on time. It earns more than the other, so it counts." in page
    assert re.search(r"Version 2 came by hand, 1 day late\. It would earn \d", page)

    played = blocks(course)
    assert by_bot(course, "final") == rows and blocks(course) == played
    said = course.entrants("excuse", "Fjord")
    assert "Version 2 now counts alone" in said and f"entrants use {course.file} Fjord 1" in said
    course.entrants("use", "Fjord", 1)
    assert by_bot(course) == rows
    course.run()
    assert "Wrote version 1" in command("source", course.file, "1001", course.inbox / "marked").stdout


def test_late_work_after_the_final_costs_nothing_and_moves_nobody(course):
    course.set(**WITH_A_DEADLINE)
    hand_in(course, "Fjord", CAREFUL, "--at", BEFORE), hand_in(course, "Comet", HOPELESS, "--at", BEFORE)
    before = by_bot(course, "final")
    hand_in(course, "Fjord", HOPELESS + "# worse\n", "--late")
    assert by_bot(course, "final", "--only", "Fjord") == before
    assert "has not played" not in command("grades", course.file).stderr


def test_a_version_that_turns_out_late_waits_for_the_timely_one(course):
    course.set(**KEYS, deadline=LATER)
    hand_in(course, "Fjord", CAREFUL, "--at", BEFORE), hand_in(course, "Fjord", HOPELESS, "--at", AFTER)
    assert by_bot(course, "final")["Fjord"]["points"]["beat random_bot"] == 0
    course.set(**WITH_A_DEADLINE)
    waiting = by_bot(course)["Fjord"]
    assert waiting["mark"] is None and "not version 1" in waiting["questions"][0]
    assert by_bot(course, "final")["Fjord"]["points"]["beat random_bot"] == 40


def test_a_bot_that_is_withdrawn_after_the_final_earns_nothing(course):
    hand_in(course, "Fjord", CAREFUL), command("final", course.file)
    command("withdraw", course.file, "Fjord")
    assert (by_bot(course)["Fjord"]["status"], by_bot(course)["Fjord"]["mark"]) == ("missing", 0)


def test_the_teachers_mark_stands_for_one_person_until_it_is_undone(course):
    course.entrants("team", "1001", "1002"), hand_in(course, "Fjord", CAREFUL)
    earned = by_bot(course, "final")["Fjord"]["mark"]
    assert "name one of them" in course.refusal("mark", "Fjord", 0, "--reason", "Copied")
    course.entrants("mark", "1001", "12,5", "--reason", "Did <b>little</b> of it")
    command("final", course.file, "--new")
    ase, bo = course.json("grades")["entrants"][:2]
    assert (ase["mark"], ase["computed"], bo["mark"], bo["override"]) == (12.5, bo["computed"], bo["computed"], None)
    assert ase["override"] | {"time": ""} == {
        "mark": 12.5, "reason": "Did <b>little</b> of it", "by": "organiser", "time": ""
    }  # fmt: skip
    page = feedback_page(course, 1001)
    assert "Your mark: 12.5 of 100" in page and "Did &lt;b&gt;little" in page and "earned by itself" in page
    assert "little" not in feedback_page(course, 1002)
    assert [event["text"] for event in course.log("1001") if event["kind"] == "mark"] == [
        "Marked 12.5. Reason: Did <b>little</b> of it"
    ]
    course.entrants("mark", "1001", "--undo")
    assert course.grades("mark")[0] == bo["mark"] and earned > 0


@pytest.mark.parametrize(
    "words",
    [
        ["1001", "50"],
        ["1001", "50", "--reason", "TEXT"],
        ["1001", "nan", "--reason", "x"],
        ["1001", "1.500", "--reason", "x"],
        ["1001", "5", "--undo"],
    ],
)
def test_an_unclear_mark_is_refused(course, words):
    course.refusal("mark", *words)
    assert all(event["kind"] != "mark" for event in course.log())


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"rules": {"dice": 3}}, "other rules"),
        ({"limits": {"move_ms": 500}}, "other limits"),
        ({"deadline": "2099-01-01 12:00 UTC"}, "a deadline that is after the final began"),
        ({"deadline": None}, "no deadline"),
    ],
)
def test_a_final_keeps_its_rules_limits_and_deadline(course, keys, words):
    course.set(**WITH_A_DEADLINE), hand_in(course, "Fjord", CAREFUL, "--at", LATER)
    rows = by_bot(course, "final")
    course.set(**{key: value for key, value in (WITH_A_DEADLINE | keys).items() if value})
    for stopped in ["grades"], ["final"], ["final", "--only", "Fjord"]:
        said = refusal(stopped[0], course.file, *stopped[1:])
        assert words in said and "--new" in said and "arena next" in said and "--final 1" in said
    assert by_bot(course, "grades", "--final", 1) == rows and rows["Fjord"]["days_late"] == 3
    assert course.json("final", "--new")["final"]["number"] == 2 == course.json("grades")["final"]["number"]


def test_a_deadline_may_still_be_corrected_up_to_the_final(course):
    course.set(**WITH_A_DEADLINE), hand_in(course, "Fjord", CAREFUL, "--at", AFTER), command("final", course.file)
    course.set(**KEYS, deadline=LATER)
    assert by_bot(course)["Fjord"]["days_late"] == 0


@pytest.mark.parametrize("leaving", [["drop", "1003"], ["erase", "1003", "--yes"]], ids=lambda words: words[0])
def test_a_stopped_final_goes_on_without_somebody_who_has_left(course, monkeypatch, leaving):
    hand_in(course, "Fjord", CAREFUL), hand_in(course, "Comet", HOPELESS), hand_in(course, "Lantern", sdk_bot())
    stop_at_the_first_block(course, monkeypatch)
    played = blocks(course)
    course.entrants(*leaving)
    done = command("final", course.file, "--format", "json")
    assert "goes on without" in done.stderr and json.loads(done.stdout)["final"]["number"] == 1
    assert {bot["name"] for bot in course.json("table", "--final", 1)["bots"]} == {
        "Fjord", "Lantern", "random_bot", "threshold"
    }  # fmt: skip
    assert course.grades("status")[:2] == ["rated", "rated"] and played <= blocks(course)
    command("verify", course.file)


def test_a_final_under_way_stops_waiting_for_a_slow_bot_whose_author_is_dropped(course, monkeypatch):
    hand_in(course, "Fjord", CAREFUL)
    course.submitted.joinpath("Comet.py").write_text(sdk_bot("time.sleep(0.5)", before="import time"))
    play = runner.Runner.play

    def drop_and_play(*arguments, **options):
        with open_league(LeaguePaths(course.file)) as league:
            people.drop(league, "1003")
        play(*arguments, **options)

    monkeypatch.setattr(runner.Runner, "play", drop_and_play)
    assert "goes on without Comet" in command("final", course.file).stderr
    assert by_bot(course)["Fjord"]["status"] == "rated"


def test_a_slow_bot_is_named_first_and_the_final_stops_at_its_time_limit(course, monkeypatch):
    monkeypatch.setattr(final_of_a_class, "_SLOW_SECONDS_A_MOVE", 0.004)
    monkeypatch.setattr(final_of_a_class, "_LONG_WAIT_SECONDS", 0)
    hand_in(course, "Comet", sdk_bot("time.sleep(0.005)", before="import time")), hand_in(course, "Fjord", CAREFUL)
    course.set(**KEYS | {"games": 40_000})
    stopped = command("final", course.file, "--max-time", "1s")
    assert stopped.stderr.index("Warning: Comet takes") < stopped.stderr.index("Playing every match")
    assert "Warning: Fjord takes" not in stopped.stderr
    assert stopped.stdout == "" and "is unfinished" in stopped.stderr and "same command" in stopped.stderr
    assert "A final is unfinished" in command("grades", course.file).stderr


@pytest.mark.parametrize("keys", [{}, {"seats": 3, "games": 12}])
def test_every_figure_of_a_final_leads_to_its_games(course, keys):
    course.set(**KEYS | keys)
    hand_in(course, "Fjord", CAREFUL), hand_in(course, "Comet", sdk_bot())
    fjord = by_bot(course, "final")["Fjord"]
    hand_in(course, "Fjord", HOPELESS), course.run(), command("final", course.file, "--new")
    assert by_bot(course, "grades", "--final", 1)["Fjord"] == fjord
    assert "has had 2 finals" in refusal("table", course.file, "--final", 3)

    (row,) = [bot for bot in course.json("table", "--final", 1)["bots"] if bot["name"] == "Fjord"]
    figures = "rank", "elo", "low", "high", "games", "faults"
    assert [row[key] for key in figures] == [fjord[key] for key in figures]
    stats = course.json("stats", "Fjord", "--final", 1)
    assert (stats["standing"], stats["beats"]) == (row, fjord["beats"])
    assert "Beats threshold" in command("stats", course.file, "ase@example.org", "--final", 1).stdout

    exported = {
        game["id"]: game for game in map(json.loads, command("export", course.file, "--final", 1).stdout.splitlines())
    }
    assert exported.keys().isdisjoint(course.games())
    command("grades", course.file, "--final", 1, "--release")
    client = create_app(LiveLeague(LeaguePaths(course.file), ServerOptions())).test_client()
    own = {"Authorization": f"Bearer {token_for(course.file, 'Fjord')}"}
    page = client.get("/feedback", headers=own).text
    address, count = re.search(r'beat <b>threshold</b>.*?href="(.*?)">([\d,]+) games', page).groups()
    assert client.get(address).status_code == 401

    games = []
    for number in range(1, 100):
        listed = client.get(f"/{address}?page={number}", headers=own)
        if listed.status_code == 404:
            break
        games += [exported[game_id] for game_id in re.findall(r'game=(\w+)"', listed.text)]
    places = [
        (game["places"][game["bots"].index("Fjord")], game["places"][game["bots"].index("threshold")]) for game in games
    ]
    share = sum((own < rival) + (own == rival) / 2 for own, rival in places) / len(places)
    verdict = fjord["beats"]["threshold"]
    assert len(games) == verdict["games"] == int(count.replace(",", ""))
    assert share == pytest.approx(verdict["share"], abs=1e-4)
    assert client.get(f"/games/{games[-1]['id']}.json").json == games[-1]


@pytest.mark.parametrize(("points", "out_of"), [("33.333", 113.33), ("33,3333", 113.33), (2.5, 82.5)])
def test_points_may_have_any_decimals(course, points, out_of):
    course.set(**KEYS | {"marks": MARKS | {"rank": points}}), hand_in(course, "Fjord", CAREFUL), course.run()
    row = by_bot(course)["Fjord"]
    assert row["out_of"] == out_of and row["mark"] == pytest.approx(sum(row["points"].values()))


def test_points_that_may_mean_thousands_are_refused(course):
    course.set(**KEYS | {"marks": MARKS | {"rank": "1.500"}})
    assert "may mean thousands" in refusal("run", course.file)
