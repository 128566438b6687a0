"""The same moves as trivial_raw.py, with the SDK."""

from arena.sdk import CHALLENGE, Move, Turn, run


def play(turn: Turn) -> Move:
    raises = turn.raises
    return raises[0] if raises and 2 * raises[0].quantity <= turn.total + 1 else CHALLENGE


run(play)
