"""Changes character every few games, so that what was learnt about it goes stale."""

import random

from arena.sdk import CHALLENGE, Move, Turn, run


def play(turn: Turn) -> Move:
    mood = random.Random(turn.game // 7)
    suspicion, lying, haste = mood.uniform(0.15, 0.55), mood.choice([0, 0.3, 0.8]), mood.choice([0, 0, 1])
    if not turn.raises or (turn.bid and turn.chance(turn.bid) < suspicion):
        return CHALLENGE
    bid = max(turn.raises, key=turn.chance)
    if turn.random.random() < lying:
        bid = turn.random.choice([each for each in turn.raises if turn.chance(each) >= 0.6 * turn.chance(bid)])
    higher = bid._replace(quantity=bid.quantity + haste)
    return higher if turn.chance(higher) > 0.5 else bid


if __name__ == "__main__":
    run(play)
