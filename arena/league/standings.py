"""The standings as data: ratings from the stored tallies, and what a reader should know about them."""

from dataclasses import dataclass, field
from statistics import NormalDist

import numpy as np

from arena.entrants.bots import name_key
from arena.ratings.cycles import find_cycles
from arena.ratings.elo import Z95, rate
from arena.ratings.tally import by_pair
from arena.referee.records import FAULT_KINDS
from arena.schedule.schedule import Schedule
from arena.store.reader import Store


@dataclass(frozen=True)
class Standing:
    """One bot's row. `low` and `high` bound its 95% interval."""

    rank: int
    name: str
    elo: float
    low: float
    high: float
    games: int
    wins: int
    faults: int
    best_rank: int
    worst_rank: int
    beats_next: float | None  # the confidence that it is stronger than the next row, if they can be compared
    versions: int
    rated: bool  # False until it has a rated game
    faults_by_kind: dict[str, int]


@dataclass(frozen=True)
class Standings:
    name: str
    bots: list[Standing]  # by rank
    seats: int
    games: int
    games_planned: int
    games_per_match: int
    sandboxed: bool
    fixed_seed: bool
    groups: list[list[str]]  # more than one if some bots never met, even through others
    cycles: list[list[str]]  # each beats the next, and the last the first, beyond chance
    # Row against column, by rank. Each game gives a point for finishing ahead, and half for a shared place.
    pair_points: list[list[float]] = field(repr=False)
    pair_games: list[list[int]] = field(repr=False)

    @property
    def finished(self) -> bool:
        return self.games == self.games_planned


def compute_standings(store: Store, schedule: Schedule) -> Standings:
    names = [bot.name for bot in schedule.bots]
    tables = np.array([match.bots for match in schedule.matches], dtype=np.int64)
    totals = store.totals(schedule)
    ratings = rate(len(names), tables, totals.tally)

    games = np.diag(by_pair(totals.games[:, :, None], tables, len(names)))
    wins = np.bincount(tables.ravel(), totals.wins.ravel(), len(names))
    faults = np.zeros((len(names), len(FAULT_KINDS)), dtype=np.int64)
    np.add.at(faults, tables, totals.faults)
    rated = [bool(row.any()) for row in ratings.games]
    order = sorted(range(len(names)), key=lambda bot: (not rated[bot], -round(float(ratings.elo[bot]), 4), names[bot]))
    lead, margin, versions = ratings.lead_in_errors(), ratings.margin, store.versions()

    rows = []
    for rank, bot in enumerate(order, 1):
        below = order[rank] if rank < len(order) else None
        comparable = below is not None and ratings.groups[bot] == ratings.groups[below]
        rows.append(
            Standing(
                rank=rank,
                name=names[bot],
                elo=round(float(ratings.elo[bot]), 1),
                low=round(float(ratings.elo[bot] - max(margin[bot], 0.1)), 1),
                high=round(float(ratings.elo[bot] + max(margin[bot], 0.1)), 1),
                games=int(games[bot]),
                wins=int(wins[bot]),
                faults=int(faults[bot].sum()),
                best_rank=1 + int((lead[bot] < -Z95).sum()),
                worst_rank=len(names) - int((lead[bot] > Z95).sum()),
                beats_next=round(NormalDist().cdf(float(lead[bot, below])), 4) if comparable else None,
                versions=len(versions.get(name_key(names[bot]), [])),
                rated=rated[bot],
                faults_by_kind={kind: int(n) for kind, n in zip(FAULT_KINDS, faults[bot], strict=True) if n},
            )
        )
    groups: dict[int, list[str]] = {}
    for bot in order:
        if rated[bot]:
            groups.setdefault(int(ratings.groups[bot]), []).append(names[bot])
    return Standings(
        name=schedule.name,
        bots=rows,
        seats=schedule.seats,
        games=int(totals.games.sum()),
        games_planned=schedule.games,
        games_per_match=schedule.games_per_match,
        sandboxed=schedule.conditions.sandboxed,
        fixed_seed=schedule.seed_source == "fixed",
        groups=list(groups.values()),
        cycles=[[names[bot] for bot in cycle] for cycle in find_cycles(len(names), tables, totals.tally)],
        pair_points=ratings.points[np.ix_(order, order)].tolist(),
        pair_games=ratings.games[np.ix_(order, order)].astype(int).tolist(),
    )
