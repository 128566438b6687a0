"""Bots whose strength swings from leg to leg. These are a few cells of the benchmark's grid, with its own code."""

import numpy as np
import pytest

from benchmarks import coverage, duel


@pytest.fixture(autouse=True)
def seeded(monkeypatch):
    monkeypatch.setattr(coverage, "generator", np.random.default_rng(1))
    monkeypatch.setattr(duel, "generator", np.random.default_rng(1))
    monkeypatch.setattr(coverage, "_LEAGUES", 300)


@pytest.mark.parametrize(
    ("seats", "bots", "blocks", "swing", "version"),
    [(2, 2, 1, 0.4, 1), (2, 5, 2, 0.4, 1), (3, 3, 24, 0.4, 1), (4, 4, 2, 0.4, 2), (4, 4, 2, 0, 1)],
)
def test_intervals_cover_the_truth_and_twins_are_not_told_apart(seats, bots, blocks, swing, version):
    pools = [coverage.simulated_pool(seats, bots, swing, version) for _ in range(5)]
    covered, told_apart, *_ = coverage.measure(pools, blocks)
    assert covered >= 0.92
    assert told_apart <= 0.05


@pytest.mark.parametrize(("seats", "bots"), [(2, 5), (6, 6)])
def test_a_hopeless_bot_spoils_nobodys_interval(seats, bots):
    assert coverage.measure([coverage.simulated_pool(seats, bots, hopeless=True) for _ in range(6)], 1).covered >= 0.92


def test_steady_bots_pay_little_for_that():
    assert coverage.measure([coverage.simulated_pool(2, 5, 0, 1)], blocks=2).of_the_dice <= 1.2


@pytest.mark.parametrize("swing", [0.15, 0.8])
def test_a_duel_of_equal_learners_rarely_names_a_winner(swing):
    source = duel.simulated(swing, gap=0, is_against=False)
    verdicts = [source.duel(2400, is_length_fixed=False).verdict for _ in range(80)]
    assert verdicts.count("a_stronger") + verdicts.count("b_stronger") <= 4


def test_a_duel_still_finds_a_small_gap_between_steady_bots():
    source = duel.simulated(swing=0, gap=30, is_against=False)
    duels = [source.duel(50_000, is_length_fixed=False) for _ in range(40)]
    assert {played.verdict for played in duels} == {"a_stronger"}
    assert np.mean([played.games for played in duels]) < 3100
