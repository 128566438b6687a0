"""The one way from scores to an estimate and a verdict."""

import msgspec
import numpy as np
import pytest

from arena.lab.tries.bout import AGAINST_THE_TRY_BEFORE
from arena.lab.tries.result import MOST_LOOKS
from arena.ratings.comparison import Comparison
from arena.ratings.elo import rate
from arena.ratings.share import elo_between
from tests.ratings.tallies import tally_matches


def block(generator, logit=0.0, swing=0.0, deals=100):
    logits = logit + np.sqrt(2) * swing * generator.normal(size=2)
    return (generator.random((deals, 2)) < 1 / (1 + np.exp(-logits))).astype(float)


def compared(blocks):
    comparison = Comparison()
    for scores in blocks:
        comparison.add(scores)
    return comparison


@pytest.mark.parametrize("sizes", [[1], [7], [100], [100, 1], [100, 100, 30], [100] * 10])
@pytest.mark.parametrize(("logit", "swing"), [(0, 0), (1.4, 0), (0.5, 0.6)])
def test_a_match_gets_the_interval_that_the_standings_give_it(sizes, logit, swing):
    generator = np.random.default_rng(len(sizes))
    blocks = [block(generator, logit, swing, deals) for deals in sizes]
    places = [np.stack([2 - won, 1 + won], axis=2).astype(int) for won in blocks]
    ratings = rate(2, np.array([[0, 1]]), tally_matches([places]))
    gap = ratings.elo[0] - ratings.elo[1]
    comparison = compared(blocks)
    ours = [elo_between(share) for share in (comparison.fitted_share, *comparison.share()[1:])]
    theirs = np.clip([gap, gap - ratings.margin.sum(), gap + ratings.margin.sum()], -1000, 1000)
    assert ours == pytest.approx(theirs, abs=0.01)


def test_more_looks_cost_width_and_a_fixed_length_pays_for_none():
    generator = np.random.default_rng(0)
    contests = [compared(block(generator) for _ in range(10)) for _ in range(40)]
    found = np.array([[contest.share(looks) for looks in (1, 4, None)] for contest in contests])
    margins = (found[..., 2] - found[..., 1]).mean(axis=0) / 2
    assert 0.02 < margins[0] < 0.026 < margins[1] < margins[2]


def test_equal_bots_are_seldom_told_apart_in_a_few_looks():
    generator = np.random.default_rng(1)
    told_apart = 0
    for _ in range(150):
        comparison = Comparison()
        directions = set()
        for _ in range(4):
            comparison.add(block(generator, swing=0.3), block(generator, swing=0.3))
            directions.add(comparison.lead(looks=4).direction())
        told_apart += directions != {"undecided"}
    assert told_apart <= 8


@pytest.mark.parametrize("swing", [0, 0.3])
def test_a_try_of_an_equal_bot_gets_a_false_verdict_at_most_7_times_in_100_over_all_its_looks(swing):
    generator = np.random.default_rng(2)
    tries = 300
    laps_a_look = AGAINST_THE_TRY_BEFORE.fewest_games // AGAINST_THE_TRY_BEFORE.games_a_lap
    false_verdicts = 0
    for _ in range(tries):
        comparison = Comparison()
        verdicts = set()
        for _ in range(MOST_LOOKS):
            for _ in range(laps_a_look):
                comparison.add(block(generator, swing=swing, deals=AGAINST_THE_TRY_BEFORE.games_a_lap // 2))
            verdicts.add(comparison.share(MOST_LOOKS).direction(0.5))
        false_verdicts += verdicts != {"undecided"}
    assert false_verdicts <= 0.07 * tries


@pytest.mark.parametrize("blocks", [1, 2])
def test_a_short_lead_holds_the_truth_though_form_swings_wildly(blocks):
    generator = np.random.default_rng(blocks)
    holds = 0
    for _ in range(400):
        comparison = Comparison()
        for _ in range(blocks):
            comparison.add(block(generator, swing=0.8), block(generator, swing=0.8))
        holds += comparison.lead().direction() == "undecided"
    assert holds >= 0.93 * 400


def test_the_same_dice_show_a_small_gain_that_separate_dice_would_hide():
    generator = np.random.default_rng(2)
    paired = Comparison()
    apart = Comparison()
    for _ in range(5):
        before = block(generator)
        after = np.maximum(before, generator.random(before.shape) < 0.06)
        paired.add(after, before)
        apart.add(after, generator.permutation(before))
    assert paired.shares == pytest.approx(apart.shares)
    assert paired.lead().mean == pytest.approx(paired.shares[0] - paired.shares[1])
    assert (paired.lead().direction(), apart.lead().direction()) == ("stronger", "undecided")


def test_the_gap_between_rivals_is_not_taken_for_luck():
    generator = np.random.default_rng(3)
    comparison = Comparison()
    for table in [0, 1] * 5:
        comparison.add(block(generator, logit=4 * table - 2), table=table)
    assert comparison.share().high - comparison.share().low < 0.05
    assert not comparison.legs_differ


def test_legs_are_said_to_differ_only_beyond_chance():
    generator = np.random.default_rng(4)
    for logit in (0, 5):
        assert sum(compared(block(generator, logit) for _ in range(4)).legs_differ for _ in range(200)) <= 1
    legs = np.array([generator.permutation(100) < wins for wins in (10, 7, 13, 83, 9, 6, 9, 7)], dtype=float)
    assert compared(legs.reshape(4, 2, 100).swapaxes(1, 2)).legs_differ
    assert compared([np.tile([1.0, 0.0], (100, 1))]).legs_differ
    assert not compared([np.ones((100, 2))] * 3).legs_differ


def test_it_can_be_stored_and_added_to():
    generator = np.random.default_rng(5)
    blocks = [block(generator) for _ in range(3)]
    stored = msgspec.json.decode(msgspec.json.encode(compared(blocks[:2])), type=Comparison)
    stored.add(blocks[2])
    assert stored.share() == compared(blocks).share()


def test_without_games_nothing_is_known():
    assert compared([np.zeros((0, 2))]).lead() == (0, -1, 1)
