"""Brings a league's results up to date with its tournament file."""

import contextlib
from collections.abc import Callable

from arena.contests.league import backlog
from arena.contests.league.plan import Plan, RunOptions, check_lineup, check_settings, make_plan
from arena.contests.league.standings import Standings, as_past, compute_standings
from arena.cores import available_cores
from arena.engine.dispatch import Finished
from arena.engine.engine import Engine
from arena.events import Listener, Notice
from arena.intake.bots import Bot
from arena.intake.builds.cache import BuildCache
from arena.intake.ready import build_all, try_before_play, with_packages
from arena.league import OpenLeague
from arena.league.lineup import load_lineup
from arena.program import Program
from arena.referee.block import Block
from arena.referee.records import FAULT_KINDS, FaultKind
from arena.schedule.schedule import Schedule
from arena.store.tallies import totals_of
from arena.store.writer import AlreadyRunning, Writer, someone_waits_for
from arena.text import listing, plural
from arena.workers.jobs import Workers
from arena.workers.pool import Pool
from arena.workers.run_log import LOG_NAME, logging_events, logging_to


def run_league(
    league: OpenLeague,
    options: RunOptions,
    listener: Listener,
    has_changed: Callable[[], bool] | None = None,
    publish: Callable[[Standings], object] = lambda _: None,
) -> Standings:
    """Play what is unplayed. The standings are published even if a match was set aside.

    A served league gives `has_changed`. Whenever that says so, the file and the bots are read again, and the run goes
    on under the new plan. Such a run also gives way to a final or a playoff.
    """
    results = league.paths.results
    report = logging_events(listener)
    is_new = not results.exists()
    lineup = _checked_lineup(league, options, listener)
    with league.writer() as writer, logging_to(results / LOG_NAME):
        if is_new:  # Only now is there a register in which to note the listed bots.
            lineup = load_lineup(league, plays_here=not options.cluster)
        with contextlib.ExitStack() as stack:
            run = _Run(league, writer, options, report, stack)
            run.adopt(lineup)
            while run.engine and run.engine.step(run.store):
                if has_changed and someone_waits_for(results):
                    raise AlreadyRunning(results)
                if has_changed and has_changed():
                    league.read_the_file_again()
                    run.adopt(_checked_lineup(league, options, listener))
            if run.engine:
                run.engine.report_what_is_left()
        standings = _record_ratings(writer, run.schedule)
        publish(standings)
        if run.engine:
            run.engine.raise_if_set_aside()
        return standings


def _checked_lineup(league: OpenLeague, options: RunOptions, listener: Listener) -> list[Bot]:
    check_settings(league.tournament, options)
    lineup = load_lineup(league, plays_here=not options.cluster)
    check_lineup(league.tournament, lineup, options, league.labels())
    for note in league.notes_on_the_folder():
        listener(Notice(f"Warning: {note.message}", note.remedies))
    return lineup


def _record_ratings(writer: Writer, schedule: Schedule) -> Standings:
    standings = compute_standings(writer, schedule)
    identities = {bot.name: bot for bot in schedule.bots}
    unfinished = {identities[row.name] for row in standings.bots if row.games < schedule.games_of(row.name)}
    rated = (row for row in standings.bots if row.rated)
    writer.record_ratings({identities[row.name]: (row.elo, row.low, row.high, row.games) for row in rated}, unfinished)
    if standings.finished:
        writer.add_to_history(as_past(standings, schedule))
    return standings


class _Run:
    def __init__(
        self, league: OpenLeague, writer: Writer, options: RunOptions, report: Listener, stack: contextlib.ExitStack
    ) -> None:
        self._league = league
        self._writer = writer
        self._options = options
        self._report = report
        self._stack = stack
        self.schedule: Schedule
        self._workers: Workers | None = None
        self.engine: Engine | None = None
        self._reported_faulting: set[str] = set()

    def adopt(self, lineup: list[Bot]) -> None:
        """Plan for these bots, and go on under that plan."""
        self._writer.labels = self._league.labels()  # A bot may have been renamed in mid-run.
        plan = make_plan(self._writer, self._league.tournament, lineup, self._options, self._report)
        # Nothing is written until it is clear that play can start: a refused run leaves the standings as they were.
        if plan.to_do.games:
            self._find_workers(plan)
        self._writer.migrate()
        self._league.tell_results_of_the_register(self._writer)
        if plan.is_new:
            if (before := self._writer.last_schedule()) and not set(before.bots) <= set(plan.schedule.bots):
                _record_ratings(self._writer, before)  # A version that leaves in mid-play keeps the rating that it had.
            self._writer.start_run(plan.schedule, plan.lineup, plan.superseded)
        if plan.to_do.can_be_cut:
            backlog.cut_longer_blocks(self._writer, plan.schedule)
        if self._workers:
            self._hand_to_the_engine(self._workers, plan.schedule)
        self.schedule = plan.schedule

    def _find_workers(self, plan: Plan) -> None:
        options, conditions, results = self._options, plan.schedule.conditions, plan.tournament.paths.results
        packages = plan.tournament.packages
        if options.cluster:
            from arena.workers.cluster import Cluster  # Dask is optional, and slow to load.

            programs = with_packages(plan.lineup, packages)
            self._workers = self._stack.enter_context(Cluster(options.cluster, programs, conditions, self._report))
            return
        programs = try_before_play(plan.lineup, conditions, packages, plan.tournament.paths)
        programs = self._build(programs, BuildCache(results, sandboxed=options.sandboxed))
        if isinstance(self._workers, Pool):
            self._workers.programs = programs
        else:
            slots = options.jobs or available_cores()
            pool = Pool(programs, slots, sandboxed=options.sandboxed, log_file=results / LOG_NAME)
            self._workers = self._stack.enter_context(pool)

    def _build(self, programs: dict[str, Program], cache: BuildCache) -> dict[str, Program]:
        if unbuilt := sum(bool(program.language and not cache.get(program)) for program in programs.values()):
            self._report(Notice(f"Building {plural(unbuilt, 'bot')} from source."))
        cache.keep_only(programs.values())
        return build_all(programs, self._options.sandboxed, cache)

    def _hand_to_the_engine(self, workers: Workers, schedule: Schedule) -> None:
        if self.engine and _terms_of_play(schedule) != _terms_of_play(self.schedule):
            self.engine.want({})  # Nothing that it has learnt or begun still holds.
            self.engine = None
        if self.engine is None:
            paces = backlog.stored_paces(self._writer, schedule)
            self.engine = Engine(workers, paces, self._report, self._options.deadline)
        self.engine.want(backlog.in_rounds(schedule, backlog.unplayed_blocks(self._writer, schedule)))

    def store(self, finished: list[Finished]) -> None:
        self._writer.add_blocks(finished)
        for block, packed in finished:
            for bot, faults in zip(block.bots, totals_of(packed.tally, block.seats).faults[0].tolist(), strict=True):
                if sum(faults) > block.games / 2 and bot.name not in self._reported_faulting:
                    self._reported_faulting.add(bot.name)
                    words = _about_faults(bot.name, block, dict(zip(FAULT_KINDS, faults, strict=True)))
                    self._report(Notice(words, keys=tuple(seated.key for seated in block.bots)))


def _terms_of_play(schedule: Schedule) -> tuple[object, ...]:
    return schedule.conditions, schedule.seats, set(schedule.packages)


def _about_faults(name: str, block: Block, faults: dict[FaultKind, int]) -> str:
    """One block shows nothing of the bot's other games, so this speaks only of these."""
    rivals = listing([bot.name for bot in block.bots if bot.name != name])
    total = sum(faults.values())
    games = f"in {total:,} of {plural(block.games, 'game')} against {rivals}"
    if faults["illegal"] == total and block.conditions.rules.foul == "die":
        return f"{name} lost dice for illegal moves {games}."
    kinds = ", ".join(f"{kind} {count:,}" for kind, count in faults.items() if count)
    slow = " Timeouts make its matches slow." if faults["timeout"] else ""
    return f"{name} faulted or forfeited {games} ({kinds}).{slow}"
