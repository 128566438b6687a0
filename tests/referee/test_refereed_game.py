"""The game that the referee steps, driven here by a loop of the test's own."""

import json
from functools import partial

import numpy as np
import pytest

from arena.game import Bid, Game, IllegalMove
from arena.game.dice import Dealer
from arena.referee.records import Fault
from arena.referee.refereed_game import RefereedGame
from tests.referee.scripted import ScriptedSeat, make_block, play


def new_game(seats=3, absent=()):
    roll = partial(Dealer(make_block(seats).key, seats).hands, 0)
    return RefereedGame(Game([5] * seats), 0, roll, absent)


def test_stepping_gives_the_rounds_and_the_lines_of_a_league_game():
    seats = [ScriptedSeat(patience=patience) for patience in (2, 5, 3)]
    (record,) = play(seats, size=1)
    game, movers = new_game(), [ScriptedSeat(patience=patience) for patience in (2, 5, 3)]
    reveals = []
    while not game.state.over:
        if game.move(movers[game.state.turn].ask(game.turn_line(game.state.turn))):
            reveals.append(json.loads(game.reveal_line()))
    assert (game.rounds, game.state.places) == (record.rounds, record.places)
    assert [mover.heard for mover in movers] == [seat.messages("turn") for seat in seats]
    assert reveals == seats[0].messages("reveal")
    assert [json.loads(game.game_over_line())] == seats[0].messages("game_over")


def test_a_seat_sees_its_own_hand_alone_also_when_it_is_not_its_turn():
    game = new_game()
    game.move(Bid(np.int64(2), np.int64(3)))
    views = [json.loads(game.turn_line(seat)) for seat in range(3)]
    hands = game.move("challenge").hands
    assert [tuple(view.pop("dice")) for view in views] == hands
    assert [view.pop("seat") for view in views] == [0, 1, 2]
    assert views[0] == views[1] == views[2]
    assert views[0]["bids"] == [{"seat": 0, "quantity": 2, "face": 3}]


@pytest.mark.parametrize("move", ["challenge", "spot_on", Bid(99, 2), Bid(2.5, 2)])
def test_an_illegal_move_is_a_fault_that_puts_the_mover_out(move):
    game = new_game()
    (fault,) = game.move(move).faults
    assert (fault.seat, fault.kind, game.state.counts, game.state.turn) == (0, "illegal", [0, 5, 5], 1)


def test_absent_seats_are_out_before_any_move_and_a_finished_game_takes_none():
    game = new_game(absent=[Fault(seat, "start", "scripted", "start") for seat in (0, 2)])
    assert (game.state.over, game.state.places, json.loads(game.reveal_line())["losers"]) == (True, [2, 1, 2], [0, 2])
    with pytest.raises(IllegalMove, match="over"):
        game.move(Bid(1, 2))
