"""What comes of a try. It quotes the bot, so it is for that bot's authors, and must be shown as plain text."""

from msgspec import Struct

from arena.intake.check.fault_line import SourceLine


class ShownMove(Struct):
    who: str
    words: str
    is_own: bool
    printed: str = ""


class ShownRound(Struct):
    hands: list[tuple[str, tuple[int, ...]]]
    special: str
    moves: list[ShownMove]
    ending: str


class LostGame(Struct):
    number: int  # from 1
    by_a_fault: bool
    rounds: list[ShownRound]
    printed_first: str
    printed_last: str
    caveat: str


class TryResult(Struct):
    message: str
    details: str = ""
    status: int = 200  # as for an upload
    games: int = 0
    wins: int = 0
    faults: int = 0
    share: tuple[float, float, float] | None = None  # of the games won, with its 95% interval
    even_share: float = 0.5
    line: SourceLine | None = None
    lost: list[LostGame] = []
