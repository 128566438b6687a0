"""How likely a bid is, for someone who sees only their own hand."""

from collections.abc import Sequence
from functools import cache
from math import comb

from arena.game.bids import Bid, PlacedBid, count_matches, ones_are_wild_for, whole_number
from arena.game.rules import Ones


def chance_true(bid: Bid | PlacedBid, hand: Sequence[int], total: int, ones: Ones = "never") -> float:
    """The chance that at least `bid.quantity` of the `total` dice in play match, given `hand`."""
    needed = bid.quantity - count_matches((hand,), bid.face, ones)
    return _at_least(needed, total - len(hand), ones_are_wild_for(bid.face, ones))


def chance_exact(bid: Bid | PlacedBid, hand: Sequence[int], total: int, ones: Ones = "never") -> float:
    """The chance that exactly `bid.quantity` of the `total` dice in play match, given `hand`."""
    needed = bid.quantity - count_matches((hand,), bid.face, ones)
    return _exactly(needed, total - len(hand), ones_are_wild_for(bid.face, ones))


# Rolls are counted in integers, so that equal chances compare equal and a certainty is exactly 1.
def _rolls(matches: int, hidden: int, wild: bool) -> int:
    if not 0 <= matches <= hidden:
        return 0
    sides = 2 if wild else 1
    return int(comb(hidden, matches) * sides**matches * (6 - sides) ** (hidden - matches))


@cache
def _exactly(matches: int, hidden: int, wild: bool) -> float:
    matches, hidden = _plain(matches, hidden)
    return float(_rolls(matches, hidden, wild) / 6**hidden)


@cache
def _at_least(matches: int, hidden: int, wild: bool) -> float:
    matches, hidden = _plain(matches, hidden)
    return float(sum(_rolls(k, hidden, wild) for k in range(max(matches, 0), hidden + 1)) / 6**hidden)


def _plain(matches: int, hidden: int) -> tuple[int, int]:
    """NumPy's integers would overflow in the powers of 6."""
    return whole_number(matches, "a quantity"), whole_number(hidden, "the number of dice in play")


def moves_a_game(seats: int, dice: int) -> float:
    """Of all the seats together, for typical bots. A round's bids grow with the dice that are left."""
    return sum(1 + 0.5 * left for left in range(min(3, seats * dice), seats * dice + 1))
