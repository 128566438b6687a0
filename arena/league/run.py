"""Brings a league's results up to date with its tournament file."""

import contextlib
import secrets
import sys
from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass

from arena.config.paths import LeaguePaths
from arena.config.tournament import Tournament
from arena.entrants.lineup import load_lineup
from arena.entrants.privacy import require_private
from arena.errors import ArenaError
from arena.league import backlog
from arena.league.progress import progress_bar
from arena.league.standings import Standings, compute_standings
from arena.referee.block import Block, Conditions
from arena.sandbox.program import Program
from arena.sandbox.self_test import require_working_sandbox
from arena.schedule.schedule import Schedule, SeedSource, make_schedule, refuse_oversized, sample_id
from arena.store.packing import PackedBlock, faults_by_bot
from arena.store.writer import Writer, open_writer
from arena.text import printable
from arena.workers.cores import available_cores
from arena.workers.pool import play_on_pool
from arena.workers.run_log import log, logging_to

Play = Callable[[Iterable[Block]], Generator[tuple[Block, PackedBlock]]]


@dataclass(frozen=True)
class RunOptions:
    jobs: int | None = None
    seed: str | None = None
    reseed: bool = False
    sandboxed: bool = True
    cluster: str | None = None
    progress: bool = False  # whether to say on stderr what happens


def run_league(tournament: Tournament, options: RunOptions) -> Standings:
    if options.reseed and (options.seed or tournament.seed):
        raise ArenaError("--reseed makes a secret seed, so it can't go with --seed or a seed: key; remove one")
    if options.cluster == "":
        raise ArenaError("--cluster needs the address of a Dask scheduler")
    lineup = load_lineup(tournament, plays_here=not options.cluster)
    refuse_oversized(tournament, len(lineup))
    if options.sandboxed and not options.cluster:
        require_private(lineup, tournament.paths)

    def say(message: str) -> None:
        log.info("%s", message)
        if options.progress:
            print(printable(message), file=sys.stderr)

    programs = {bot.identity.hash: bot.program for bot in lineup}
    with open_writer(tournament.paths.results) as writer, logging_to(tournament.paths.results / "run.log"):
        before = writer.last_schedule()
        seed, source = _choose_seed(writer, before, options.seed or tournament.seed, options.reseed, say)
        conditions = Conditions(seed, tournament.rules, tournament.limits, options.sandboxed)
        sampled = writer.sampled_tables(sample_id(conditions, tournament.seats)) if tournament.matches_per_bot else []
        schedule = make_schedule(tournament, tuple(bot.identity for bot in lineup), conditions, source, sampled)
        to_do = backlog.measure_backlog(writer, schedule)
        say(backlog.explain(to_do, before, schedule))
        with contextlib.ExitStack() as stack:
            # Nothing is written until it is clear that play can start: a refused run leaves the standings as they were.
            play = _find_workers(stack, tournament.paths, options, programs, say) if to_do.games else None
            if schedule != before:
                writer.start_run(schedule, programs)
            if to_do.can_be_cut:
                backlog.cut_longer_blocks(writer, schedule)
            if play:
                _play(writer, schedule, play, to_do.games, options.progress, say)
        standings = compute_standings(writer, schedule)
        identities = {bot.name: bot for bot in schedule.bots}
        rated = (row for row in standings.bots if row.rated)
        writer.record_ratings({identities[row.name]: (row.elo, row.low, row.high, row.games) for row in rated})
        return standings


def _choose_seed(
    writer: Writer, before: Schedule | None, fixed: str | None, reseed: bool, say: Callable[[str], None]
) -> tuple[str, SeedSource]:
    if fixed:
        return fixed, "fixed"
    if not reseed:
        return writer.secret_seed() or secrets.token_hex(32), "secret"
    if before and before.seed_source == "reseeded" and backlog.measure_backlog(writer, before).games:
        say("The last run under --reseed is unfinished, so this one keeps its new seed.")
        return before.conditions.seed, "reseeded"
    return secrets.token_hex(32), "reseeded"


def _find_workers(
    stack: contextlib.ExitStack,
    paths: LeaguePaths,
    options: RunOptions,
    programs: dict[str, Program],
    say: Callable[[str], None],
) -> Play:
    if options.cluster:
        from arena.workers.cluster import Cluster  # Dask is optional, and slow to load.

        return stack.enter_context(Cluster(options.cluster, programs, options.sandboxed, say)).play
    if options.sandboxed:
        require_working_sandbox(programs.values())
    return lambda blocks: play_on_pool(blocks, programs, options.jobs or available_cores(), paths.results / "run.log")


def _play(
    writer: Writer, schedule: Schedule, play: Play, games: int, show_progress: bool, say: Callable[[str], None]
) -> None:
    reported: set[str] = set()
    with (
        contextlib.closing(play(backlog.unplayed_blocks(writer, schedule))) as played,
        progress_bar(games, show_progress) as progress,
    ):
        for block, packed in played:
            writer.add_blocks([(block, packed)])
            progress.update(block.games)
            for name in sorted(_mostly_faulting(block, packed) - reported):
                reported.add(name)
                progress.clear()
                say(f"{name} faults in most of its games. If it times out, that makes its matches slow.")


def _mostly_faulting(block: Block, packed: PackedBlock) -> set[str]:
    return {bot.name for bot, n in zip(block.bots, faults_by_bot(block, packed), strict=True) if n > block.games / 2}
