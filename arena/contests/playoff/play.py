"""Starts a league's playoff, goes on with it, or finds it finished."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from arena.config.paths import LeaguePaths
from arena.contests.playoff.draw import draw_playoff, is_out_of_date, mismatch
from arena.contests.playoff.words import round_names
from arena.engine.engine import Engine, local_engine
from arena.engine.queue import by_match
from arena.errors import ArenaError
from arena.intake.bots import Bot
from arena.intake.builds.cache import BuildCache
from arena.intake.ready import make_ready
from arena.program import Program
from arena.store.bracket import Bracket, read_bracket
from arena.store.playoffs import Playoff, PlayoffRequest
from arena.store.reader import Store, open_results
from arena.store.writer import Writer, open_writer
from arena.terminal.progress import RunProgress
from arena.text import plural
from arena.workers.run_log import logging_events, logging_to

_HOW_TO_START_ANOTHER = "To start another on new dice, add --new. This one stays stored."


def stored_bracket(paths: LeaguePaths, number: int) -> Bracket:
    with open_results(paths) as (store, _):
        playoffs = store.playoffs()
        if number > len(playoffs):
            raise ArenaError(f"there is no playoff {number}; this league has had {plural(len(playoffs), 'playoff')}")
        return read_bracket(store, playoffs[number - 1])


@dataclass(frozen=True)
class PlayoffRun:
    paths: LeaguePaths
    request: PlayoffRequest
    jobs: int
    sandboxed: bool
    say: Callable[[str], None]

    def finish(self) -> Bracket:
        with open_results(self.paths) as (store, schedule):  # A finished playoff can be read during a run.
            bracket = self._bracket_meant(store)
            if bracket and is_out_of_date(bracket.playoff, store, schedule):
                self.say("The league has changed since this playoff began. It keeps the bots and rules that it had.")
        if bracket and bracket.winner:
            self.say(f"This playoff was played before. {_HOW_TO_START_ANOTHER}")
            return bracket
        waiting = partial(self.say, f"Other games are being played in {self.paths.results}. Waiting for a turn.")
        with open_writer(self.paths.results, waiting) as writer, logging_to(self.paths.results / "run.log"):
            return self._play(writer)

    def _bracket_meant(self, store: Store) -> Bracket | None:
        """The latest playoff, or None if one is to be drawn up."""
        if not (playoffs := store.playoffs()):
            return None
        bracket = read_bracket(store, latest := playoffs[-1])
        same_sandbox = latest.conditions.sandboxed == self.sandboxed
        if self.request.new:  # Even with --new, the same command goes on where it was stopped.
            return bracket if not bracket.winner and latest.request == self.request and same_sandbox else None
        if difference := mismatch(latest, self.request):
            raise ArenaError(f"this league already has a playoff, which {difference}. {_HOW_TO_START_ANOTHER}")
        if not bracket.winner and not same_sandbox:
            began = "without" if latest.conditions.sandboxed else "with"
            raise ArenaError(f"this playoff began {began} --no-sandbox, and must go on so. {_HOW_TO_START_ANOTHER}")
        return bracket

    def _play(self, writer: Writer) -> Bracket:
        schedule = writer.last_schedule()
        assert schedule
        if begun := self._bracket_meant(writer):  # Asked again, now that nobody else can start one.
            playoff = begun.playoff
            self.say(f"Going on with playoff {playoff.number}.")
        else:
            playoff = draw_playoff(writer, schedule, self.request, sandboxed=self.sandboxed, say=self.say)
        programs = self._ready_programs(writer, playoff)  # Nothing is written until it is clear that play can start.
        writer.migrate()
        if not begun:
            writer.add_playoff(playoff)
        log_file = self.paths.results / "run.log"
        with (
            RunProgress(leave=not sys.stderr.isatty()) as terminal,  # A log file can't take the bar back.
            local_engine(
                programs,
                playoff.conditions,
                2,
                self.jobs,
                logging_events(terminal),
                deals=playoff.deals,
                log_file=log_file,
            ) as engine,
        ):
            while not (bracket := read_bracket(writer, playoff)).winner:
                _play_round(bracket, engine, writer, terminal.say)
        return bracket

    def _ready_programs(self, store: Store, playoff: Playoff) -> dict[str, Program]:
        """From the stored versions, whatever has become of the bots' files."""
        bots = [Bot(bot.name, store.program(bot.hash), bot.name) for bot in playoff.bots]
        cache = BuildCache(self.paths.results, sandboxed=self.sandboxed)
        return make_ready(bots, playoff.conditions, playoff.packages, self.paths, cache)


def _play_round(bracket: Bracket, engine: Engine, writer: Writer, say: Callable[[str], None]) -> None:
    """Or, if that is played, its next tie-breaks."""
    playoff, number = bracket.playoff, bracket.rounds_finished
    blocks = [block for tie in bracket.rounds[number] for block in tie.to_play]
    tie_break = ", tie-break" * all(block.deals.start >= playoff.deals for block in blocks)
    say(f"{round_names(bracket)[number]}{tie_break}: {plural(sum(block.games for block in blocks), 'game')} to play.")
    ties_later = len(bracket.rounds[number]) - 1  # Each tie of this round sends one bot on, and all but one must lose.
    engine.want(by_match(blocks), games_later=ties_later * 2 * playoff.deals)
    while engine.step(writer.add_blocks):
        pass
    engine.raise_if_set_aside()
