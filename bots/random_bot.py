"""Challenges or makes one of the lowest raises, at random, without looking at its dice."""

from arena.sdk import CHALLENGE, Move, Turn, run


def play(turn: Turn) -> Move:
    moves: list[Move] = [*turn.raises]
    if turn.bid:
        moves.append(CHALLENGE)
    return turn.random.choice(moves)


if __name__ == "__main__":
    run(play)
