"""Moves a second in the training environments, beside OpenSpiel's `liars_dice` driven from Python.

Every loop makes the mover's observation and legal actions, plays one of those at random, and starts new games.
Only players' moves are counted, and the time is this process's CPU time.
"""

import random
import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pyspiel  # type: ignore[import-not-found]
from tabulate import tabulate

from arena.env import BatchEnv, SoloEnv, env
from arena.sdk import CHALLENGE, Move, Rules, Turn

GAMES = 8192
REPEATS = 5
SECONDS = 0.5
OPENSPIELS_RULES = Rules(ones="highest", spot_on=False)

Loop = Iterator[int]  # plays for ever, and yields the moves made since it last did


def openspiel() -> Loop:
    """Its game is one round. Dice are rolled the quickest way, without asking for their chances."""
    game, rng = pyspiel.load_game("liars_dice", {"numdice": 5}), random.Random(0)
    while True:
        state, moves = game.new_initial_state(), 0
        for _ in range(10):
            state.apply_action(int(rng.random() * 6))
        while not state.is_terminal():
            state.observation_tensor()
            state.apply_action(rng.choice(state.legal_actions()))
            moves += 1
        yield moves


def batched(seats: int, rules: Rules) -> Loop:
    games = BatchEnv(GAMES, seats, rules, seed=0)
    while True:
        games.observe()
        games.step(games.random_actions())
        yield GAMES


def pettingzoo() -> Loop:
    table, rng = env(), random.Random(0)
    table.reset(seed=0)
    while True:
        for _ in table.agent_iter():
            seen, _, is_out, _, _ = table.last()
            table.step(None if is_out else rng.choice(np.flatnonzero(seen["action_mask"]).tolist()))
            yield not is_out
        table.reset()


def gymnasium() -> Loop:
    """The rival's moves aren't counted."""

    def rival(turn: Turn) -> Move:
        return CHALLENGE if turn.bid else turn.raises[0]

    solo, rng = SoloEnv([rival]), random.Random(0)
    _, info = solo.reset(seed=0)
    while True:
        _, _, is_over, _, info = solo.step(rng.choice(np.flatnonzero(info["action_mask"]).tolist()))
        if is_over:
            _, info = solo.reset()
        yield 1


def moves_a_second(make_loop: Callable[[], Loop]) -> float:
    loop, moves, started = make_loop(), 0, time.process_time()
    while (seconds := time.process_time() - started) < SECONDS:
        moves += sum(next(loop) for _ in range(50))  # Reading the clock costs as much as a move.
    return moves / seconds


def main() -> None:
    loops: dict[str, Callable[[], Loop]] = {
        "OpenSpiel, 2 seats": openspiel,
        "BatchEnv, 2 seats, OpenSpiel's rules": partial(batched, 2, OPENSPIELS_RULES),
        **{f"BatchEnv, {seats} seats": partial(batched, seats, Rules()) for seats in (2, 4, 8)},
        "env, 2 seats": pettingzoo,
        "SoloEnv against a function": gymnasium,
    }
    rates = np.array([[moves_a_second(loop) for loop in loops.values()] for _ in range(REPEATS)])
    rows = [
        (name, f"{statistics.median(rate):,.0f}", f"{statistics.median(rate / rates[:, 0]):.2f}")
        for name, rate in zip(loops, rates.T, strict=True)
    ]
    print(tabulate(rows, ["Five dice each", "Moves a second", "Times OpenSpiel"], disable_numparse=True))
