"""Uses half of its limit on every move."""

import time

from arena.sdk import CHALLENGE, Hello, Move, Turn, run

hellos: list[Hello] = []


def play(turn: Turn) -> Move:
    until = time.process_time() + hellos[0].move_ms / 2000
    while time.process_time() < until:
        pass
    return turn.raises[0] if turn.raises and len(turn.bids) < 4 else CHALLENGE


run(play, on_hello=hellos.append)
