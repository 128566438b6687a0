"""Lets the champion learn a league's bot, head to head. Whatever prevents that is told, and is no error."""

import math

from arena.config.paths import LeaguePaths
from arena.engine.engine import local_engine
from arena.errors import ArenaError
from arena.events import Listener
from arena.intake.bots import Bot, load_bot
from arena.lab.duels.contest import Contest, play
from arena.lab.remedies import AllowMoreTime
from arena.lab.review.learner import CHAMPION, Learner, later_games, learner_from
from arena.lab.review.new_dice import Budget, ready_on_new_dice, stored_bot
from arena.lab.review.review import Review
from arena.referee.block import BLOCK_DEALS, Conditions
from arena.schedule.schedule import Schedule
from arena.store.reader import Store

_SEATS = 2
_MOST_FAULTS = 0.1  # as a share of the games

# The clocks that the champion needs to learn, as "Tight clocks" in docs/internals/champion.md has them.
LEAST_MOVE_MS = 50
LEAST_AVERAGE_MS = 3
_MOST_DICE_IN_A_SMALL_HAND = 5
_COST_OF_BIG_HANDS = 4


class ReadabilityTest:
    """Measures how readable a bot is. It reads the store only while it is made, so that play holds nothing open."""

    def __init__(self, name: str, store: Store, schedule: Schedule, paths: LeaguePaths) -> None:
        self._schedule = schedule
        self._paths = paths
        self._bot: Bot | ArenaError
        try:
            _require_time_to_learn(schedule.conditions)
            self._bot = stored_bot(store, schedule, name)
        except ArenaError as error:
            self._bot = error

    def run(self, review: Review, budget: Budget, report: Listener, *, sandboxed: bool) -> Review:
        """Give the review with what the learner won, or else with the reason why that isn't known."""
        try:
            return review._replace(learner=self._measure(budget, report, sandboxed))
        except ArenaError as error:
            note = f"How readable it is wasn't measured: {str(error).rstrip('.')}."
            return review.with_notes([note], error.remedies)

    def _measure(self, budget: Budget, report: Listener, sandboxed: bool) -> Learner:
        if isinstance(self._bot, ArenaError):
            raise self._bot
        contest = Contest([load_bot(CHAMPION), self._bot])
        # A shorter leg would have no later games, so only whole ones are played.
        deals = BLOCK_DEALS * math.ceil(budget.games / (BLOCK_DEALS * _SEATS))
        conditions, programs = ready_on_new_dice(contest.bots, self._schedule, self._paths, sandboxed=sandboxed)
        counted = []
        with local_engine(programs, conditions, _SEATS, budget.jobs, report, deals=deals) as engine:
            for lap in play([contest], engine, conditions, deals, seconds=budget.seconds):
                _require_few_faults(contest)
                counted += [later_games(block, packed.read_games()) for block, packed in lap]
        if not counted:
            raise ArenaError("its share of the review's own time ran out", AllowMoreTime())
        return learner_from(counted)


def _require_time_to_learn(conditions: Conditions) -> None:
    """Refuse clocks under which the champion doesn't learn, since any bot would then look hard to read."""
    cost = _COST_OF_BIG_HANDS if conditions.rules.dice > _MOST_DICE_IN_A_SMALL_HAND else 1
    limits = conditions.limits
    clocks = [("move_ms", limits.move_ms, LEAST_MOVE_MS), ("average_ms", limits.average_ms, LEAST_AVERAGE_MS)]
    for name, allowed, least in clocks:
        if allowed and allowed < cost * least:
            raise ArenaError(
                f"{CHAMPION} needs {name} of at least {cost * least} to learn, and this league has {allowed}"
            )


def _require_few_faults(contest: Contest) -> None:
    """Refuse games that faults decide. A fault also makes the champion forget what it has learnt."""
    for side in contest.sides:
        if side.faults > _MOST_FAULTS * side.games:
            raise ArenaError(f"{side.bot.origin} faulted in {side.faults:,} of {side.games:,} games")
