"""Tests a review's advice with the league's stored bots. Whatever prevents that is told, and is no error."""

from typing import NamedTuple, get_args

import msgspec

from arena.config.paths import LeaguePaths
from arena.contests.league.standings import compute_standings
from arena.engine.engine import local_engine
from arena.errors import ArenaError, Remedy
from arena.events import Listener
from arena.game.dice import derive
from arena.intake.bots import Bot, load_bot
from arena.intake.builds.cache import BuildCache
from arena.intake.ready import make_ready
from arena.lab.remedies import AllowMoreTime
from arena.lab.review.comparison import Comparison
from arena.lab.review.leaks import FaultLeak, Leak
from arena.lab.review.review import Review
from arena.lab.review.verdicts import BALANCED, AdviceVerdict
from arena.referee.block import match_key
from arena.schedule.schedule import Schedule
from arena.store.reader import Store
from arena.store.sample import spread
from arena.text import listing

MOST_RIVALS = 5  # from the league


class Budget(NamedTuple):
    games: int  # for each version of the bot against each rival
    seconds: float
    jobs: int


class AdviceTest:
    """It reads the store only while it is made, so that play holds nothing open."""

    def __init__(self, review: Review, store: Store, schedule: Schedule, paths: LeaguePaths) -> None:
        self._review, self._schedule, self._paths = review, schedule, paths
        self._bots: dict[str, Bot] = {}
        self._notes: list[str] = []
        self._remedies: list[Remedy] = []
        hashes = {bot.name: bot.hash for bot in schedule.bots}
        for name in [review.name, *_rivals(store, schedule, review.name)] if review.advice else []:
            try:
                bot = Bot(name, store.program(hashes[name]), name)
                bot.require_runtime()
                self._bots[name] = bot
            except ArenaError as error:
                self._notes.append(f"The advice is untested{f' against {name}' * (name != review.name)}: {error}.")
                self._remedies += error.remedies

    def run(self, budget: Budget, report: Listener, *, sandboxed: bool) -> Review:
        """The review, with what the test showed, and the best advice first."""
        review = self._review
        if review.name in self._bots:
            try:
                review = self._tested(budget, report, sandboxed)
            except ArenaError as error:
                self._notes.append(f"The advice is untested: {str(error).rstrip('.')}.")
                self._remedies += error.remedies
        return review._replace(test_notes=tuple(self._notes), remedies=tuple(dict.fromkeys(self._remedies)))

    def _tested(self, budget: Budget, report: Listener, sandboxed: bool) -> Review:
        review, schedule, balanced = self._review, self._schedule, load_bot(BALANCED)
        bot, *others = self._bots.values()
        if not others:
            raise ArenaError("none of its rivals can play")
        rivals = [*(each for each in others if each.identity.hash != balanced.identity.hash), balanced]
        # These dice are none of the league's, and yet the same review gives the same result.
        seed = derive(match_key(schedule.conditions, ()), "review").hex()
        conditions = msgspec.structs.replace(schedule.conditions, seed=seed, sandboxed=sandboxed)
        cache = BuildCache(self._paths.results, sandboxed=sandboxed)
        ready = make_ready([bot, *rivals], conditions, schedule.packages_named, self._paths, cache)
        comparison = Comparison(bot, review.advice, rivals, schedule.seats, budget.games)
        programs, deals = comparison.programs(ready), comparison.deals_a_lap
        with local_engine(programs, conditions, schedule.seats, budget.jobs, report, deals=deals) as engine:
            comparison.play(engine, conditions, budget.seconds)
        leaks = [self._with_changes(leak, comparison, rivals) for leak in review.leaks]
        if comparison.ran_out_of_time:
            self._notes.append("The test was cut short by its time limit.")
            self._remedies.append(AllowMoreTime())
        return review._replace(leaks=sorted(leaks, key=_rank))

    def _with_changes(self, leak: Leak | FaultLeak, comparison: Comparison, rivals: list[Bot]) -> Leak | FaultLeak:
        if isinstance(leak, FaultLeak):
            return leak
        changes = comparison.changes(leak.advice)
        met = {each.rival for each in changes}
        if missed := [rival.origin for rival in rivals if rival.origin not in met]:
            cause = "ran out of time or " * comparison.ran_out_of_time + "faulted in most games"
            if (note := f"Advice is untested against {listing(missed)}, which {cause}.") not in self._notes:
                self._notes.append(note)
        # Without both kinds of rival, a trick can't be told from an improvement.
        is_enough = BALANCED in met and len(met) >= min(2, len(rivals))
        return leak._replace(tested=tuple(changes)) if is_enough else leak


def _rivals(store: Store, schedule: Schedule, name: str) -> list[str]:
    """At even steps down the standings, from the top. One that mostly faults would tell nothing."""
    rows = compute_standings(store, schedule).bots
    return spread([row.name for row in rows if row.name != name and row.faults < row.games / 2], MOST_RIVALS)


def _rank(leak: Leak | FaultLeak) -> int:
    """Mending a fault is as sound as advice gets."""
    return get_args(AdviceVerdict).index(leak.verdict) if isinstance(leak, Leak) else 0
