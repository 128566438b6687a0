"""A Liar's Dice bot. `play` is called on each of your turns."""

from arena.sdk import CHALLENGE, Move, Turn, param, run

# It challenges a bid that is less likely than this. Is that too quick?
DOUBT = param("doubt", 0.25)  # Try 0.1.


def play(turn: Turn) -> Move:
    # turn.dice is your hand, and turn.bid the standing bid: None if you open.
    # turn.raises holds the lowest legal bid on each face, if any is left.
    # turn.chance(bid) is how likely a bid is, by your dice alone.
    # What do the bids in turn.bids say of the others' dice?
    if not turn.raises or (turn.bid and turn.chance(turn.bid) < DOUBT):
        return CHALLENGE

    # You can also return any legal Bid(quantity, face), or SPOT_ON: import
    # them from arena.sdk. What you print goes to your log.
    # If you think for long, stop after turn.bank_ms / 20 milliseconds, and
    # your time bank never runs out. That is None if the league has no bank.
    return max(turn.raises, key=turn.chance)


if __name__ == "__main__":
    run(play)
