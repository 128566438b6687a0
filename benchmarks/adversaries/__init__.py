"""Assembles the champion's strong rivals, each in a folder of its own."""

import io
import shutil
import subprocess
import tarfile
from functools import partial
from pathlib import Path

import numpy as np

from bots.champion.brain.base.book import Book
from training.book.best_reply import BestReply
from training.book.write import chapters

FIRST_RELEASE = "49a91a1"
CHAMPION = Path(__file__).parents[2] / "bots" / "champion"


def first_champion(folder: Path) -> Path:
    """From this clone's history."""
    command = ["git", "-C", str(CHAMPION.parents[1]), "archive", f"{FIRST_RELEASE}:bots/champion"]
    with tarfile.open(fileobj=io.BytesIO(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)) as files:
        files.extractall(folder, filter="data")
    return folder


def first_policy(folder: Path) -> Path:
    """That champion without its search."""
    source = (
        "from pathlib import Path\nfrom policy import Policy\nfrom arena.sdk import run\nrun(Policy(Path()).play)\n"
    )
    (first_champion(folder) / "bot.py").write_text(source)
    return folder


def reader_of_the_first_champion(folder: Path) -> Path:
    _add_mind_reader(first_champion(folder))
    (folder / "first_mirror.py").replace(folder / "mirror.py")
    return folder


def reader_of_the_champion(folder: Path, most_dice: int = 5) -> Path:
    shutil.copytree(CHAMPION / "data", folder / "data")
    book, replies = Book(CHAMPION / "data" / "book.npz"), {}
    for chapter in (each for each in chapters(most_dice) if each.ones == "never" and each.spot_on):
        values = BestReply(chapter, partial(book.page, chapter)).values
        replies[f"{chapter.name}-histories"] = np.array(list(values), np.uint64)
        replies[chapter.name] = np.array(list(values.values()), np.float32)
    np.savez(folder / "replies.npz", **replies)  # type: ignore[arg-type]
    _add_mind_reader(folder)
    return folder


def _add_mind_reader(folder: Path) -> None:
    for source, copy in (CHAMPION / "brain", folder / "brain"), (Path(__file__).with_name("mind_reader"), folder):
        shutil.copytree(source, copy, ignore=shutil.ignore_patterns("__pycache__"), dirs_exist_ok=True)
