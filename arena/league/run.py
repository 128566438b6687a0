"""Brings a league's results up to date with its tournament file."""

import contextlib
import secrets
from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass

import msgspec

from arena.builds.cache import BuildCache
from arena.config.tournament import Tournament
from arena.entrants.lineup import load_lineup
from arena.entrants.privacy import require_private
from arena.entrants.submitted import describe_stranded
from arena.errors import ArenaError
from arena.events import BlockStored, Building, Event, Listener, MostlyFaulting, PlayStarted, SeedKept, Warned
from arena.league import backlog
from arena.league.standings import Standings, compute_standings
from arena.referee.block import Block, Conditions
from arena.sandbox.packages import find_packages
from arena.sandbox.program import Program
from arena.schedule.schedule import Schedule, SeedSource, make_schedule, refuse_oversized, sample_id
from arena.store.packing import PackedBlock, faults_by_bot
from arena.store.writer import Writer, open_writer
from arena.workers.cores import available_cores
from arena.workers.pool import play_on_pool
from arena.workers.ready import build_all, require_fit_machine, with_packages
from arena.workers.run_log import log, logging_to

Play = Callable[[Iterable[Block]], Generator[tuple[Block, PackedBlock]]]


@dataclass(frozen=True)
class RunOptions:
    jobs: int | None = None
    seed: str | None = None
    reseed: bool = False
    sandboxed: bool = True
    cluster: str | None = None


def run_league(tournament: Tournament, options: RunOptions, listener: Listener) -> Standings:
    if options.reseed and (options.seed or tournament.seed):
        raise ArenaError("--reseed makes a secret seed, so it can't go with --seed or a seed: key; remove one")
    if options.cluster == "":
        raise ArenaError("--cluster needs the address of a Dask scheduler")
    packages = find_packages(tournament.packages).versions
    lineup = load_lineup(tournament, plays_here=not options.cluster)
    refuse_oversized(tournament, len(lineup))
    if options.sandboxed and not options.cluster:
        require_private(lineup, tournament.paths)

    def report(event: Event) -> None:
        if words := event.describe():
            log.info("%s", words)
        listener(event)

    programs = {bot.identity.hash: bot.program for bot in lineup}
    with open_writer(tournament.paths.results) as writer, logging_to(tournament.paths.results / "run.log"):
        before = writer.last_schedule()
        seed, source = _choose_seed(writer, before, options.seed or tournament.seed, options.reseed, report)
        conditions = Conditions(seed, tournament.rules, tournament.limits, options.sandboxed)
        sampled = writer.sampled_tables(sample_id(conditions, tournament.seats)) if tournament.matches_per_bot else []
        schedule = make_schedule(tournament, tuple(bot.identity for bot in lineup), conditions, source, sampled)
        to_do = backlog.measure_backlog(writer, schedule)
        if stranded := describe_stranded(tournament.paths):
            report(Warned(stranded))
        schedule = msgspec.structs.replace(schedule, packages=_versions_used(packages, before, schedule, to_do))
        report(backlog.announce(to_do, before, schedule))
        with contextlib.ExitStack() as stack:
            # Nothing is written until it is clear that play can start: a refused run leaves the standings as they were.
            play = _find_workers(stack, tournament, options, conditions, programs, report) if to_do.games else None
            if schedule != before:
                writer.start_run(schedule, programs)
            if to_do.can_be_cut:
                backlog.cut_longer_blocks(writer, schedule)
            if play:
                _play(writer, schedule, play, report)
        standings = compute_standings(writer, schedule)
        identities = {bot.name: bot for bot in schedule.bots}
        rated = (row for row in standings.bots if row.rated)
        writer.record_ratings({identities[row.name]: (row.elo, row.low, row.high, row.games) for row in rated})
        return standings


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
    writer: Writer, before: Schedule | None, fixed: str | None, reseed: bool, report: Listener
) -> tuple[str, SeedSource]:
    if fixed:
        return fixed, "fixed"
    if not reseed:
        return writer.secret_seed() or secrets.token_hex(32), "secret"
    if before and before.seed_source == "reseeded" and backlog.measure_backlog(writer, before).games:
        report(SeedKept())
        return before.conditions.seed, "reseeded"
    return secrets.token_hex(32), "reseeded"


def _find_workers(
    stack: contextlib.ExitStack,
    tournament: Tournament,
    options: RunOptions,
    conditions: Conditions,
    sources: dict[str, Program],
    report: Listener,
) -> Play:
    programs = {key: with_packages(program, tournament.packages) for key, program in sources.items()}
    if options.cluster:
        from arena.workers.cluster import Cluster  # Dask is optional, and slow to load.

        return stack.enter_context(Cluster(options.cluster, programs, conditions, report)).play
    require_fit_machine(programs, conditions)
    cache = BuildCache(tournament.paths.results, sandboxed=options.sandboxed)
    if unbuilt := sum(bool(program.language and not cache.get(program)) for program in programs.values()):
        report(Building(unbuilt))
    programs = build_all(programs, options.sandboxed, cache)
    cache.keep_only(programs.keys())
    log_file = tournament.paths.results / "run.log"
    return lambda blocks: play_on_pool(blocks, programs, options.jobs or available_cores(), log_file)


def _play(writer: Writer, schedule: Schedule, play: Play, report: Listener) -> None:
    report(PlayStarted())
    reported: set[str] = set()
    with contextlib.closing(play(backlog.unplayed_blocks(writer, schedule))) as played:
        for block, packed in played:
            writer.add_blocks([(block, packed)])
            report(BlockStored(block.games))
            for name in sorted(_mostly_faulting(block, packed) - reported):
                reported.add(name)
                report(MostlyFaulting(name))


def _mostly_faulting(block: Block, packed: PackedBlock) -> set[str]:
    return {bot.name for bot, n in zip(block.bots, faults_by_bot(block, packed), strict=True) if n > block.games / 2}
