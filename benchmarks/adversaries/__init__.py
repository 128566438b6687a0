"""Assembles the mind reader, which needs the champion's code and data in its own folder. It takes a C compiler."""

import shutil
import subprocess
from pathlib import Path

import numpy as np

from arena.sdk import Rules
from bots.champion.brain.base.book import Book, Chapter, Page, chapter_of
from training.book.best_reply import BestReply
from training.book.round_rules import spot_on_in
from training.book.write import chapters

CHAMPION = Path(__file__).parents[2] / "bots" / "champion"
MIND_READER = Path(__file__).with_name("mind_reader")
# The last three let the compiler reorder a sum, without which it can't use vectors for one.
_COMPILE = "cc -O3 -march=native -shared -fPIC -fassociative-math -fno-signed-zeros -fno-trapping-math"


def reader_of_the_champion(folder: Path, rules: Rules) -> Path:
    """Make a folder that holds the mind reader for these rules."""
    for source in CHAMPION, MIND_READER:  # The second's bot.py replaces the first's.
        shutil.copytree(source, folder, ignore=shutil.ignore_patterns("__pycache__"), dirs_exist_ok=True)
    sources = sorted(folder.glob("*.c"))
    subprocess.run([*_COMPILE.split(), *sources, "-o", folder / "search.so", "-lm"], check=True)

    book = Book(CHAMPION / "data")
    (folder / "replies").mkdir()
    for chapter in chapters(rules.dice):
        if chapter == chapter_of(rules, chapter.position):
            _write_replies(book, chapter, rules, folder / "replies" / f"{chapter.name}.npz")
    return folder


def _write_replies(book: Book, chapter: Chapter, rules: Rules, file: Path) -> None:
    spot_on = spot_on_in(chapter, book.prospects(rules))
    values = BestReply(chapter, pages_of(book, chapter).get, spot_on).values
    histories = np.array(list(values), np.uint64)
    np.savez(file, histories=histories, values=np.array(list(values.values()), np.float32), spot_on=spot_on)


def pages_of(book: Book, chapter: Chapter) -> dict[int, Page | None]:
    """Read all of a chapter's pages, which is far quicker than searching the book for each that it lacks."""
    histories = book._histories[book._chapters[chapter.name]].tolist()
    return {after: book.page(chapter, after) for after in histories}
