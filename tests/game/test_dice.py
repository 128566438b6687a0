import itertools
from collections import Counter

from scipy.stats import chisquare

from arena.game import dice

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


def test_bot_seeds_differ_by_block_seat_and_restart():
    seeds = {dice.bot_seed(KEY, *numbers) for numbers in itertools.product(range(8), repeat=3)}
    assert len(seeds) == 512
    assert all(0 <= seed < 2**31 for seed in seeds)
