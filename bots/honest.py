"""Bids only what it holds, and challenges as soon as it can't."""

from arena.sdk import CHALLENGE, Move, Turn, run


def play(turn: Turn) -> Move:
    for bid in turn.raises:
        if turn.held(bid.face) >= bid.quantity:
            return bid
    return CHALLENGE


if __name__ == "__main__":
    run(play)
