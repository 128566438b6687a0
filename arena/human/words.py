"""Moves as people say them."""

import re
import unicodedata

from arena.game import Bid, PlacedBid
from arena.protocol import Move
from arena.report.round_words import NUMBERS, bid_in_words

_VALUES = {word: value for value, word in enumerate(NUMBERS)} | {"a": 1, "an": 1, "ace": 1}
_CALLS: dict[str, Move] = {
    **dict.fromkeys(["liar", "challenge", "dudo", "l", "c"], "challenge"),
    **dict.fromkeys(["spot on", "spoton", "spot", "prikk", "calza", "s"], "spot_on"),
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


def spoken(move: Move | PlacedBid) -> str:
    if isinstance(move, str):
        return "liar" if move == "challenge" else "spot on"
    return bid_in_words(move)
