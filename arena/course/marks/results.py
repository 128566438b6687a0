"""What each bot achieved, in the league as it stands or in a final."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from arena.contests.league.standings import Standings, as_past, head_to_head, told_apart
from arena.course.marks.verdicts import Beats, judge
from arena.intake.bots import name_key
from arena.ratings.share import Share
from arena.referee.block import Identity
from arena.schedule.schedule import Schedule
from arena.store.finals import Apart, Final
from arena.store.history import PastRow
from arena.store.reader import Store


class Place(NamedTuple):
    """Where a bot stands among the other rated bots of the class. This shape is stored: add only at the end."""

    rank: int
    below: int
    level: int
    others: int
    # Rank points follow from these. A final of an earlier release has neither, and goes by `below` and `level`.
    clearly_below: int | None = None
    tied: int | None = None  # those that the games can't tell from it


def place_in(ranks: Mapping[int, int], bot: int, apart: Apart | None) -> Place:
    """Place a bot among those that have these `ranks`, of which it is one."""
    others = len(ranks) - 1
    above = sum(rank < ranks[bot] for rank in ranks.values())
    below = sum(rank > ranks[bot] for rank in ranks.values())
    place = Place(1 + above, below, others - above - below, others)
    if apart is None:
        return place
    stronger = len(ranks.keys() & apart.stronger)
    weaker = len(ranks.keys() & apart.weaker)
    return place._replace(clearly_below=weaker, tied=others - stronger - weaker)


class Result(NamedTuple):
    bot: Identity
    schedule: Schedule  # in which it played
    row: PastRow
    place: Place | None  # None if it is unrated, or is no person's
    faults_in_games: tuple[int, int]
    beats: dict[str, Beats]
    fixed_at: datetime | None = None  # when a final took its version
    part: Final | None = None  # of that final

    @property
    def class_rank(self) -> int | None:
        return self.place.rank if self.place else None


def league_results(
    store: Store,
    schedule: Schedule,
    standings: Standings,
    field: Sequence[int],
    graded: Sequence[int],
    baselines: Sequence[str],
) -> dict[str, Result]:
    """Give the results of the `graded` bots, by the `name_key` of each one's key. Ranks are taken in the `field`."""
    pairs = head_to_head(store, schedule) if baselines else None
    rows = {name_key(row.name): row for row in as_past(standings, schedule).bots}

    def verdict(bot: int, rival: int) -> Beats:
        return judge(pairs.share(bot, rival) if pairs else None, schedule)

    apart = told_apart(schedule, store.totals(schedule), graded)
    return _results(schedule, rows, field, graded, baselines, verdict, apart)


class FinalResults(NamedTuple):
    latest: dict[str, Result]  # by the `name_key` of each bot's key
    others: list[Result]  # of versions that later work has replaced, and of timely ones that played beside late ones


def final_results(parts: Sequence[Final], baselines: Sequence[str], confirmed: Collection[str] = ()) -> FinalResults:
    """Give a final's results likewise. Work that came later takes the place of its entry's result, and of no other.

    `confirmed` are the `name_key`s of the keys of bots that have turned out to be students', and so take a place too.
    """
    results = FinalResults({}, [])
    # In a final of an earlier release, work that comes now is marked as its classmates' was.
    has_ties = all(part.result and part.result.apart is not None for part in parts)
    for part in parts:
        for key, result in _results_of_part(part, baselines, confirmed, has_ties=has_ties).items():
            result = result._replace(fixed_at=datetime.fromisoformat(part.time), part=part)
            if part.is_for_a_timely_version:
                results.others.append(result)
                continue
            if key in results.latest:
                results.others.append(results.latest[key])
            results.latest[key] = result
    return results


def _results_of_part(
    part: Final, baselines: Sequence[str], confirmed: Collection[str], *, has_ties: bool
) -> dict[str, Result]:
    assert part.result
    shares = {
        (found.bot, found.baseline): Share(found.share, found.low, found.high, found.games)
        for found in part.result.verdicts
    }
    keys = {bot.name: name_key(bot.key) for bot in part.schedule.bots}
    rows = {keys[row.name]: row for row in part.result.standings.bots}
    apart = part.result.apart if has_ties else None
    newcomers = [position for position, bot in enumerate(part.schedule.bots) if name_key(bot.key) in confirmed]
    field = sorted({*part.field, *newcomers})
    return _results(part.schedule, rows, field, part.graded, baselines, lambda *pair: judge(shares.get(pair)), apart)


def _results(
    schedule: Schedule,
    rows_by_key: dict[str, PastRow],
    field: Sequence[int],
    graded: Iterable[int],
    baselines: Sequence[str],
    verdict: Callable[[int, int], Beats],
    apart: Sequence[Apart] | None,
) -> dict[str, Result]:
    """Identical bots share the first one's verdicts and all their faults, so that luck can't part their marks."""
    rows = [rows_by_key[name_key(bot.key)] for bot in schedule.bots]
    positions = {bot.name: position for position, bot in enumerate(schedule.bots)}
    ranks = {bot: rows[bot].rank for bot in field if rows[bot].rated}
    apart_from = {found.bot: found for found in apart or ()}

    def against(twins: tuple[int, ...], baseline: int | None) -> Beats:
        if baseline is None:  # It was erased before this work came.
            return Beats()
        if baseline in twins:  # Nothing beats itself.
            return Beats(verdict="no")
        return verdict(twins[0], baseline)

    def result(bot: int) -> Result:
        twins = schedule.twins_of(bot)
        beats = {name: against(twins, positions.get(name)) for name in baselines}
        faults = sum(rows[twin].faults for twin in twins)
        games = sum(rows[twin].games for twin in twins)
        own_place = place_in(ranks, bot, apart_from.get(bot)) if bot in ranks else None
        return Result(schedule.bots[bot], schedule, rows[bot], own_place, (faults, games), beats)

    return {name_key(schedule.bots[bot].key): result(bot) for bot in graded}
