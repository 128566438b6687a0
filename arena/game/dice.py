"""Everything random about a match, derived from one secret key.

Stored results are verified against this derivation, so it never changes: a new one needs a new version.
"""

import struct
from functools import lru_cache
from hashlib import blake2b

NEWEST_VERSION = 2  # It differs from 1 only in the seating.
MAX_DICE = 20

# A seat's roll is a 64-bit word, read as digits in base 6. Words from this bound up would favour low faces.
_FAIR_WORDS = 2**64 // 6**MAX_DICE * 6**MAX_DICE
_ROLLS = [6**count for count in range(MAX_DICE + 1)]
_EIGHT_WORDS = struct.Struct("<8Q")

Hand = tuple[int, ...]


def match_key(seed: str, description: bytes) -> bytes:
    secret = blake2b(seed.encode(), digest_size=32).digest()
    return blake2b(description, key=secret, digest_size=32).digest()


def derive(key: bytes, purpose: str, *numbers: int) -> bytes:
    """64 bytes that tell nothing of the key, or of the bytes for any other purpose or numbers."""
    return blake2b(" ".join([purpose, *map(str, numbers)]).encode(), key=key).digest()


class Dealer:
    """Deals a match's hands. It remembers its rolls, since every leg needs the same ones."""

    def __init__(self, key: bytes, seats: int) -> None:
        self._keyed = blake2b(key=key)
        self._seats = seats
        self._rolls: dict[tuple[int, int], tuple[int, ...]] = {}

    def hands(self, deal: int, round_number: int, counts: list[int]) -> list[Hand]:
        """Each seat's first `count` dice, sorted."""
        words = self._rolls.get((deal, round_number))
        if words is None:
            words = self._rolls[deal, round_number] = self._roll(deal, round_number)
        return [_hand(words[seat] % _ROLLS[count], count) for seat, count in enumerate(counts)]

    def _roll(self, deal: int, round_number: int, attempt: int = 0) -> tuple[int, ...]:
        keyed = self._keyed.copy()
        keyed.update(b"dice %d %d %d" % (deal, round_number, attempt))
        words: tuple[int, ...] = _EIGHT_WORDS.unpack(keyed.digest())[: self._seats]
        return words if max(words) < _FAIR_WORDS else self._roll(deal, round_number, attempt + 1)


@lru_cache(maxsize=10_000)  # Holds every roll of up to five dice.
def _hand(roll: int, count: int) -> Hand:
    return tuple(sorted([roll // place % 6 + 1 for place in _ROLLS[:count]]))


def bot_seed(key: bytes, block: int, seat: int, restart: int) -> int:
    return int.from_bytes(derive(key, "seed", block, seat, restart)[:4]) >> 1
