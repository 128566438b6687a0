"""Starts a league's final, goes on with it, or finds it finished."""

import contextlib
import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from arena.contests.final.draw import Field, Latecomer, differ_only_in_dice, draw_final, draw_latecomer, draw_without
from arena.contests.final.stages import Stages
from arena.contests.final.terms import require_same_terms
from arena.contests.league.plan import RunOptions, check_lineup, check_settings, make_plan
from arena.contests.remedies import AddWorkToFinal, GoOnAsItBegan, PlayAnotherFinal, PlayFirstFinal
from arena.contests.runner import Contest, Runner, open_runner, stored_bot
from arena.errors import ArenaError, HostError
from arena.events import Listener, Notice
from arena.intake.bots import Bot, name_key
from arena.league import OpenLeague
from arena.league.watch import Watch
from arena.referee.block import Identity
from arena.store.finals import Final
from arena.store.reader import Store, has_results
from arena.store.verify import Discrepancy
from arena.text import listing, plural


@dataclass(frozen=True)
class FinalRequest:
    """By default, it asks for the latest final to be finished, or for the first to be played.

    Its functions are called once no other games are being played, so that they see the league as it is then.
    """

    field: Callable[[], Field]  # only if a final is to be drawn
    new: bool = False  # Draw another, on new dice.
    latecomers: Sequence[Latecomer] = ()  # Or add these to the latest.
    timely_versions: Callable[[], Sequence[Latecomer]] = tuple  # those that a finished final has still to play
    leavers: Callable[[Sequence[Identity]], Collection[Identity]] = lambda _: ()  # those of these that have left
    jobs: int = 1
    sandboxed: bool = True
    stop_at: float | None = None  # by time.monotonic()


@dataclass(frozen=True)
class FinalOutcome:
    number: int
    was_played_before: bool  # Then nothing has changed.
    is_finished: bool = True  # Otherwise the time ran out.


class _OutOfTime(Exception):
    pass


class _SomebodyHasLeft(Exception):
    pass


def play_final(league: OpenLeague, request: FinalRequest, listener: Listener) -> FinalOutcome:
    """Play what the request needs, and store the result for good. After a stop, the same request goes on."""
    if request.new and request.latecomers:
        raise ValueError("latecomers are added to the latest final, not to a new one")
    if has_results(league.paths.results):
        with Store(league.paths.results) as store:  # A finished final can be read during a run.
            outcome = _played_before(league, store, request, listener)
        if outcome:
            return outcome
    with open_runner(league, listener, request.jobs) as runner:
        # Asked again, since somebody else may have played it while this waited.
        return _played_before(league, runner.writer, request, listener) or _Scheduler(league, request, runner).play()


def _played_before(league: OpenLeague, store: Store, request: FinalRequest, listener: Listener) -> FinalOutcome | None:
    finals = store.finals()
    if request.new or not finals:
        return None
    require_same_terms(_first_part_of_the_latest(finals), league.tournament)
    if request.latecomers or not finals[-1].result or request.timely_versions():
        return None
    listener(Notice(f"Final {finals[-1].number} was played before.", (PlayAnotherFinal(),)))
    return FinalOutcome(finals[-1].number, was_played_before=True)


def _first_part_of_the_latest(finals: Sequence[Final]) -> Final:
    return next(final for final in finals if final.number == finals[-1].number)


class _Scheduler:
    def __init__(self, league: OpenLeague, request: FinalRequest, runner: Runner) -> None:
        self._league = league
        self._tournament = league.tournament
        self._request = request
        self._runner = runner
        self._writer = runner.writer

    def play(self) -> FinalOutcome:
        before = self._writer.finals()
        is_finished = False
        with contextlib.suppress(_OutOfTime):
            if self._request.latecomers:
                self._play_latecomers(self._request.latecomers)
            elif self._request.new or not before:
                self._play_new()
            elif not before[-1].result:
                self._go_on(before[-1])
            self._play_latecomers(self._request.timely_versions())
            is_finished = True
        after = self._writer.finals()
        return FinalOutcome(after[-1].number, is_finished and after == before, is_finished)

    def _unfinished(self) -> Final | None:
        return next((final for final in self._writer.finals() if not final.result), None)

    def _go_on(self, final: Final) -> None:
        self._require_same_sandbox(final)
        self._runner.report(Notice(f"Going on with final {final.number}."))
        self._play(final)

    def _play_new(self) -> None:
        """Draw a final and play it in place of an unfinished one, unless that is the same but for its dice."""
        tournament = self._tournament
        options = RunOptions(sandboxed=self._request.sandboxed)
        check_settings(tournament, options)
        field = self._request.field()
        self._writer.labels = self._league.labels()  # Taking the field may have taken in new work.
        check_lineup(tournament, field.lineup, options, self._writer.labels)
        final = draw_final(self._writer, tournament, field, sandboxed=self._request.sandboxed)
        unfinished = self._unfinished()
        if unfinished and self._is_the_same_final(unfinished, final):
            self._go_on(unfinished)
            return
        if tournament.deadline and not tournament.deadline.has_passed:
            warning = f"Warning: the deadline, {tournament.deadline.words}, hasn't passed, so more work may come."
            self._runner.report(Notice(warning, (AddWorkToFinal(),)))
        if not self._writer.last_schedule():  # Every reader of the results starts from the league's own schedule.
            plan = make_plan(self._writer, tournament, field.lineup, options, lambda _: None)
            self._writer.start_run(plan.schedule, field.lineup)
        self._play(final, field.lineup)

    def _is_the_same_final(self, unfinished: Final, drawn: Final) -> bool:
        """Whether asking for a new final again only goes on with one that was stopped, perhaps in its last parts."""
        if not unfinished.is_for_a_timely_version:
            return differ_only_in_dice(unfinished, drawn)
        first_part = _first_part_of_the_latest(self._writer.finals())
        return differ_only_in_dice(replace(first_part, result=None), replace(drawn, number=first_part.number))

    def _play_latecomers(self, latecomers: Sequence[Latecomer]) -> None:
        if not latecomers:
            return
        if not self._writer.finals():
            raise ArenaError("this league has had no final to add work to.", PlayFirstFinal())
        unfinished = self._unfinished()
        if unfinished:
            self._go_on(unfinished)
        first_part = _first_part_of_the_latest(self._writer.finals())
        baselines = {name_key(first_part.schedule.bots[bot].key) for bot in first_part.baselines}
        for bot in (latecomer.bot for latecomer in latecomers):
            if name_key(bot.identity.key) in baselines:
                raise ArenaError(f"{bot.name} is a baseline of final {first_part.number}, so it gets no grade")
        for latecomer in latecomers:
            self._play_latecomer(first_part, latecomer)

    def _play_latecomer(self, first_part: Final, latecomer: Latecomer) -> None:
        bot = latecomer.bot
        keys = (bot.identity.key,)
        if self._has_played(bot, first_part.number):
            words = f"This version of {bot.name} has played in final {first_part.number}, and its result stands."
            self._runner.report(Notice(words, keys=keys))
            return
        self._require_same_sandbox(first_part)
        if latecomer.is_a_timely_version:
            words = f"{bot.name} was late, so its last timely version plays too, and the better mark counts."
            self._runner.report(Notice(words, keys=keys))
        self._play(draw_latecomer(self._writer, self._tournament, first_part, latecomer), [bot])

    def _has_played(self, bot: Bot, number: int) -> bool:
        """Tell whether this version has a result in that final."""
        parts = [part for part in self._writer.finals() if part.number == number and part.result]
        graded = {part.schedule.bots[position].as_stored() for part in parts for position in part.graded}
        return bot.identity.as_stored() in graded

    def _require_same_sandbox(self, final: Final) -> None:
        sandboxed = final.schedule.conditions.sandboxed
        if sandboxed != self._request.sandboxed:
            began = "in" if sandboxed else "without"
            raise ArenaError(f"this final began {began} the sandbox, and must go on so.", GoOnAsItBegan(sandboxed))

    def _play(self, final: Final, newcomers: Sequence[Bot] = ()) -> None:
        """Store a final after the finished ones, and play it. `newcomers` are its bots that may not be stored yet."""
        finished = [earlier for earlier in self._writer.finals() if earlier.result]
        same_final = [earlier for earlier in finished if earlier.number == final.number]
        first_part = same_final[0] if same_final else None
        while True:
            watch = Watch(self._league.paths)
            leavers = self._leavers(final, first_part)
            if first_part and final.schedule.bots[final.graded[0]] in leavers:
                self._writer.drop_final(len(finished))
                return
            if leavers:
                names = listing([bot.name for bot in leavers])
                self._runner.report(
                    Notice(f"The final goes on without {names}.", keys=tuple(bot.key for bot in leavers))
                )
                final = draw_without(self._writer, self._tournament, final, leavers, newcomers)
            with contextlib.suppress(_SomebodyHasLeft):
                self._play_to_its_end(final, len(finished), newcomers, first_part, watch)
                return

    def _leavers(self, final: Final, first_part: Final | None) -> list[Identity]:
        """Name the bots to go on without. Later work meets the same field as the others did, as far as it exists."""
        bots = final.schedule.bots
        may_leave = [bots[position] for position in final.graded] if first_part else bots
        gone = self._request.leavers(may_leave)
        return [bot for bot in bots if bot in gone or self._writer.is_erased(bot.hash)]

    def _play_to_its_end(
        self, final: Final, position: int, newcomers: Sequence[Bot], first_part: Final | None, watch: Watch
    ) -> None:
        writer = self._writer
        schedule = final.schedule
        given = {bot.identity: bot for bot in newcomers}
        bots = [given.get(bot) or stored_bot(writer, bot) for bot in schedule.bots]

        def stop_if_need_be() -> None:
            if self._request.stop_at and time.monotonic() >= self._request.stop_at:
                self._runner.report_what_is_left()
                raise _OutOfTime
            if watch.what_plays_has_changed() and self._leavers(final, first_part):
                raise _SomebodyHasLeft

        contest = Contest(bots, schedule.conditions, schedule.packages_named, schedule.seats, schedule.deals)
        verified = {match.id for match in first_part.schedule.matches} if first_part else set()
        with self._runner.playing(contest, between_steps=stop_if_need_be):
            writer.keep_final(position, final, [bot for bot in bots if bot.identity in given])
            self._league.tell_results_of_the_register(writer)
            try:
                result = Stages(final, self._runner).play(verified)
            except Discrepancy as error:
                writer.drop_final(position)
                raise HostError(f"the final doesn't verify, so it is void and must start afresh: {error}") from None
        writer.keep_final(position, replace(final, result=result))
        self._say_that_it_is_kept(final, result.games, is_first_part=first_part is None)

    def _say_that_it_is_kept(self, final: Final, games: int, *, is_first_part: bool) -> None:
        if is_first_part:
            words = f"Final {final.number} is verified, and kept for good: {plural(games, 'game')}."
            self._runner.report(Notice(words))
        else:
            bot = final.schedule.bots[final.graded[0]]
            words = f"The games of {bot.name} in final {final.number} are verified, and kept for good."
            self._runner.report(Notice(words, keys=(bot.key,)))
