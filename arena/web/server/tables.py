"""The tables at which visitors play: one each, and so few that the league keeps its machine."""

import secrets
import threading
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from werkzeug.exceptions import NotFound, ServiceUnavailable, TooManyRequests

from arena.config.tournament import Tournament
from arena.human.remote_table import RemoteTable
from arena.intake.bots import HOUSE, Bot

MOST_TABLES, MOST_BOTS = 24, 48
GUESTS_SHARE = 2 / 3  # Nothing proves who a guest is, so guests can't take the tables that are left for entrants.
MOST_TABLES_OF_A_BROWSER = 4  # Each tab has its own.
IDLE_SECONDS = 600.0
IDLE_SECONDS_WHEN_FULL = 120.0


class Guest(NamedTuple):
    """A visitor with no token. A whole campus may share the address, and a script can change its cookie."""

    address: str
    browser: str


class _Taken(NamedTuple):
    table: RemoteTable
    visitor: int | Guest  # an entrant's id, or a guest


class Tables:
    """A table's id is the secret that lets a browser play at it."""

    def __init__(self) -> None:
        self._taken: dict[str, _Taken] = {}
        self._changing = threading.Lock()
        # An entrant's bot may take long to build and start, which must not hold up a game against house bots.
        self._starting_house, self._starting_own = threading.Lock(), threading.Lock()

    def open(self, bots: Sequence[Bot], league: Tournament, visitor: int | Guest, previous: str) -> str:
        """Set a table in place of the `previous` one, and of the visitor's idlest if they have their share."""
        with self._changing:
            self._taken = {key: each for key, each in self._taken.items() if _is_in_use(each.table)}
            own = self._replaced_by(visitor, previous)
            if any(self._taken[key].table.is_starting for key in own):
                raise TooManyRequests("Your last table is still being set. Try again in a moment.", retry_after=2)
            for key in own:
                self._taken.pop(key).table.end()
            self._make_room(min(MOST_TABLES, MOST_BOTS // len(bots)), visitor)
            is_house = all(bot.origin == HOUSE + bot.name for bot in bots)
            starting = self._starting_house if is_house else self._starting_own
            key = secrets.token_urlsafe(16)
            self._taken[key] = _Taken(RemoteTable(bots, league, starting, IDLE_SECONDS), visitor)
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

    def _replaced_by(self, visitor: int | Guest, previous: str) -> list[str]:
        replaced = [previous] if previous in self._taken else []
        others = [key for key, taken in self._taken.items() if taken.visitor == visitor and key != previous]
        share = MOST_TABLES_OF_A_BROWSER if isinstance(visitor, Guest) else 1
        if len(others) >= share:
            replaced.append(self._idlest(others))
        return replaced

    def _make_room(self, most: int, visitor: int | Guest) -> None:
        guests = {key: taken.visitor for key, taken in self._taken.items() if isinstance(taken.visitor, Guest)}
        if isinstance(visitor, Guest) and len(guests) >= most * GUESTS_SHARE:
            candidates = list(guests)
        elif len(self._taken) >= most:
            candidates = list(self._taken)
        else:
            return
        closing = self._idlest(candidates)
        if self._taken[closing].table.seconds_idle() < IDLE_SECONDS_WHEN_FULL:
            surplus = _beyond_a_fair_share(guests, visitor) if isinstance(visitor, Guest) else []
            # One that is still starting would go on holding its thread, outside the count.
            surplus = [key for key in surplus if not self._taken[key].table.is_starting]
            if not surplus:
                raise ServiceUnavailable(
                    "All tables are taken. Try again in a minute, or take the tutorial.", retry_after=60
                )
            closing = self._idlest(surplus)
        self._taken.pop(closing).table.end()

    def _idlest(self, keys: list[str]) -> str:
        return max(keys, key=lambda key: self._taken[key].table.seconds_idle())


def _beyond_a_fair_share(guests: dict[str, Guest], newcomer: Guest) -> list[str]:
    """List the tables of the address that has most, if it would still have as many as the newcomer's without one."""
    counts = Counter(guest.address for guest in guests.values())
    return [
        key
        for key, guest in guests.items()
        if counts[guest.address] == max(counts.values()) and counts[guest.address] > counts[newcomer.address] + 1
    ]


def _is_in_use(table: RemoteTable) -> bool:
    return table.is_starting or not table.has_ended
