"""Plays by the pub's rule of thumb: a third of the unseen dice match. Calls spot on when the sum comes out even."""

from arena.sdk import CHALLENGE, SPOT_ON, Bid, Move, Turn, run


def play(turn: Turn) -> Move:
    def slack(bid: Bid) -> float:
        return turn.held(bid.face) + (turn.total - len(turn.dice)) / 3 - bid.quantity

    best = max(turn.raises, key=lambda bid: (slack(bid), bid.face), default=None)
    if best is None or (turn.bid and slack(turn.bid) < -0.7):
        return CHALLENGE
    if turn.bid and slack(best) < -0.7:
        return SPOT_ON if turn.rules.spot_on and abs(slack(turn.bid)) < 0.5 else CHALLENGE
    return best


if __name__ == "__main__":
    run(play)
