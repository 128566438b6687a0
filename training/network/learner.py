"""Actor-critic updates for the policy network: the loss's gradient, backpropagation and Adam."""

import numpy as np

from bots.champion.brain.base.network import FACE_MEAN, MIXING_LAYERS, OUTPUTS, Forward, Weights, dense, forward
from bots.champion.brain.base.view import CHALLENGE_ACTION, FEATURES, QUANTITIES
from bots.champion.brain.basics.odds import Array
from training.network.selfplay import Experience

WIDTH = 64
MINIBATCH = 512
VALUE_WEIGHT = 0.5
CLIP = 0.3  # as in PPO: a raise's chance is not pushed further than this from the policy that played it


def initial_weights(rng: np.random.Generator) -> Weights:
    weights = {"out": rng.normal(0, 0.01, (WIDTH, OUTPUTS))}
    for depth in range(MIXING_LAYERS + 1):
        inputs = WIDTH if depth else FEATURES
        weights[f"face{depth}"] = rng.normal(0, (1.5 / inputs) ** 0.5, (inputs, WIDTH))
        weights[f"bias{depth}"] = np.zeros(WIDTH)
        if depth:
            weights[f"mean{depth}"] = rng.normal(0, (0.5 / inputs) ** 0.5, (inputs, WIDTH))
    return {name: array.astype(np.float32) for name, array in weights.items()}


def output_gradients(now: Forward, batch: Experience, entropy_bonus: float) -> tuple[Array, Array]:
    """The directions in which to move the logits and the value."""
    turns = np.arange(len(batch.action))
    advantage = batch.payoff - batch.value
    ratio = now.policy[turns, batch.action] / batch.policy[turns, batch.action]
    clipped = np.where(advantage > 0, ratio > 1 + CLIP, ratio < 1 - CLIP)

    # Chance times advantage, for each action. Only the raises need sampling, as both calls' payoffs are known.
    gain = np.zeros_like(now.policy)
    gain[turns, batch.action] = np.minimum(ratio, 3) * advantage * ~clipped
    gain[:, CHALLENGE_ACTION:] = now.policy[:, CHALLENGE_ACTION:] * (batch.call_payoffs - batch.value[:, None])
    gain -= entropy_bonus * now.policy * np.log(now.policy + 1e-12)
    return gain - now.policy * gain.sum(1, keepdims=True), VALUE_WEIGHT * (batch.payoff - now.value)


def backward(weights: Weights, layers: list[Array], by_logit: Array, by_value: Array) -> Weights:
    """The gradient by each weight, summed over the turns."""
    by_output = np.empty((len(by_logit), 6, OUTPUTS), by_logit.dtype)
    by_output[..., :QUANTITIES] = by_logit[:, :CHALLENGE_ACTION].reshape(-1, 6, QUANTITIES)
    by_output[..., QUANTITIES:] = np.column_stack([by_logit[:, CHALLENGE_ACTION:], by_value])[:, None]
    gradient = {"out": _outer(layers[-1], by_output)}
    by_unit = dense(by_output, weights["out"].T)
    for depth in reversed(range(MIXING_LAYERS + 1)):
        by_unit *= layers[depth + 1] > 0
        by_mean = FACE_MEAN @ by_unit
        gradient[f"face{depth}"] = _outer(layers[depth], by_unit)
        gradient[f"bias{depth}"] = 6 * by_mean.sum((0, 1))
        if depth:
            gradient[f"mean{depth}"] = 6 * _outer(FACE_MEAN @ layers[depth], by_mean)
            by_unit = dense(by_unit, weights[f"face{depth}"].T)
            by_unit += dense(by_mean, weights[f"mean{depth}"].T)
    return gradient


def _outer(inputs: Array, by_output: Array) -> Array:
    return np.asarray(inputs.reshape(-1, inputs.shape[-1]).T @ by_output.reshape(-1, by_output.shape[-1]))


class Learner:
    """All that changes during training. `average` trails `weights`, smoothing out the cycles of self-play."""

    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self.average = {name: array.copy() for name, array in weights.items()}
        self.momentum = {name: np.zeros_like(array) for name, array in weights.items()}
        self.scale = {name: np.ones_like(array) for name, array in weights.items()}

    def learn(self, experience: Experience, rate: float, entropy_bonus: float, rng: np.random.Generator) -> None:
        order = rng.permutation(len(experience.action))
        for turns in np.array_split(order, max(len(order) // MINIBATCH, 1)):
            batch = Experience(*(field[turns] for field in experience))
            now = forward(self.weights, batch.features, batch.legal)
            gradient = backward(self.weights, now.layers, *output_gradients(now, batch, entropy_bonus))
            for name, slope in gradient.items():
                self.momentum[name] += 0.1 * (slope - self.momentum[name])
                self.scale[name] += 0.005 * (slope * slope + 1e-12 - self.scale[name])
                self.weights[name] += rate * self.momentum[name] / np.sqrt(self.scale[name])
        for name, array in self.weights.items():
            self.average[name] += 0.02 * (array - self.average[name])
