"""Trains the policy network by self-play, with checkpoints."""

from pathlib import Path

import numpy as np
from tqdm import tqdm

from bots.champion.brain.base.network import Weights
from training.network.learner import Learner, initial_weights
from training.network.selfplay import play_rounds

ROUNDS_A_STEP = 2048
STEPS_A_CHECKPOINT = 100
# Each runs from its first value to its last. The entropy bonus never reaches zero: a predictable policy gets read.
LEARNING_RATE = (2e-3, 1e-4)
ENTROPY_BONUS = (0.08, 0.02)


def train_policy(seed: int, steps: int, checkpoints: Path) -> Weights:
    """Carries on from this seed and length's checkpoint, if there is one, to the same weights as an unbroken run."""
    checkpoint = checkpoints / f"seed-{seed}-steps-{steps}.npz"
    learner = Learner(initial_weights(np.random.default_rng(seed)))
    done = _restore(learner, checkpoint) if checkpoint.exists() else 0
    for step in tqdm(range(done, steps), "policy", steps, initial=done, unit="step", mininterval=5):
        rng = np.random.default_rng([seed, step + 1])
        rate, entropy_bonus = (
            first * (last / first) ** (step / steps) for first, last in (LEARNING_RATE, ENTROPY_BONUS)
        )
        learner.learn(play_rounds(learner.weights, ROUNDS_A_STEP, rng), rate, entropy_bonus, rng)
        if (step + 1) % STEPS_A_CHECKPOINT == 0:
            _save(learner, step + 1, checkpoint)
    return learner.average


def _save(learner: Learner, done: int, checkpoint: Path) -> None:
    arrays = {f"{part}.{name}": array for part, weights in vars(learner).items() for name, array in weights.items()}
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    unfinished = checkpoint.with_suffix(".partial.npz")
    np.savez(unfinished, done=done, **arrays)
    unfinished.replace(checkpoint)


def _restore(learner: Learner, checkpoint: Path) -> int:
    with np.load(checkpoint) as saved:
        for part, weights in vars(learner).items():
            weights.update({name: saved[f"{part}.{name}"] for name in weights})
        return int(saved["done"])
