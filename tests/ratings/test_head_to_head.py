import numpy as np
import pytest

from arena.game.seating import version_for
from arena.ratings.head_to_head import HeadToHead
from benchmarks.simulated_bots import make_world
from tests.ratings.tallies import stack_matches, tally_matches


def shares(blocks, tables=((0, 1),), bots=2):
    return HeadToHead(bots, np.array(tables), tally_matches(blocks))


def block(generator, rate, swing=0.0):
    logits = np.log(rate / (1 - rate)) + np.sqrt(2) * swing * generator.normal(size=2)
    won = generator.random((100, 2)) < 1 / (1 + np.exp(-logits))
    return np.stack([2 - won, 1 + won], axis=2)


@pytest.mark.parametrize("swing", [0, 0.4])
def test_equal_bots_are_seldom_told_apart_and_a_better_one_mostly_is(swing):
    generator = np.random.default_rng(1)
    equal, better = (
        [shares([[block(generator, rate, swing) for _ in range(6)]]).share(0, 1) for _ in range(200)]
        for rate in (0.5, 0.75)
    )
    assert sum(not each.low <= 0.5 <= each.high for each in equal) <= 10
    assert sum(each.low > 0.5 for each in better) >= 170


def test_a_clean_sweep_has_an_interval_and_strangers_have_no_share():
    sweep = [np.tile([1, 2], (100, 2, 1))]
    found = shares([sweep, sweep], [(0, 1), (1, 2)], bots=3)
    won, lost = found.share(0, 1), found.share(1, 0)
    assert (won.share, won.games, lost.share, found.share(0, 2)) == (1, 200, 0, None)
    assert 0.9 < won.low < 1
    assert lost.high == pytest.approx(1 - won.low)


@pytest.mark.parametrize("seats", [3, 4])
def test_twins_are_seldom_told_apart_at_a_larger_table(seats):
    generator, table, version, told_apart = np.random.default_rng(seats), np.arange(seats), version_for(seats), 0
    for league in range(100):
        world = make_world([0.2] * seats, generator)
        blocks = [world.tally_block(table, bytes([league]), number, version, generator) for number in range(2)]
        found = HeadToHead(seats, table[None], stack_matches([blocks])).share(0, 1)
        told_apart += not found.low <= 0.5 <= found.high
    assert told_apart <= 5
