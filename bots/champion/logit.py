"""A model of choice: each option's odds are exp(its features times the weights). Fitted by Newton's method."""

from typing import NamedTuple

import numpy as np
from odds import Array

MEMORY = 800  # the latest choices, which are all that the weights are fitted to
PRIOR_PRECISION = 0.2  # pulls the weights towards zero, where every option is as likely as any other
NEWTON_STEPS = 2  # are enough, as each fit starts from the last
MAX_SCORE = 100  # keeps a product of a few odds within the range of a float


class Choice(NamedTuple):
    options: Array  # [option, feature]
    legal: Array
    chosen: int


def appeal(features: Array, weights: Array) -> Array:
    """The factor that some of an option's features contribute to its odds."""
    return np.asarray(np.exp(np.maximum(np.minimum(features @ weights, MAX_SCORE), -MAX_SCORE), dtype=float))


class Logit:
    def __init__(self, options: int, features: int) -> None:
        self.weights: Array = np.zeros(features, np.float32)
        self._options = np.zeros((0, options, features), np.float32)  # each less the option that was chosen
        self._legal = np.zeros((0, options), bool)

    def learn(self, choices: list[Choice]) -> None:
        if not choices:
            return
        options, legal, chosen = map(np.array, zip(*choices, strict=True))
        options -= options[np.arange(len(chosen)), chosen][:, None]
        self._options = np.concatenate([self._options, options])[-MEMORY:]
        self._legal = np.concatenate([self._legal, legal])[-MEMORY:]
        chances, loss = self._evaluate(self.weights)
        for _ in range(NEWTON_STEPS):
            step = self._newton_step(chances)
            for length in (1, 1 / 4, 1 / 16, 1 / 64):  # a full step overshoots after a surprise
                new_chances, new_loss = self._evaluate(self.weights - length * step)
                if new_loss < loss:
                    self.weights, chances, loss = self.weights - length * step, new_chances, new_loss
                    break

    def _evaluate(self, weights: Array) -> tuple[Array, float]:
        """The chance of every option, and minus the log posterior."""
        scores = (self._options.reshape(-1, len(weights)) @ weights).reshape(self._legal.shape)
        scores = np.where(self._legal, scores, -np.inf)
        top = scores.max(1, keepdims=True)
        odds = np.exp(np.maximum(scores - top, -30))  # smaller odds would underflow, which is slow
        sums = odds.sum(1, keepdims=True)
        return odds / sums, float((top + np.log(sums)).sum() + PRIOR_PRECISION * weights @ weights / 2)

    def _newton_step(self, chances: Array) -> Array:
        means = (chances[:, None] @ self._options)[:, 0]
        choice, option = np.nonzero(chances > 1e-3)  # the rest would add little but time
        spread = (self._options[choice, option] - means[choice]) * np.sqrt(chances[choice, option, None])
        curvature = spread.T @ spread + PRIOR_PRECISION * np.eye(len(self.weights))
        return np.linalg.solve(curvature, means.sum(0) + PRIOR_PRECISION * self.weights).astype(np.float32)
