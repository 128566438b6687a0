"""The champion's random draws, which a rival must not be able to foresee."""

from hashlib import pbkdf2_hmac
from random import Random

HASHINGS = 50_000  # some milliseconds for one seed, and months for all of them


def secret_draws(seed: int) -> Random:
    """Give a generator that follows from the seed, but only through slow work.

    There are only 2^31 seeds. Within one leg, a rival could try them all on an ordinary generator, until one explained
    the moves that the champion has made with the hands that it has shown. Its bids would then give its dice away.
    """
    return Random(pbkdf2_hmac("sha256", str(seed).encode(), b"champion", HASHINGS))
