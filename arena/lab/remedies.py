"""The ways on from an experiment that was given too little."""

from dataclasses import dataclass

from arena.errors import Remedy


@dataclass(frozen=True)
class AllowMoreGames(Remedy):
    """Ask again, with a budget of at least this many games."""

    least: int


@dataclass(frozen=True)
class AllowMoreTime(Remedy):
    """Ask again, with a longer time limit."""
