"""Plays the starter against baselines in the background, and remembers how it did."""

import contextlib
import threading
from collections.abc import Mapping
from functools import partial

from arena.config.paths import LeaguePaths
from arena.errors import ArenaError
from arena.intake.bots import Bot
from arena.jobs.child import Child
from arena.operations.settings.starter import Meeting, Showing, play_meeting

_MOST_SECONDS = 90


class StarterGames:
    """One meeting is played at a time, and only those last asked for, so that trying out rules piles up no work."""

    def __init__(self, paths: LeaguePaths) -> None:
        self.showings: dict[Meeting, Showing] = {}
        self._paths = paths
        self._lock = threading.Lock()
        self._wanted: dict[Meeting, Bot] = {}
        self._failures: dict[Meeting, ArenaError] = {}
        self._is_playing = False

    def ask_for(self, rivals: Mapping[Meeting, Bot]) -> None:
        """Start on whichever are unplayed. A failure is raised once, and the next asking tries again."""
        with self._lock:
            for meeting in rivals:
                if meeting in self._failures:
                    raise self._failures.pop(meeting)
            self._wanted = {meeting: bot for meeting, bot in rivals.items() if meeting not in self.showings}
            if self._wanted and not self._is_playing:
                self._is_playing = True
                threading.Thread(target=self._work, name="starter's games", daemon=True).start()

    def _work(self) -> None:
        with contextlib.ExitStack() as stack:
            child = None
            while True:
                with self._lock:
                    unplayed = [pair for pair in self._wanted.items() if pair[0] not in self.showings]
                    if not unplayed:
                        self._is_playing = False
                        return
                meeting, rival = unplayed[0]
                try:
                    if child is None or not child.is_alive:
                        child = Child(self._paths)
                        stack.callback(child.end)
                    showing = child.do(partial(play_meeting, meeting=meeting, rival=rival), _ignore, _MOST_SECONDS)
                    assert isinstance(showing, Showing)
                    self.showings[meeting] = showing
                except Exception as error:  # The page would otherwise wait for ever.
                    with self._lock:
                        self._failures[meeting] = ArenaError(f"its games against {rival.name} failed: {error}")
                        self._wanted = {}


def _ignore(_: object) -> None:
    pass
