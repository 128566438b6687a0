"""The tables at which visitors play: one each, and so few that the league keeps its machine."""

import secrets
import threading
from collections.abc import Sequence
from typing import NamedTuple

from werkzeug.exceptions import NotFound, ServiceUnavailable, TooManyRequests

from arena.config.tournament import Tournament
from arena.human.remote_table import RemoteTable
from arena.intake.bots import HOUSE, Bot

MOST_TABLES, MOST_BOTS = 24, 48
GUESTS_SHARE = 2 / 3  # Nothing proves who a guest is, so guests can't take the tables that are left for entrants.
IDLE_SECONDS = 600.0
IDLE_SECONDS_WHEN_FULL = 120.0


class _Taken(NamedTuple):
    table: RemoteTable
    entrant: int | None


class Tables:
    """A table's id is the secret that lets a browser play at it."""

    def __init__(self) -> None:
        self._taken: dict[str, _Taken] = {}
        self._changing = threading.Lock()
        # An entrant's bot may take long to build and start, which must not hold up a game against house bots.
        self._starting_house, self._starting_own = threading.Lock(), threading.Lock()

    def open(self, bots: Sequence[Bot], league: Tournament, entrant: int | None, previous: str) -> str:
        """It replaces the visitor's last table: an entrant's, wherever that is open, and the `previous` one."""
        with self._changing:
            self._taken = {key: each for key, each in self._taken.items() if _is_in_use(each.table)}
            own = [key for key, each in self._taken.items() if key == previous or (entrant and each.entrant == entrant)]
            if any(self._taken[key].table.is_starting for key in own):
                raise TooManyRequests("Your last table is still being set. Try again in a moment.", retry_after=2)
            for key in own:
                self._taken.pop(key).table.end()
            self._make_room(min(MOST_TABLES, MOST_BOTS // len(bots)), is_guest=not entrant)
            is_house = all(bot.origin == HOUSE + bot.name for bot in bots)
            starting = self._starting_house if is_house else self._starting_own
            key = secrets.token_urlsafe(16)
            self._taken[key] = _Taken(RemoteTable(bots, league, starting, IDLE_SECONDS), entrant)
            return key

    def find(self, key: str) -> RemoteTable:
        taken = self._taken.get(key)
        if taken and taken.table.has_failed:
            raise NotFound(
                "The game was broken off by a problem on the league's machine. The organiser's log says what."
            )
        if not taken or taken.table.has_ended:
            minutes = f"{IDLE_SECONDS / 60:.0f} minutes"
            raise NotFound(
                f"Your table has closed. One does after {minutes} without a move, sooner if all are taken, and when "
                "the server restarts."
            )
        return taken.table

    def _make_room(self, most: int, *, is_guest: bool) -> None:
        guests = [key for key, each in self._taken.items() if not each.entrant]
        if is_guest and len(guests) >= most * GUESTS_SHARE:
            self._close_the_idlest(guests)
        elif len(self._taken) >= most:
            self._close_the_idlest(list(self._taken))

    def _close_the_idlest(self, keys: list[str]) -> None:
        idlest = max(keys, key=lambda key: self._taken[key].table.seconds_idle())
        if self._taken[idlest].table.seconds_idle() < IDLE_SECONDS_WHEN_FULL:
            raise ServiceUnavailable(
                "All tables are taken. Try again in a minute, or take the tutorial.", retry_after=60
            )
        self._taken.pop(idlest).table.end()


def _is_in_use(table: RemoteTable) -> bool:
    return table.is_starting or not table.has_ended
