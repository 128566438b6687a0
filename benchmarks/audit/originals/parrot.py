"""Gives nothing away: opens at random, then adds one to whatever was bid, until that gets too unlikely."""

from arena.sdk import CHALLENGE, Move, Turn, run


def play(turn: Turn) -> Move:
    if not turn.bid:
        return turn.random.choice(turn.raises)
    echo = [bid for bid in turn.raises if bid.face == turn.bid.face]
    if echo and turn.chance(echo[0]) > 0.45 * (1 - turn.chance(turn.bid)):
        return echo[0]
    return CHALLENGE


if __name__ == "__main__":
    run(play)
