"""How much of a bot's results at three seats or more is explained by where its rivals sat.

Neighbours can move a bot by hundreds of Elo from one leg to the next. The seatings are planned to even that out, so it
must not be taken for form, which only chance evens out. A regression tells them apart. It has two
terms for each rival, which explain nearly all of the effect among real bots: whether it played next after the bot, and
how far round the table it sat.
"""

from typing import NamedTuple

import numpy as np

from arena.ratings.tally import Floats, Tally

_ROUNDING = 1e-6  # A weight is a number of games, so a smaller one is 0.


class Neighbours(NamedTuple):
    """The regression for each `[table, seat]`, in contrasts: mixtures of its terms that are measured independently.

    The first three fields go by contrast on a last axis.
    """

    weight: Floats  # how many games' worth of evidence there is on its effect
    product: Floats  # of the contrast and the bot's points, summed over the games
    excess: Floats  # its mean over the games, which would be 0 had the seating been even
    between_legs: Floats  # the whole sum of squares of the bot's points between legs

    @property
    def is_measured(self) -> Floats:
        """1 for the contrasts that differ between the legs played, and 0 for the rest."""
        return (self.weight > _ROUNDING).astype(np.float64)

    @property
    def explained(self) -> Floats:
        """The part of `between_legs` that each contrast accounts for."""
        return self.is_measured * self.product**2 / np.maximum(self.weight, _ROUNDING)

    def squared_error(self, of_an_effect: Floats, of_a_game: Floats) -> Floats:
        """Estimate the square of what the uneven seating has added to each bot's points a game.

        The arguments are variances: of one neighbour's effect beforehand, and of all else in a game's points.
        """
        doubt = of_an_effect[..., None] / (of_an_effect[..., None] * self.weight + of_a_game[..., None])
        likeliest = (self.excess * doubt * self.product).sum(axis=2)
        unknown = (self.excess**2 * doubt).sum(axis=2) * of_a_game
        error: Floats = likeliest**2 + unknown
        return error


def regress_on_neighbours(tallies: Tally) -> Neighbours:
    """Fit each bot's points in the legs of each match to where its rivals sat in those legs."""
    sums = tallies.neighbours
    means = sums[..., 0, 1:] / np.maximum(sums[..., 0, :1], 1)
    about_means = sums[..., 1:, 1:] - means[..., :, None] * sums[..., :1, 1:]
    weight, contrasts = np.linalg.eigh(about_means[..., :-1, :-1])
    product = np.einsum("tbnc,tbn->tbc", contrasts, about_means[..., :-1, -1])
    excess = np.einsum("tbnc,tbn->tbc", contrasts, means[..., :-1])
    return Neighbours(np.maximum(weight, 0), product, excess, about_means[..., -1, -1])
