"""In a third of the rounds it bids as if it held other dice, but it always calls by its real ones."""

from arena.game import chance_true
from arena.sdk import CHALLENGE, Move, Turn, run

masks: dict[tuple[int, int], list[int]] = {}


def play(turn: Turn) -> Move:
    if (turn.game, turn.round) not in masks:
        masks.clear()
        is_masked = turn.random.random() < 1 / 3
        masks[turn.game, turn.round] = turn.random.choices(range(1, 7), k=len(turn.dice)) if is_masked else turn.dice
    mask = masks[turn.game, turn.round]
    best = max(turn.raises, key=lambda bid: chance_true(bid, mask, turn.total), default=None)
    if best is None or (turn.bid and 1 - turn.chance(turn.bid) > turn.chance(best) + 0.25):
        return CHALLENGE
    return best


if __name__ == "__main__":
    run(play)
