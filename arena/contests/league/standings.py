"""The standings as data: ratings from the stored tallies, and what a reader should know about them."""

import bisect
import itertools
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from msgspec.structs import asdict

from arena.game.rules import RULE_KEYS
from arena.game.seating import imbalance
from arena.intake.bots import name_key
from arena.ratings.apart import CLEAR_LEAD, leads
from arena.ratings.cycles import find_cycles
from arena.ratings.elo import Z95, Ratings, rate
from arena.ratings.head_to_head import HeadToHead
from arena.ratings.level import Anchor, broken_bots
from arena.ratings.tally import Flags, Floats, by_pair
from arena.ratings.twins import pool_twins
from arena.referee.block import BLOCK_DEALS
from arena.referee.records import FAULT_KINDS
from arena.schedule.schedule import Schedule
from arena.store.finals import Apart
from arena.store.history import PastRow, PastStandings, Terms
from arena.store.reader import Store
from arena.store.tallies import Totals
from arena.text import now

_FAIR_SEATING = 0.015  # an imbalance that moves a rating by less than the dice do
_ENOUGH_LEGS = 16  # for each bot


@dataclass(frozen=True)
class Standing:
    """One bot's row. `low` and `high` bound its 95% interval."""

    rank: int  # Bots that are exactly level share one, as in 1, 2, 2, 4.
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
    # Row against column, as in `bots`. Each game gives a point for finishing ahead, and half for a shared place.
    pair_points: list[list[float]] = field(repr=False)
    pair_games: list[list[int]] = field(repr=False)
    anchor: str | None = None  # the bot that ratings are measured from, if not from the league's average
    # Each of these is a value of `games` that would mend something, or None if it needs no mending.
    games_for_even_seating: int | None = None
    games_for_enough_legs: int | None = None

    @property
    def finished(self) -> bool:
        return self.games == self.games_planned

    @cached_property
    def positions(self) -> dict[str, int]:
        """Each name's index in `bots`, which a shared rank doesn't give."""
        return {row.name: position for position, row in enumerate(self.bots)}


def _anchor(schedule: Schedule) -> Anchor | None:
    names = [bot.name for bot in schedule.bots]
    return Anchor(names.index(schedule.anchor[0]), schedule.anchor[1]) if schedule.anchor else None


def _ratings(schedule: Schedule, totals: Totals) -> Ratings:
    bots = len(schedule.bots)
    ratings = rate(
        bots,
        schedule.tables,
        totals.tally,
        broken=broken_bots(bots, schedule.tables, totals.games, totals.faults.sum(axis=2)),
        anchor=_anchor(schedule),
    )
    return pool_twins(ratings, schedule.twins, _anchor(schedule))


def leads_for_marks(schedule: Schedule, totals: Totals) -> Floats:
    """Work out by how many standard errors each bot is above each other, by their positions in the schedule."""
    return leads(_ratings(schedule, totals), schedule.tables, totals.tally, schedule.twins)


def told_apart(schedule: Schedule, totals: Totals, bots: Iterable[int]) -> tuple[Apart, ...]:
    """Find the rivals that are clearly stronger or weaker than each of these bots."""
    is_clearly_above = leads_for_marks(schedule, totals) > CLEAR_LEAD

    def positions(flags: Flags) -> tuple[int, ...]:
        return tuple(np.flatnonzero(flags).tolist())

    return tuple(Apart(bot, positions(is_clearly_above[:, bot]), positions(is_clearly_above[bot])) for bot in bots)


def compute_standings(store: Store, schedule: Schedule, totals: Totals | None = None) -> Standings:
    names = [bot.name for bot in schedule.bots]
    tables, totals = schedule.tables, store.totals(schedule) if totals is None else totals
    fixed = _anchor(schedule)
    ratings = _ratings(schedule, totals)

    games = np.diag(by_pair(totals.games[:, :, None], tables, len(names)))
    wins = np.bincount(tables.ravel(), totals.wins.ravel(), len(names))
    faults = np.zeros((len(names), len(FAULT_KINDS)), dtype=np.int64)
    np.add.at(faults, tables, totals.faults)
    rated = [bool(row.any()) for row in ratings.games]
    keys = [bot.key for bot in schedule.bots]  # so that a rename moves nobody
    levels = [(not is_rated, -round(float(elo), 4)) for is_rated, elo in zip(rated, ratings.elo, strict=True)]
    order = sorted(range(len(names)), key=lambda bot: (levels[bot], keys[bot]))
    lead, margin, versions = ratings.lead_in_errors(), ratings.margin, store.versions()

    anchor = schedule.anchor[0] if schedule.anchor and rated[names.index(schedule.anchor[0])] else None
    margin = np.maximum(margin, 0.1)
    if fixed and anchor:
        margin[[bot for bot in schedule.twins_of(fixed.bot) if ratings.groups[bot] == ratings.groups[fixed.bot]]] = 0
    rows, ranked_levels = [], sorted(levels)
    for bot, below in itertools.zip_longest(order, order[1:]):
        comparable = below is not None and ratings.groups[bot] == ratings.groups[below]
        rows.append(
            Standing(
                rank=1 + bisect.bisect_left(ranked_levels, levels[bot]),
                name=names[bot],
                elo=round(float(ratings.elo[bot]), 1),
                low=round(float(ratings.elo[bot] - margin[bot]), 1),
                high=round(float(ratings.elo[bot] + margin[bot]), 1),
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
        anchor=anchor,
        games_for_even_seating=_games_for_even_seating(schedule),
        games_for_enough_legs=_games_for_enough_legs(schedule, ratings),
    )


def as_past(standings: Standings, schedule: Schedule) -> PastStandings:
    """In the shape that is stored, where bots go by their keys."""
    bots = {bot.name: bot for bot in schedule.bots}

    def as_stored(row: Standing) -> PastRow:
        figures = row.elo, row.low, row.high, row.games, row.wins, row.faults
        return PastRow(row.rank, bots[row.name].key, *figures, row.rated, bots[row.name].hash)

    anchor = standings.anchor and bots[standings.anchor].key
    return PastStandings(now(), list(map(as_stored, standings.bots)), anchor, terms_of(schedule))


def terms_of(schedule: Schedule) -> Terms:
    """Give the seats, rules and limits, by their keys in a tournament file."""
    rules = {key: getattr(schedule.conditions.rules, key) for key in RULE_KEYS}
    return {"seats": schedule.seats, **rules, **asdict(schedule.conditions.limits)}


class Score(NamedTuple):
    """A point for each game finished ahead, and half for a shared place."""

    points: float
    games: int


def score_between(standings: Standings, row: Standing, rival: Standing) -> Score:
    ours, theirs = standings.positions[row.name], standings.positions[rival.name]
    return Score(standings.pair_points[ours][theirs], standings.pair_games[ours][theirs])


def rivals_of(standings: Standings, row: Standing) -> list[tuple[Standing, Score]]:
    """Those that it has a rated game with, by rank."""
    return [(rival, score) for rival in standings.bots if (score := score_between(standings, row, rival)).games]


def head_to_head(store: Store, schedule: Schedule) -> HeadToHead:
    totals = store.totals(schedule)
    return HeadToHead(len(schedule.bots), schedule.tables, totals.tally)


def _imbalance(seats: int, version: int, deals: int) -> float:
    return imbalance(seats, version, deals // BLOCK_DEALS, deals % BLOCK_DEALS / BLOCK_DEALS)


def _games_for_even_seating(schedule: Schedule) -> int | None:
    seats, version = schedule.seats, schedule.conditions.dice_version
    if _imbalance(seats, version, schedule.deals) <= _FAIR_SEATING:
        return None
    lengths = itertools.count(schedule.deals // BLOCK_DEALS * BLOCK_DEALS + BLOCK_DEALS, BLOCK_DEALS)
    return schedule.seats * next(deals for deals in lengths if _imbalance(seats, version, deals) <= _FAIR_SEATING)


def _games_for_enough_legs(schedule: Schedule, ratings: Ratings) -> int | None:
    """With too few, the intervals must allow for swings of form that the games can neither show nor rule out."""
    rated = ratings.games.any(axis=1) & (ratings.dice_margin > 0)
    legs_a_block = schedule.seats * min(len(schedule.matches_of(bot.name)) for bot in schedule.bots)
    blocks = -(-_ENOUGH_LEGS // legs_a_block)
    if schedule.deals > (blocks - 1) * BLOCK_DEALS or not rated.any():
        return None
    is_much_wider = np.median(ratings.margin[rated] / ratings.dice_margin[rated]) > 1.3
    return blocks * BLOCK_DEALS * schedule.seats if is_much_wider else None
