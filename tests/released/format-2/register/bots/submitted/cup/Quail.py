from arena.sdk import CHALLENGE, run


def play(turn):
    if not turn.raises or (turn.bid and turn.chance(turn.bid) < 0.53):
        return CHALLENGE
    return max(turn.raises, key=turn.chance)


run(play)
