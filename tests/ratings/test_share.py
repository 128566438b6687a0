"""The interval for "A against B" that may be read at any time, and the verdicts of duels."""

import numpy as np
import pytest

from arena.intake.bots import load_bot
from arena.lab.duels.duel import Duel
from arena.lab.duels.field import Field
from arena.ratings.share import MOST_ELO, elo_between, with_interval

BOT = load_bot("house:honest")


def contest(rivals=0, is_length_fixed=False):
    return Duel(BOT, BOT, Field([BOT] * rivals, 2) if rivals else None, margin=10, is_length_fixed=is_length_fixed)


def add_lap(duel, won):
    """`won[table, deal, leg]`"""
    duel.add_places(list(np.stack([2 - won, 1 + won], axis=3)))
    return duel


def deals(lost, split, swept):
    return np.array([[[0, 0]] * lost + [[0, 1], [1, 0]] * (split // 2) + [[1, 1]] * swept])


def test_looking_after_every_game_seldom_rules_out_the_truth():
    def is_ever_wrong(wins):
        looks = (with_interval(wins[n] / n, n, wins[n] * (1 - wins[n] / n) or 0.25, 0) for n in range(10, 401, 10))
        return any(not each.low <= 0.2 <= each.high for each in looks)

    games = np.random.default_rng(0).random((100, 401)) < 0.2
    assert sum(map(is_ever_wrong, games.cumsum(axis=1) - games)) <= 5


@pytest.mark.parametrize(
    ("block", "laps", "verdict"),
    [
        ((0, 0, 100), 1, "a_stronger"),
        ((40, 50, 10), 3, "b_stronger"),
        ((22, 50, 28), 1, "undecided"),
        ((0, 100, 0), 5, "no_difference"),
        ((20, 60, 20), 150, "no_difference"),
    ],
)
def test_verdicts(block, laps, verdict):
    duel = contest()
    for _ in range(laps):
        add_lap(duel, deals(*block))
    assert duel.verdict == verdict
    assert -MOST_ELO <= duel.gap.low < duel.gap.mean <= duel.gap.high <= MOST_ELO


def test_a_sweep_of_few_games_is_worth_no_more_than_those_games():
    duel = add_lap(contest(), deals(10, 0, 0))
    assert 0.2 < (1 + duel.lead.high) / 2 < 0.5 and duel.gap.low == -MOST_ELO


def test_the_gap_is_on_the_elo_scale_and_swaps_with_the_bots():
    gap, swapped = (add_lap(contest(), deals(*each)).gap for each in [(0, 20, 90), (90, 20, 0)])
    assert gap.mean == pytest.approx(400, abs=2) == elo_between(10 / 11)
    assert swapped == pytest.approx((-gap.mean, -gap.high, -gap.low))


def test_a_gauntlet_tells_one_win_in_twenty_from_one_in_five():
    generator = np.random.default_rng(0)
    won = np.array([[generator.permutation(100) < wins for wins in legs] for legs in [(4, 5), (17, 23)]]).swapaxes(1, 2)
    duel = add_lap(contest(rivals=1, is_length_fixed=True), won)
    assert duel.verdict == "undecided"  # Two legs can't rule out a swing of form.
    add_lap(duel, won)
    assert (duel.ahead.shares, duel.verdict) == (pytest.approx((0.045, 0.2)), "b_stronger")


def gauntlet_verdicts(gap, swing, most_laps):
    """Against two rivals, a weak one and a strong one. `gap` and `swing` are in logits."""
    generator, levels = np.random.default_rng(1), np.array([0.5 + gap, 0.5, gap - 0.5, -0.5])[:, None, None]
    for _ in range(100):
        duel = contest(rivals=2)
        while duel.games < 800 * most_laps and "stronger" not in duel.verdict:
            logits = levels + swing * generator.normal(size=(4, 1, 2))
            add_lap(duel, generator.random((4, 100, 2)) < 1 / (1 + np.exp(-logits)))
        yield duel.verdict


@pytest.mark.parametrize("swing", [0, 0.5])
def test_a_gauntlet_seldom_tells_equal_bots_apart_however_often_one_looks(swing):
    assert sum("stronger" in each for each in gauntlet_verdicts(0, swing, 25)) <= 5


def test_a_gauntlet_finds_a_real_gap():
    assert list(gauntlet_verdicts(0.3, 0, 10)).count("a_stronger") >= 90
