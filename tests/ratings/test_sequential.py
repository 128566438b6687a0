import numpy as np
import pytest

from arena.ratings.sequential import estimate_gap


@pytest.mark.parametrize(
    ("deals", "verdict"),
    [
        ([0, 0, 100], "a_stronger"),
        ([40, 50, 10], "b_stronger"),
        ([22, 50, 28], "undecided"),
        ([0, 0, 0], "undecided"),
        ([0, 500, 0], "no_difference"),
        ([3000, 9000, 3000], "no_difference"),
    ],
)
def test_verdicts(deals, verdict):
    gap = estimate_gap(deals)
    assert gap.verdict(margin=10) == verdict
    assert -2500 < gap.low < gap.elo < gap.high < 2500


def test_the_gap_is_on_the_elo_scale_and_swaps_with_the_bots():
    gap, swapped = estimate_gap([0, 2000, 9000]), estimate_gap([9000, 2000, 0])
    assert gap.elo == pytest.approx(400, abs=0.1)
    assert swapped == pytest.approx((-gap.elo, -gap.high, -gap.low))


def test_looking_after_every_block_rarely_finds_a_difference_between_equals():
    generator = np.random.default_rng(0)
    duels = generator.multinomial(100, [0.25, 0.5, 0.25], size=(150, 15)).cumsum(axis=1).tolist()
    assert sum(any("stronger" in estimate_gap(deals).verdict(10) for deals in duel) for duel in duels) <= 7
