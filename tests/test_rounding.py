"""A rounded figure agrees with the verdict that the exact one gave."""

import pytest

from arena.course.marks.verdicts import judge
from arena.ratings.share import Share
from arena.report.formats import percent
from arena.rounding import chance_in_words, percentage, rounded, signed


@pytest.mark.parametrize(
    ("arguments", "shown"),
    [
        ((-14.94, 1), "-14.9"),
        ((-0.04, 1), "-0.04"),
        ((0.0004, 0), "+0.0004"),
        ((-0.0, 1), "+0.0"),
        ((-1e-15, 1), "+0.0"),
        ((-20.3, 0, -20), "-20.3"),
        ((9.96, 0, -10, 10), "+9.96"),
        ((7.6, 0, 7.8), "+7.6"),
    ],
)
def test_a_gap_stays_on_its_side_of_each_line(arguments, shown):
    assert signed(*arguments) == shown


@pytest.mark.parametrize(
    ("arguments", "shown"),
    [((0.996, 0), "99.6%"), ((0.9996,), "99.96%"), ((1,), "100.0%"), ((0.0002,), "0.02%"), ((0.5004,), "50.0%")],
)
def test_only_all_or_none_is_100_or_0_percent(arguments, shown):
    assert percentage(*arguments) == percent(arguments[0], 1, *arguments[1:]) == shown


def test_only_a_certain_chance_is_100_or_0_percent():
    chances = 0, 0.004, 0.5, 0.996, 1
    assert list(map(chance_in_words, chances)) == ["0%", "<1%", "50%", ">99%", "100%"]


def test_a_figure_for_json_keeps_its_sign():
    assert [repr(rounded(value, 1, 0)) for value in (-0.04, -1e-15, 3.14)] == ["-0.04", "0.0", "3.1"]


def test_a_mark_is_not_won_with_an_interval_that_starts_at_half():
    assert judge(Share(0.53, 0.50003, 0.56, 2000)).in_words() == "yes, 53.0% (50.003% to 56.0%)"
