"""What comes of a try. It quotes the bot, so it is for that bot's authors, and must be shown as plain text.

These shapes are stored.
"""

from typing import Any, Literal

from msgspec import Raw, Struct

from arena.intake.check.fault_line import SourceLine
from arena.referee.records import Record

MOST_LOOKS = 4  # the first result, and three more. Every interval allows for all of them.


class Score(Struct, kw_only=True):
    """How the draft fared against one rival, which filled all the other seats."""

    rival: str
    wins: int
    games: int
    faults: int
    low: float  # the 95% interval of the share won
    high: float
    verdict: Literal["stronger", "weaker", "undecided"]
    seats: int
    match: str = ""  # Games can be added only while this stays the same: the two bots, the rules and the limits.
    evidence: Raw = Raw(b"null")  # a Comparison, which takes NumPy to load

    @property
    def share(self) -> float:
        return self.wins / self.games


class Print(Struct):
    """What the bot printed before one of its moves."""

    round: int  # from 0
    bids_before: int
    text: str


class LostGame(Struct, kw_only=True):
    id: str
    rules: dict[str, Any]  # the league's at the time
    bots: list[str]  # by seat
    seat: int  # the draft's
    record: Record
    prints: list[Print]
    printed_first: str
    printed_last: str
    caveat: str

    @property
    def is_by_a_fault(self) -> bool:
        return any(fault.seat == self.seat for fault in self.record.faults)


class TryResult(Struct):
    message: str
    details: str = ""
    status: int = 200  # as for an upload
    faults: int = 0  # in its check, or in all its games
    line: SourceLine | None = None
    score: Score | None = None  # against the rival that was asked for
    change: Score | None = None  # against the try before. It is also the `score` if that was the rival.
    before: str = ""  # the address of the try before
    lost: list[LostGame] = []
    looks: int = 1
    seconds_a_move: float = 0
    games_in_words: str = ""  # the lost games of a try that an earlier release played

    @property
    def scores(self) -> list[Score]:
        """List the distinct scores, that against the try before first."""
        if self.change and self.score and self.change != self.score:
            return [self.change, self.score]
        return [self.score] if self.score else []

    @property
    def can_play_more(self) -> bool:
        return bool(self.score and self.score.match) and self.looks < MOST_LOOKS
