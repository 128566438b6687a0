"""Rounds under the options, refereed for real, and then told, counted and valued."""

import itertools

import pytest

from arena.audit.favours import Favours
from arena.game import Bid, Game, Rules
from arena.game.rules import LATER_OPTIONS, ONES_OPTIONS
from arena.lab.review.clusters import Clusters
from arena.lab.review.leaks import find_faults
from arena.lab.review.turns import Turns
from arena.referee.refereed_game import RefereedGame
from arena.report.game_view import GameView
from arena.report.habits import count_habits
from arena.report.replay import render_replay
from arena.report.rule_words import rules_in_words
from tests.rules_by_hand import EVERY_OPTION, NAMES, game_under_every_option

GAME = game_under_every_option()


def endings(rounds, rules, names=NAMES, you=None):
    view = GameView(rules, names, you)
    return [view.add(played).steps[-1].sentence for played in rounds]


def test_each_round_is_told_with_what_counted_and_what_it_cost():
    assert endings(GAME.rounds, EVERY_OPTION) == [
        "cy challenges three 4s, and the table holds one 4, as ones aren't wild in a round that opens on them. "
        "The bid is false, with two too few, so bo loses two dice.",
        "cy says calza to two 5s, and the table holds two 5s, as ones aren't wild in a palifico round. "
        "The call is right, but cy has no die to win back, and two calzas left.",
        "cy loses a die for an illegal move: a face runs from 1 to 6.",
        "cy says calza to three 6s, and the table holds three 6s, counting one 1 as wild. "
        "The call is right, so cy wins a die back, with one calza left.",
        "cy loses a die for an illegal move: the opener must bid: there is no bid to call.",
    ]
    assert endings(GAME.rounds, EVERY_OPTION, ["ann", "bo", "You"], you=2)[1].endswith(
        "you have no die to win back, and two calzas left."
    )


def test_a_replay_gives_odds_by_the_rounds_rules():
    story = " ".join(render_replay(GAME, EVERY_OPTION).split())
    assert "Round 2 This is a palifico round" in story
    assert "bo bids 2 x 5 67% likely, and true" in story  # 1 - (5/6)^6


def test_a_right_call_past_the_last_calza_says_so():
    rules = Rules(dice=1, calza=True)
    game = RefereedGame(Game([1, 1, 1], rules), 0, lambda *_: [(2,), (3,), (4,)])
    for move in Bid(1, 2), "spot_on", Bid(1, 2), Bid(1, 3), Bid(1, 4), "spot_on":
        game.move(move)
    assert endings(game.rounds, rules)[1].endswith(
        "but bo has no calza left, so ann and cy lose a die each. ann and cy are out."
    )
    turns = Turns([type(GAME)("a", NAMES, 0, 0, game.rounds, game.state.places)], "bo", rules)
    assert turns.would_bring["spot_on"].tolist() == [0, 1]


def test_habits_count_the_dice_that_were_lost_and_won_back():
    habits = count_habits([GAME], EVERY_OPTION)
    assert (habits["bo"].dice_lost, habits["bo"].false_bids) == ({"caught": 2}, 1)
    assert (habits["cy"].dice_lost, habits["cy"].dice_won_back, habits["cy"].right_spot_ons) == ({"fault": 2}, 1, 2)


def test_a_review_values_calls_by_their_stakes_and_fouls_at_a_die():
    turns = Turns([GAME], "cy", EVERY_OPTION)
    assert turns.would_bring["challenge"].tolist() == [1, -1, -1]
    assert turns.would_bring["spot_on"].tolist() == [-1, 0, 1]
    assert turns.result.tolist() == [1, 0, 1]
    assert turns.facts["raise_odds"][1] == pytest.approx(19 / 144)  # three 5s, the only face that it may bid
    assert not Turns([GAME], "ann", EVERY_OPTION).has_lost.any()
    faults = find_faults([GAME], "cy", Clusters([GAME]))
    assert (faults.games, faults.gain) == (1, 2)


def test_an_audit_sees_no_doubt_in_a_bid_by_the_wrong_rules():
    favours = Favours(EVERY_OPTION)
    favours.add(GAME, leg=0)
    # To cy, who holds 1 2 5, two 5s are 52% likely in the palifico round. With wild ones they would be certain.
    assert ("cy", "bo", 0, (10, 0)) in favours.counts["spares"]


def test_every_option_changes_the_rules_in_words():
    options = {"ones": ONES_OPTIONS, "spot_on": (True, False), **LATER_OPTIONS}
    every = [Rules(**dict(zip(options, values, strict=True))) for values in itertools.product(*options.values())]
    playable = [rules for rules in every if rules.spot_on or not rules.calza]
    assert len({" ".join(rules_in_words(rules).values()) for rules in playable}) == len(playable)
