"""Keeps a playing thread and its bots on one core, for as long as that pays.

They take turns, so one core is enough. But the kernel wakes each on an idle core if there is one, and that costs more
than a quick bot's move. The kernel still chooses the core: they are let go for a moment whenever they have to share it,
and then held where it has put them. So workers need no agreement, whether they belong to one Arena or to several.

All of it is done from outside the bots, which still can't set an affinity.
"""

import contextlib
import random
import threading
import time
from collections.abc import Iterator
from typing import NamedTuple

from arena.sandbox import affinity
from arena.sandbox.clock import Clock
from arena.sandbox.process import Process

_LOOK_SECONDS = (0.02, 0.04)  # random, so that two workers on one core don't leave it together
_SECONDS_TO_SETTLE = 0.002  # for the kernel to place them, which it does at every turn
_LONGEST_HOLD = 1.0  # seconds. The kernel may know a better core: a faster one, or one whose twin thread is idle.
_LEAST_TURNS_A_SECOND = 300  # Beside longer turns, waking another core costs next to nothing.
_LEAST_SHARE = 0.75  # of the core's time


class Usage(NamedTuple):
    """What the thread and its bots have done up to a moment."""

    moment: float
    cpu_seconds: float
    turns: int

    def is_quick_since(self, earlier: "Usage") -> bool:
        return self.turns - earlier.turns >= _LEAST_TURNS_A_SECOND * (self.moment - earlier.moment)

    def is_crowded_since(self, earlier: "Usage") -> bool:
        # The wait in the run queue wouldn't tell, since on one core they also wait for each other.
        return self.cpu_seconds - earlier.cpu_seconds < _LEAST_SHARE * (self.moment - earlier.moment)


class SharedCore:
    """It does nothing outside `in_use`. The playing thread calls all its public methods."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._player = 0  # the playing thread's id
        self._keeper = (
            0  # the id of the thread that watches. It is never held, so it has all the cores that are allowed.
        )
        self._core: int | None = None
        self._held_since = 0.0
        self._bots: dict[Process, set[int]] = {}  # with the threads that each had when it was ready
        self._clocks: list[Clock] = []  # also of bots that have ended

    @contextlib.contextmanager
    def in_use(self) -> Iterator[None]:
        """Share a core between this thread and the bots that get ready meanwhile."""
        if len(affinity.cores_of(threading.get_native_id())) < 2:
            yield
            return
        is_over = threading.Event()
        keeper = threading.Thread(target=self._keep, args=[is_over], name="core keeper", daemon=True)
        self._player = threading.get_native_id()
        keeper.start()
        self._keeper = keeper.native_id or 0
        try:
            yield
        finally:
            with self._lock:
                self._let_go()
                self._keeper = 0
                self._bots.clear()
                self._clocks.clear()
                is_over.set()
            keeper.join()

    @contextlib.contextmanager
    def suspended(self) -> Iterator[None]:
        """Let go meanwhile, so that a process which this thread starts doesn't inherit the one core."""
        with self._lock:
            self._let_go()
            yield

    def add(self, bot: Process) -> None:
        """Take in a bot that is ready. Until then it has every core, so its runtime always sets itself up alike."""
        with self._lock:
            if not self._keeper:
                return
            self._bots[bot] = affinity.threads_of(bot.pid)
            self._clocks.append(bot.clock)
            if self._core is None:
                self._hold()
            else:
                affinity.confine_to(bot.pid, {self._core})

    def remove(self, bot: Process) -> None:
        """Once this returns, the bot's id won't be used again."""
        with self._lock:
            self._bots.pop(bot, None)

    def _keep(self, is_over: threading.Event) -> None:
        generator = random.Random()
        while True:
            before = self._usage()
            if is_over.wait(generator.uniform(*_LOOK_SECONDS)):
                return
            if self._should_hold_anew(before) and not is_over.wait(_SECONDS_TO_SETTLE):
                with self._lock:
                    if self._keeper and self._core is None:
                        self._hold()

    def _should_hold_anew(self, before: Usage) -> bool:
        """Let go, unless all is well. Returns whether they are free, and quick enough to be held."""
        with self._lock:
            self._release_bots_with_new_threads()
            now = self._usage()
            is_quick = now.is_quick_since(before)
            if not is_quick or now.is_crowded_since(before) or now.moment > self._held_since + _LONGEST_HOLD:
                self._let_go()
            return is_quick and self._core is None

    def _usage(self) -> Usage:
        with self._lock:
            cpu_ns = affinity.thread_cpu_ns(self._player) + sum(clock.cpu_mark for clock in self._clocks)
            return Usage(time.monotonic(), cpu_ns / 1e9, sum(clock.phase // 2 for clock in self._clocks))

    def _hold(self) -> None:
        """Only a bot's first thread is held. Its others, such as a runtime's compiler, may well use another core."""
        allowed = affinity.cores_of(self._player)
        affinity.confine_to(self._keeper, allowed)  # Somebody may have changed the player's cores alone.
        core = affinity.last_core_of(self._player)
        if core is None or core not in allowed or not affinity.confine_to(self._player, {core}):
            return
        self._core = core
        self._held_since = time.monotonic()
        for bot in self._bots:
            affinity.confine_to(bot.pid, {core})

    def _let_go(self) -> None:
        if self._core is None:
            return
        allowed = affinity.cores_of(self._player)
        if allowed == {self._core}:  # Otherwise somebody has chosen other cores for it, and that stands.
            allowed = affinity.cores_of(self._keeper)
        self._core = None
        self._release_bots_with_new_threads()
        for thread in self._player, *(bot.pid for bot in self._bots):
            affinity.confine_to(thread, allowed)

    def _release_bots_with_new_threads(self) -> None:
        """Free those bots for good. A new thread inherits the one core, where spinning for another wastes CPU time."""
        for bot, first_threads in list(self._bots.items()):
            threads = affinity.threads_of(bot.pid)
            if not threads <= first_threads:
                del self._bots[bot]
                allowed = affinity.cores_of(self._keeper)
                affinity.confine_to(bot.pid, allowed)
                for thread in affinity.threads_of(bot.pid):  # It may have started more until just now.
                    affinity.confine_to(thread, allowed)
