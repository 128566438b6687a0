import itertools
from collections import Counter

import pytest
from scipy.stats import chisquare

from arena.game import dice
from arena.ratings.noise import blocks_to_even_out

KEY = dice.match_key("seed", b"table")


def test_every_face_is_as_likely_for_every_seat_and_every_die():
    dealer = dice.Dealer(KEY, 8)
    seen = Counter()
    for deal in range(3000):
        fewer = [()] * 8
        for count in range(1, 6):
            hands = dealer.hands(deal, 0, [count] * 8)
            for seat, hand in enumerate(hands):
                (new_die,) = (Counter(hand) - Counter(fewer[seat])).elements()  # k dice are the first k
                seen[seat, count, new_die] += 1
            fewer = hands
    assert len(seen) == 8 * 5 * 6
    assert chisquare(list(seen.values()), ddof=8 * 5 - 1).pvalue > 0.001


def test_seats_rounds_and_deals_are_independent():
    dealer = dice.Dealer(KEY, 2)
    seen = Counter(
        (*dealer.hands(deal, 0, [1, 1]), dealer.hands(deal, 1, [1, 1])[0], dealer.hands(deal + 1, 0, [1, 1])[0])
        for deal in range(0, 40_000, 2)
    )
    assert len(seen) == 6**4
    assert chisquare(list(seen.values())).pvalue > 0.001


def test_words_that_would_bias_the_dice_are_rolled_again(monkeypatch):
    assert dice._FAIR_WORDS % 6**dice.MAX_DICE == 0
    monkeypatch.setattr(dice, "_FAIR_WORDS", 2**63)
    dealer = dice.Dealer(KEY, 2)
    assert all(max(dealer._roll(deal, 0)) < 2**63 for deal in range(100))


@pytest.mark.parametrize("seats", range(2, 9))
def test_odd_blocks_reverse_the_seating_and_a_run_of_blocks_makes_everyone_neighbours_equally(seats):
    orders = [dice.seating(KEY, block, seats) for block in range(max(2, blocks_to_even_out(seats)))]
    assert all(sorted(order) == list(range(seats)) for order in orders)
    assert all(odd == even[::-1] for even, odd in zip(orders[::2], orders[1::2], strict=True))
    follows = Counter((order[seat - 1], order[seat]) for order in orders for seat in range(seats))
    assert follows == dict.fromkeys(itertools.permutations(range(seats), 2), len(orders) // (seats - 1))


def test_the_seating_depends_on_the_key():
    assert len({tuple(dice.seating(dice.match_key(str(seed), b""), 0, 4)) for seed in range(300)}) == 24


def test_bot_seeds_differ_by_block_seat_and_restart():
    seeds = {dice.bot_seed(KEY, *numbers) for numbers in itertools.product(range(8), repeat=3)}
    assert len(seeds) == 512
    assert all(0 <= seed < 2**31 for seed in seeds)
