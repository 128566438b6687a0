"""Starts a league's final, goes on with it, or finds it finished."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace

from arena.config.tournament import Tournament
from arena.contests.final.draw import draw_final, draw_latecomer
from arena.contests.final.stages import Stages
from arena.contests.league.plan import RunOptions, checked_lineup, make_plan
from arena.engine.engine import local_engine
from arena.errors import ArenaError, HostError
from arena.intake.bots import Bot, name_key
from arena.intake.builds.cache import BuildCache
from arena.intake.ready import make_ready
from arena.register import people, uploads
from arena.register.lineup import load_lineup
from arena.register.register import Register
from arena.store.finals import Final
from arena.store.reader import Store, has_results
from arena.store.verify import Discrepancy
from arena.store.writer import Writer, open_writer
from arena.terminal.progress import RunProgress
from arena.text import listing, plural
from arena.workers.run_log import logging_events, logging_to

_HOW_TO_START_ANOTHER = "To play another on new dice, add --new."


@dataclass(frozen=True)
class FinalRun:
    league: Tournament
    register: Register
    new: bool
    only: Sequence[str]
    beat: Sequence[str]
    jobs: int
    sandboxed: bool
    say: Callable[[str], None]

    def finish(self) -> None:
        results = self.league.paths.results
        if has_results(results) and not (self.new or self.only):
            with Store(results) as store:  # A finished final can be read during a run.
                if (finals := store.finals()) and finals[-1].result:
                    return self.say(f"Final {finals[-1].number} was played before. {_HOW_TO_START_ANOTHER}")
        waiting = partial(self.say, f"Other games are being played in {results}. Waiting for a turn.")
        with open_writer(results, waiting) as writer, logging_to(results / "run.log"):
            finals = writer.finals()
            if self.new or not (finals or self.only):
                return self._play_new(writer)
            if finals and not finals[-1].result:
                self._go_on(writer, finals)
            if self.only:
                self._play_latecomers(writer)

    def _go_on(self, writer: Writer, finals: list[Final]) -> None:
        self.say(f"Going on with final {finals[-1].number}.")
        self._play(writer, finals[-1], len(finals) - 1)

    def _play_new(self, writer: Writer) -> None:
        """It takes the place of an unfinished one, unless that differs only in its dice: the same command goes on."""
        options, finals = RunOptions(sandboxed=self.sandboxed), writer.finals()
        lineup = checked_lineup(self.league, options)
        final = draw_final(writer, self.register, self.league, lineup, self.beat, self.sandboxed)
        if finals and not finals[-1].result and _but_for_the_dice(finals[-1]) == _but_for_the_dice(final):
            return self._go_on(writer, finals)
        if self.league.deadline and not self.league.deadline.has_passed:
            self.say(f"Warning: the deadline, {self.league.deadline.words}, hasn't passed. Later work needs --only.")
        if unchecked := sorted({self.register.entry(each.entry).name for each in uploads.queue(self.register)}):
            self.say(f"Warning: uploads of {listing(unchecked)} await their check. Once entered, they need --only.")
        if not writer.last_schedule():  # Every reader of the results starts from the league's own schedule.
            writer.migrate()
            schedule = make_plan(writer, self.league, lineup, options, lambda _: None).schedule
            writer.start_run(schedule, lineup)
        self._play(writer, final, sum(bool(each.result) for each in finals), lineup)

    def _play_latecomers(self, writer: Writer) -> None:
        if not (finals := writer.finals()):
            raise ArenaError("--only adds to a final, and this league has had none; leave it out")
        lineup = {name_key(bot.name): bot for bot in load_lineup(self.league)}
        first = next(each for each in finals if each.number == finals[-1].number)
        baselines = {name_key(first.schedule.bots[each].name) for each in first.baselines}
        entries = [people.find(self.register, who).entry for who in self.only]
        for entry in entries:
            if name_key(entry.name) not in lineup or entry.role == "house" or name_key(entry.name) in baselines:
                raise ArenaError(f"{entry.name} has no work of an entrant's in the league; submit it first")
        for bot in (lineup[name_key(entry.name)] for entry in entries):
            finals = writer.finals()
            graded = [each.schedule.bots[n] for each in finals if each.number == first.number for n in each.graded]
            if bot.identity == next((each for each in reversed(graded) if each.key == bot.identity.key), None):
                self.say(f"This version of {bot.name} has played in final {first.number}, and its result stands.")
            else:
                self._play(writer, draw_latecomer(writer, self.league, first, bot), len(finals), [bot])

    def _play(self, writer: Writer, final: Final, index: int, newcomers: Sequence[Bot] = ()) -> None:
        schedule, paths = final.schedule, self.league.paths
        if schedule.conditions.sandboxed != self.sandboxed:
            began = "without" if schedule.conditions.sandboxed else "with"
            raise ArenaError(f"this final began {began} --no-sandbox, and must go on so")
        fresh = {bot.identity.hash: bot.program for bot in newcomers}
        bots = [Bot(bot.name, fresh.get(bot.hash) or writer.program(bot.hash), bot.name) for bot in schedule.bots]
        cache = BuildCache(paths.results, sandboxed=self.sandboxed)
        programs = make_ready(bots, schedule.conditions, schedule.packages_named, paths, cache)
        writer.migrate()  # Nothing of the final is written until it is clear that play can start.
        writer.keep_final(index, final, newcomers)
        with (
            RunProgress(leave=not sys.stderr.isatty()) as terminal,  # A log file can't take the bar back.
            local_engine(
                programs,
                schedule.conditions,
                schedule.seats,
                self.jobs,
                logging_events(terminal),
                deals=schedule.deals,
                log_file=paths.results / "run.log",
            ) as engine,
        ):
            try:
                result = Stages(final, engine, writer, terminal.say).play()
            except Discrepancy as error:
                writer.drop_final(index)
                raise HostError(f"the final doesn't verify, so it is void and must start afresh: {error}") from None
        writer.keep_final(index, replace(final, result=result))
        self.say(f"Final {final.number} is verified, and kept for good: {plural(result.games, 'game')}.")


def _but_for_the_dice(final: Final) -> Final:
    schedule = replace(final.schedule, conditions=replace(final.schedule.conditions, seed=""), matches=(), packages={})
    return replace(final, time="", schedule=schedule)
