from collections import Counter

import pytest

from arena.game.dice import match_key
from arena.game.seating import blocks_to_even_out, imbalance, seatings

KEY = match_key("seed", b"")
both_versions = pytest.mark.parametrize("version", [1, 2])
every_size = pytest.mark.parametrize("seats", range(2, 9))


def followers(blocks, seats, version):
    orders = [order for block in blocks for order in seatings(KEY, block, seats, version)]
    return Counter((order[seat - 1], order[seat]) for order in orders for seat in range(seats))


@both_versions
@every_size
def test_every_bot_takes_every_seat_and_a_run_of_blocks_makes_everyone_neighbours_equally(seats, version):
    run = blocks_to_even_out(seats, version)
    for block in range(2 * run):
        legs = seatings(KEY, block, seats, version)
        assert all(sorted(line) == list(range(seats)) for line in [*legs, *zip(*legs, strict=True)])
    for blocks in range(run), range(run, 2 * run):
        counts = followers(blocks, seats, version)
        assert (len(counts), len(set(counts.values()))) == (seats * (seats - 1), 1)
    assert imbalance(seats, version, run) == pytest.approx(0)


@every_size
def test_in_version_1_odd_blocks_reverse_the_seating(seats):
    assert seatings(KEY, 1, seats, 1)[0] == seatings(KEY, 0, seats, 1)[0][::-1]


@pytest.mark.parametrize("seats", range(4, 9))
def test_in_version_2_the_default_two_blocks_are_nearly_even(seats):
    counts = followers(range(2), seats, 2)
    assert len(counts) == seats * (seats - 1)
    assert max(counts.values()) - min(counts.values()) <= 1
    assert imbalance(seats, 2, 2) < imbalance(seats, 1, 2) / 15


def test_the_imbalance_counts_a_part_of_a_block():
    assert imbalance(3, 1, 1) == imbalance(3, 1, 0, 0.5) == pytest.approx(2 * 0.5**2)
    assert imbalance(3, 1, 1, 0.5) == pytest.approx(2 * (1 / 6) ** 2)


@both_versions
def test_the_seating_depends_on_the_key(version):
    assert len({tuple(seatings(match_key(str(seed), b""), 0, 4, version)[0]) for seed in range(300)}) == 24
