"""The ways on when the results don't hold what was asked for."""

from dataclasses import dataclass

from arena.config.paths import LeaguePaths
from arena.errors import Remedy


@dataclass(frozen=True)
class RunFirst(Remedy):
    """Play a league that has no results yet."""

    paths: LeaguePaths


@dataclass(frozen=True)
class ListGames(Remedy):
    """See the ids of the stored games."""
