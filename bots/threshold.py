"""The yardstick: challenges a bid that is under 40% likely, and otherwise makes the likeliest raise."""

from arena.sdk import CHALLENGE, Move, Turn, run


def play(turn: Turn) -> Move:
    if not turn.raises or (turn.bid and turn.chance(turn.bid) < 0.4):
        return CHALLENGE
    return max(turn.raises, key=turn.chance)  # max keeps the first of equals: the lowest face


if __name__ == "__main__":
    run(play)
