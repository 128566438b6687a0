"""What a run reports as it goes. Programs act on an event's type and fields; `describe` is only for people."""

from collections.abc import Callable
from typing import NamedTuple

from msgspec import Struct

from arena.errors import Remedy
from arena.text import duration, listing, plural


class _Event(Struct, frozen=True, tag=True, kw_only=True):
    keys: tuple[str, ...] = ()  # of the bots that `describe` names. Its line in the log is erased with any of them.

    def describe(self) -> str:
        """A sentence for the terminal and the log, or nothing if it isn't worth one."""
        return ""


class Planned(_Event, frozen=True):
    """What is left to play. `changes` says, in words, how the league differs from the last run's."""

    games: int
    matches: int
    games_stored: int
    changes: list[str]

    def describe(self) -> str:
        changes = "; ".join(self.changes)
        if not self.games:
            return f"Nothing to play: all {self.games_stored:,} games are stored{f' ({changes})' if changes else ''}."
        kept = f" {self.games_stored:,} stored games still count." if self.games_stored else ""
        return (
            f"Playing {plural(self.games, 'game')} in {plural(self.matches, 'match', 'matches')}: "
            f"{changes or 'going on from an unfinished run'}.{kept}"
        )


class Notice(_Event, frozen=True):
    """Something that the organiser should know, and that no program acts on. `remedies` are the ways on."""

    message: str
    remedies: tuple[Remedy, ...] = ()

    def describe(self) -> str:
        return self.message


class PlayStarted(_Event, frozen=True):
    """Workers have been found, and a new plan is what counts. It has this many games still to finish."""

    games: int
    at_most: bool


class BlockFinished(_Event, frozen=True):
    games: int
    bots: list[str]


class Progressed(_Event, frozen=True):
    """Comes a few times a second. `games_in_play` have been played in blocks that aren't finished yet."""

    games_in_play: int
    seconds_left: float
    bots_playing: list[str]
    bots_waiting: list[str]  # the next to play first, as far as the next few hundred blocks
    long_block: str  # in words, how far a long one has come


class Counted(_Event, frozen=True):
    """Work that comes in pieces has come this far. `what` follows the figures, as in `3/20 submissions checked`."""

    what: str
    done: int
    total: int


class Interim(_Event, frozen=True):
    """The result so far, in a few words. It replaces the one before, and belongs beside the progress, not in a log."""

    words: str


class BotCost(NamedTuple):
    bot: str
    key: str
    seconds: float  # for the games that it has left
    seconds_a_move: float
    seconds_a_start: float | None = None  # given if its starts cost more than its moves

    def describe(self) -> str:
        if self.seconds_a_start is not None:
            return f"{self.bot} ({duration(self.seconds)}, at {duration(self.seconds_a_start)} a start)"
        pace = duration(self.seconds_a_move) if self.seconds_a_move >= 1e-4 else "under 0.1 ms"
        return f"{self.bot} ({duration(self.seconds)}, at {pace} a move)"


class Forecast(_Event, frozen=True):
    seconds: float
    workers: int
    dearest: list[BotCost]
    at_most: bool = False  # Play stops as soon as its question is answered.

    def describe(self) -> str:
        costs = [cost.describe() for cost in self.dearest]
        dearest = f" The bots that cost most: {listing(costs)}." if costs else ""
        about = "it stops as soon as it can tell. If it never can, that takes about" if self.at_most else "about"
        return f"Forecast: {about} {duration(self.seconds)} more, on {plural(self.workers, 'worker')}.{dearest}"


class Built(_Event, frozen=True):
    """A bot has been built, or needed no build. From now on, its time is its own."""


Event = Planned | Notice | PlayStarted | BlockFinished | Progressed | Counted | Interim | Forecast | Built
Listener = Callable[[Event], object]
