"""Whom a bot sits beside is told apart from its form, and counts only for as long as the seating is uneven."""

import numpy as np
import pytest

from arena.game.seating import seatings, version_for
from arena.ratings.elo import rate
from arena.ratings.neighbours import regress_on_neighbours
from arena.ratings.tally import tally_block
from benchmarks.simulated_bots import make_world
from tests.ratings.tallies import stack_matches


def play(seats, blocks, *, swing=0.0, version=2):
    """Each block's places and seatings. As with real bots, it matters who plays next and how far round each sits."""
    generator = np.random.default_rng(seats)
    world = make_world([swing] * seats, generator, seating=0.5)
    world = world._replace(after=np.zeros((seats, seats)))
    by_distance = 0.5 * generator.normal(size=(seats, seats)) / (seats - 2)
    played = []
    for number in range(blocks):
        orders = seatings(b"", number, seats, version)
        legs = []
        for leg, seat_of in enumerate(np.argsort(orders)):
            steps = (seat_of - seat_of[:, None]) % seats
            gain = (by_distance * (steps - seats / 2) * (steps > 0)).sum(axis=1)
            in_this_leg = world._replace(strength=world.strength + gain)
            legs.append(in_this_leg.play_block(np.arange(seats), b"", number, version, generator)[:, leg])
        played.append((np.stack(legs, axis=1), orders))
    return played


def widening(played):
    """How many times wider the intervals are than those of the dice alone."""
    seats = played[0][0].shape[2]
    tallies = stack_matches([[tally_block(places, orders) for places, orders in played]])
    ratings = rate(seats, np.arange(seats)[None], tallies)
    return np.median(ratings.margin / ratings.dice_margin)


@pytest.mark.parametrize("seats", [4, 5, 8])
def test_neighbours_are_not_taken_for_form_once_the_seating_is_even(seats):
    steady = play(seats, blocks=seats - 1)
    without_seatings = [(places, ()) for places, _ in steady]
    assert widening(steady) < 0.7 * widening(without_seatings)
    assert widening(play(seats, blocks=seats - 1, swing=0.5)) > 3


def test_the_luck_of_seating_counts_until_it_has_evened_out():
    played = play(4, blocks=6, version=1)
    assert widening(played[:2]) > 3 * widening(played)


@pytest.mark.parametrize("seats", [3, 4, 5, 8])
def test_the_tallies_give_the_regression_that_the_legs_themselves_do(seats):
    generator = np.random.default_rng(0)
    bot = 1
    tallies, rows, points, deals = [], [], [], []
    for number, size in enumerate([100, 100, 30]):
        places = 1 + generator.random((size, seats, seats)).argsort()
        orders = seatings(b"key", number, seats, version_for(seats))
        tallies.append(tally_block(places, orders))
        for leg, order in enumerate(orders):
            steps = (np.argsort(order) - order.index(bot)) % seats
            rows.append([*(steps == 1), *steps])
            points.append(seats - places[:, leg, bot].mean())
            deals.append(size)
    weighted_rows = np.sqrt(deals)[:, None] * rows
    weighted_points = np.sqrt(deals) * points
    effects, _, rank, _ = np.linalg.lstsq(weighted_rows, weighted_points)
    left_over = ((weighted_points - weighted_rows @ effects) ** 2).sum()

    found = regress_on_neighbours(stack_matches([tallies]))
    assert found.is_measured[0, bot].sum() == rank - 1
    assert found.between_legs[0, bot] - found.explained[0, bot].sum() == pytest.approx(left_over)
