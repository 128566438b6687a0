"""What each bot achieved, in the league as it stands or in a final."""

import bisect
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from arena.contests.league.standings import Standings, as_past, head_to_head
from arena.course.marks.verdicts import Beats, judge
from arena.intake.bots import name_key
from arena.ratings.share import Share
from arena.referee.block import Identity
from arena.schedule.schedule import Schedule
from arena.store.finals import Final
from arena.store.history import PastRow
from arena.store.reader import Store


class Place(NamedTuple):
    """Where a bot stands among the other rated bots of the class."""

    rank: int
    below: int
    level: int
    others: int


class Result(NamedTuple):
    bot: Identity
    schedule: Schedule  # in which it played
    row: PastRow
    place: Place | None  # None if it is unrated, or is no person's
    faults_in_games: tuple[int, int]
    beats: dict[str, Beats]
    fixed_at: datetime | None = None  # when a final took its version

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

    return _results(schedule, rows, field, graded, baselines, verdict)


def final_results(parts: Sequence[Final], baselines: Sequence[str]) -> dict[str, Result]:
    """Give a final's results likewise. Work that came later replaces its entry's earlier result, and no other."""
    results: dict[str, Result] = {}
    for part in parts:
        fixed_at = datetime.fromisoformat(part.time)
        for key, result in _results_of_part(part, baselines).items():
            results[key] = result._replace(fixed_at=fixed_at)
    return results


def _results_of_part(part: Final, baselines: Sequence[str]) -> dict[str, Result]:
    assert part.result
    shares = {
        (found.bot, found.baseline): Share(found.share, found.low, found.high, found.games)
        for found in part.result.verdicts
    }
    keys = {bot.name: name_key(bot.key) for bot in part.schedule.bots}
    rows = {keys[row.name]: row for row in part.result.standings.bots}
    return _results(part.schedule, rows, part.field, part.graded, baselines, lambda *pair: judge(shares.get(pair)))


def _results(
    schedule: Schedule,
    rows_by_key: dict[str, PastRow],
    field: Sequence[int],
    graded: Iterable[int],
    baselines: Sequence[str],
    verdict: Callable[[int, int], Beats],
) -> dict[str, Result]:
    """Identical bots share the first one's verdicts and all their faults, so that luck can't part their marks."""
    rows = [rows_by_key[name_key(bot.key)] for bot in schedule.bots]
    positions = {bot.name: position for position, bot in enumerate(schedule.bots)}
    ranked = {bot for bot in field if rows[bot].rated}
    ranks = sorted(rows[bot].rank for bot in ranked)

    def against(twins: tuple[int, ...], baseline: int | None) -> Beats:
        if baseline is None:  # It was erased before this work came.
            return Beats()
        if baseline in twins:  # Nothing beats itself.
            return Beats(verdict="no")
        return verdict(twins[0], baseline)

    def place(bot: int) -> Place:
        above = bisect.bisect_left(ranks, rows[bot].rank)
        below = len(ranks) - bisect.bisect_right(ranks, rows[bot].rank)
        others = len(ranks) - 1
        return Place(1 + above, below, others - above - below, others)

    def result(bot: int) -> Result:
        twins = schedule.twins_of(bot)
        beats = {name: against(twins, positions.get(name)) for name in baselines}
        faults = sum(rows[twin].faults for twin in twins)
        games = sum(rows[twin].games for twin in twins)
        own_place = place(bot) if bot in ranked else None
        return Result(schedule.bots[bot], schedule, rows[bot], own_place, (faults, games), beats)

    return {name_key(schedule.bots[bot].key): result(bot) for bot in graded}
