"""Worked examples of every rule."""

import itertools

import pytest

from arena.game import Bid, Game, IllegalMove, Rules, chance_exact, chance_true, count_matches, lowest_raises

HANDS = [[2, 3, 4, 1, 6], [5, 5, 3, 3, 2]]


def after(*bids, counts=(5, 5), opener=0, **rules):
    game = Game(counts, Rules(**rules), opener)
    for bid in bids:
        game.bid(*bid)
    return game


@pytest.mark.parametrize("bid", [(4, 2), (3, 5), (10, 6)])
def test_a_raise_has_a_higher_quantity_or_a_higher_face(bid):
    assert after((3, 4), bid).standing == bid


@pytest.mark.parametrize(
    ("bid", "rule"),
    [
        ((3, 4), "a raise needs"),
        ((3, 3), "a raise needs"),
        ((2, 6), "a raise needs"),
        ((11, 2), "dice in play"),
        ((0, 2), "dice in play"),
        ((4, 7), "a face runs"),
        ((4, 1), "ones can't be bid"),
    ],
)
def test_an_illegal_bid_names_its_rule_and_changes_nothing(bid, rule):
    game = after((3, 4))
    with pytest.raises(IllegalMove, match=rule):
        game.bid(*bid)
    assert (game.standing, game.turn, len(game.bids)) == ((3, 4), 1, 1)


def test_two_fours_and_a_one_make_three_fours():
    assert count_matches([[4, 4], [1, 2]], 4) == 3
    assert count_matches([[4, 4], [1, 2]], 4, "plain") == 2


@pytest.mark.parametrize("ones", ["halve", "highest", "plain"])
def test_a_bid_on_ones_counts_each_one_once(ones):
    assert count_matches([[1, 1, 4], [1]], 1, ones) == 3


def test_a_false_bid_costs_the_bidder_a_die_and_the_bidder_opens():
    game = after((2, 3), (4, 5))
    assert game.challenge(HANDS) == ("challenge", 0, 3, [1])
    assert (game.counts, game.turn, game.bids) == ([5, 4], 1, [])


def test_a_true_bid_costs_the_challenger_a_die():
    game = after((3, 5))
    assert game.challenge(HANDS).losers == [1]
    assert game.turn == 1


def test_a_right_spot_on_costs_every_other_live_seat_a_die():
    game = after((2, 5), counts=(2, 1, 0, 2))
    assert game.spot_on([[5, 2], [1], [], [3, 4]]) == ("spot_on", 1, 2, [0, 3])
    assert (game.counts, game.turn) == ([1, 1, 0, 1], 0)


@pytest.mark.parametrize("quantity", [2, 4])
def test_a_wrong_spot_on_costs_the_caller_a_die(quantity):
    assert after((quantity, 5)).spot_on(HANDS).losers == [1]


def test_spot_on_can_be_switched_off():
    with pytest.raises(IllegalMove, match="switched off"):
        after((3, 5), spot_on=False).spot_on(HANDS)


@pytest.mark.parametrize("call", [Game.challenge, Game.spot_on])
def test_the_opener_must_bid(call):
    with pytest.raises(IllegalMove, match="opener must bid"):
        call(after(), HANDS)


def test_when_the_loser_is_out_the_next_live_seat_opens():
    game = after((3, 6), counts=(2, 1, 0, 2), opener=1)
    game.challenge([[2, 2], [3], [], [4, 4]])
    assert (game.turn, game.places) == (3, [0, 3, 4, 0])


def test_seats_that_go_out_together_share_a_place():
    game = after((1, 5), counts=(1, 2, 1, 1))
    game.spot_on([[5], [2, 2], [3], [4]])
    assert (game.over, game.places) == (True, [2, 1, 2, 2])


@pytest.mark.parametrize(
    ("ones", "standing", "expected"),
    [
        ("never", None, {2: 1, 3: 1, 4: 1, 5: 1, 6: 1}),
        ("never", (4, 5), {2: 5, 3: 5, 4: 5, 5: 5, 6: 4}),
        ("never", (10, 6), {}),
        ("halve", None, {2: 1, 3: 1, 4: 1, 5: 1, 6: 1}),
        ("halve", (5, 4), {1: 3, 2: 6, 3: 6, 4: 6, 5: 5, 6: 5}),
        ("halve", (4, 6), {1: 2, 2: 5, 3: 5, 4: 5, 5: 5, 6: 5}),
        ("halve", (3, 1), {1: 4, 2: 7, 3: 7, 4: 7, 5: 7, 6: 7}),
        ("halve", (5, 1), {1: 6}),
        ("highest", (3, 6), {1: 3, 2: 4, 3: 4, 4: 4, 5: 4, 6: 4}),
        ("highest", (3, 1), {1: 4, 2: 4, 3: 4, 4: 4, 5: 4, 6: 4}),
        ("plain", (3, 1), {1: 4, 2: 3, 3: 3, 4: 3, 5: 3, 6: 3}),
    ],
)
def test_the_lowest_raise_on_each_face(ones, standing, expected):
    raises = lowest_raises(standing and Bid(*standing), 10, ones)
    assert [(bid.face, bid.quantity) for bid in raises] == list(expected.items())


@pytest.mark.parametrize("ones", ["never", "plain", "halve"])
@pytest.mark.parametrize("bid", [Bid(1, 4), Bid(3, 4), Bid(2, 1), Bid(6, 2)])
def test_the_odds_are_those_of_counting_every_roll(bid, ones):
    counts = [count_matches([[1, 4], roll], bid.face, ones) for roll in itertools.product(range(1, 7), repeat=3)]
    assert chance_true(bid, [1, 4], 5, ones) == sum(count >= bid.quantity for count in counts) / 216
    assert chance_exact(bid, [1, 4], 5, ones) == counts.count(bid.quantity) / 216
