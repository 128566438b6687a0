import pytest

from arena.store.bracket import seeds_in_order


def test_the_bracket_is_the_standard_one():
    assert seeds_in_order(2) == [1, 2]
    assert seeds_in_order(8) == seeds_in_order(5) == [1, 8, 4, 5, 2, 7, 3, 6]


@pytest.mark.parametrize("bots", [2, 3, 6, 9, 16, 17, 100])
def test_the_top_seeds_get_the_byes_and_meet_as_late_as_they_can(bots):
    order = seeds_in_order(bots)
    byes = [upper for upper, lower in zip(order[::2], order[1::2], strict=True) if lower > bots]
    assert sorted(byes) == list(range(1, len(order) - bots + 1)) and len(order) < 2 * bots
    while len(order) > 1:
        assert sorted(order) == list(range(1, len(order) + 1))
        order = list(map(min, order[::2], order[1::2]))
