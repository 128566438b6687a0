"""A Liar's Dice bot. Test it with `arena check FILE`, and measure it with `arena duel FILE house:threshold`."""

from arena.sdk import CHALLENGE, Move, Turn, run


def play(turn: Turn) -> Move:
    # turn.dice is your hand, and turn.bid the standing bid: None if you open.
    # turn.raises holds the lowest legal bid on each face. It is empty when no raise is left.
    if not turn.raises or (turn.bid and turn.chance(turn.bid) < 0.25):  # Too trusting? Try another number.
        return CHALLENGE

    # You can also return Bid(quantity, face) or SPOT_ON, from arena.sdk. What you print goes to your log.
    return max(turn.raises, key=turn.chance)


if __name__ == "__main__":
    run(play)
