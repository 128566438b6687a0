"""Works out the least that the book wins under perudo, counting the calzas that each player has left.

The book's own prospects take calzas to be unlimited. Once a player has none left, a right spot on wins the round.
"""

from functools import cache

from arena.game.rules import NAMED_RULES
from benchmarks.adversaries import pages_of
from bots.champion.brain.base.book import Book, chapter_of
from bots.champion.brain.base.prospects import Position
from training.book.best_reply import BestReply
from training.book.round_rules import SpotOn

PERUDO = NAMED_RULES["perudo"]


def least_share(book: Book, dice: int) -> float:
    """Give the share of games that the book wins against the best reply, where both start with that many dice."""
    pages = cache(lambda chapter: pages_of(book, chapter))

    @cache
    def chance(position: Position, calzas: int, rival_calzas: int) -> float:
        own_dice, rival_dice, _ = position
        if not own_dice or not rival_dice:
            return float(own_dice > 0)
        won = chance(Position(own_dice, rival_dice - 1, opens=False), calzas, rival_calzas)
        lost = chance(Position(own_dice - 1, rival_dice, opens=True), calzas, rival_calzas)
        after_own = won
        if calzas:
            after_own = chance(Position(min(own_dice + 1, dice), rival_dice, opens=True), calzas - 1, rival_calzas)
        after_rivals = lost
        if rival_calzas:
            after_rivals = chance(Position(own_dice, min(rival_dice + 1, dice), opens=False), calzas, rival_calzas - 1)

        spot_on = SpotOn(own=(after_own - lost) / (won - lost), rival=(won - after_rivals) / (won - lost))
        chapter = chapter_of(PERUDO, position)
        rivals_value = BestReply(chapter, pages(chapter).get, spot_on).value
        return lost + (won - lost) * (1 - rivals_value) / 2

    return sum(chance(Position(dice, dice, opens), dice, dice) for opens in (True, False)) / 2
