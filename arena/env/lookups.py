"""The tables in which a BatchEnv looks up what a single game works out."""

from functools import cache
from typing import NamedTuple

import numpy as np

from arena.env.array_rules import Array, lowest_quantities
from arena.env.encoding import CHALLENGE_ACTION, FIRST_BID, SPOT_ON_ACTION, action_count
from arena.game import Rules

_CUP = 5  # dice that one random number rolls


class ActionTables(NamedTuple):
    """A call has quantity 0. As a standing bid, it means that there is none."""

    quantity: Array
    face: Array
    as_standing: Array  # [action, face]: that part of the observation
    answers: Array  # [standing bid, action]: it may follow that bid, if there are dice enough
    fits: Array  # [dice in play, action]: there are dice enough
    in_order: Array  # [standing bid]: the actions that answer it, lowest first
    choices: Array  # [standing bid, dice in play]: how many of those fit


@cache
def action_tables(seats: int, rules: Rules) -> ActionTables:
    most = seats * rules.dice
    quantity, face = np.divmod(np.arange(action_count(seats, rules)) - FIRST_BID + 6, 6)
    as_standing = (np.eye(6)[face] * quantity[:, None]).astype(np.uint8)
    answers = quantity >= lowest_quantities(rules.ones, most)[quantity, face].take(face, 1)
    answers[FIRST_BID:, CHALLENGE_ACTION], answers[FIRST_BID:, SPOT_ON_ACTION] = True, rules.spot_on
    fits = quantity <= np.arange(most + 1)[:, None]
    choices = answers.cumsum(1).take(fits.sum(1) - 1, 1)
    return ActionTables(quantity, face, as_standing, answers, fits, np.argsort(~answers, kind="stable"), choices)


def roll_hands(counts: Array, most: int, rng: np.random.Generator) -> Array:
    """[..., face]: how many of each count of dice show each face. No count is over `most`."""
    hands = np.zeros((*counts.shape, 6), np.uint8)
    for rolled in range(0, most, _CUP):
        hands += _rolls().take((counts - rolled).clip(0, _CUP) * 6**_CUP + rng.integers(6**_CUP, size=counts.shape), 0)
    return hands


@cache
def _rolls() -> Array:
    """[dice * 6**_CUP + roll, face]: how many of a roll's first dice show each face."""
    faces = np.arange(6**_CUP) // 6 ** np.arange(_CUP)[:, None] % 6
    shown = np.eye(6, dtype=np.uint8)[faces]
    return np.concatenate([shown[:dice].sum(0, np.uint8) for dice in range(_CUP + 1)])


@cache
def seats_from(seats: int) -> Array:
    """[steps, seat]: the seat that many places on. The seat after the last stands for the first."""
    return np.asarray((np.arange(seats)[:, None] + np.arange(seats + 1)) % seats)


@cache
def first_live(seats: int) -> Array:
    """[the seats that have dice, as bits; seat]: the first of them from that seat on."""
    has_dice = np.arange(1 << seats)[:, None, None] >> seats_from(seats) & 1
    return np.asarray((np.arange(seats + 1) + has_dice.argmax(1)) % seats)
