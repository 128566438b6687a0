"""What a duel says about made-up games."""

import re

import numpy as np
import pytest

from arena.cli.reports.duel import describe_duel, describe_measurement, duel_json
from arena.intake.bots import load_bot
from arena.lab.duels.contest import Contest
from arena.lab.duels.duel import Duel
from arena.lab.duels.field import Field
from arena.ratings.comparison import Estimate

A, B, RIVAL = map(load_bot, ("house:honest", "house:reader", "house:raw"))
WILD = 10, 7, 13, 83, 9, 6, 9, 7
STEADY = 10, 7, 13, 12, 9, 6, 9, 7


def with_legs(contest, *wins_by_table):
    """At each table, the first bot wins so many of each leg's 100 games."""
    generator = np.random.default_rng(0)
    won = np.array([[generator.permutation(100) < wins for wins in legs] for legs in wins_by_table])
    for first in range(0, won.shape[1], 2):
        lap = won[:, first : first + 2].swapaxes(1, 2)
        contest.add_places(list(np.stack([2 - lap, 1 + lap], axis=3)))
    return contest


def test_legs_are_shown_only_if_they_differ_by_more_than_chance():
    wild = with_legs(Duel(A, B, is_length_fixed=True), WILD)
    assert "A won, by leg: 10%, 7%, 13%, 83%, 9%, 6%, 9%, 7%." in describe_duel(wild)
    assert duel_json(wild)["legs"] == [{"games": 100, "wins": (wins, 100 - wins)} for wins in WILD]
    assert "leg" not in describe_duel(with_legs(Duel(A, B, is_length_fixed=True), STEADY))


def test_legs_against_rivals_are_shown_for_each_side():
    duel = with_legs(Duel(A, B, Field([RIVAL], 2), is_length_fixed=True), STEADY, WILD)
    assert "Against house:raw:\n  A won, by leg: 10%, 7%, 13%, 12%," in describe_duel(duel)
    assert "B won, by leg: 10%, 7%, 13%, 83%," in describe_duel(duel)
    assert duel_json(duel)["legs"][3] == {"games": 200, "wins": (12, 83)}


def test_a_long_measurement_shows_its_first_legs_and_the_range_of_the_rest():
    words = " ".join(describe_measurement(with_legs(Contest([A], Field([RIVAL], 2)), WILD * 6)).split())
    assert "It won, by leg: 10%, 7%, 13%, 83%," in words
    assert words.endswith("7%, and from 6% to 83% in the other 8.")


@pytest.mark.parametrize(("rivals", "bound"), [(Field([RIVAL], 2), "to -0.02)"), (None, "to 49.99%)")])
def test_an_interval_that_only_just_leaves_out_zero_is_shown_to(rivals, bound, monkeypatch):
    duel = Duel(A, B, rivals, is_length_fixed=True)
    with_legs(duel, *[(40, 42), (49, 48)][: len(duel.tables)])
    monkeypatch.setattr(Duel, "lead", Estimate(-0.075, -0.149, -0.0002))
    words = describe_duel(duel)
    assert words.startswith("B is stronger") and bound in words
    assert re.search(r"Elo \(-\d+ to -0\.1\)", words)
    assert duel_json(duel)["high"] < 0
