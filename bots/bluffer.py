"""Calls when that is a better bet than raising, and half the time hides its hand behind a safe bid on a weak face."""

from arena.sdk import CHALLENGE, Move, Turn, run


def play(turn: Turn) -> Move:
    best = max(turn.raises, key=turn.chance, default=None)
    if best is None or (turn.bid and 1 - turn.chance(turn.bid) > turn.chance(best)):
        return CHALLENGE
    safe = [bid for bid in turn.raises if turn.chance(bid) > 0.8]
    if safe and turn.random.random() < 0.5:
        return min(safe, key=lambda bid: turn.held(bid.face))
    return best


if __name__ == "__main__":
    run(play)
