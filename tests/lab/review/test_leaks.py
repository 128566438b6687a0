"""Planted leaks, and rounds whose results are worked out by hand."""

import itertools

import numpy as np
import pytest

from arena.game import PlacedBid, Rules
from arena.lab.review.clusters import Clusters
from arena.lab.review.code import python_test
from arena.lab.review.facts import FACTS, conditions
from arena.lab.review.review import review_games
from arena.lab.review.turns import Turns
from arena.referee.advice import Advice, known
from arena.referee.records import Round
from arena.store.games import PlayedGame
from benchmarks.planted_leaks import NAME, PLANTED, blind, following, leaks_in, plant, play_games, sound, wins
from benchmarks.review import luck_alone
from bots import honest, reader, threshold

RULES = Rules(dice=3)


@pytest.mark.parametrize("seats", [2, 3])
@pytest.mark.parametrize("leak", PLANTED)
def test_a_planted_leak_is_named_first(leak, seats):
    games = play_games([plant(leak, sound), *[blind] * (seats - 1)], 600, 1, RULES)
    first = leaks_in(games, RULES)[0]
    assert (first["move"], first["instead"]) == PLANTED[leak]
    assert first["exact"] == (first["instead"] != "raise")
    assert first["would_be_right"] > 1 - first["lost"]
    assert 0 < first["low"] < first["gain"] < first["high"]


@pytest.mark.parametrize("seats", [2, 3])
@pytest.mark.parametrize("leak", PLANTED)
def test_following_the_advice_wins_more_against_the_same_rivals_on_fresh_dice(leak, seats):
    bot, rivals = plant(leak, reader.play), [reader.play] * (seats - 1)
    leaks = leaks_in(play_games([bot, *rivals], 300, 1, RULES), RULES)
    assert leaks[0]["move"] == PLANTED[leak][0]
    before, after = (wins(play_games([each, *rivals], 180, 2, RULES)) for each in (bot, following(bot, leaks)))
    assert after > before + 0.05


@pytest.mark.parametrize(
    ("seats", "rules"), [(2, Rules()), (3, Rules(2, "halve")), (4, Rules(2, "highest")), (8, Rules(1, "plain", False))]
)
def test_a_sound_bot_has_no_leak(seats, rules):
    assert leaks_in(play_games([sound, *[blind] * (seats - 1)], 320, 1, rules), rules) == []


def test_luck_is_seldom_taken_for_a_leak():
    assert sum(map(luck_alone, range(10))) <= 1


def test_spot_on_is_not_advised_where_it_is_switched_off():
    rules = Rules(dice=3, spot_on=False)
    leaks = leaks_in(play_games([honest.play, threshold.play], 300, 1, rules), rules)
    assert (leaks[0]["move"], leaks[0]["instead"]) == ("challenge", "raise")
    assert all(each["instead"] != "spot_on" for each in leaks)


@pytest.mark.parametrize("ones", ["never", "halve", "highest", "plain"])
def test_each_conditions_code_picks_the_turns_that_were_measured(ones):
    advice = [Advice("challenge", "spot_on", (each,)) for each in conditions([4] * len(FACTS))]
    every = [(each.when[0], compile(python_test(each), "advice", "eval")) for each in advice]
    seen = set()

    def checking(turn):
        if turn.bid:
            facts = dict(zip(FACTS, known(turn.seat, tuple(turn.dice), turn.total, turn.bids, ones), strict=True))
            for condition, code in every:
                holds = eval(code, {"turn": turn, "move": "challenge", "CHALLENGE": "challenge"})
                assert holds == ((facts[condition.fact] >= condition.cut) == condition.at_least), condition
                seen.add((condition.fact, holds))
        return turn.random.choice([*turn.raises, *["challenge"] * bool(turn.bid)])

    play_games([checking] * 3, 6, 1, Rules(3, ones))
    assert seen == set(itertools.product(FACTS, [True, False]))


def three_seat_round():
    """There are three 4s. The bot, in seat 1, raises over one 4 and over three 4s, and is caught."""
    bids = [PlacedBid(*each) for each in [(0, 1, 4), (1, 2, 3), (2, 2, 4), (0, 3, 4), (1, 4, 4)]]
    played = Round([(4, 4), (1, 3), (2, 6)], bids, "challenge", 2, 3, [1])
    return Turns([PlayedGame("a", ["x", NAME, "y"], 0, 0, [played, played], [1, 3, 2])], NAME, Rules())


def test_each_call_is_valued_against_the_average_rival():
    turns = three_seat_round()
    assert turns.result.tolist() == [-1] * 4
    assert turns.would_bring["spot_on"].tolist() == [-1, 1] * 2
    assert turns.would_bring["challenge"].tolist() == [-1, -1] * 2
    caught = Round([(4, 4), (2, 3), (2, 6)], [PlacedBid(0, 3, 4)], "challenge", 1, 2, [0])
    turns = Turns([PlayedGame("a", ["x", NAME, "y"], 0, 0, [caught], [3, 1, 2])], NAME, Rules())
    assert (turns.result.tolist(), turns.would_bring["challenge"].tolist()) == ([0.5], [0.5])


def test_a_round_counts_once_and_a_mended_one_is_not_claimed_again():
    turns = three_seat_round()
    assert turns.first_of_each_round(np.arange(4)).tolist() == [0, 2]
    turns.change(np.array([1]), "spot_on")
    assert turns.result.tolist() == [1, 1, -1, -1]
    assert turns.move.tolist() == ["raise", "settled", "raise", "raise"]


@pytest.mark.parametrize(("shared_by", "expected"), [("deal", 500**-0.5), ("leg", 10**-0.5)])
def test_games_that_share_their_luck_count_as_one(shared_by, expected):
    games = [PlayedGame("", ["a", "b"], deal, leg, [], [1, 2]) for deal in range(500) for leg in range(2)]
    luck = np.array([(-1.0) ** getattr(game, shared_by) for game in games])
    assert Clusters(games).mean(np.arange(1000), luck, np.ones(1000, dtype=int)) == pytest.approx((0, expected), 0.06)


def test_tells_are_found_only_where_bids_follow_the_hand():
    def candid(turn):
        return "challenge" if turn.bid else (1, max(range(2, 7), key=turn.held))

    (tell,) = review_games(play_games([candid, blind], 100, 1, RULES), NAME, 2, RULES).tells
    assert (tell.kind, tell.best) == ("open", 1)
    assert tell.held > tell.held_by_chance + 0.5
    assert review_games(play_games([blind, candid], 400, 1, RULES), NAME, 2, RULES).tells == []
