"""Which chapters the book has, how hard each is worked at, and the files that hold them."""

import itertools
from collections.abc import Iterator, Mapping
from pathlib import Path

import msgspec
import numpy as np

from arena.files import write_whole
from arena.game.rules import NAMED_RULES, ONES_OPTIONS
from arena.sdk import Rules
from bots.champion.brain.base.book import INDEX_FILE, PAGES_FILE, SURE, Chapter
from bots.champion.brain.base.network import Weights
from bots.champion.brain.base.prospects import Prospects
from training.book.game import SLIPS, make_game
from training.book.round_rules import spot_on_in
from training.book.solve import Effort, solve
from training.book.sparring import Sparring
from training.network.train import digest

# The rules whose whole game the book covers. For the other ways to bid ones it has only the last rounds.
COVERED = (Rules(), NAMED_RULES["perudo"], Rules(ones="lowest"), Rules(ones="opening"), Rules(spot_on=False))
_MOST_UNDER_OTHER_RULES = 3  # on the table
_FEW_DICE = 4  # on the table. Such a chapter is small however well it is solved.

# The champion's data must stay under 20 MB, of which the default rules get a third.
_SIZE_OFF_THE_DEFAULT = 0.55
_STEPS_OFF_THE_DEFAULT = 51

# What a calza is worth hardly depends on who is likelier to win a round, and that is only known after solving.
_EVEN_ROUNDS = Prospects(lambda _: 0.0, opener="loser")

Pages = dict[int, bytes]  # packed, by their histories


def chapters(most_dice: int) -> Iterator[Chapter]:
    """List the book's chapters, the largest first, so that no core is left with one at the end."""
    covered = [(rules.ones, rules.spot_on, rules.calza) for rules in COVERED]
    without_calza = itertools.product(ONES_OPTIONS, (True, False), [False])
    others = [family for family in without_calza if family not in covered]
    counts = sorted(itertools.product(range(1, most_dice + 1), repeat=2), key=sum, reverse=True)
    for dice, rival_dice in counts:
        families = covered + others if dice + rival_dice <= _MOST_UNDER_OTHER_RULES else covered
        for (ones, spot_on, calza), opens in itertools.product(families, (True, False)):
            yield Chapter(ones, spot_on, dice, rival_dice, opens, calza)


def effort_for(chapter: Chapter, scale: float) -> Effort:
    """Say how large a chapter may grow. The second player needs more, since it must answer any opening."""
    total = chapter.dice + chapter.rival_dice
    branches = scale * total * (340 if chapter.opens else 540)
    iterations = scale * max(60, 1200 // total**2)
    if total <= _FEW_DICE:
        return Effort(round(branches), max(1, round(iterations)), least_use=0.0005, steps=SURE)
    if _is_of_the_default_rules(chapter):
        return Effort(round(branches), max(1, round(iterations)), least_use=0.004, steps=SURE)
    return Effort(
        branches=round(_SIZE_OFF_THE_DEFAULT * branches),
        iterations=max(1, round(_SIZE_OFF_THE_DEFAULT * iterations)),
        least_use=0.02,
        steps=_STEPS_OFF_THE_DEFAULT,
    )


def solve_chapter(chapter: Chapter, network: Weights, seed: int, scale: float, checkpoints: Path) -> Pages:
    """Solve a chapter, unless an earlier run with the same settings has."""
    checkpoint = checkpoints / f"seed-{seed}-effort-{scale}-network-{digest(network)}" / chapter.name
    if not checkpoint.exists():
        game = make_game(chapter, spot_on_in(chapter, _EVEN_ROUNDS), SLIPS)
        pages = solve(game, chapter.opens, effort_for(chapter, scale), seed, _sparring_for(chapter, network))
        checkpoint.parent.mkdir(parents=True, exist_ok=True)
        write_whole(checkpoint, msgspec.msgpack.encode({after: page.packed() for after, page in pages.items()}))
    return msgspec.msgpack.decode(checkpoint.read_bytes(), type=Pages)


def write_book(solved: Mapping[Chapter, Pages], values: Mapping[Chapter, float], folder: Path) -> None:
    """Write all the pages in a row, and an index that says where each one ends."""
    pages = [page for chapters_pages in solved.values() for page in sorted(chapters_pages.items())]
    np.save(folder / PAGES_FILE, np.frombuffer(b"".join(packed for _, packed in pages), np.uint8))
    np.savez_compressed(
        folder / INDEX_FILE,
        chapters=[chapter.name for chapter in solved],
        values=[values[chapter] for chapter in solved],
        chapter_starts=np.cumsum([0, *map(len, solved.values())]),
        histories=np.array([after for after, _ in pages], np.uint64),
        ends=np.cumsum([0, *(len(packed) for _, packed in pages)], dtype=np.uint32),
    )


def _is_of_the_default_rules(chapter: Chapter) -> bool:
    return chapter.ones == "never" and chapter.spot_on


def _sparring_for(chapter: Chapter, network: Weights) -> Sparring | None:
    """Only the default rules' chapters are large enough to have safety to spare for sparring.

    A larger share exploits this one network's quirks, which gains little from any other. That happens sooner where a
    player has one die.
    """
    if not _is_of_the_default_rules(chapter):
        return None
    players_with_one_die = (chapter.dice, chapter.rival_dice).count(1)
    return Sparring(chapter, network, share=(0.3, 0.15, 0.05)[players_with_one_die])
