"""Assembles the mind reader, which needs the champion's code and data in its own folder."""

import shutil
from functools import partial
from pathlib import Path

import numpy as np

from bots.champion.brain.base.book import Book
from training.book.best_reply import BestReply
from training.book.round_rules import spot_on_in
from training.book.write import chapters

CHAMPION = Path(__file__).parents[2] / "bots" / "champion"


def reader_of_the_champion(folder: Path, most_dice: int = 5) -> Path:
    shutil.copytree(CHAMPION / "data", folder / "data")
    book, replies = Book(CHAMPION / "data"), {}
    for chapter in (each for each in chapters(most_dice) if each.ones == "never" and each.spot_on):
        values = BestReply(
            chapter, partial(book.page, chapter), spot_on_in(chapter, book.prospects(chapter.rules))
        ).values
        replies[f"{chapter.name}-histories"] = np.array(list(values), np.uint64)
        replies[chapter.name] = np.array(list(values.values()), np.float32)
    np.savez(folder / "replies.npz", **replies)  # type: ignore[arg-type]
    _add_mind_reader(folder)
    return folder


def _add_mind_reader(folder: Path) -> None:
    for source, copy in (CHAMPION / "brain", folder / "brain"), (Path(__file__).with_name("mind_reader"), folder):
        shutil.copytree(source, copy, ignore=shutil.ignore_patterns("__pycache__"), dirs_exist_ok=True)
