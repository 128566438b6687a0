import numpy as np
import pytest
from scipy import stats

from arena.ratings.paired import PairedLegs, _student_t


def play_lap(legs, generator, gap, swing):
    """Against two rivals, a weak one and a strong one. `gap` and `swing` are in logits."""
    for table, level in enumerate([0.5, -0.5]):
        logits = level + np.array([gap, 0])[:, None, None] + swing * generator.normal(size=(2, 1, 2))
        legs.add(table, *(generator.random((2, 100, 2)) < 1 / (1 + np.exp(-logits))).astype(float))


def verdicts(gap, swing, most_laps):
    generator = np.random.default_rng(1)
    for _ in range(100):
        legs = PairedLegs()
        for _ in range(most_laps):
            play_lap(legs, generator, gap, swing)
            if (verdict := legs.gap(is_length_fixed=False).verdict(0)) != "undecided":
                break
        yield verdict


@pytest.mark.parametrize("swing", [0, 0.5])
def test_equal_bots_are_seldom_told_apart_however_often_one_looks(swing):
    assert list(verdicts(0, swing, 25)).count("undecided") >= 95


def test_at_a_fixed_length_it_is_the_paired_t_test_on_the_legs():
    generator, significant = np.random.default_rng(1), []
    for _ in range(100):
        logits = np.array([0.6, 0])[:, None, None] + generator.normal(size=(2, 1, 12))
        of_a, of_b = (generator.random((2, 100, 12)) < 1 / (1 + np.exp(-logits))).astype(float)
        legs = PairedLegs()
        legs.add("table", of_a, of_b)
        significant.append(stats.ttest_rel(of_a.mean(axis=0), of_b.mean(axis=0)).pvalue < 0.05)
        assert (legs.gap(is_length_fixed=True).verdict(0) != "undecided") == significant[-1]
    assert 10 < sum(significant) < 90


def test_a_real_gap_is_found_and_measured():
    assert list(verdicts(0.3, 0, 10)).count("a_stronger") >= 90
    legs, generator = PairedLegs(), np.random.default_rng(1)
    for _ in range(200):
        play_lap(legs, generator, 0.3, 0)
    rate = np.mean(1 / (1 + np.exp(-np.array([0.8, -0.2]))))
    gap = legs.gap(is_length_fixed=True)
    assert gap.low < 400 * np.log10(rate / (1 - rate)) < gap.high < gap.low + 12


@pytest.mark.parametrize("freedom", [1, 2, 3, 5, 10, 100])
def test_the_t_quantile(freedom):
    assert _student_t(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), rel=0.01)
