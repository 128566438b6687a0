"""The one view of a game: each rule is told at the step where it matters, and the terminal tells it too."""

import pytest

from arena.game import Bid, Game, Rules
from arena.referee.refereed_game import RefereedGame
from arena.report.game_view import GameView
from arena.report.replay import render_replay
from arena.sdk import Turn
from tests.rules_by_hand import EVERY_OPTION, NAMES, PERUDO, game_of_perudo, game_under_every_option


def told(rounds, rules):
    view = GameView(rules, NAMES)
    return [view.add(played) for played in rounds]


def played(rules, *moves):
    """Nobody ever holds anything but 2s."""
    game = RefereedGame(Game([rules.dice] * 3, rules), 0, lambda _, counts: [(2,) * count for count in counts])
    for move in moves:
        game.move(move)
    return told(game.rounds, rules)


def test_a_palifico_round_is_explained_at_every_step():
    usual, palifico = told(game_of_perudo().rounds, PERUDO)
    assert palifico.opening == "bo opens, being down to one die."
    assert all("only a player with one die may change the face" in step.rules[0] for step in palifico.steps)
    assert not any("palifico" in rule for step in usual.steps for rule in step.rules)


def test_a_calza_is_named_with_what_it_wins_and_how_many_are_left():
    *_, call, reveal = told(game_of_perudo().rounds, PERUDO)[1].steps
    assert call.sentence == "cy says calza, claiming that the table holds exactly two 5s."
    assert "wins a die back, up to two" in call.rules[1] and call.rules[1].endswith("cy has two calzas left.")
    assert reveal.sentence.endswith("and one calza left.")


def test_halved_ones_are_explained_both_ways_and_only_at_a_switch():
    (only,) = played(Rules(ones="halve"), Bid(5, 6), Bid(3, 1), Bid(4, 1), Bid(9, 2), "challenge")
    assert [list(step.rules) for step in only.steps[1:5]] == [
        [],
        ["A switch to ones needs half the quantity, rounded up: three 1s after five 6s."],
        [],
        ["A switch from ones needs twice the quantity, plus one: nine after four 1s."],
    ]


def test_a_large_quantity_is_worded_alike_in_a_bid_and_at_its_reveal():
    (only,) = played(Rules(), Bid(14, 2), "challenge")
    assert all("fourteen 2s" in step.sentence for step in only.steps[1:])


@pytest.mark.parametrize(
    ("rules", "opening"),
    [
        (Rules(), "ann opens, having lost the last round."),
        (Rules(1), "bo opens, as ann is out."),
        (Rules(opener="winner"), "bo opens, having won the last round."),
        (Rules(opener="next"), "bo opens, as the players take turns to."),
    ],
)
def test_a_round_says_who_opens_and_why(rules, opening):
    assert played(rules, Bid(1, 3), "challenge", Bid(1, 3), "challenge")[1].opening == opening


@pytest.mark.parametrize(("game", "rules"), [(game_of_perudo(), PERUDO), (game_under_every_option(), EVERY_OPTION)])
def test_the_terminal_tells_each_rule_of_a_round_once(game, rules):
    for number, view in enumerate(told(game.rounds, rules), 1):
        story = render_replay(game, rules, only_round=number)
        assert view.opening in story and view.steps[-1].sentence in story
        assert {story.count(rule) for step in view.steps for rule in step.rules} <= {1}


def test_ones_that_open_larger_stakes_and_fouls_are_explained_when_they_count():
    first, _, foul, *_ = told(game_under_every_option().rounds, EVERY_OPTION)
    assert ["opened on ones" in " ".join(step.rules) for step in first.steps] == [False, True, True, True, True]
    assert ["is off by" in " ".join(step.rules) for step in first.steps] == [False, False, False, True, True]
    assert foul.steps[-1].rules == ["An illegal move costs one die, and ends the round."]


@pytest.mark.parametrize(
    ("rules", "bids", "words"),
    [
        (Rules(), [], "can't be bid"),
        (Rules(ones="halve"), [], "can't be the opening bid"),
        (Rules(ones="halve"), [(5, 6)], "three 1s after five 6s"),
        (Rules(ones="halve"), [(6, 6), (3, 1)], "three 1s after six 6s. A switch from ones"),
        (Rules(ones="highest"), [], "above sixes"),
        (Rules(ones="opening"), [], "If you open on ones"),
        (Rules(stakes="difference"), [(2, 2)], "is off by"),
        (Rules(calza=True), [(2, 2)], "You have five calzas left"),
    ],
)
def test_a_person_is_told_what_binds_their_move(rules, bids, words):
    view = GameView(rules, ["You", "bo"], you=0)
    assert words in " ".join(view.rules_for(Turn.example(bids=bids, rules=rules)))
