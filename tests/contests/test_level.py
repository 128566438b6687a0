"""What ratings are measured from, and what the standings say of their own doubt, in whole leagues."""

import json

import pytest

from arena.api import load_tournament
from arena.contests.league import plan
from tests.commands import command, refusal
from tests.support import raw_bot

THREE = ["house:threshold", "house:raw", "house:reader"]


def ratings(league):
    return {row.name: (row.elo, row.low, row.high) for row in load_tournament(league.file).run().bots}


def test_two_bots_that_start_and_then_always_crash_move_nobody(league):
    before = ratings(league.write(THREE, seed=1))
    crashers = [league.bot(f"{name}.py", raw_bot("1 / 0")) for name in "xy"]
    after = ratings(league.write([*THREE, *crashers], seed=1))
    assert list(after.items())[:3] == list(before.items())


@pytest.mark.parametrize(("anchor", "elo"), [("Threshold", 1500), ({"bot": "house:threshold", "elo": 1000.5}, 1000.5)])
def test_an_anchor_stays_put_when_entrants_leave_and_changes_no_game(league, anchor, elo):
    ratings(league.write([*THREE, "house:honest"], seed=1))
    said = command("run", league.write([*THREE, "house:honest"], seed=1, anchor=anchor).file)
    assert "Nothing to play" in said.stderr
    assert f"{elo:.0f} ± 0" in said.stdout
    assert "measured from threshold" in said.stdout
    assert ratings(league.write(THREE[:2], seed=1, anchor=anchor))["threshold"] == (elo, elo, elo)
    assert json.loads(command("table", league.file, "--format", "json").stdout)["anchor"] == "threshold"
    command("report", league.file)


@pytest.mark.parametrize(
    ("anchor", "words"),
    [
        ("treshold", "did you mean 'threshold'?"),
        ({"elo": 1}, "needs a bot's name"),
        ({"bot": "raw", "elo": "1.500"}, "a number"),
    ],
)
def test_an_anchor_that_is_not_clear_is_refused_with_its_line(league, anchor, words):
    message = refusal("run", league.write(THREE, anchor=anchor).file)
    assert "cup.yaml, line" in message
    assert words in message


def test_twins_at_one_table_are_not_told_apart_and_the_standings_say_what_would_help(league):
    twins = [{"name": name, "path": "house:bluffer"} for name in ("one", "other")]
    league.write([*twins, "house:threshold", "house:reader"], seats=4, games=800, rules={"dice": 2}, seed=1)
    said = command("run", league.file).stdout
    rows = league.table()
    assert rows["one"]["low"] < rows["other"]["elo"] < rows["one"]["high"]
    assert "The games can't tell" in said
    assert "too few legs (runs of up to 100 games) to tell its strength from its luck in a leg. games: 1600" in said
    assert "Who sits after whom" not in said


def test_a_league_of_four_seats_that_was_seated_the_old_way_keeps_its_games(league, monkeypatch):
    league.write([*THREE, "house:honest"], seats=4, games=8, rules={"dice": 1})
    with monkeypatch.context() as patch:
        patch.setattr(plan, "version_for", lambda seats: 1)
        command("run", league.file)
    games = league.games()
    assert games[1]["bots"] == [games[0]["bots"][-1], *games[0]["bots"][:-1]]
    command("run", league.write(THREE, games=2).file)
    said = command("run", league.write([*THREE, "house:honest"], seats=4, games=8, rules={"dice": 1}).file)
    assert "Nothing to play" in said.stderr
    assert "It evens out at games: " in said.stdout
    assert league.games() == games
