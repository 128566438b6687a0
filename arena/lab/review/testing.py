"""Tests a review's advice with the league's stored bots. Whatever prevents that is told, and is no error."""

import math
from typing import get_args

from arena.config.paths import LeaguePaths
from arena.contests.league.standings import compute_standings
from arena.engine.engine import local_engine
from arena.errors import ArenaError, Remedy
from arena.events import Listener
from arena.intake.bots import Bot, load_bot
from arena.lab.duels.contest import play
from arena.lab.remedies import AllowMoreTime
from arena.lab.review.leaks import FaultLeak, Leak
from arena.lab.review.new_dice import Budget, ready_on_new_dice, stored_bot
from arena.lab.review.pairings import Pairing
from arena.lab.review.review import Review
from arena.lab.review.verdicts import BALANCED, AdviceVerdict
from arena.referee.advice import with_advice
from arena.schedule.schedule import Schedule
from arena.store.reader import Store
from arena.store.sample import spread
from arena.text import listing

MOST_RIVALS = 5  # from the league
_GAMES_A_LAP = 200


class AdviceTest:
    """It reads the store only while it is made, so that play holds nothing open."""

    def __init__(self, review: Review, store: Store, schedule: Schedule, paths: LeaguePaths) -> None:
        self._schedule = schedule
        self._paths = paths
        self._bots: dict[str, Bot] = {}
        self._notes: list[str] = []
        self._remedies: list[Remedy] = []
        for name in [review.name, *_rivals(store, schedule, review.name)] if review.advice else []:
            try:
                self._bots[name] = stored_bot(store, schedule, name)
            except ArenaError as error:
                self._notes.append(f"The advice is untested{f' against {name}' * (name != review.name)}: {error}.")
                self._remedies += error.remedies

    def run(self, review: Review, budget: Budget, report: Listener, *, sandboxed: bool) -> Review:
        """Give the review with what the test showed, and the best advice first."""
        if review.name in self._bots:
            try:
                review = self._tested(review, budget, report, sandboxed)
            except ArenaError as error:
                self._notes.append(f"The advice is untested: {str(error).rstrip('.')}.")
                self._remedies += error.remedies
        return review.with_notes(self._notes, self._remedies)

    def _tested(self, review: Review, budget: Budget, report: Listener, sandboxed: bool) -> Review:
        schedule = self._schedule
        balanced = load_bot(BALANCED)
        bot, *others = self._bots.values()
        if not others:
            raise ArenaError("none of its rivals can play")
        rivals = [*(each for each in others if each.identity.hash != balanced.identity.hash), balanced]
        conditions, ready = ready_on_new_dice([bot, *rivals], schedule, self._paths, sandboxed=sandboxed)
        seats = schedule.seats
        deals = math.ceil(budget.games / seats)
        deals_a_lap = min(deals, _GAMES_A_LAP // seats)
        laps = math.ceil(deals / deals_a_lap)
        pairings = [Pairing(bot, advice, rival, seats, laps) for advice in review.advice for rival in rivals]
        built = ready[bot.identity.hash]  # The advised versions need no build of their own.
        programs = ready | {pairing.advised.identity.hash: with_advice(built, pairing.advice) for pairing in pairings}
        with local_engine(programs, conditions, seats, budget.jobs, report, deals=deals_a_lap) as engine:
            for _ in play(pairings, engine, conditions, deals, deals_a_lap=deals_a_lap, seconds=budget.seconds):
                pass
        if any(not pairing.is_over() and pairing.won.games < deals * seats for pairing in pairings):
            self._notes.append("The test was cut short by its time limit.")
            self._remedies.append(AllowMoreTime())
        leaks = [self._with_changes(leak, pairings) for leak in review.leaks]
        return review._replace(leaks=sorted(leaks, key=_rank))

    def _with_changes(self, leak: Leak | FaultLeak, pairings: list[Pairing]) -> Leak | FaultLeak:
        if isinstance(leak, FaultLeak):
            return leak
        pairings = [pairing for pairing in pairings if pairing.advice == leak.advice]
        unplayed = [pairing.rival.origin for pairing in pairings if not pairing.games]
        if unplayed:
            self._notes.append(f"The review's own time ran out before advice was tested against {listing(unplayed)}.")
        faulty = [pairing.rival.origin for pairing in pairings if pairing.rival_mostly_faults]
        if faulty:
            self._notes.append(f"Advice is untested against {listing(faulty)}, which faulted in most games.")
        changes = tuple(filter(None, (pairing.change for pairing in pairings)))
        met = {change.rival for change in changes}
        # Without both kinds of rival, a trick can't be told from an improvement.
        is_enough = BALANCED in met and len(met) >= min(2, len(pairings))
        return leak._replace(tested=changes) if is_enough else leak


def _rivals(store: Store, schedule: Schedule, name: str) -> list[str]:
    """At even steps down the standings, from the top. One that mostly faults would tell nothing."""
    rows = compute_standings(store, schedule).bots
    return spread([row.name for row in rows if row.name != name and row.faults < row.games / 2], MOST_RIVALS)


def _rank(leak: Leak | FaultLeak) -> int:
    """Mending a fault is as sound as advice gets."""
    return get_args(AdviceVerdict).index(leak.verdict) if isinstance(leak, Leak) else 0
