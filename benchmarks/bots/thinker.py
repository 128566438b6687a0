"""Plays much like house:threshold, after thinking for THINK_MS of CPU time. The benchmarks set the two figures."""

import time

from arena.sdk import CHALLENGE, Move, Turn, run

THINK_MS = 0.0
SLEEP_MS = 0.0


def play(turn: Turn) -> Move:
    until = time.process_time() + THINK_MS / 1000
    best = max(turn.raises, key=turn.chance, default=None)
    move: Move = CHALLENGE if not best or (turn.bid and turn.chance(turn.bid) < 0.3) else best
    while time.process_time() < until:
        pass
    if SLEEP_MS:
        time.sleep(SLEEP_MS / 1000)
    return move


run(play)
