"""The policy network. Every face goes through the same layers, and sees the mean of all six between them."""

from typing import NamedTuple

import numpy as np

from ..basics.odds import Array
from .view import CHALLENGE_ACTION, QUANTITIES

Weights = dict[str, Array]
MIXING_LAYERS = 2
OUTPUTS = QUANTITIES + 3  # for each face: its raises, then its share of challenge, spot on and the value
FACE_MEAN = np.full((1, 6), 1 / 6, np.float32)


class Forward(NamedTuple):
    policy: Array  # [turn, action]
    value: Array  # [turn]: the mover's expected payoff
    layers: list[Array]  # [turn, face, unit] from the features on, kept for training


def dense(inputs: Array, matrix: Array) -> Array:
    """`inputs @ matrix` as one big product, which is much faster than one for each turn."""
    return np.asarray(inputs.reshape(-1, inputs.shape[-1]) @ matrix).reshape(*inputs.shape[:-1], -1)


def forward(weights: Weights, features: Array, legal: Array) -> Forward:
    layers = [features]
    for depth in range(MIXING_LAYERS + 1):
        units = dense(layers[-1], weights[f"face{depth}"])
        bias = weights[f"bias{depth}"]
        units += dense(FACE_MEAN @ layers[-1], weights[f"mean{depth}"]) + bias if depth else bias
        layers.append(np.maximum(units, 0, out=units))
    outputs = dense(layers[-1], weights["out"])
    shared = outputs[..., QUANTITIES:].sum(1)
    logits = np.hstack([outputs[..., :QUANTITIES].reshape(-1, CHALLENGE_ACTION), shared[:, :2]])
    return Forward(softmax(np.where(legal, logits, -np.inf)), shared[:, 2], layers)


def softmax(logits: Array) -> Array:
    scaled = np.exp(logits - logits.max(-1, keepdims=True))
    return np.asarray(scaled / scaled.sum(-1, keepdims=True))
