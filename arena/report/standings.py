"""The standings and the head-to-head results: their columns, their JSON, and what is said beside them."""

import dataclasses
import itertools
import math
from collections.abc import Iterator, Sequence
from statistics import NormalDist
from typing import Any, NamedTuple

from arena.contests.league.standings import Standing, Standings
from arena.errors import Remedy
from arena.events import Notice
from arena.referee.block import BLOCK_DEALS
from arena.report.columns import Column, as_csv
from arena.report.formats import percent
from arena.store.history import PastRow
from arena.text import csv_bytes, listing, plural

FAULT_MEANINGS = {
    "start": "failed to start",
    "crash": "crashed",
    "timeout": "ran out of time",
    "memory": "went over its memory or threads",
    "protocol": "broke the protocol",
    "illegal": "made an illegal move",
}
_SURE = 0.975  # The gap's 95% interval then leaves out 0, which is the bar of "Could rank" too.
_ERRORS_TO_TELL = 2.8  # A true gap of this many standard errors is found four times in five.


def league_columns(standings: Standings) -> list[Column[Standing]]:
    """List the columns of the league's table."""
    return [
        Column("rank", "Rank", align="right"),
        Column("name", "Bot"),
        Column("elo", "Elo", text=elo_text, align="right"),
        Column("low"),
        Column("high"),
        Column("games", "Games", text=lambda row: f"{row.games:,}", align="right"),
        Column("wins", "Win %", text=lambda row: percent(row.wins, row.games), align="right"),
        Column("faults", "Faults", text=lambda row: f"{row.faults:,}", align="right"),
        Column("best_rank", "Could rank", text=rank_range, align="right"),
        Column("worst_rank"),
        Column("beats_next", "Beats next", text=lambda row: confidence(row.beats_next), align="right"),
        Column("versions", "Versions", align="right"),
        Column("finished", value=lambda _: standings.finished),
        Column("sandboxed", value=lambda _: standings.sandboxed),
    ]


def cross_columns(standings: Standings) -> list[Column[Standing]]:
    """List the columns of the cross table: one for each rival, with how often a bot finished ahead of it."""
    positions = {row.name: position for position, row in enumerate(standings.bots)}

    def against(rival: Standing) -> Column[Standing]:
        def points_and_games(row: Standing) -> tuple[float, float]:
            own, other = positions[row.name], positions[rival.name]
            return standings.pair_points[own][other], standings.pair_games[own][other]

        def share(row: Standing) -> float | None:
            points, games = points_and_games(row)
            return round(points / games, 4) if games else None

        return Column(
            rival.name, rival.name, value=share, text=lambda row: percent(*points_and_games(row)), align="right"
        )

    rank = Column[Standing](heading="Rank", value=lambda row: row.rank, align="right")
    return [rank, Column("name", "Bot"), *map(against, standings.bots)]


def standings_csv(standings: Standings) -> bytes:
    """Write the league's table as a CSV file that Excel opens."""
    return csv_bytes(as_csv(league_columns(standings), standings.bots))


def standings_json(standings: Standings, *, cross: bool = False) -> dict[str, Any]:
    shown = {
        "name": standings.name,
        "bots": [dataclasses.asdict(row) for row in standings.bots],
        "seats": standings.seats,
        "games": standings.games,
        "games_planned": standings.games_planned,
        "finished": standings.finished,
        "sandboxed": standings.sandboxed,
        "fixed_seed": standings.fixed_seed,
        "groups": standings.groups,
        "cycles": standings.cycles,
        "anchor": standings.anchor,
    }
    return shown | ({"cross": {"points": standings.pair_points, "games": standings.pair_games}} if cross else {})


def title(standings: Standings) -> str:
    """Name the league and its size, and flag results that are unfinished or unsandboxed."""
    size = f"{len(standings.bots)} bots, {standings.seats} seats, {plural(standings.games, 'game')}"
    words = f"{standings.name}: {size}"
    if not standings.finished:
        words += " [unfinished]"
    if not standings.sandboxed:
        words += " [unsandboxed]"
    return words


class _Caveat(NamedTuple):
    words: str
    advice: str = ""  # for the organiser, who can change the settings. `{games}` stands for the size that would help.
    about: Sequence[str] = ()  # some bots, or else the whole league
    games: int | None = None  # in a match

    def with_advice(self, games_in_words: str) -> str:
        """Join the words and the advice, with this way of naming the number of games."""
        return f"{self.words} {self.advice.format(games=games_in_words)}".strip()


@dataclasses.dataclass(frozen=True)
class PlayLongerMatches(Remedy):
    """Set the number of games in a match to this."""

    games: int


def caveats(standings: Standings) -> Iterator[str]:
    """What a reader must know before trusting the order, and what the organiser can do about it."""
    return (caveat.with_advice(f"games: {caveat.games}") for caveat in _caveats(standings))


def caveats_as_notices(standings: Standings) -> Iterator[Notice]:
    """Give the caveats for somebody who may never have seen the tournament file."""
    for caveat in _caveats(standings):
        if caveat.games:
            yield Notice(caveat.with_advice(f"{caveat.games:,} games in a match"), (PlayLongerMatches(caveat.games),))
        else:
            yield Notice(caveat.with_advice(""))


def public_caveats(standings: Standings) -> list[tuple[str, Sequence[str]]]:
    """Without the advice. Each comes with the bots that it is about, unless it is about all."""
    return [(each.words, each.about) for each in _caveats(standings)]


def _caveats(standings: Standings) -> Iterator[_Caveat]:
    if not standings.finished:
        yield _Caveat(f"Unfinished: {standings.games:,} of {standings.games_planned:,} games have been played.")
    if not standings.sandboxed:
        yield _Caveat("Played without the sandbox: nothing kept the bots from cheating.")
    if standings.fixed_seed:
        yield _Caveat("Played under a fixed seed: whoever can guess it can compute the dice.")
    if standings.anchor:
        yield _Caveat(f"Ratings and their intervals are measured from {standings.anchor}, which keeps its rating.")
        copies = [row.name for row in standings.bots if row.low == row.high and row.name != standings.anchor]
        if copies:
            yield _Caveat(f"An exact copy of {standings.anchor} has that rating too, with no margin.", about=copies)
    if games := standings.games_for_even_seating:
        words = "Who sits after whom is partly luck here, which widens the intervals."
        yield _Caveat(words, "It evens out at {games}.", games=games)
    if games := standings.games_for_enough_legs:
        yield _Caveat(
            "The intervals are wide, as each bot has played too few legs (runs of up to 100 games) to tell its "
            "strength from its luck in a leg.",
            "{games} would tell.",
            games=games,
        )
    yield from _too_close_to_tell(standings)
    if len(standings.groups) > 1:
        groups = listing([f"({listing(group)})" for group in standings.groups])
        yield _Caveat(f"Warning: these groups never met, so Elo compares bots only within each: {groups}.")
    for first, second, third in standings.cycles:
        words = f"Beyond chance, {first} beats {second}, {second} beats {third} and {third} beats {first}."
        yield _Caveat(words, about=(first, second, third))


def _too_close_to_tell(standings: Standings) -> Iterator[_Caveat]:
    """Of the highest two neighbours whose order is in doubt. Those that share a rank are in no order."""
    neighbours = itertools.pairwise(row for row in standings.bots if row.rated)
    pairs = ((one, other) for one, other in neighbours if one.rank != other.rank)
    close = next(((one, other) for one, other in pairs if (one.beats_next or 1) < _SURE), None)
    if close and standings.finished:
        one, other = close
        gap, errors = one.elo - other.elo, NormalDist().inv_cdf(one.beats_next or 0.5)
        if errors < _ERRORS_TO_TELL / 10:
            games = None
            advice = "If they differ at all, a hundred times the games might not show it."
        else:
            block = BLOCK_DEALS * standings.seats
            games = math.ceil(standings.games_per_match * (_ERRORS_TO_TELL / errors) ** 2 / block) * block
            advice = f"If their gap of {gap:.0f} Elo is real, {{games}} would probably show it."
        yield _Caveat(f"The games can't tell {one.name} from {other.name}.", advice, (one.name, other.name), games)


def elo_text(row: Standing | PastRow) -> str:
    return with_margin(row.elo, row.low, row.high) if row.rated else "unrated"


def with_margin(elo: float, low: float, high: float) -> str:
    """Write a rating with half its interval. Only the anchor and its exact copies have none."""
    margin = max(1.0, (high - low) / 2) if high > low else 0
    return f"{elo:.0f} ± {margin:.0f}"


def rank_range(row: Standing) -> str:
    return str(row.best_rank) if row.best_rank == row.worst_rank else f"{row.best_rank}-{row.worst_rank}"


def is_sure(chance: float | None) -> bool:
    """Say whether this confidence in an order is enough to tell two bots apart."""
    return chance is not None and chance >= _SURE


def confidence(chance: float | None) -> str:
    """Write the confidence in an order. Below the bar it gives no figure, which would read as nearly sure."""
    if chance is None:
        return "-"
    if not is_sure(chance):
        return "can't tell"
    return ">99%" if chance > 0.99 else f"{chance:.0%}"


def fault_summary(row: Standing) -> str:
    kinds = ", ".join(f"{FAULT_MEANINGS[kind]} ({kind}, {count:,})" for kind, count in row.faults_by_kind.items())
    return f"{row.name} faulted or forfeited {row.faults:,} of {row.games:,} games: it {kinds}"
