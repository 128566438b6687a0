"""Lays a false trail on its weakest face, then challenges whoever follows it."""

from arena.sdk import CHALLENGE, Move, Turn, run


def play(turn: Turn) -> Move:
    trail = [bid.face for bid in turn.bids if bid.seat == turn.seat][:1]
    if turn.bid and turn.chance(turn.bid) < (0.5 if turn.bid.face in trail else 0.22):
        return CHALLENGE
    plausible = [bid for bid in turn.raises if turn.chance(bid) > 0.5]
    if plausible and not trail and turn.random.random() < 0.7:
        return min(plausible, key=lambda bid: (turn.held(bid.face), turn.random.random()))
    return max(turn.raises, key=lambda bid: (turn.chance(bid), turn.random.random()), default=CHALLENGE)


if __name__ == "__main__":
    run(play)
