"""Plays the stored tries, oldest first, on the cores that the checks of uploads leave free.

The queue is the register's, so it survives a restart. An entry has one try at a time. One that drags on gives its core
to the next, and is ended in time, so that a bot which loops or hangs costs only its own try.
"""

import contextlib
import datetime
import logging
import math
import os
import subprocess
import sys
import threading
import time

import msgspec
from werkzeug.exceptions import TooManyRequests

from arena.config.paths import LeaguePaths
from arena.errors import ArenaError
from arena.lab.tries.result import TryResult
from arena.program import File
from arena.register import tries
from arena.register.opening import open_register
from arena.register.records import Person
from arena.register.tries import Try
from arena.text import duration, plural
from arena.timers import after
from arena.web.server.checks import Checks

log = logging.getLogger(__name__)

MOST_OPEN = 5  # for each person
MOST_SECONDS = 120.0  # after its build, which has limits of its own
_SECONDS_ON_A_CORE = 6.0
_MOST_DRAGGING = 4  # More bots that think would slow each other beyond their time.
_SECONDS_BETWEEN_LOOKS = 0.25
_OUT_OF_ORDER = "The league has a problem, which is not your bot's. The organiser's log says what."


class TryQueue:
    def __init__(self, paths: LeaguePaths, checks: Checks, quota: int) -> None:
        self.quota = quota  # for each person, in an hour
        self._paths, self._checks = paths, checks
        self._changed = threading.Condition()
        self._running: dict[int, tuple[int, float]] = {}  # each try's entry, and when it began
        self._is_dispatching = False
        self._spare: subprocess.Popen[bytes] | None = None

    def receive(self, person: Person, files: list[File], against: str) -> Try:
        moment = datetime.datetime.now(datetime.UTC)
        with open_register(self._paths) as register, register.transaction():
            recent = tries.recent(register, person, moment)
            if len(recent) >= self.quota:
                first = datetime.datetime.fromisoformat(recent[-self.quota].arrived)
                wait = math.ceil((first + tries.WINDOW - moment).total_seconds())
                limit = f"You get {plural(self.quota, 'try', 'tries')} in an hour."
                raise TooManyRequests(f"{limit} The next is in {duration(wait)}.", retry_after=wait)
            if sum(each.is_open for each in recent) >= MOST_OPEN:
                raise TooManyRequests(f"{MOST_OPEN} of your tries are still waiting. Let one end.", retry_after=5)
            stored = tries.add(register, person, files, against, moment)
        self.wake()
        return stored

    def left_for(self, person: Person) -> int:
        with open_register(self._paths) as register:
            return max(0, self.quota - len(tries.recent(register, person, datetime.datetime.now(datetime.UTC))))

    def place_of(self, row: int) -> int:
        """From 1, or 0 if it isn't waiting."""
        with open_register(self._paths) as register:
            waiting = [each.id for each in tries.queue(register) if each.id not in self._running]
        return waiting.index(row) + 1 if row in waiting else 0

    def wait_for(self, row: int) -> None:
        while True:
            with self._changed:
                with open_register(self._paths) as register:
                    if not tries.where(register, "id = ? AND is_open", row):
                        return
                self._changed.wait(1)

    def wake(self) -> None:
        with self._changed:
            if not self._is_dispatching:
                self._is_dispatching = True
                threading.Thread(target=self._dispatch, name="tries", daemon=True).start()
            self._changed.notify_all()

    def warm_up(self) -> None:
        """Start the next try's process now, as its imports take about as long as a quick bot's games."""
        with self._changed:
            if not self._spare or self._spare.poll() is not None:
                results = str(self._paths.results.absolute()) if self._paths.results_override else ""
                self._spare = subprocess.Popen(
                    [sys.executable, "-P", "-m", f"{__package__}.try_process", self._paths.file.absolute(), results],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env={"OPENBLAS_NUM_THREADS": "1", **os.environ},
                    start_new_session=True,
                )

    def _dispatch(self) -> None:
        """Until no try is open. Nothing announces that a check has ended or a try drags on, so it keeps looking."""
        with self._changed:
            while True:
                try:
                    with open_register(self._paths) as register:
                        waiting = tries.queue(register)
                except (ArenaError, OSError) as error:
                    log.error("Tries can't be played for now: %s", error)
                    self._changed.wait(5)
                    continue
                if not waiting:
                    self._is_dispatching = False
                    return
                for each in waiting:
                    if self._has_room() and all(entry != each.entry for entry, _ in self._running.values()):
                        self._running[each.id] = each.entry, time.monotonic()
                        threading.Thread(target=self._work, args=[each.id], name="try", daemon=True).start()
                self._changed.wait(_SECONDS_BETWEEN_LOOKS)

    def _has_room(self) -> bool:
        on_a_core = sum(time.monotonic() - began < _SECONDS_ON_A_CORE for _, began in self._running.values())
        return on_a_core < self._checks.cores_free and len(self._running) - on_a_core < _MOST_DRAGGING

    def _work(self, row: int) -> None:
        try:
            try:
                result = self._play(row)
            except (OSError, msgspec.DecodeError) as error:
                result = TryResult(str(error), status=503)
            if result.status == 503:  # The cause goes to the log alone, since it may name the organiser's files.
                log.error("A try failed: %s", result.message)
                result = TryResult(_OUT_OF_ORDER, status=503)
            with open_register(self._paths) as register:
                tries.settle(register, row, msgspec.json.encode(result))
        except (ArenaError, OSError) as error:
            log.error("A try's result can't be stored, so it is played again: %s", error)
            time.sleep(5)
        finally:
            with self._changed:
                del self._running[row]
                self._changed.notify_all()
        with contextlib.suppress(OSError):  # The next try will meet it, and say so.
            self.warm_up()

    def _play(self, row: int) -> TryResult:
        with self._changed:
            self.warm_up()
            process, self._spare = self._spare, None
        assert process and process.stdin and process.stdout
        with process, contextlib.ExitStack() as stack:
            stack.callback(process.kill)  # Its worker and its bots end with it.
            os.write(process.stdin.fileno(), b"%d\n" % row)
            deadline = math.inf
            if (line := process.stdout.readline()) == b"\n":
                deadline = time.monotonic() + MOST_SECONDS
                stack.callback(after(MOST_SECONDS, process.kill).cancel)
                line = process.stdout.readline()
        if line.endswith(b"\n"):
            return msgspec.json.decode(line, type=TryResult)
        if time.monotonic() >= deadline:
            message = (
                f"The try was stopped after {MOST_SECONDS:.0f} s. Your bot hangs, or is too slow to be tried here."
            )
            return TryResult(message, status=422)
        return TryResult(f"its process ended with status {process.returncode}", status=503)
