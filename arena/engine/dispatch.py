"""Keeps the workers busy with what the queue ranks first, and defers slow work when something quicker waits."""

import itertools
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import msgspec

from arena.engine.paces import Paces
from arena.engine.queue import ON_HOLD, BlockQueue, Rank, Wanted
from arena.events import Listener, Notice
from arena.referee.block import Block, Identity
from arena.referee.records import StartFailure
from arena.store.packing import PackedBlock, join_legs
from arena.text import plural
from arena.workers.jobs import Job, News, Played, Progress, Spoilt, Tried, Workers
from arena.workers.run_log import log, naming

Finished = tuple[Block, PackedBlock]

_MOST_TRIES = 4  # of work that the machine spoils
_TICK = 0.1  # seconds
_WORTH_INTERRUPTING = 1.0  # seconds that a job has left
_WORTH_SPLITTING = 40  # games in a block
_WORTH_SAMPLING = 5.0  # seconds of play, even if the bots are quick
_SAMPLE_DEALS, _SAMPLE_MOVES = 4, 5
_SAMPLE_RANK: Rank = (-1,)
_TRIAL_RANK: Rank = (0, 0, 0, 1)  # after the quick bots, and before the slow


@dataclass(eq=False)
class _Task:
    """`job` has a new id each time that it is started."""

    job: Job
    progress: Progress | None = None
    is_paused: bool = False

    @property
    def games_left(self) -> int:
        return self.job.block.size * len(self.job.legs) - (self.progress.games if self.progress else 0)

    @property
    def counts(self) -> bool:
        return not self.job.is_sample and self.job.trial_of is None


class Dispatcher:
    def __init__(
        self, workers: Workers, queue: BlockQueue, paces: Paces, report: Listener, deadline: float | None = None
    ) -> None:
        self._workers, self._queue, self._paces, self._report = workers, queue, paces, report
        self._deadline = deadline
        self._running: list[_Task] = []
        self._deferred: list[_Task] = []  # paused, or yet to be started
        self._legs: dict[Block, dict[int, PackedBlock]] = defaultdict(dict)
        self._known_failures: dict[str, StartFailure] = {}
        self._sampled: Counter[Identity] = Counter()
        self._ids = itertools.count()
        self._spoilt: Counter[str] = Counter()
        self._troubled: set[Identity] = set()  # They sat in a match that was set aside.
        self.set_aside: dict[str, str] = {}  # why, by the match. What is left of it waits for another run.
        self._last_step = time.monotonic()

    @property
    def games_in_play(self) -> int:
        """Those played in blocks that aren't finished yet."""
        under_way = sum(task.progress.games for task in self._tasks() if task.progress and task.counts)
        return under_way + sum(block.size * len(legs) for block, legs in self._legs.items())

    @property
    def running(self) -> list[tuple[Job, Progress | None]]:
        return [(task.job, task.progress) for task in self._running if task.counts]

    @property
    def waiting(self) -> list[Identity]:
        """The bots of the work that isn't under way, roughly in the order in which it will be."""
        return [*self._queue.next_bots(), *(bot for task in self._deferred for bot in task.job.block.bots)]

    @property
    def is_sampling(self) -> bool:
        return any(task.job.is_sample for task in self._running)

    def games_left(self) -> Counter[Identity]:
        games = self._queue.games_left.copy()
        for task in self._tasks():
            games.update(dict.fromkeys(task.job.block.bots, task.games_left * task.counts))
        return +games

    def replan(self, wanted: Wanted) -> None:
        """Work that is still wanted goes on. What was set aside gets another chance."""
        under_way = {
            block for block in self._blocks() if any(_is_same(block, each) for each in wanted.get(block.match, ()))
        }
        lineup = {bot for blocks in wanted.values() if blocks for bot in blocks[0].bots}
        for task in list(self._tasks()):
            if task.job.block not in under_way if task.counts else not lineup.issuperset(task.job.block.bots):
                self._drop(task)
        self._legs = defaultdict(dict, {block: legs for block, legs in self._legs.items() if block in under_way})
        self._paces.suspects &= lineup
        self.set_aside.clear()
        waiting = dict(wanted)
        for block in under_way:
            waiting[block.match] = [each for each in waiting[block.match] if not _is_same(block, each)]
        self._queue.plan(waiting)

    def step(self) -> list[Finished] | None:
        """Waits a moment, and returns the blocks that were finished in it. None when nothing more can be played."""
        self._hand_out()
        if not self._running:
            return None
        finished = [each for news in self._workers.wait(_TICK) if (each := self._take(news))]
        now = time.monotonic()
        running, waiting = (
            [task.job.block for task in tasks if task.counts] for tasks in (self._running, self._deferred)
        )
        self._queue.charge(running, waiting, now - self._last_step, self._workers.cores)
        self._last_step = now
        self._hand_out()  # so that no worker waits while these are stored
        return finished

    def _tasks(self) -> Iterator[_Task]:
        return itertools.chain(self._running, self._deferred)

    def _blocks(self) -> set[Block]:
        """Those that it has taken from the queue, and not yet finished."""
        return {task.job.block for task in self._tasks() if task.counts}

    def _hand_out(self) -> None:
        self._add_trials()
        for on_hold in [each for each in self._running if self._rank(each) >= ON_HOLD]:
            self._stop(on_hold)
        while task := self._next_task():
            if len(self._running) >= self._workers.slots and not self._make_way_for(task):
                return
            self._start(task)

    def _add_trials(self) -> None:
        on_trial = {task.job.block.bots[task.job.trial_of] for task in self._tasks() if task.job.trial_of is not None}
        for bot in self._paces.suspects - on_trial:
            blocks = itertools.chain(self._blocks(), self._queue.next_blocks())
            if block := next((block for block in blocks if bot in block.bots), None):
                self._deferred.append(_Task(Job(-1, block, (), trial_of=block.bots.index(bot))))
                waiting = "Its matches wait until a trial has shown whether it starts at all."
                self._report(Notice(f"{bot.name} is slow to start. {waiting}", keys=(bot.key,)))

    def _next_task(self) -> _Task | None:
        """The best that may be started. It stays where it is until then."""
        if len(self._running) < self._workers.slots and (sample := self._sample()):
            return sample
        tasks = list(self._deferred)
        if block := self._queue.peek():
            tasks.append(_Task(Job(-1, block, tuple(range(block.seats)))))
        best = min(tasks, key=lambda task: (self._rank(task), not task.is_paused, task.job.block.number), default=None)
        return best if best and self._rank(best) < ON_HOLD and self._ends_in_time(best) else None

    def _sample(self) -> _Task | None:
        """A few games, not kept, of bots whose pace is unknown. They give the forecast before any block has ended."""
        busy = {bot for task in self._running for bot in task.job.block.bots}
        unknown = {bot for bot in +self._queue.games_left if self._is_unknown(bot)} - busy
        if not unknown or self._paces.seconds_a_game([]) * self._queue.games_left.total() < _WORTH_SAMPLING:
            return None
        if not (block := self._queue.block_with(unknown)):
            self._sampled.update(dict.fromkeys(unknown, 2))
            return None
        short = msgspec.structs.replace(block, size=min(block.size, _SAMPLE_DEALS))
        return _Task(Job(-1, short, (0,), is_sample=True))

    def _is_unknown(self, bot: Identity) -> bool:
        return self._sampled[bot] < 2 and not self._paces.is_measured(bot)

    def _rank(self, task: _Task) -> Rank:
        if task.job.is_sample:
            return _SAMPLE_RANK
        return self._queue.rank(task.job.block) if task.counts else _TRIAL_RANK

    def _seconds_left(self, task: _Task) -> float:
        return self._paces.seconds_a_game(task.job.block.bots) * task.games_left

    def _ends_in_time(self, task: _Task) -> bool:
        """Under a deadline, no match may get two blocks ahead of another. An estimate may well be out by half."""
        if self._deadline is None or not task.counts:
            return True
        block, time_left = task.job.block, self._deadline - time.monotonic()
        earlier = [each for each in self._running if each.counts and each.job.block.number < block.number]
        at_risk = any(
            each.job.block.match != block.match and 2 * self._seconds_left(each) > time_left for each in earlier
        )
        return not at_risk and self._seconds_left(task) / 2 < time_left

    def _make_way_for(self, task: _Task) -> bool:
        long = [each for each in self._running if each.counts and self._seconds_left(each) > _WORTH_INTERRUPTING]
        last = max(long, key=self._rank, default=None)
        if last is None or self._rank(last) <= self._rank(task):
            return False
        if self._workers.pause(last.job):
            last.is_paused = True
            self._running.remove(last)
            self._deferred.append(last)
        else:
            self._stop(last)
        paused = [each for each in self._deferred if each.is_paused and each is not task]
        if len(paused) > 3 * self._workers.cores + 1:  # Each holds its bots' memory.
            self._stop(min(paused, key=lambda each: each.progress.seconds if each.progress else 0))
        return True

    def _start(self, task: _Task) -> None:
        if task in self._deferred:
            self._deferred.remove(task)
        elif task.job.is_sample:
            self._sampled.update(task.job.block.bots)
        else:
            self._queue.take()
            self._split_if_cores_would_idle(task)
        self._running.append(task)
        if task.is_paused:
            task.is_paused = False
            return self._workers.resume(task.job)
        hashes = {bot.hash for bot in task.job.block.bots}
        failures = {key: failure for key, failure in self._known_failures.items() if key in hashes}
        task.job = msgspec.structs.replace(task.job, id=next(self._ids), known_failures=failures)
        self._workers.start(task.job)

    def _split_if_cores_would_idle(self, task: _Task) -> None:
        block = task.job.block
        if self._queue.blocks_left + len(self._deferred) + 1 < self._workers.cores and block.games >= _WORTH_SPLITTING:
            task.job, *others = (Job(-1, block, (leg,)) for leg in range(block.seats))
            self._deferred += map(_Task, others)

    def _stop(self, task: _Task) -> None:
        """It is deferred, to be played from its start."""
        self._drop(task)
        self._deferred.append(task)

    def _drop(self, task: _Task) -> None:
        if task.is_paused or task in self._running:
            self._workers.stop(task.job)
        self._finish(task)

    def _finish(self, task: _Task) -> None:
        (self._running if task in self._running else self._deferred).remove(task)
        if task.progress:
            self._paces.conclude(task.job.block, task.progress)
        task.progress, task.is_paused = None, False

    def _take(self, news: News) -> Finished | None:
        task = next((task for task in self._tasks() if task.job.id == news.job), None)
        if task is None or not (task.is_paused or task in self._running):
            return None
        if isinstance(news, Progress):
            self._take_progress(task, news)
            return None
        task.progress = news.progress if isinstance(news, Played) else task.progress
        self._finish(task)
        if isinstance(news, Played):
            return self._whole_block(task.job, PackedBlock(*news.packed)) if task.counts else None
        if isinstance(news, Tried):
            self._take_trial(task.job, news.failure)
        else:
            self._take_failure(task, news.cause if isinstance(news, Spoilt) else "it was called off")
        return None

    def _take_failure(self, task: _Task, cause: str) -> None:
        """A bot's later matches get one try, so that a machine which can't play it isn't held up again and again."""
        job, block = task.job, task.job.block
        log.warning("%s was spoilt by the host: %s", job, cause, extra=naming(job.keys))
        if job.is_sample:
            return
        self._spoilt[str(job)] += 1
        if (tries := self._spoilt[str(job)]) < _MOST_TRIES and self._troubled.isdisjoint(block.bots):
            self._deferred.append(task)
        elif not task.counts:
            self._take_trial(job, None)
        else:
            for other in [each for each in self._deferred if each.counts and each.job.block.match == block.match]:
                self._drop(other)
            self._queue.drop(block.match)
            self._troubled.update(block.bots)
            if block.match not in self.set_aside:
                self.set_aside[block.match] = (
                    f"{job} was tried {plural(tries, 'time')}, and no bot is to blame: {cause}"
                )
                self._report(Notice(f"Set aside: {self.set_aside[block.match]}.", keys=job.keys))

    def _take_progress(self, task: _Task, progress: Progress) -> None:
        if task.job.trial_of is not None:
            return
        task.progress, bots = progress, task.job.block.bots
        self._paces.observe(task.job.block, progress)
        has_seen_enough = all(pace.moves >= _SAMPLE_MOVES for pace in progress.paces)
        if task.job.is_sample and (has_seen_enough or self._paces.tier(bots) or self._paces.suspects & set(bots)):
            self._drop(task)

    def _take_trial(self, job: Job, failure: StartFailure | None) -> None:
        bot = job.block.bots[job.trial_of or 0]
        self._paces.settle_start(bot, can_start=failure is None)
        if failure:
            self._known_failures[bot.hash] = failure
            losing = "It loses its games in this run without being tried again."
            self._report(Notice(f"{bot.name} never starts ({failure.detail}). {losing}", keys=(bot.key,)))

    def _whole_block(self, job: Job, packed: PackedBlock) -> Finished | None:
        block = job.block
        if len(job.legs) == block.seats:
            return block, packed
        self._legs[block][job.legs[0]] = packed
        if len(self._legs[block]) < block.seats:
            return None
        return block, join_legs(block, [leg for _, leg in sorted(self._legs.pop(block).items())])


def _is_same(block: Block, of_its_match: Block) -> bool:
    """Even if one of its bots has been renamed."""
    return (block.number, block.size) == (of_its_match.number, of_its_match.size)
