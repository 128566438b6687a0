"""What the end of a round is worth, so that a round can be played as a game of its own."""

import numpy as np
from odds import Array


def share(counts: Array) -> Array:
    """A rough chance for each seat (the last axis) to win the game."""
    strength = np.square(counts, dtype=float)
    return np.asarray(strength / np.maximum(strength.sum(-1, keepdims=True), 1))


def payoffs(before: Array, after: Array) -> Array:
    """Each seat's payoff: -1 for losing a die alone, +1 when every rival loses one, and in between by `share`.

    With two players every round ends in one of those two ways, so the payoff is exact there.
    """
    own, less = np.square(before, dtype=float), np.square(np.maximum(before - 1, 0), dtype=float)
    worst = less / (own.sum(-1, keepdims=True) - own + less)
    best = own / np.maximum(less.sum(-1, keepdims=True) - less + own, 1)
    return np.asarray(2 * (share(after) - worst) / np.maximum(best - worst, 1e-9) - 1)
