"""Fixes a final before its first game: who plays, in which version, on which dice."""

import dataclasses
import secrets
from collections.abc import Collection, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from arena.config.tournament import Tournament
from arena.contests.final import extra_games
from arena.contests.league.plan import RunOptions, make_plan
from arena.contests.remedies import PlayAnotherFinal
from arena.contests.runner import stored_bot
from arena.errors import ArenaError
from arena.intake.bots import Bot, name_key
from arena.referee.block import Identity
from arena.schedule.schedule import Match, Schedule, find_twins, make_schedule
from arena.store.finals import Final
from arena.store.reader import Store
from arena.text import now


class Field(NamedTuple):
    """Who plays in a new final. The names are those of bots in the lineup."""

    lineup: list[Bot]  # by key
    baselines: Sequence[str]
    graded: Sequence[str]
    ranked: Sequence[str]  # those of the graded among whom ranks are taken


class Latecomer(NamedTuple):
    """A bot that plays against the field of a finished final."""

    bot: Bot
    is_ranked: bool = True
    is_a_timely_version: bool = False


def draw_final(store: Store, tournament: Tournament, field: Field, *, sandboxed: bool) -> Final:
    # Never the league's seed, nor one that follows from it: a fixed seed may be known.
    options = RunOptions(seed=secrets.token_hex(32), sandboxed=sandboxed)
    plan = make_plan(store, tournament, field.lineup, options, lambda _: None)
    schedule = replace(plan.schedule, seed_source="secret")
    position = {name_key(bot.name): index for index, bot in enumerate(schedule.bots)}
    graded = tuple(sorted({position[name_key(name)] for name in field.graded}))
    marks = tournament.marks
    return Final(
        number=max((final.number for final in store.finals() if final.result), default=0) + 1,
        time=now(),
        schedule=schedule,
        field=tuple(sorted({position[name_key(name)] for name in field.ranked})),
        graded=graded,
        baselines=tuple(position[name_key(name)] for name in field.baselines),
        rank_weight=marks.rank / marks.out_of if marks and marks.rank else 0,
        most_games=extra_games.MOST_GAMES,
        plays_timely_versions=True,
    )


def draw_latecomer(store: Store, tournament: Tournament, final: Final, latecomer: Latecomer) -> Final:
    """Seat a bot in a final's field, in place of any earlier version. The others' games with each other count again."""
    newcomer = latecomer.bot
    others = [bot for bot in final.schedule.bots if name_key(bot.key) != name_key(newcomer.identity.key)]
    lineup = [stored_bot(store, bot) for bot in others if not store.is_erased(bot.hash)]
    part = _with_lineup(store, tournament, final, [*lineup, newcomer])
    own = part.schedule.bots.index(newcomer.identity)
    # Its work may have come late for lack of a package that has since been added.
    packages = tuple(dict.fromkeys([*final.schedule.packages_named, *tournament.packages]))
    return replace(
        part,
        time=now(),
        schedule=replace(part.schedule, packages_named=packages),
        field=tuple(sorted({*part.field, own})) if latecomer.is_ranked else part.field,
        graded=(own,),
        is_for_a_timely_version=latecomer.is_a_timely_version,
    )


def draw_without(
    store: Store, tournament: Tournament, final: Final, leavers: Collection[Identity], unstored: Sequence[Bot]
) -> Final:
    """Take bots out of an unfinished final. The games that the others have played with each other still count."""
    given = {bot.identity: bot for bot in unstored}
    lineup = [given.get(bot) or stored_bot(store, bot) for bot in final.schedule.bots if bot not in leavers]
    return _with_lineup(store, tournament, final, lineup)


def _with_lineup(store: Store, tournament: Tournament, final: Final, lineup: list[Bot]) -> Final:
    """Give the same final, on the same dice, with these bots and no result."""
    before = final.schedule
    lineup = sorted(lineup, key=lambda bot: bot.identity.key)
    if len(lineup) < before.seats:
        raise ArenaError(f"too few bots of final {final.number} are left to fill a table.", PlayAnotherFinal())
    bots = tuple(bot.identity for bot in lineup)
    has_anchor = before.anchor and any(bot.name == before.anchor[0] for bot in bots)
    schedule = replace(
        before,
        bots=bots,
        matches=_matches_as_before(store, tournament, before, bots),
        anchor=before.anchor if has_anchor else None,
        twins=find_twins(lineup),
    )

    def moved(positions: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(bots.index(before.bots[old]) for old in positions if before.bots[old] in bots)

    return replace(
        final,
        schedule=schedule,
        field=moved(final.field),
        graded=moved(final.graded),
        baselines=moved(final.baselines),
        result=None,
    )


def _matches_as_before(
    store: Store, tournament: Tournament, before: Schedule, bots: tuple[Identity, ...]
) -> tuple[Match, ...]:
    """Schedule these bots by the final's own settings, at its own tables where they are a sample."""
    as_it_was = dataclasses.replace(
        tournament, seats=before.seats, deals=before.deals, matches_per_bot=before.matches_per_bot
    )
    tables = [[before.bots[bot].key for bot in match.bots] for match in before.matches]
    return make_schedule(as_it_was, bots, before.conditions, "secret", tables, store.seals()).matches


def differ_only_in_dice(one: Final, other: Final) -> bool:
    return _without_dice(one) == _without_dice(other)


def _without_dice(final: Final) -> Final:
    conditions = replace(final.schedule.conditions, seed="")
    schedule = replace(final.schedule, conditions=conditions, matches=(), packages={})
    return replace(final, time="", schedule=schedule)
