"""Tells how long play will take: soon after it starts, and again whenever that changes a lot."""

import time

from arena.engine.dispatch import Dispatcher
from arena.engine.paces import Paces
from arena.events import Forecast, Listener, Progressed
from arena.workers.jobs import Job, Progress

_FIRST_AFTER, _FIRST_BY = 1.0, 4.0  # seconds. In between, it waits for the samples.
_CEILING_AFTER = 10.0  # seconds. Play that may stop early usually has by then, far short of the most that it may take.
_LEAST_WATCHED = 0.5  # seconds of play. On a busy machine, the workers may take long to begin.
_LEAST_CORRECTION = 10.0  # seconds
_SECONDS_BETWEEN_FORECASTS = 5.0
_SECONDS_BETWEEN_UPDATES = 0.25
_LONG_BLOCK = 5.0  # seconds
_MOST_NAMED = 3


class Forecaster:
    def __init__(self, dispatcher: Dispatcher, paces: Paces, report: Listener) -> None:
        self.games_later, self.may_stop_early = 0, False  # as the planner says
        self._dispatcher, self._paces, self._report = dispatcher, paces, report
        self._started = self._last_update = time.monotonic()
        self._last: tuple[float, Forecast] | None = None

    def update(self, cores: int) -> None:
        now = time.monotonic()
        if now < self._last_update + _SECONDS_BETWEEN_UPDATES:
            return
        self._last_update = now
        games_left = self._dispatcher.games_left()
        for bot in self._paces.suspects:  # Either it never starts, and takes no time, or its pace is yet to be seen.
            del games_left[bot]
        core_seconds = self._paces.seconds_left(games_left)
        scale = (1 + self.games_later * self._paces.seats / max(1, games_left.total())) / cores
        seconds = core_seconds * scale
        running = self._dispatcher.running
        playing = sorted({bot.name for job, _ in running for bot in job.block.bots})
        waiting = list(dict.fromkeys(bot.name for bot in self._dispatcher.waiting if bot.name not in playing))
        self._report(Progressed(self._dispatcher.games_in_play, seconds, playing, waiting, _longest(running)))

        is_due = now - self._started > self._seconds_before_the_first()
        if games_left and is_due and self._paces.seconds_watched() >= _LEAST_WATCHED:
            # Worth naming is a bot that is slow, or that costs three times its share.
            costs = self._paces.costs(games_left)[:_MOST_NAMED]
            slow = {bot.name for bot in games_left if self._paces.tier([bot])}
            dear = [cost for cost in costs if cost.bot in slow or cost.seconds > 3 * core_seconds / len(games_left)]
            named = [cost._replace(seconds=cost.seconds * scale) for cost in dear]
            keys = tuple(cost.key for cost in named)
            self._announce(Forecast(seconds, cores, named, self.may_stop_early, keys=keys), now)

    def _seconds_before_the_first(self) -> float:
        if self.may_stop_early:
            return _CEILING_AFTER
        return _FIRST_BY if self._dispatcher.is_sampling else _FIRST_AFTER

    def _announce(self, forecast: Forecast, now: float) -> None:
        if self._last:
            then, last = self._last
            expected = max(0.0, last.seconds - (now - then))
            shorter, longer = sorted([expected, forecast.seconds])
            if longer < max(2 * shorter, shorter + _LEAST_CORRECTION) or now < then + _SECONDS_BETWEEN_FORECASTS:
                return
        self._last = now, forecast
        self._report(forecast)


def _longest(running: list[tuple[Job, Progress | None]]) -> str:
    """How far the block that has run longest has come, if that is long."""
    reported = [(progress, job) for job, progress in running if progress and progress.seconds > _LONG_BLOCK]
    if not reported:
        return ""
    progress, job = max(reported, key=lambda each: each[0].seconds)
    names, moves = " v ".join(bot.name for bot in job.block.bots), sum(pace.moves for pace in progress.paces)
    return f"{names}: game {progress.games + 1:,} of {job.block.size * len(job.legs):,}, move {moves + 1:,}"
