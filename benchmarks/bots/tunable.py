"""Plays like `threshold`, but blunders the more, the farther its three params are from a known best."""

from arena.sdk import CHALLENGE, Move, Turn, param, run

BEST_AND_WEIGHT = {"x": (0.72, 0.9), "y": (0.23, 0.4), "z": (0.61, 0.15)}


def blunder_rate(params: dict[str, float]) -> float:
    return sum(weight * (params[name] - best) ** 2 for name, (best, weight) in BEST_AND_WEIGHT.items())


def play(turn: Turn) -> Move:
    blunders = turn.random.random() < RATE
    if not turn.raises or (turn.bid and turn.chance(turn.bid) < 0.3):
        return CHALLENGE
    return (turn.total, turn.raises[-1].face) if blunders else max(turn.raises, key=turn.chance)


if __name__ == "__main__":
    RATE = blunder_rate({name: param(name, 0.4) for name in BEST_AND_WEIGHT})
    run(play)
