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
_CAUSES_KEPT = 1000  # for visitors who come back to a table that has closed


class Guest(NamedTuple):
    """A visitor with no token. A whole campus may share the address, and a script can change its cookie."""

    address: str
    browser: str
    has_open_claim: bool = False


class _Taken(NamedTuple):
    table: RemoteTable
    visitor: int | Guest  # an entrant's id, or a guest


class Tables:
    """A table's id is the secret that lets a browser play at it."""

    def __init__(self) -> None:
        self._taken: dict[str, _Taken] = {}
        self._why_closed: dict[str, str] = {}  # oldest first
        self._key_prefix = secrets.token_hex(4)  # A key without it is from before a restart.
        self._changing = threading.Lock()
        # An entrant's bot may take long to build and start, which must not hold up a game against house bots.
        self._starting_house, self._starting_own = threading.Lock(), threading.Lock()

    def open(self, bots: Sequence[Bot], league: Tournament, visitor: int | Guest, previous: str) -> str:
        """Set a table in place of the `previous` one, and of the visitor's idlest if they have their share."""
        with self._changing:
            for key, taken in list(self._taken.items()):
                if not _is_in_use(taken.table):
                    self._close(key, taken.table.why_closed)
            own = self._replaced_by(visitor, previous)
            if any(self._taken[key].table.is_starting for key in own):
                raise TooManyRequests("Your last table is still being set. Try again in a moment.", retry_after=2)
            for key in own:
                self._close(key, "you sat down at another one, in another tab or on another device.")
            self._make_room(min(MOST_TABLES, MOST_BOTS // len(bots)), visitor)
            is_house = all(bot.origin == HOUSE + bot.name for bot in bots)
            starting = self._starting_house if is_house else self._starting_own
            key = self._key_prefix + secrets.token_urlsafe(16)
            self._taken[key] = _Taken(RemoteTable(bots, league, starting, IDLE_SECONDS), visitor)
            return key

    def find(self, key: str) -> RemoteTable:
        """Give the open table with this key, or refuse the request with the reason why it closed."""
        with self._changing:
            taken = self._taken.get(key)
            why = taken.table.why_closed if taken else self._why_closed.get(key)
        if taken and not why:
            return taken.table
        if why:
            raise NotFound(f"Your table closed because {why}")
        if key.startswith(self._key_prefix):
            raise NotFound("Your table closed a long time ago.")
        raise NotFound("Your table closed because the server restarted.")

    def _close(self, key: str, why: str) -> None:
        """End a table and let go of it, keeping only the reason."""
        table = self._taken.pop(key).table
        table.end(why)
        self._why_closed[key] = table.why_closed
        if len(self._why_closed) > _CAUSES_KEPT:
            del self._why_closed[next(iter(self._why_closed))]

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
        why = f"others were waiting for one, and you had made no move for {IDLE_SECONDS_WHEN_FULL / 60:.0f} minutes."
        if self._taken[closing].table.seconds_idle() < IDLE_SECONDS_WHEN_FULL:
            surplus = _beyond_a_fair_share(guests, visitor) if isinstance(visitor, Guest) else []
            # One that is still starting would go on holding its thread, outside the count.
            surplus = [key for key in surplus if not self._taken[key].table.is_starting]
            if not surplus:
                raise ServiceUnavailable(self._why_full(most, visitor), retry_after=60)
            closing = self._idlest(surplus)
            why = "the tables for guests were all taken, and your network had more than its share of them."
        self._close(closing, why + _advice_to_sign_in(self._taken[closing].visitor))

    def _why_full(self, most: int, visitor: int | Guest) -> str:
        """Say which tables are taken. Signing in is advised only if it would find one free."""
        meanwhile = "Try again in a minute, or take the tutorial."
        if len(self._taken) >= most:
            return f"All tables are taken, those that are kept for entrants too. {meanwhile}"
        return f"All the tables for guests are taken. {meanwhile}{_advice_to_sign_in(visitor)}"

    def _idlest(self, keys: list[str]) -> str:
        return max(keys, key=lambda key: self._taken[key].table.seconds_idle())


def _advice_to_sign_in(visitor: int | Guest) -> str:
    """Give a sentence to add for a guest, and nothing for an entrant."""
    if not isinstance(visitor, Guest):
        return ""
    if visitor.has_open_claim:
        return " Some tables are kept for entrants, and you can have one once staff have confirmed who you are."
    return " Some tables are kept for entrants, so if you have a token, sign in to get one."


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
