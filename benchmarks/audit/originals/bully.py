"""Jumps to the highest bid that it would bet on, with a nerve that varies from turn to turn."""

from arena.sdk import CHALLENGE, Bid, Move, Turn, run


def play(turn: Turn) -> Move:
    nerve = turn.random.uniform(0.35, 0.75)
    bids = [Bid(quantity, face) for least, face in turn.raises for quantity in range(least, turn.total + 1)]
    bold = [bid for bid in bids if turn.chance(bid) >= nerve]
    if bold:
        return max(bold)
    if not bids or (turn.bid and turn.chance(turn.bid) < 0.3):
        return CHALLENGE
    return max(turn.raises, key=turn.chance)


if __name__ == "__main__":
    run(play)
