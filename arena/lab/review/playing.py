"""Plays all the games of a review, within one time limit."""

import time

from arena.config.paths import LeaguePaths
from arena.events import Listener
from arena.lab.review.new_dice import Budget
from arena.lab.review.readability import ReadabilityTest
from arena.lab.review.review import Review
from arena.lab.review.testing import AdviceTest
from arena.schedule.schedule import Schedule
from arena.store.reader import Store

_LEARNERS_SHARE = 1 / 3  # of the time, at most, when there is advice to test


class ReviewTests:
    """The learner's games, and the test of the advice. The store is read only while this is made."""

    def __init__(self, review: Review, store: Store, schedule: Schedule, paths: LeaguePaths) -> None:
        self._review = review
        self._readability = ReadabilityTest(review.name, store, schedule, paths)
        self._advice = AdviceTest(review, store, schedule, paths)

    def run(self, budget: Budget, report: Listener, *, sandboxed: bool) -> Review:
        """Give the review with all that its games showed."""
        deadline = time.monotonic() + budget.seconds
        # The learner goes first, since the advice has games enough to use up any limit.
        seconds = budget.seconds * _LEARNERS_SHARE if self._review.advice else budget.seconds
        review = self._readability.run(self._review, budget._replace(seconds=seconds), report, sandboxed=sandboxed)
        time_left = budget._replace(seconds=deadline - time.monotonic())
        return self._advice.run(review, time_left, report, sandboxed=sandboxed)
