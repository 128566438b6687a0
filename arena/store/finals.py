"""What a final is, fixed before its first game, and what came of it.

Its games are ordinary blocks, under a secret seed of their own. Its result is stored too, and never worked out again,
so that not even a later release's statistics can move a grade.
"""

from msgspec import Struct

from arena.schedule.schedule import Schedule
from arena.store.history import PastStandings


class Verdict(Struct, frozen=True, array_like=True):
    """The share of their games in which a bot finished ahead of a baseline. This shape is stored."""

    bot: int
    baseline: int
    share: float
    low: float
    high: float
    games: int


class Apart(Struct, frozen=True, array_like=True):
    """The bots that the games tell apart from one bot. It ties with all the others. This shape is stored."""

    bot: int
    stronger: tuple[int, ...]
    weaker: tuple[int, ...]


class FinalResult(Struct, frozen=True):
    """This shape is stored: add fields only with defaults."""

    standings: PastStandings
    verdicts: tuple[Verdict, ...]
    games: int
    apart: tuple[Apart, ...] | None = None  # for each graded bot. Earlier releases gave points for the plain rank.


class Final(Struct, frozen=True):
    """Bots are given by their positions in the schedule. This shape is stored: add fields only with defaults."""

    number: int  # from 1. Work that came later has a record of its own, with the same number.
    time: str
    schedule: Schedule
    field: tuple[int, ...]  # the entries among which a rank is taken
    graded: tuple[int, ...]  # those whose grades come from here: the field, or one that came later
    baselines: tuple[int, ...]
    rank_weight: float  # the share of the mark that went by rank
    most_games: int  # for one verdict
    result: FinalResult | None = None
    is_for_a_timely_version: bool = False  # It grades the last timely version of an entry whose late one has played.
    plays_timely_versions: bool = False  # Release 1.2.0 didn't, so its marks don't wait for them.

    @property
    def deadline(self) -> str | None:
        """The league's deadline when the final was drawn, in the words that `read_time` reads."""
        return self.schedule.deadline
