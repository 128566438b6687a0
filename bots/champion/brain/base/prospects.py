"""The chance of winning a game of two players, from what each of its rounds is worth."""

from collections.abc import Callable
from typing import NamedTuple


class Position(NamedTuple):
    """The start of a round, as one of the two players sees it."""

    dice: int
    rival_dice: int
    opens: bool


class Prospects:
    """Given the least that a strategy gets from each round, these are the least chances with which it wins the game."""

    def __init__(self, round_value: Callable[[Position], float], opener: str) -> None:
        """`round_value` runs from -1 for a sure loss to +1 for a sure win. `opener` is the rule of that name."""
        self._round_value = round_value
        self._opener = opener
        self._known: dict[Position, float] = {}

    def at(self, position: Position) -> float:
        """Give the chance of winning the game from here."""
        if not position.dice or not position.rival_dice:
            return float(position.dice > 0)
        if position not in self._known:
            won, lost = self.after_a_round(position)
            chance = (1 + self._round_value(position)) / 2
            self._known[position] = chance * won + (1 - chance) * lost
        return self._known[position]

    def after_a_round(self, position: Position) -> tuple[float, float]:
        """Give the chances after winning this round, and after losing it."""
        dice, rival_dice, opens = position
        opens_after_a_win = {"loser": False, "winner": True, "next": not opens}[self._opener]
        opens_after_a_loss = {"loser": True, "winner": False, "next": not opens}[self._opener]
        won = self.at(Position(dice, rival_dice - 1, opens_after_a_win))
        lost = self.at(Position(dice - 1, rival_dice, opens_after_a_loss))
        return won, lost
