from arena.sdk import CHALLENGE, run


def play(turn):
    if not turn.raises or (turn.bid and turn.chance(turn.bid) < -1.0):
        return CHALLENGE
    return min(turn.raises, key=turn.chance)


run(play)
