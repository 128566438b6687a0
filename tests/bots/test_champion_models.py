"""The champion's arithmetic, against the rules engine and against choices with known odds."""

import random
from itertools import product

import numpy as np
import pytest

from arena.game import Game, PlacedBid, Rules, legal_bids
from arena.game.rules import FACES, ONES_OPTIONS
from arena.sdk import Reveal, Turn
from bots.champion.brain.basics.spaces import all_bids, all_hands
from bots.champion.brain.basics.stakes import payoffs, stakes_of
from bots.champion.brain.exploit.beliefs import Beliefs
from bots.champion.brain.exploit.logit import Choice, Logit
from bots.champion.brain.exploit.rival import Rival


def turn_of_seat_0(dice, counts, rules, bids=()):
    message = {"game": 0, "round": 0, "seat": 0, "dice": dice, "counts": counts, "raises": []}
    return Turn(message | {"bids": [bid._asdict() for bid in bids]}, rules, None)


@pytest.mark.parametrize("ones", ONES_OPTIONS)
@pytest.mark.parametrize("total", [2, 3, 10])
def test_the_raises_are_the_bids_of_higher_rank(ones, total):
    bids = all_bids(total, Rules(ones=ones))
    openings = {bid for bid, can_open in zip(bids.in_order, bids.can_open, strict=True) if can_open}
    assert openings == {bid for bid in legal_bids(None, total, ones) if bid.face > 1 or ones != "opening"}
    for rank, bid in enumerate(bids.in_order):
        assert set(bids.in_order[rank + 1 :]) == set(legal_bids(bid, total, ones))


@pytest.mark.parametrize("ones", ONES_OPTIONS)
def test_before_any_bid_beliefs_give_the_plain_odds(ones):
    rules = Rules(ones=ones)
    turn = turn_of_seat_0([1, 4, 4], [3, 0, 2, 5, 1], rules)
    beliefs = Beliefs(turn, {seat: Rival(seat, rules, 100, 100) for seat in range(1, 5)})
    cues = beliefs.habits[2].cues
    by_cell = beliefs.expected(np.array([[0, 1, 1], [0, 1, 0]]))
    true, exact = by_cell.take(cues.cell, axis=1) @ beliefs.chances[2]
    assert true == pytest.approx([turn.chance(bid) for bid in cues.bids.in_order])
    assert exact == pytest.approx([turn.chance_exact(bid) for bid in cues.bids.in_order])


@pytest.mark.parametrize(("choose", "low", "high"), [(max, 0.9, 1), (min, 0, 0.1)], ids=["honest", "liar"])
def test_a_bid_is_read_by_what_that_rival_has_shown(choose, low, high):
    rules, dice = Rules(ones="plain"), random.Random(0)
    rival = Rival(1, rules, 500, 500)
    for _ in range(200):
        hand = sorted(dice.choices(FACES, k=3))
        face = choose(dice.sample(FACES, 6), key=hand.count)
        reveal = Reveal(0, 0, [[2], hand], [PlacedBid(1, 1, face)], "challenge", 0, 0, [1], ones="plain")
        rival.observe(reveal)
        if rival.is_due_a_fit():
            rival.fit()
    turn = turn_of_seat_0([2], [1, 3], rules, [PlacedBid(1, 1, 5)])
    beliefs = Beliefs(turn, {1: rival})
    beliefs.update(turn)
    assert low < beliefs.chances[1] @ (all_hands(3, rules).held[4] > 0) < high


def test_a_logit_recovers_the_weights_behind_some_choices():
    rng = np.random.default_rng(0)
    weights, legal = np.array([2, -1, 0]), np.array([True, True, True, False])
    model = Logit(4, 3, 800)
    for _ in range(4):
        options = rng.normal(size=(200, 4, 3)).astype(np.float32)
        chosen = (options @ weights + rng.gumbel(size=(200, 4)))[:, :3].argmax(1)
        model.learn([Choice(row, legal, index) for row, index in zip(options, chosen, strict=True)])
    assert model.weights == pytest.approx(weights, abs=0.25)


@pytest.mark.parametrize("dice", [6, 20])
def test_a_sample_of_big_hands_gives_nearly_the_plain_odds_of_the_tense_bids(dice):
    turn = turn_of_seat_0([1, 4, 4], [3, dice], Rules(20))
    beliefs = Beliefs(turn, {1: Rival(1, turn.rules, 100, 100, tense=True)})
    cues = beliefs.habits[1].cues
    true = beliefs.expected(np.array([[0, 1, 1]]))[0].take(cues.cell) @ beliefs.chances[1]
    assert true == pytest.approx([turn.chance(bid) for bid in cues.bids.in_order], abs=0.01)
    assert true.min() < 0.01 < 0.95 < true.max()


@pytest.mark.parametrize("later", [{}, {"stakes": "difference"}, {"calza": True}], ids=str)
@pytest.mark.parametrize("counts", [(5, 4), (3, 5, 2)], ids=str)
def test_the_stakes_are_what_the_engine_takes(counts, later):
    rules, quantity = Rules(**later), 4
    calls = stakes_of(counts, 0, rules, (0, 1, 2) * rules.calza).calls
    reach = calls.shape[1] // 2
    for row, (caller, call) in enumerate(product([0, 1], ["challenge", "spot_on"])):
        for matches in range(sum(counts) + 1):
            game, dice = Game(counts, rules, (caller - 1) % len(counts)), iter([6] * matches + [2] * 10)
            game.bid(quantity, 6)
            getattr(game, call)([[next(dice) for _ in range(count)] for count in counts])
            paid = payoffs(np.array(counts), np.array(game.counts))[0]
            assert calls[row, reach + np.clip(matches - quantity, -reach, reach)] == pytest.approx(paid)


def test_payoffs_run_from_losing_alone_to_everyone_else_losing():
    before = np.array([3, 1, 4])
    alone, spot_on, bystander = (payoffs(before, np.array(after))[0] for after in ([2, 1, 4], [3, 0, 3], [3, 1, 3]))
    assert (alone, spot_on) == pytest.approx((-1, 1))
    assert alone < bystander < spot_on
