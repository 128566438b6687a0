"""Numbers that aren't plain integers. The caches are shared by a whole process, so some tests start their own."""

import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest

from arena.game import Bid, Game, IllegalMove, chance_exact, chance_true, legal_bids, lowest_raises

FILL_THE_CACHES_THEN_RUN = """
import sys, numpy
from arena.api import load_tournament
from arena.game import Bid, Game, lowest_raises

odd = eval(sys.argv[2])
for quantity in range(1, 11):
    for face in range(2, 7):
        lowest_raises(Bid(odd(quantity), odd(face)), odd(10))
        Game([5, 5]).bid(odd(quantity), odd(face))
        Game([odd(5), odd(5)], opener=odd(1)).bid(quantity, face)
load_tournament(sys.argv[1]).run(jobs=1)
"""


@pytest.mark.parametrize("number", [2.5, Fraction(5, 2), float("nan"), float("inf"), "2", None], ids=repr)
def test_what_is_no_whole_number_is_refused(number):
    game = Game([5, 5])
    for bid in (number, 3), (3, number):
        with pytest.raises(IllegalMove, match="must be a whole number"):
            game.bid(*bid)
    assert (game.bids, game.turn) == ([], 0)
    for misuse in lambda: Game([number, 5]), lambda: Game([5, 5], opener=number), lambda: legal_bids(None, number):
        with pytest.raises(ValueError, match="must be a whole number"):
            misuse()


@pytest.mark.parametrize(("kind", "dice"), [(np.int64, 71), (float, 72), (np.uint8, 73)])
def test_a_number_that_equals_an_integer_becomes_that_integer(kind, dice):
    game = Game([kind(dice), kind(dice)], opener=kind(1))
    game.bid(kind(2), kind(3))
    raises = lowest_raises(Bid(kind(5), kind(4)), kind(dice))
    assert game.bids == [(1, 2, 3)]
    assert {type(each) for each in [*game.bids[0], *game.standing, *game.counts, game.turn, *raises[0]]} == {int}


def test_the_odds_do_not_overflow_with_numpys_integers():
    assert chance_true(Bid(np.int64(1), 2), [], np.int64(61)) == pytest.approx(1 - (2 / 3) ** 61)
    assert chance_exact(Bid(np.int64(0), 2), [], np.int64(61)) == pytest.approx((2 / 3) ** 61, rel=1e-9, abs=0)


@pytest.mark.parametrize("kind", ["float", "numpy.int64"])
def test_such_numbers_do_not_spoil_a_league_run_later_in_the_same_process(league, kind):
    subprocess.run([sys.executable, "-c", FILL_THE_CACHES_THEN_RUN, league.write().file, kind], check=True)
    assert "Verified 20 stored games" in league.arena("verify").stdout
    assert [row["faults"] for row in league.table().values()] == [0, 0]
