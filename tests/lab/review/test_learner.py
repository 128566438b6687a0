"""How readable a bot is: what the champion wins once it has learnt it."""

import json

import numpy as np
import pytest

from arena.game import Rules
from arena.lab.review import readability
from arena.lab.review.learner import LaterGames, Learner, later_games, learner_from
from arena.lab.review.words import learner_in_words
from arena.referee.block import Block, Conditions, Identity, Limits
from arena.referee.records import Fault, Record, Round
from tests.commands import command, sdk_bot


def ended(caller, losers, faults=()):
    return Round([], [], "fault" if faults else "spot_on", caller, 0, losers, faults)


def test_only_later_games_without_a_fault_count_and_a_calza_is_its_callers_round():
    block = Block(Conditions("1", Rules(), Limits(), True), (Identity("champion", "a"), Identity("bot", "b")), 1, 100)
    own = block.seatings[1].index(0)
    other = 1 - own
    won = [1, 2] if own == 0 else [2, 1]
    games = [
        Record(149, 1, [ended(own, [other])], won),
        Record(150, 1, [ended(own, []), ended(other, []), ended(own, [own]), ended(own, [other])] * 2, won),
        Record(151, 1, [ended(other, [other], (Fault(other, "crash", "", "turn"),))], won),
        Record(199, 1, [ended(other, [own]), ended(other, [own])], won[::-1]),
    ]
    assert learner_from([later_games(block, games)])[:3] == (2, 1 / 2, 4 / 10)


def test_the_interval_holds_the_true_share_of_rounds_though_games_differ_in_length():
    generator = np.random.default_rng(1)

    def block(chance):
        """Play games to five rounds."""
        outcomes = generator.random((50, 2, 9)) < chance
        is_over = (outcomes.cumsum(axis=2) == 5) | ((~outcomes).cumsum(axis=2) == 5)
        rounds = is_over.argmax(axis=2) + 1
        won = (outcomes * (np.arange(9) < rounds[..., None])).sum(axis=2)
        return LaterGames(won == 5, won, rounds)

    for chance in 0.5, 0.8:
        found = [learner_from([block(chance) for _ in range(4)]) for _ in range(100)]
        assert sum(learner.low < chance < learner.high for learner in found) >= 93
        assert np.mean([learner.high - learner.low for learner in found]) < 0.08


def test_the_words_give_a_lower_bound_and_never_promise_safety():
    beaten = learner_in_words(Learner(400, 0.9975, 0.8, 0.77, 0.83))
    assert "99.8% of the games and 80.0% of the rounds (77.0% to 83.0%)" in beaten
    assert "a rival that has learnt it beats it" in beaten
    level = learner_in_words(Learner(400, 0.52, 0.51, 0.48, 0.54))
    assert "no proof" in level
    assert "beats it" not in level
    assert "lower bound" in beaten
    assert "lower bound" in level


def reviewed(league, bot, *options, **keys):
    command("run", league.write([bot, "house:honest"], games=2, seed=1, **keys).file, "-j", 1)
    name = bot.removeprefix("house:").removeprefix("../bots/").removesuffix(".py")
    return command("review", league.file, name, "--games", 200, "-j", 1, *options).stdout


def test_a_simple_bot_is_read_even_under_the_tightest_clock_that_is_measured(league):
    keys = {"rules": {"dice": 2}, "limits": {"move_ms": readability.LEAST_MOVE_MS}}
    learner = json.loads(reviewed(league, "house:threshold", "--format", "json", **keys))["learner"]
    assert list(learner) == ["games", "games_won", "rounds_won", "low", "high"]
    assert 90 <= learner["games"] <= 100
    assert 0.6 < learner["low"] < learner["rounds_won"] < learner["high"]
    assert learner["games_won"] > 0.8


def test_a_bot_that_mixes_well_is_not_called_beaten_at_any_table(league):
    bots = ["house:balanced", "house:honest", "house:reader"]
    command("run", league.write(bots, seats=3, games=3, seed=1, rules={"dice": 1}).file, "-j", 1)
    text = " ".join(command("review", league.file, "balanced", "--games", 200, "-j", 1).stdout.split())
    assert "In those 100 games" in text
    assert "no proof" in text


@pytest.mark.parametrize(
    ("keys", "options", "reason"),
    [
        ({"limits": {"move_ms": 49}}, [], "house:champion needs move_ms of at least 50 to learn"),
        ({"limits": {"average_ms": 2}}, [], "needs average_ms of at least 3 to learn, and this league has 2"),
        ({"limits": {"move_ms": 199}, "rules": {"dice": 6}}, [], "needs move_ms of at least 200"),
        ({}, ["--max-time", "0.000001s"], "the review's own time ran out"),
    ],
)
def test_what_prevents_the_measurement_is_told(league, keys, options, reason):
    found = json.loads(reviewed(league, "house:threshold", "--format", "json", *options, **keys))
    assert found["learner"] is None
    assert reason in found["test_notes"][0]
    assert reason in " ".join(reviewed(league, "house:threshold", *options, **keys).split())


def test_a_bot_that_faults_is_not_called_readable(league):
    text = reviewed(league, league.bot("wild.py", sdk_bot("return 99, 9")), rules={"dice": 1})
    assert "How readable it is wasn't measured: wild faulted in 200 of 200 games." in text


def test_no_test_plays_no_learner(league):
    assert json.loads(reviewed(league, "house:threshold", "--no-test", "--format", "json"))["learner"] is None
    assert "--no-test" in reviewed(league, "house:threshold", "--no-test")
