"""Draws every move by lot, weighted by its chance of being right, and half believes the bid before it."""

from math import exp

from arena.sdk import CHALLENGE, SPOT_ON, Bid, Move, Turn, chance_true, run

TEMPERATURE = 0.1


def play(turn: Turn) -> Move:
    hinted = turn.dice + ([turn.bid.face] if turn.bid else [])

    def chance(bid: Bid) -> float:
        return (turn.chance(bid) + chance_true(bid, hinted, turn.total, turn.rules.ones)) / 2

    bids = [Bid(least + extra, face) for least, face in turn.raises for extra in (0, 1) if least + extra <= turn.total]
    chances: dict[Move, float] = {bid: chance(bid) for bid in bids}
    if turn.bid:
        chances[CHALLENGE] = 1 - chance(turn.bid)
        if turn.rules.spot_on:
            chances[SPOT_ON] = turn.chance_exact(turn.bid)
    return turn.random.choices(list(chances), [exp(value / TEMPERATURE) for value in chances.values()])[0]


if __name__ == "__main__":
    run(play)
