"""Plays the odds, but often bids a face that it doesn't hold while the bidding is still low."""

from arena.sdk import CHALLENGE, Move, Turn, run


def play(turn: Turn) -> Move:
    best = max(turn.raises, key=turn.chance, default=None)
    if best is None or (turn.bid and 1 - turn.chance(turn.bid) > turn.chance(best)):
        return CHALLENGE
    plausible = [bid for bid in turn.raises if turn.chance(bid) > 0.6]
    if plausible and turn.random.random() < 0.5:
        return min(plausible, key=lambda bid: turn.held(bid.face))
    return best


if __name__ == "__main__":
    run(play)
