"""Works out the least that each chapter gets from its round, whatever the rival does."""

from collections.abc import Mapping

from bots.champion.brain.base.book import Chapter, unpack
from bots.champion.brain.base.prospects import Position, Prospects
from training.book.best_reply import BestReply
from training.book.round_rules import spot_on_in
from training.book.write import Pages

_SETTLED = 1e-4


def guarantees(solved: Mapping[Chapter, Pages]) -> dict[Chapter, float]:
    """Give each chapter's value against the best reply to it, from -1 to +1.

    A calza leads back to more dice, so what it is worth depends on these very values. Its chapters are therefore
    worked out again until they settle.
    """
    values = dict.fromkeys(solved, 0.0)
    with_calza = {chapter.position: chapter for chapter in solved if chapter.calza}

    def value_with_calza(position: Position) -> float:
        return values[with_calza[position]] if position in with_calza else 0.0  # A short run lacks the larger hands.

    due = list(solved)
    while due:
        prospects = Prospects(value_with_calza, opener="loser")
        found = {chapter: _against_the_best_reply(chapter, solved[chapter], prospects) for chapter in due}
        have_moved = any(abs(found[chapter] - values[chapter]) > _SETTLED for chapter in with_calza.values())
        values.update(found)
        due = list(with_calza.values()) if have_moved else []
    return values


def _against_the_best_reply(chapter: Chapter, packed: Pages, prospects: Prospects) -> float:
    pages = {after: unpack(page, chapter) for after, page in packed.items()}
    return -BestReply(chapter, pages.get, spot_on_in(chapter, prospects)).value
