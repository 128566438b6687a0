"""Fixes a final before its first game: who plays, in which version, on which dice."""

import secrets
from collections.abc import Sequence
from dataclasses import replace

import msgspec

from arena.config.tournament import Tournament
from arena.contests.final import extra_games
from arena.contests.league.plan import RunOptions, make_plan
from arena.course.marks.class_roll import baselines_in, graded_rows
from arena.errors import ArenaError
from arena.intake.bots import Bot, name_key
from arena.register.register import Register
from arena.schedule.schedule import find_twins, make_schedule
from arena.store.finals import Final
from arena.store.reader import Store
from arena.text import now


def draw_final(
    store: Store, register: Register, league: Tournament, lineup: list[Bot], beat: Sequence[str], sandboxed: bool
) -> Final:
    # Never the league's seed, nor one that follows from it: a fixed seed may be known.
    options = RunOptions(seed=secrets.token_hex(32), sandboxed=sandboxed)
    schedule = msgspec.structs.replace(
        make_plan(store, league, lineup, options, lambda _: None).schedule, seed_source="secret"
    )
    position = {name_key(bot.name): index for index, bot in enumerate(schedule.bots)}
    baselines = list(baselines_in(schedule, league, beat, store.labels))
    rows = graded_rows(register, register.entries(), set(position), baselines)
    field = tuple(sorted({position[name_key(entry.name)] for entry, _ in rows if name_key(entry.name) in position}))
    return Final(
        number=max((each.number for each in store.finals() if each.result), default=0) + 1,
        time=now(),
        schedule=schedule,
        field=field,
        graded=field,
        baselines=tuple(position[name_key(name)] for name in baselines),
        rank_weight=league.marks.rank / league.marks.out_of if league.marks and league.marks.rank else 0,
        most_games=extra_games.MOST_GAMES,
    )


def draw_latecomer(store: Store, league: Tournament, final: Final, bot: Bot) -> Final:
    """It takes the place of its own earlier version, if that played. The others' games with each other count again."""
    before = final.schedule
    kept = [each for each in before.bots if name_key(each.key) != name_key(bot.identity.key)]
    lineup = [
        Bot(each.name, store.program(each.hash), each.name, key=each.key)
        for each in kept
        if not store.is_erased(each.hash)
    ]
    lineup = sorted([*lineup, bot], key=lambda each: each.identity.key)
    if len(lineup) < before.seats:
        raise ArenaError(f"too few bots of final {final.number} are left to fill a table; play another with --new")
    bots = tuple(each.identity for each in lineup)
    as_it_was = replace(league, seats=before.seats, deals=before.deals, matches_per_bot=before.matches_per_bot)
    tables = [[before.bots[each].key for each in match.bots] for match in before.matches]
    matches = make_schedule(as_it_was, bots, before.conditions, "secret", tables, store.seals()).matches
    anchor = before.anchor if before.anchor and any(each.name == before.anchor[0] for each in bots) else None
    schedule = msgspec.structs.replace(before, bots=bots, matches=matches, anchor=anchor, twins=find_twins(lineup))

    def moved(positions: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(bots.index(before.bots[each]) for each in positions if before.bots[each] in bots)

    own = bots.index(bot.identity)
    return msgspec.structs.replace(
        final,
        time=now(),
        schedule=schedule,
        field=tuple(sorted({*moved(final.field), own})),
        graded=(own,),
        baselines=moved(final.baselines),
        result=None,
    )
