"""Moves as people say them."""

import re
import unicodedata

from arena.game import Bid, PlacedBid
from arena.protocol import Move

_NUMBERS = (  # noqa: SIM905 (a list would take a line for each)
    "zero one two three four five six seven eight nine ten "
    "eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty"
).split()
_VALUES = {word: value for value, word in enumerate(_NUMBERS)} | {"a": 1, "an": 1, "ace": 1}
_CALLS: dict[str, Move] = {
    **dict.fromkeys(["liar", "challenge", "l", "c"], "challenge"),
    **dict.fromkeys(["spot on", "spoton", "spot", "prikk", "s"], "spot_on"),
}
_NUMBER = "|".join([r"[0-9]{1,4}", *_VALUES])
_BID = re.compile(rf"(?:bid )?({_NUMBER})(?: ?[x*\N{{MULTIPLICATION SIGN}}] ?| )({_NUMBER})(?:e?s)?")


def read_move(typed: str) -> Move | None:
    """The move, legal or not. None if the words aren't one."""
    plain = re.sub(r"['\N{RIGHT SINGLE QUOTATION MARK}]", "", unicodedata.normalize("NFKC", typed).lower())
    plain = re.sub(r"(?:[\s,_]|(?<=\w)-)+", " ", plain).strip(" .!")
    if found := _BID.fullmatch(plain):
        return Bid(*(int(word) if word.isdigit() else _VALUES[word] for word in found.groups()))
    return _CALLS.get(plain)


def dice_words(quantity: int, face: int) -> str:
    """'three 4s': the quantity in words, so that it can't be taken for the face."""
    number = _NUMBERS[quantity] if quantity < len(_NUMBERS) else quantity
    return f"{number if quantity else 'no'} {face}{'' if quantity == 1 else 's'}"


def spoken(move: Move | PlacedBid) -> str:
    if isinstance(move, str):
        return "liar" if move == "challenge" else "spot on"
    return dice_words(move.quantity, move.face)
