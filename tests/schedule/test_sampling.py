from collections import Counter

import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from arena.schedule.sampling import sample_tables


def groups(bots, tables):
    links = [(table[0], bot) for table in tables for bot in table]
    return connected_components(coo_array(([1] * len(links), tuple(zip(*links, strict=True))), shape=(bots, bots)))[0]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("bots", "seats", "quota"),
    [(5, 2, 3), (30, 2, 1), (30, 2, 5), (6, 3, 9), (7, 4, 4), (24, 4, 1), (40, 8, 12), (200, 4, 40)],
)
def test_a_sample_is_balanced_connected_and_has_no_table_twice(bots, seats, quota, seed):
    tables = sample_tables(bots, seats, quota, [], seed)
    matches = Counter(bot for table in tables for bot in table)
    assert len(set(tables)) == len(tables)
    assert all(len(set(table)) == seats for table in tables)
    assert len(matches) == bots
    assert quota <= min(matches.values()) <= max(matches.values()) <= quota + 2
    assert groups(bots, tables) == 1


def test_rivals_are_spread_evenly():
    meetings = Counter((a, b) for table in sample_tables(20, 4, 19, [], 0) for a in table for b in table if a < b)
    assert len(meetings) == 190
    assert max(meetings.values()) <= 5  # The mean is 3.


def test_a_new_entrant_only_adds_its_own_tables():
    before = sample_tables(20, 4, 10, [], 0)
    after = sample_tables(21, 4, 10, before, 0)
    assert after[: len(before)] == before
    assert [20 in table for table in after[len(before) :]] == [True] * 10


def test_lowering_the_quota_again_brings_back_the_same_tables():
    few = sample_tables(20, 3, 4, [], 0)
    many = sample_tables(20, 3, 9, few, 0)
    assert set(few) < set(many)
    assert sample_tables(20, 3, 4, many, 0) == few
    assert sample_tables(20, 3, 9, many, 0) == many


@pytest.mark.parametrize(("seats", "quota"), [(4, 1), (2, 1), (3, 2)])
def test_as_a_league_grows_no_table_is_dropped_and_running_again_changes_nothing(seats, quota):
    for seed in range(20):
        tables = []
        for bots in range(seats + 2, 14):
            before, tables = tables, sample_tables(bots, seats, quota, tables, seed)
            assert tables[: len(before)] == before
            assert sample_tables(bots, seats, quota, tables, seed) == tables
