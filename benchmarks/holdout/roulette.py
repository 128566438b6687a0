"""Draws a new cut-off, a new trust in bids and a new appetite for jumps on every move."""

from arena.game import chance_true
from arena.sdk import CHALLENGE, SPOT_ON, Bid, Move, Turn, run


def play(turn: Turn) -> Move:
    luck = turn.random
    theirs = [bid.face for bid in turn.bids if bid.seat != turn.seat]
    known = [*turn.dice, *theirs[-1:]] if luck.random() < 0.6 else turn.dice
    if turn.bid and (not turn.raises or chance_true(turn.bid, known, turn.total) < luck.uniform(0.2, 0.55)):
        return SPOT_ON if turn.chance_exact(turn.bid) > 0.35 and luck.random() < 0.4 else CHALLENGE
    jumps = [Bid(bid.quantity + 1, bid.face) for bid in turn.raises if bid.quantity < turn.total]
    daring = luck.uniform(0, 0.2)
    return max(
        [*turn.raises, *jumps],
        key=lambda bid: chance_true(bid, known, turn.total) + daring * bid.quantity + luck.gauss(0, 0.1),
    )


if __name__ == "__main__":
    run(play)
