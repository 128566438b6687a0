"""The standings as they were after each finished run."""

from msgspec import Struct

Terms = dict[str, bool | int | float | str | None]  # the seats, rules and limits, by their keys in a tournament file


class PastRow(Struct, frozen=True, array_like=True, gc=False):
    """This shape is stored: add fields only at the end, with defaults."""

    rank: int
    name: str
    elo: float
    low: float
    high: float
    games: int
    wins: int
    faults: int
    rated: bool
    hash: str


class PastStandings(Struct, frozen=True):
    """This shape is stored: add fields only with defaults."""

    time: str
    bots: list[PastRow]  # by rank
    anchor: str | None = None
    terms: Terms = {}  # Earlier releases didn't record them.

    @property
    def results(self) -> set[tuple[object, ...]]:
        """Without ranks and intervals, which a later release may work out otherwise from the same games."""
        return {(row.name, row.hash, row.elo, row.games, row.wins, row.faults) for row in self.bots}
