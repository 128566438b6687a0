"""Draws up a new playoff from the standings, and says when a stored one is not what was asked for."""

import itertools
import secrets
from collections.abc import Iterator

from arena.config.yaml_file import suggestion
from arena.contests.league.standings import Standings, compute_standings
from arena.errors import ArenaError
from arena.events import Listener, Notice
from arena.game.seating import version_for
from arena.referee.block import Conditions, Identity
from arena.schedule.schedule import Schedule
from arena.store.playoffs import Playoff, PlayoffRequest
from arena.store.reader import Store
from arena.text import listing, now, plural

DEFAULT_TOP = 8
_TIE_BREAK_DEALS = 10
_MOST_TIE_BREAKS = 5  # Two copies of a bot that uses no randomness would stay level for ever.


def draw_playoff(store: Store, request: PlayoffRequest, report: Listener, *, sandboxed: bool) -> Playoff:
    """Seed a new playoff by the standings of the league's last run."""
    schedule = store.last_schedule()
    assert schedule
    for name in request.without:
        if not schedule.find_bot(name):
            raise ArenaError(f"'{name}' is not in the league; {suggestion(name, [bot.name for bot in schedule.bots])}")
    standings = compute_standings(store, schedule)
    bots = _qualified(store, standings, schedule, request)
    if len(bots) < 2:
        advice = "leave fewer out" if request.without else "let the league be played first"
        raise ArenaError(f"a playoff needs at least 2 rated bots, and has {len(bots)}; {advice}")
    for notice in _about_the_seeding(standings, schedule, request, bots):
        report(notice)
    league = schedule.conditions
    return Playoff(
        number=len(store.playoffs()) + 1,
        time=now(),
        request=request,
        # Never the league's seed, nor one that follows from it: a fixed seed may be known.
        conditions=Conditions(secrets.token_hex(32), league.rules, league.limits, sandboxed, version_for(2)),
        packages=schedule.packages_named,
        bots=bots,
        deals=_deals(request.games) if request.games else schedule.deals,
        tie_break_deals=_TIE_BREAK_DEALS,
        most_tie_breaks=_MOST_TIE_BREAKS,
    )


def _about_the_seeding(
    standings: Standings, schedule: Schedule, request: PlayoffRequest, seeded: tuple[Identity, ...]
) -> Iterator[Notice]:
    key_of = {bot.name: bot.key for bot in schedule.bots}
    if not standings.finished:
        played = f"{standings.games:,} of its {standings.games_planned:,} games"
        yield Notice(f"Warning: the league has played only {played}. The bots are seeded by the standings as they are.")
    if unrated := [row.name for row in standings.bots if not row.rated]:
        words = f"Left out for having no rated game: {listing(unrated)}."
        yield Notice(words, keys=tuple(key_of[name] for name in unrated))
    if request.top and request.top > len(seeded):
        yield Notice(f"Only {len(seeded)} bots can take part, so all of them do.")
    for level in _level_groups(standings, schedule, request, seeded):
        words = f"{listing(level)} share a rank, so they are taken in that order, by the names that they first had."
        yield Notice(words, keys=tuple(key_of[name] for name in level))


def is_out_of_date(playoff: Playoff, store: Store, schedule: Schedule) -> bool:
    """Whether the same options would now give other bots, versions, seeds or rules."""
    then = playoff.conditions
    today = schedule.conditions
    bots = _qualified(store, compute_standings(store, schedule), schedule, playoff.request)
    return (playoff.bots, then.rules, then.limits) != (bots, today.rules, today.limits)


def mismatch(playoff: Playoff, request: PlayoffRequest) -> str | None:
    """How the playoff differs from the options that were given. One that was left out fits any playoff."""
    if request.top and request.top not in (playoff.request.top or DEFAULT_TOP, len(playoff.bots)):
        return f"is among {len(playoff.bots)} bots, not {request.top}"
    if request.games and _deals(request.games) != playoff.deals:
        return f"has {plural(2 * playoff.deals, 'game')} a tie, not {request.games:,}"
    if request.without and request.without != playoff.request.without:
        return f"leaves out {listing(playoff.request.without) or 'no bot'}, not {listing(request.without)}"
    return None


def _qualified(store: Store, standings: Standings, schedule: Schedule, request: PlayoffRequest) -> tuple[Identity, ...]:
    by_name = {bot.name: bot for bot in schedule.bots}
    left_out = set(map(schedule.find_bot, request.without))
    rated = [by_name[row.name] for row in standings.bots if row.rated and not store.is_erased(by_name[row.name].hash)]
    return tuple(bot for bot in rated if bot not in left_out)[: request.top or DEFAULT_TOP]


def _level_groups(
    standings: Standings, schedule: Schedule, request: PlayoffRequest, seeded: tuple[Identity, ...]
) -> list[list[str]]:
    """Those that decide a seed, or who gets the last place."""
    left_out = {bot.name for bot in map(schedule.find_bot, request.without) if bot}
    rows = (row for row in standings.bots if row.rated and row.name not in left_out)
    groups = ([row.name for row in level] for _, level in itertools.groupby(rows, lambda row: row.rank))
    return [names for names in groups if names[1:] and any(bot.name in names for bot in seeded)]


def _deals(games: int) -> int:
    return -(-games // 2)
