"""Trains the policy and solves the endgames. With no options, this remakes the champion's committed data."""

from pathlib import Path

import click
import numpy as np

from training import CHAMPION
from training.endgame_tables import solve_endgames
from training.policy import train_policy

FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--seed", type=click.IntRange(0), default=1)
@click.option("--steps", type=click.IntRange(1), default=6000, help="Batches of self-play.")
@click.option("--iterations", type=click.IntRange(1), default=400, help="Of the solver, for each endgame.")
@click.option("--endgame-dice", type=click.IntRange(2, 3), default=3, help="The most dice on the table in an endgame.")
@click.option("--out", type=FOLDER, default=CHAMPION, show_default="bots/champion", help="Where the data goes.")
@click.option("--checkpoints", type=FOLDER, default="results/training", help="An interrupted run resumes from here.")
def main(seed: int, steps: int, iterations: int, endgame_dice: int, out: Path, checkpoints: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    np.savez_compressed(out / "endgames.npz", **solve_endgames(iterations, endgame_dice))  # type: ignore[arg-type]
    np.savez_compressed(out / "policy.npz", **train_policy(seed, steps, checkpoints))  # type: ignore[arg-type]


if __name__ == "__main__":
    main()
