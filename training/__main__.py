"""Trains the networks, and then solves the book. With no options, this remakes the champion's committed data."""

import os
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import click

from arena.cores import available_cores

FOLDER = click.Path(file_okay=False, path_type=Path)
DATA = Path(__file__).resolve().parent.parent / "bots" / "champion" / "data"


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--seed", type=click.IntRange(0), default=1)
@click.option("--steps", type=click.IntRange(1), default=6000, help="The network's batches of self-play.")
@click.option("--wide-steps", type=click.IntRange(1), default=1200, help="The same for the wide network.")
@click.option("--effort", type=click.FloatRange(0.01), default=1.0, help="Scales the book's size and iterations.")
@click.option("--dice", type=click.IntRange(1, 5), default=5, help="The most that a player holds in the book.")
@click.option("--jobs", type=click.IntRange(1), default=available_cores())
@click.option("--out", type=FOLDER, default=DATA, show_default="bots/champion/data", help="Where the data goes.")
@click.option("--checkpoints", type=FOLDER, default="results/training", help="An interrupted run resumes from here.")
def main(
    seed: int, steps: int, wide_steps: int, effort: float, dice: int, jobs: int, out: Path, checkpoints: Path
) -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Each job has a core, and this must come before NumPy loads.
    import numpy as np
    from tqdm import tqdm

    from training.book.guarantees import guarantees
    from training.book.write import chapters, solve_chapter, write_book
    from training.network.train import train_policy, train_wide_policy

    out.mkdir(parents=True, exist_ok=True)
    network = train_policy(seed, steps, checkpoints)
    np.savez_compressed(out / "policy.npz", **network)  # type: ignore[arg-type]
    np.savez_compressed(out / "wide.npz", **train_wide_policy(network, seed, wide_steps, checkpoints))  # type: ignore[arg-type]
    wanted, pool = list(chapters(dice)), ProcessPoolExecutor(jobs)
    try:
        solve = partial(solve_chapter, network=network, seed=seed, scale=effort, checkpoints=checkpoints)
        pages = tqdm(pool.map(solve, wanted), "book", len(wanted), unit="chapter")
        solved = dict(zip(wanted, pages, strict=True))
    finally:
        pool.shutdown(cancel_futures=True)
    write_book(solved, guarantees(solved), out)


if __name__ == "__main__":
    main()
