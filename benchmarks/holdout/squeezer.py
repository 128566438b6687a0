"""Picks the likely bid that leaves its rival the worst raises, and calls when it has no good one itself."""

from arena.game import chance_true, lowest_raises
from arena.sdk import CHALLENGE, SPOT_ON, Bid, Move, Turn, run


def play(turn: Turn) -> Move:
    def value(bid: Bid) -> float:
        escape = max((chance_true(reply, [], turn.total) for reply in lowest_raises(bid, turn.total)), default=0)
        return turn.chance(bid) - 0.45 * escape

    bids = [Bid(bid.quantity + more, bid.face) for bid in turn.raises for more in range(3)]
    values: dict[Move, float] = {bid: value(bid) for bid in bids if bid.quantity <= turn.total}
    if turn.bid:
        values[CHALLENGE] = 0.6 - turn.chance(turn.bid)
        values[SPOT_ON] = turn.chance_exact(turn.bid) - 0.2
    return max(values, key=values.__getitem__)


if __name__ == "__main__":
    run(play)
