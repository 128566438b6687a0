"""The way on when play has stopped short."""

from dataclasses import dataclass

from arena.errors import Remedy


@dataclass(frozen=True)
class GoOn(Remedy):
    """Ask for the same play again, which goes on from the stored blocks."""
