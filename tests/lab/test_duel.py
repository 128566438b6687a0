import json
import re

import pytest

from arena.ratings.share import MOST_ELO
from tests.commands import command, refusal, sdk_bot, write

# Each process naps for a time that its seed decides, so that blocks finish out of order.
NAPPER = """
    import time
    from arena.sdk import CHALLENGE, run

    def play(turn):
        if not turn.raises or (turn.bid and turn.chance(turn.bid) < {doubt}):
            return CHALLENGE
        return max(turn.raises, key=turn.chance)

    run(play, on_hello=lambda hello: time.sleep(hello.seed % 3 / 30))
"""


def duel(*arguments):
    return json.loads(command("duel", *arguments, "--format", "json").stdout)


def test_a_clear_gap_is_found_in_one_block_either_way_round():
    result = duel("house:threshold", "house:random_bot", "--seed", 1, "-j", 1)
    assert set(result) - {"shares", "lead", "lead_low", "lead_high"} == {
        "a",
        "b",
        "verdict",
        "elo",
        "low",
        "high",
        "margin",
        "games",
        "wins",
        "faults",
        "legs",
    }
    assert (result["a"], result["verdict"], result["games"]) == ("house:threshold", "a_stronger", 200)
    assert 0 < result["low"] < result["elo"] <= result["high"] <= MOST_ELO
    assert sum(result["wins"]) == 200
    assert result["faults"] == [0, 0]
    assert [(leg["games"], sum(leg["wins"])) for leg in result["legs"]] == [(100, 100)] * 2
    assert sum(leg["wins"][0] for leg in result["legs"]) == result["wins"][0]
    text = command("duel", "house:random_bot", "house:threshold", "--seed", 1, "-j", 1).stdout
    assert re.match(
        r"B is stronger: house:threshold beats house:random_bot\.\nA won \d\.\d% of 200 games against B \(95%", text
    )


def test_the_number_of_jobs_changes_nothing(tmp_path):
    bots = [write(tmp_path / f"{doubt}.py", NAPPER.format(doubt=doubt)) for doubt in (0.2, 0.25)]
    arguments = *bots, "--seed", 1, "--max-games", 2000
    alone = duel(*arguments, "--jobs", 1)
    assert alone == duel(*arguments, "--jobs", 4)
    assert 200 < alone["games"] < 2000
    assert alone["verdict"] != "undecided"


def test_twins_show_no_difference():
    result = duel("house:honest", "house:honest", "--margin", 30, "-j", 1)
    assert result["verdict"] == "no_difference"
    assert result["wins"][0] == result["wins"][1]  # mirrored deals
    assert -30 < result["low"] < 0 < result["high"] < 30


@pytest.mark.parametrize(("most", "played"), [(2, 2), (7, 6), (210, 210)])
def test_it_gives_up_at_max_games(most, played):
    result = duel("house:honest", "house:honest", "--margin", 0, "--max-games", most, "-j", 1)
    assert (result["verdict"], result["games"]) == ("undecided", played)


@pytest.mark.parametrize(
    ("a", "options", "status", "words"),
    [
        ("threshold", [], 0, "Passed: house:threshold is no more than 20 Elo behind"),
        ("honest", [], 1, "Failed: house:honest is more than 20 Elo behind"),
        ("threshold", ["--games", 4], 1, "Failed: house:threshold may be more than"),
        ("reader", ["--against", "house:raw"], 0, "Passed"),
    ],
)
def test_not_worse_passes_only_what_is_shown(a, options, status, words):
    arguments = f"house:{a}", "house:threshold", "--not-worse", 20, "--seed", 1, *options
    assert command("duel", *arguments, status=status).stdout.startswith(words)


def test_one_bot_is_measured_at_a_larger_table():
    arguments = "measure", "house:reader", "--against", "house:random_bot", "--seats", 3, "--games", 60, "--seed", 1
    result = json.loads(command(*arguments, "--format", "json").stdout)
    won = result["won"]
    assert (result["games"], result["against"]) == (60, ["house:random_bot"] * 2)
    assert 1 / 3 < won["low"] < won["share"] == round(result["wins"] / 60, 4) <= result["ahead"]["share"]
    assert "where an equal would win 33.3%" in command(*arguments).stdout


def test_without_a_seed_the_dice_are_fresh(tmp_path):
    teller = write(tmp_path / "teller.py", sdk_bot("raise ValueError(turn.dice, turn.random.random())"))
    first, second = (command("duel", teller, "house:honest", "--max-games", 2).stdout for _ in range(2))
    assert first != second


def test_faults_are_counted_for_the_right_side_and_explained(tmp_path):
    broken = write(tmp_path / "broken.py", sdk_bot("if turn.game % 10 == 5: 1 / 0"))
    arguments = "house:threshold", broken, "--max-games", 40, "--seed", 1
    assert duel(*arguments)["faults"] == [0, 4]
    text = command("duel", *arguments).stdout
    assert f"{broken} faulted or forfeited 4 games" in text
    assert "ZeroDivisionError" in text


@pytest.mark.parametrize("source", ["raise SystemExit", sdk_bot("1 / 0")], ids=["at the start", "on a turn"])
def test_two_broken_bots_end_it_at_once(tmp_path, source):
    broken = write(tmp_path / "broken.py", source)
    assert command("duel", broken, broken, "-j", 1).stdout.startswith("Undecided: neither bot can play.")
    assert duel(broken, broken, "-j", 1)["games"] == 200


def test_a_league_lends_its_rules_and_keeps_its_dice_and_its_folder(league):
    league.write(rules={"ones": "plain", "dice": 3}, seats=4, seed="the league's")
    picky = write(league.root / "picky.py", sdk_bot("assert turn.rules == (3, 'plain', True) and turn.total <= 6"))
    assert duel(picky, "house:honest", "--for", league.file, "--max-games", 10)["faults"] == [0, 0]
    assert not league.results.exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["house:treshold"], "did you mean 'threshold'?"),
        (["house:honest", "--max-games", 1], "--max-games"),
        (["house:honest", "--margin", "nan"], "--margin"),
        (["house:honest", "--seed", ""], "the seed must be"),
    ],
)
def test_bad_input_is_refused(arguments, message):
    assert message in refusal("duel", "house:honest", *arguments)
