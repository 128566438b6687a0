"""The bot that Arena's guide for authors ends with, after its tuning. To beat it, you need an idea of your own."""

from arena.sdk import CHALLENGE, SPOT_ON, Move, Turn, param, run

DOUBT = param("doubt", 0.0982)
TEMPTED = param("tempted", 0.6077)


def play(turn: Turn) -> Move:
    if turn.bid:
        chance = turn.chance(turn.bid)
        if not turn.raises or chance < DOUBT:
            return CHALLENGE
        if turn.rules.spot_on and chance < TEMPTED:
            return SPOT_ON
    return max(turn.raises, key=turn.chance)


if __name__ == "__main__":
    run(play)
