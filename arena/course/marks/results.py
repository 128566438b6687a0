"""What each entry achieved, in the league as it stands or in a final."""

from collections.abc import Callable, Iterable, Sequence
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


class Result(NamedTuple):
    bot: Identity
    schedule: Schedule  # in which it played
    row: PastRow
    class_rank: int | None
    place_in_class: tuple[int, int, int]  # the other rated entries below it, those level with it, and all of them
    faults_in_games: tuple[int, int]
    beats: dict[str, Beats]


def league_results(
    store: Store, schedule: Schedule, standings: Standings, field: Sequence[int], baselines: Sequence[str]
) -> dict[str, Result]:
    """By the `name_key` of each bot's key."""
    pairs = head_to_head(store, schedule)
    rows, everyone = as_past(standings, schedule).bots, range(len(schedule.bots))
    return _results(
        schedule,
        {name_key(row.name): row for row in rows},
        field,
        everyone,
        baselines,
        lambda bot, rival: judge(pairs.share(bot, rival), schedule),
    )


def final_results(parts: Sequence[Final], baselines: Sequence[str]) -> dict[str, Result]:
    """Likewise. Work that came later takes the place of its entry's earlier result, and of no other."""
    results: dict[str, Result] = {}
    for part in parts:
        results |= _results_of_part(part, baselines)
    return results


def _results_of_part(part: Final, baselines: Sequence[str]) -> dict[str, Result]:
    assert part.result
    shares = {
        (each.bot, each.baseline): Share(each.share, each.low, each.high, each.games) for each in part.result.verdicts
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
    position = {bot.name: index for index, bot in enumerate(schedule.bots)}

    def against(twins: tuple[int, ...], baseline: int | None) -> Beats:
        if baseline is None:  # It was erased before this work came.
            return Beats()
        return Beats(verdict="no") if baseline in twins else verdict(twins[0], baseline)  # Nothing beats itself.

    def result(bot: int) -> Result:
        row, twins = rows[bot], schedule.twins_of(bot)
        others = [rows[each].rank for each in field if each != bot and rows[each].rated]
        below, level = sum(rank > row.rank for rank in others), others.count(row.rank)
        beats = {name: against(twins, position.get(name)) for name in baselines}
        faults = sum(rows[each].faults for each in twins), sum(rows[each].games for each in twins)
        class_rank = 1 + len(others) - below - level if row.rated else None
        return Result(schedule.bots[bot], schedule, row, class_rank, (below, level, len(others)), faults, beats)

    return {name_key(schedule.bots[bot].key): result(bot) for bot in graded}
