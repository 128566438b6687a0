"""What the end of a round is worth, so that a round can be played as a game of its own."""

import numpy as np

from .odds import Array


def outlasts(own: Array, theirs: Array) -> Array:
    """A rough chance of finishing ahead of a rival, from the two numbers of dice. Going out together counts half."""
    own, theirs = np.square(own, dtype=float) + 1e-9, np.square(theirs, dtype=float) + 1e-9
    return np.asarray(own / (own + theirs))


def payoffs(before: Array, after: Array) -> Array:
    """Each seat's payoff (the last axis): -1 for losing a die alone, and +1 when every rival loses one.

    In between it goes by the number of rivals that the seat can expect to finish ahead of, which is what Elo scores.
    With two players every round ends in one of those two ways, so the payoff is exact there.
    """
    is_rival = (before[..., None, :] > 0) & ~np.eye(before.shape[-1], dtype=bool)
    less = np.maximum(before - 1, 0)

    def place(own: Array, theirs: Array) -> Array:
        return np.asarray((outlasts(own[..., :, None], theirs[..., None, :]) * is_rival).sum(-1))

    worst, best = place(less, before), place(before, less)
    return np.asarray(2 * (place(after, after) - worst) / np.maximum(best - worst, 1e-9) - 1)
