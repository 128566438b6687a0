"""Plays a served league's outstanding matches in the background.

It starts `arena run`, which forks its workers: that is not safe inside a server with threads. It keeps no list of work.
What is outstanding follows from the bots on disk and the stored games, so a restart finds it again.
"""

import logging
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import IO, Literal

from arena.config.paths import LeaguePaths
from arena.errors import ArenaError

log = logging.getLogger(__name__)

State = Literal["idle", "playing", "stalled"]
_SECONDS_TO_RETRY = 60
_SECONDS_TO_WAIT_FOR_A_RUN = 2
_ANOTHER_RUN = "another run is already using"


class Player:
    def __init__(self, paths: LeaguePaths, jobs: int, may_play: Callable[[], bool]) -> None:
        results = ["--results", str(paths.results.absolute())] if paths.results_override else []
        self._arguments = [str(paths.file.absolute()), *results, "--jobs", str(jobs)]
        self._may_play = may_play
        self._changed = threading.Condition()
        self._wanted = False
        self._tether: IO[bytes] | None = None  # Closing it ends the run.
        self.state: State = "idle"

    def start(self) -> None:
        self.wake()
        threading.Thread(target=self._work, name="player", daemon=True).start()

    def wake(self, *, cut_short: bool = False) -> None:
        """The bots have changed. If a run is under way, another follows it."""
        with self._changed:
            if cut_short and self._tether:
                self._tether.close()
            self._wanted, self.state = True, "playing"
            self._changed.notify()

    def _work(self) -> None:
        retry_in: int | None = None
        last_failure = ""
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._wanted, retry_in)
                self._wanted = False
            failure = self._run()
            outcome: State
            if not failure:
                outcome, retry_in = "idle", None
            elif _ANOTHER_RUN in failure:
                outcome, retry_in = "playing", _SECONDS_TO_WAIT_FOR_A_RUN
            else:
                outcome, retry_in = "stalled", _SECONDS_TO_RETRY
            if failure and failure != last_failure:
                log.warning("Play is on hold, and is tried again every %d s. %s", retry_in, failure)
            last_failure = failure
            with self._changed:
                self.state = "playing" if self._wanted else outcome

    def _run(self) -> str:
        """Why the run failed, or nothing."""
        python = [sys.executable, "-P", "-m"]  # -P: a bot in the current folder must not pass for a module
        try:
            if not self._may_play():
                return ""
            with subprocess.Popen(
                [*python, "arena.web.server.run_process", *python, "arena", "run", *self._arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                start_new_session=True,  # Ctrl-C is for the server, whose end then ends the run.
            ) as run:
                assert run.stdin and run.stderr
                self._tether = run.stdin
                said = run.stderr.read().decode(errors="replace").strip().splitlines()
                status = run.wait()
                if run.stdin.closed:
                    return ""
        except (ArenaError, OSError) as error:
            return str(error)
        if status:
            return said[-1] if status in (1, 2) and said else f"The run was ended, with status {status}."
        log.info("Done: %s", said[0] if said else "the run")
        return ""
