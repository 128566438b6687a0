"""Verifies the private copy of a league that a backup is made from, or is laid out in."""

import contextlib
import os
from collections.abc import Iterator

import msgspec

from arena.config.paths import LeaguePaths
from arena.database import DamagedStore
from arena.errors import ArenaError, HostError
from arena.events import Listener
from arena.league import OpenLeague, open_league
from arena.operations import playing
from arena.store.reader import NotRunYet
from arena.store.verify import Discrepancy


class Unsound(ArenaError):
    """The message is the cause. Its paths start from the league's root, since the user has never heard of the copy."""


@contextlib.contextmanager
def open_copy(copy: LeaguePaths) -> Iterator[OpenLeague]:
    """Open the copy. Whatever is then found wrong with it is raised as `Unsound`."""
    try:
        with open_league(copy) as league:
            league.tournament  # noqa: B018 (It raises if the file can't be read.)
            yield league
    except HostError:
        raise
    except DamagedStore as error:
        raise Unsound(f"{error.path.name} is damaged ({error.cause})") from None
    except (ArenaError, Discrepancy, msgspec.DecodeError) as error:
        raise Unsound(str(error).replace(f"{copy.root}{os.sep}", "")) from None


def count_verified_games(league: OpenLeague, listener: Listener) -> int:
    """Try every checksum, and referee every game again. A league that has never been run is sound too."""
    try:
        return playing.verify(league, listener).games
    except NotRunYet:
        return 0
