"""Marks, and the final on which they rest."""

import itertools
import json
import sqlite3
from types import SimpleNamespace

import numpy as np
import pytest

from arena.contests.final import draw, extra_games
from arena.course.marks.verdicts import judge
from arena.store.reader import Store
from arena.store.writer import Writer
from benchmarks.final import Pair, lead_for
from tests.commands import command, refusal, sdk_bot, write
from tests.register.helpers import DEADLINE, ROSTER, Course

MARKS = {"beat": {"random_bot": 40, "house:threshold": 30}, "rank": 20, "sound": 10, "late_per_day": "10%"}
KEYS = {"bots": ["house:random_bot", "house:threshold"], "games": 40, "rules": {"dice": 2}, "marks": MARKS}
CAREFUL = sdk_bot(
    "return CHALLENGE if turn.bids and turn.chance(turn.bid) < 0.4 else max(turn.raises, key=turn.chance)"
)
HOPELESS = sdk_bot("return turn.raises[-1] if turn.raises else CHALLENGE")


@pytest.fixture
def course(league, monkeypatch):
    monkeypatch.setattr(extra_games, "MOST_GAMES", 340)
    seeds = itertools.count()
    monkeypatch.setattr(draw, "secrets", SimpleNamespace(token_hex=lambda _: f"seed {next(seeds)}"))
    course = Course(league)
    course.set(**KEYS)
    course.sync(ROSTER + "Di Fox,1004,,Drift\n")
    return course


def hand_in(course, name, source, *options):
    command("submit", write(course.inbox / "bot.py", source), "--to", course.file, "--name", name, *options)


def by_bot(course, name="grades", *options):
    return {row["bot"]: row for row in course.json(name, *options)["entrants"]}


def blocks(course):
    with Store(course.league.results) as store:
        return {(each.match, each.block.number) for each in store.all_blocks()}


def test_a_mark_adds_up_and_identical_files_share_it(course):
    course.set(**KEYS, deadline=DEADLINE)
    hand_in(course, "Fjord", CAREFUL, "--at", "2020-03-02 23:59 Europe/Oslo")
    hand_in(course, "Lantern", CAREFUL, "--at", "2020-03-04 00:00 Europe/Oslo")
    hand_in(course, "Comet", HOPELESS, "--at", "2020-03-03 23:59 Europe/Oslo")
    rows = by_bot(course, "final")
    first, twin, last, missing = rows.values()
    assert [(row["class_rank"], row["days_late"], row["out_of"]) for row in rows.values()] == [
        (1, 0, 100), (1, 2, 100), (3, 1, 100), (None, 0, 100)
    ]  # fmt: skip
    assert (first["points"]["beat random_bot"], first["points"]["rank"], first["points"]["sound"]) == (40, 15, 10)
    assert first["mark"] == sum(first["points"].values())
    assert twin["points"] == first["points"] | {"late": pytest.approx(-0.2 * first["mark"])}
    assert last["points"] | {"beat random_bot": 0, "late": 0} == dict.fromkeys(twin["points"], 0) | {"sound": 10}
    assert (missing["status"], missing["mark"]) == ("missing", 0)

    course.entrants("excuse", "Lantern")
    assert by_bot(course)["Lantern"]["mark"] == first["mark"]
    gradebook = write(course.inbox / "book.csv", "id;name;Dice\r\n1004;Di Fox;\r\n1001;Åse Berg;\r\n")
    filled = command("grades", course.file, "--into", gradebook, "--column", "dice")
    assert filled.stdout_bytes.decode() == f"id;name;Dice\r\n1004;Di Fox;0\r\n1001;Åse Berg;{first['mark']:g}\r\n"


def test_nothing_later_moves_a_final_and_late_work_moves_only_its_own_mark(course):
    hand_in(course, "Fjord", CAREFUL)
    hand_in(course, "Comet", HOPELESS)
    before, played = by_bot(course, "final"), blocks(course)
    assert by_bot(course, "final") == before and blocks(course) == played

    hand_in(course, "Fjord", HOPELESS + "# worse\n")
    hand_in(course, "Lantern", CAREFUL + "# late\n")
    course.run()
    said = command("grades", course.file).stderr
    assert "final 1" in said and "--only Fjord" in said and "Lantern" in said
    assert by_bot(course) == before | {"Lantern": by_bot(course)["Lantern"]}
    assert (by_bot(course)["Lantern"]["status"], by_bot(course)["Lantern"]["mark"]) == ("unrated", None)
    assert by_bot(course, "grades", "--current")["Fjord"]["mark"] < before["Fjord"]["mark"]

    after = by_bot(course, "final", "--only", "bo@example.org")
    assert after["Lantern"]["points"]["beat random_bot"] == 40
    assert after | {"Lantern": None} == before | {"Lantern": None}
    assert "its result stands" in command("final", course.file, "--only", "Lantern").stderr

    course.entrants("rename", "Fjord", "Sound")
    course.entrants("erase", "Comet", "--yes")
    assert by_bot(course)["Sound"] == after["Fjord"] | {"bot": "Sound"}
    assert b"Comet" not in (course.league.results / "results.sqlite").read_bytes()
    command("verify", course.file)
    assert course.json("final", "--new")["final"]["number"] == 2
    assert by_bot(course)["Sound"]["mark"] < before["Fjord"]["mark"]


def test_a_final_that_was_stopped_ends_with_the_very_same_games(course, monkeypatch):
    course.set(**KEYS | {"seats": 3, "games": 12})
    hand_in(course, "Fjord", CAREFUL)
    hand_in(course, "Comet", sdk_bot())
    add_blocks = Writer.add_blocks

    def stop(writer, finished):
        add_blocks(writer, finished[:1])
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Writer, "add_blocks", stop)
        command("final", course.file, status=130)
    assert "A final is unfinished" in command("grades", course.file).stderr
    copy = course.league.root / "copy"
    copy.mkdir()
    for name in "results.sqlite", "register.sqlite":
        with sqlite3.connect(course.league.results / name) as original, sqlite3.connect(copy / name) as other:
            original.backup(other)
    hand_in(course, "Fjord", HOPELESS)
    ours, theirs = (by_bot(course, "final", *options) for options in (["-j", 2], ["-j", 1, "--results", copy]))
    assert ours == theirs and ours["Fjord"]["beats"]["random_bot"]["share"] > 0.5  # as the version that was fixed does


def test_a_final_whose_games_were_changed_gives_no_grades(course, monkeypatch):
    hand_in(course, "Fjord", CAREFUL)
    records = Writer.records
    monkeypatch.setattr(Writer, "records", lambda writer, stored: records(writer, stored)[::-1])
    assert "doesn't verify" in command("final", course.file, status=1).stderr
    assert json.loads(command("grades", course.file, "--format", "json").stdout)["final"] is None
    monkeypatch.setattr(Writer, "records", records)
    assert course.json("final")["final"]["number"] == 1


@pytest.mark.parametrize(
    ("marks", "words"),
    [
        ({"beat": ["random_bot"]}, "must give each baseline its points"),
        ({"beat": {"random_bot": -1}}, "the points for random"),
        ({"late_per_day": 10}, "a share from 0 to 1"),
        ({"ranks": 10}, "did you mean 'rank'"),
        ({"beat": {"reader": 10}}, "add house:reader to bots"),
    ],
)
def test_a_scheme_that_makes_no_sense_is_refused_before_any_game(course, marks, words):
    course.set(**KEYS | {"marks": marks})
    assert words in refusal("final", course.file)


@pytest.mark.parametrize(("share", "least", "most"), [(0.53, 9, 10), (0.5, 0, 1)])
def test_a_verdict_gets_the_games_that_it_needs(share, least, most):
    generator = np.random.default_rng(1)
    pairs = [Pair(lead_for(share, 0), 0, generator) for _ in range(10)]
    assert least <= sum(judge(pair.in_a_final()).verdict == "yes" for pair in pairs) <= most
    assert max(pair.games for pair in pairs) <= extra_games.MOST_GAMES
    clear = Pair(lead_for(0.75, 0), 0, generator)
    assert judge(clear.in_a_final()).verdict == "yes" and clear.games <= 600
