"""What a new entrant is told of a league. They need it before they can enter, so it needs no results."""

import contextlib
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from arena.config.marking import Scheme
from arena.config.paths import LeaguePaths
from arena.config.tournament import Tournament, read_tournament
from arena.errors import ArenaError
from arena.intake.bots import HOUSE, house_bots, load_bot
from arena.intake.listed import listed_bots
from arena.referee.block import Conditions
from arena.schedule.schedule import Schedule, empty_schedule
from arena.web.site.own_wheel import PUBLIC_HOUSE


class Handout(NamedTuple):
    schedule: Schedule  # as `announced` gives it
    marks: Scheme | None
    baselines: dict[str, str]  # the league's bots that come with Arena: house:NAME, by the name that it has here
    has_own_certificate: bool = False  # The site's is signed by no authority that an entrant's tools know.


def read_handout(paths: LeaguePaths, last_run: Schedule | None) -> Handout:
    """Make the handout from the tournament file, or from the last run if the file can't be read."""
    try:
        file = read_tournament(paths)
    except ArenaError:
        if last_run is None:
            raise
        return Handout(last_run, None, {})  # Results can be shown without their file.
    return handout_of(file, last_run)


def handout_of(file: Tournament, last_run: Schedule | None) -> Handout:
    """Make the handout from settings that have been read."""
    return Handout(announced(file, last_run), file.marks, dict(_baselines(file)))


def announced(file: Tournament, last_run: Schedule | None) -> Schedule:
    """Give the name, rules, limits and deadline that every page states: the file's, as soon as it has them.

    The last run adds what only a run can know, such as the versions of packages, and the anchor of today's ratings.
    """
    if last_run is None:
        conditions = Conditions("", file.rules, file.limits, sandboxed=True)
        return empty_schedule(file, conditions, "fixed" if file.seed else "secret")
    conditions = replace(last_run.conditions, rules=file.rules, limits=file.limits)
    has_the_same_tables = (file.seats, file.matches_per_bot) == (last_run.seats, last_run.matches_per_bot)
    return replace(
        empty_schedule(file, conditions, last_run.seed_source),
        matches=last_run.matches if has_the_same_tables else (),
        packages=last_run.packages if file.packages == last_run.packages_named else {},
        anchor=last_run.anchor,
    )


def _baselines(file: Tournament) -> Iterator[tuple[str, str]]:
    """Copies count, as `arena init` makes them. A bot with params of its own is the organiser's secret."""
    with contextlib.suppress(ArenaError):  # A run tells the organiser of a bot that can't be loaded.
        for bot in listed_bots(file):
            if bot.origin in (f"{HOUSE}starter", f"{HOUSE}guide"):
                yield bot.name, bot.origin
            elif reference := _public_bots().get(bot.program.content_hash()):
                yield bot.name, reference


@cache
def _public_bots() -> dict[str, str]:
    """By hash."""
    public = (HOUSE + name for name, path in house_bots().items() if path.name in PUBLIC_HOUSE)
    return {load_bot(reference).program.content_hash(): reference for reference in public}
