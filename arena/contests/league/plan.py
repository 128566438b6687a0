"""Works out, from a tournament file and the stored results, what a run has to do. It writes nothing."""

import secrets
from dataclasses import dataclass

import msgspec

from arena.config.tournament import Tournament
from arena.config.yaml_file import suggestion
from arena.contests.league import backlog
from arena.contests.league.new_packages import blocks_to_play_again
from arena.contests.remedies import ChooseOneSeed
from arena.errors import ArenaError
from arena.events import Listener, Notice
from arena.game.seating import version_for
from arena.intake.bots import HOUSE, Bot, name_key
from arena.intake.privacy import require_private
from arena.referee.block import Conditions
from arena.sandbox.packages import find_packages
from arena.schedule.schedule import Schedule, SeedSource, find_twins, make_schedule, refuse_oversized, sample_id
from arena.store.labels import Labels
from arena.store.reader import Store


@dataclass(frozen=True)
class RunOptions:
    jobs: int | None = None
    seed: str | None = None
    reseed: bool = False
    sandboxed: bool = True
    cluster: str | None = None
    deadline: float | None = None  # when to stop, by time.monotonic()


@dataclass(frozen=True)
class Plan:
    tournament: Tournament
    lineup: list[Bot]
    schedule: Schedule
    is_new: bool  # whether the schedule differs from the stored one
    to_do: backlog.Backlog
    superseded: frozenset[int]  # the rows of stored blocks that are to be played again


def check_settings(tournament: Tournament, options: RunOptions) -> None:
    """Refuse all that can be refused without reading a bot."""
    if options.reseed and (options.seed or tournament.seed):
        raise ArenaError("a new secret seed was asked for, and so was a fixed one.", ChooseOneSeed())
    if options.cluster == "":
        raise ArenaError("a cluster needs the address of a Dask scheduler")
    find_packages(tournament.packages)


def check_lineup(tournament: Tournament, lineup: list[Bot], options: RunOptions, labels: Labels) -> None:
    """Refuse all that can be refused of the bots without opening the results."""
    refuse_oversized(tournament, len(lineup))
    _anchor(tournament, lineup, labels)
    if options.sandboxed and not options.cluster:
        require_private(lineup, tournament.paths)


def make_plan(store: Store, tournament: Tournament, lineup: list[Bot], options: RunOptions, report: Listener) -> Plan:
    before = store.last_schedule()
    seed, source = _choose_seed(store, before, options.seed or tournament.seed, options.reseed, report)
    conditions = Conditions(
        seed, tournament.rules, tournament.limits, options.sandboxed, _dice_version(store, seed, tournament.seats)
    )
    sampled = store.sampled_tables(sample_id(conditions, tournament.seats)) if tournament.matches_per_bot else []
    identities = tuple(bot.identity for bot in lineup)
    schedule = make_schedule(tournament, identities, conditions, source, sampled, store.seals())
    packages = find_packages(tournament.packages)
    superseded = blocks_to_play_again(store, before, packages)
    to_do = backlog.measure_backlog(store, schedule, superseded.rows)
    schedule = msgspec.structs.replace(
        schedule,
        packages=_versions_used(packages.versions, before, schedule, to_do),
        anchor=_anchor(tournament, lineup, store.labels),
        twins=find_twins(lineup),
    )
    for bot in lineup:
        if warning := bot.warning_about_params():
            report(Notice(f"Warning: {warning}", keys=(bot.identity.key,)))
    report(backlog.announce(to_do, before, schedule, superseded.bots))
    return Plan(tournament, lineup, schedule, schedule != before, to_do, superseded.rows)


def _anchor(tournament: Tournament, lineup: list[Bot], labels: Labels) -> tuple[str, float] | None:
    if not (anchor := tournament.anchor):
        return None
    names, wanted = {name_key(bot.name): bot.name for bot in lineup}, name_key(anchor.bot)
    if wanted not in names:
        wanted = name_key(labels.name_today(anchor.bot))
    if not (name := names.get(wanted) or names.get(wanted.removeprefix(HOUSE))):
        raise anchor.source.error(
            f"the anchor '{anchor.bot}' is not in the league; {suggestion(anchor.bot, names.values())}"
        )
    return name, anchor.elo


def _dice_version(store: Store, seed: str, seats: int) -> int:
    """Games that are stored keep counting, so only a count that starts from nothing gets the newer seatings."""
    newest = version_for(seats)
    return newest if newest == 1 else store.dice_version(seed, seats) or newest


def _versions_used(
    installed: dict[str, str], before: Schedule | None, now: Schedule, to_do: backlog.Backlog
) -> dict[str, list[str]]:
    """Upgrading a package replays nothing, so the games that count may have been played with several versions."""
    earlier = before.packages if before and before.conditions == now.conditions and to_do.games < now.games else {}
    used = {name: list(earlier.get(name, [])) for name in sorted(installed, key=str.lower)}
    for name, versions in used.items():
        if installed[name] not in versions and (to_do.games or not versions):
            versions.append(installed[name])
    return used


def _choose_seed(
    store: Store, before: Schedule | None, fixed: str | None, reseed: bool, report: Listener
) -> tuple[str, SeedSource]:
    if fixed:
        return fixed, "fixed"
    if not reseed:
        return store.secret_seed() or secrets.token_hex(32), "secret"
    if before and before.seed_source == "reseeded" and backlog.measure_backlog(store, before).games:
        report(Notice("The last run made a new seed and is unfinished, so this one keeps that seed."))
        return before.conditions.seed, "reseeded"
    return secrets.token_hex(32), "reseeded"
