"""Starts a league's final, goes on with it, or finds it finished."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from arena.contests.final.draw import Field, differ_only_in_dice, draw_final, draw_latecomer
from arena.contests.final.stages import Stages
from arena.contests.league.plan import RunOptions, check_lineup, check_settings, make_plan
from arena.contests.remedies import AddWorkToFinal, GoOnAsItBegan, PlayAnotherFinal, PlayFirstFinal
from arena.contests.runner import Contest, Runner, open_runner, stored_bot
from arena.errors import ArenaError, HostError
from arena.events import Listener, Notice
from arena.intake.bots import Bot, name_key
from arena.league import OpenLeague
from arena.store.finals import Final
from arena.store.reader import Store, has_results
from arena.store.verify import Discrepancy
from arena.text import plural


@dataclass(frozen=True)
class FinalRequest:
    """By default, it asks for the latest final to be finished, or for the first to be played."""

    field: Callable[[], Field]  # It is called only if a final is to be drawn, once no other games are being played.
    new: bool = False  # Draw another, on new dice.
    latecomers: Sequence[Bot] = ()  # Or add these to the latest.
    unranked: Collection[str] = ()  # those of the latecomers that take no place in the class
    jobs: int = 1
    sandboxed: bool = True


@dataclass(frozen=True)
class FinalOutcome:
    number: int
    was_played_before: bool  # Then nothing has changed.


def play_final(league: OpenLeague, request: FinalRequest, listener: Listener) -> FinalOutcome:
    """Play what the request needs, and store the result for good. After a stop, the same request goes on."""
    if request.new and request.latecomers:
        raise ValueError("latecomers are added to the latest final, not to a new one")
    if has_results(league.paths.results):
        with Store(league.paths.results) as store:  # A finished final can be read during a run.
            if outcome := _played_before(store, request, listener):
                return outcome
    with open_runner(league, listener, request.jobs) as runner:
        # Asked again, since somebody else may have played it while this waited.
        return _played_before(runner.writer, request, listener) or _Scheduler(league, request, runner).play()


def _played_before(store: Store, request: FinalRequest, listener: Listener) -> FinalOutcome | None:
    finals = store.finals()
    if request.new or request.latecomers or not finals or not finals[-1].result:
        return None
    listener(Notice(f"Final {finals[-1].number} was played before.", (PlayAnotherFinal(),)))
    return FinalOutcome(finals[-1].number, was_played_before=True)


class _Scheduler:
    def __init__(self, league: OpenLeague, request: FinalRequest, runner: Runner) -> None:
        self._league = league
        self._tournament = league.tournament
        self._request = request
        self._runner = runner
        self._writer = runner.writer

    def play(self) -> FinalOutcome:
        before = self._writer.finals()
        if self._request.latecomers:
            self._play_latecomers()
        elif self._request.new or not before:
            self._play_new()
        else:
            self._go_on(before[-1])
        after = self._writer.finals()
        return FinalOutcome(after[-1].number, was_played_before=after == before)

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
        if unfinished and differ_only_in_dice(unfinished, final):
            self._go_on(unfinished)
            return
        if tournament.deadline and not tournament.deadline.has_passed:
            warning = f"Warning: the deadline, {tournament.deadline.words}, hasn't passed, so more work may come."
            self._runner.report(Notice(warning, (AddWorkToFinal(),)))
        if not self._writer.last_schedule():  # Every reader of the results starts from the league's own schedule.
            plan = make_plan(self._writer, tournament, field.lineup, options, lambda _: None)
            self._writer.start_run(plan.schedule, field.lineup)
        self._play(final, field.lineup)

    def _play_latecomers(self) -> None:
        finals = self._writer.finals()
        if not finals:
            raise ArenaError("this league has had no final to add work to.", PlayFirstFinal())
        first_part = next(final for final in finals if final.number == finals[-1].number)
        baselines = {name_key(first_part.schedule.bots[bot].key) for bot in first_part.baselines}
        for bot in self._request.latecomers:
            if name_key(bot.identity.key) in baselines:
                raise ArenaError(f"{bot.name} is a baseline of final {first_part.number}, so it gets no grade")
        if unfinished := self._unfinished():
            self._go_on(unfinished)
        for bot in self._request.latecomers:
            if self._is_graded(bot, first_part.number):
                words = f"This version of {bot.name} has played in final {first_part.number}, and its result stands."
                self._runner.report(Notice(words, keys=(bot.identity.key,)))
            else:
                self._require_same_sandbox(first_part)
                is_ranked = bot.name not in self._request.unranked
                self._play(draw_latecomer(self._writer, self._tournament, first_part, bot, is_ranked=is_ranked), [bot])

    def _is_graded(self, bot: Bot, number: int) -> bool:
        """Tell whether this is the version on which its entry's grade in that final now rests."""
        hashes_by_key: dict[str, str] = {}
        for part in self._writer.finals():
            if part.number == number:
                graded = [part.schedule.bots[position] for position in part.graded]
                hashes_by_key |= {identity.key: identity.hash for identity in graded}
        return hashes_by_key.get(bot.identity.key) == bot.identity.hash

    def _require_same_sandbox(self, final: Final) -> None:
        sandboxed = final.schedule.conditions.sandboxed
        if sandboxed != self._request.sandboxed:
            began = "in" if sandboxed else "without"
            raise ArenaError(f"this final began {began} the sandbox, and must go on so.", GoOnAsItBegan(sandboxed))

    def _play(self, final: Final, newcomers: Sequence[Bot] = ()) -> None:
        """Store a final after the finished ones, and play it. `newcomers` are its bots that may not be stored yet."""
        writer = self._writer
        schedule = final.schedule
        position = sum(1 for earlier in writer.finals() if earlier.result)
        given = {bot.identity: bot for bot in newcomers}
        bots = [given.get(bot) or stored_bot(writer, bot) for bot in schedule.bots]
        contest = Contest(bots, schedule.conditions, schedule.packages_named, schedule.seats, schedule.deals)
        with self._runner.playing(contest):
            writer.keep_final(position, final, newcomers)
            self._league.tell_results_of_the_register(writer)
            try:
                result = Stages(final, self._runner).play()
            except Discrepancy as error:
                writer.drop_final(position)
                raise HostError(f"the final doesn't verify, so it is void and must start afresh: {error}") from None
        writer.keep_final(position, replace(final, result=result))
        games = plural(result.games, "game")
        self._runner.report(Notice(f"Final {final.number} is verified, and kept for good: {games}."))
