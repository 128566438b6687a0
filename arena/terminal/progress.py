"""Shows on stderr how far a long job has come."""

import sys
import threading
from typing import Any, Self

from arena.config.paths import LeaguePaths
from arena.events import BlockFinished, Counted, Event, Interim, Notice, PlayStarted, Progressed
from arena.text import duration, printable

_LAYOUT = "{percentage:3.0f}% |{bar}| {n:,}/{total:,} games, {remaining} left"
_RUN_LAYOUT = "{percentage:3.0f}% |{bar}| {n:,}/{total:,} games, {desc}"
_COUNT_LAYOUT = "{percentage:3.0f}% |{bar}| {n:,}/{total:,} {desc}"


def progress_bar(total: int, shown: bool, layout: str = _LAYOUT, *, leave: bool = True, words: str = "") -> Any:
    """Start a tqdm bar on stderr. `words` fill the layout's `desc`."""
    from tqdm import tqdm  # Only a run that plays pays for loading it.

    class Bar(tqdm):  # type: ignore[type-arg]
        monitor_interval = 0  # No thread of its own: workers are forked while it shows.

    Bar.set_lock(threading.RLock())
    return Bar(
        total=total,
        desc=words,
        disable=not shown,
        bar_format=layout,
        leave=leave,
        smoothing=0,  # Matches differ in speed, so the mean of the whole run foretells best.
        mininterval=0.1 if sys.stderr.isatty() else 10,  # keeps a log file short
        miniters=0,
        dynamic_ncols=True,
    )


class RunProgress:
    """A listener that tells the person at the terminal what happens, and draws games and counted work as bars.

    A notice's remedies are worded for the league at `paths`, or else for the one that the present command was given.
    """

    def __init__(self, *, shown: bool = True, leave: bool = True, paths: LeaguePaths | None = None) -> None:
        self._paths = paths
        self._interim = ""
        self._shown = shown
        self._leave = leave
        self._games_finished = 0
        self._may_stop_early = False
        self._games_bar: Any = None
        self._counted: str | None = None
        self._count_bar: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._close_count()
        if self._games_bar is not None:
            self._games_bar.n = self._games_finished
            self._games_bar.desc = f"{self._games_bar.total - self._games_finished:,} left"
            self._games_bar.close()

    def say(self, words: str) -> None:
        """Print a line, clear of any bar."""
        for bar in self._games_bar, self._count_bar:
            if bar is not None:
                bar.clear()
        print(printable(words), file=sys.stderr)

    def __call__(self, event: Event) -> None:
        words = event.describe()
        if isinstance(event, Notice) and event.remedies:
            from arena.terminal.remedies import with_remedies  # It imports every package that has a remedy.

            words = with_remedies(words, event.remedies, self._paths)
        if words:
            self.say(words)
        if isinstance(event, PlayStarted):
            self._start_games(event)
        elif isinstance(event, BlockFinished):
            self._games_finished += event.games
        elif isinstance(event, Progressed):
            self._draw_games(event)
        elif isinstance(event, Counted):
            self._draw_count(event)
        elif isinstance(event, Interim):
            self._interim = event.words

    def _start_games(self, event: PlayStarted) -> None:
        if self._games_bar is None:
            self._games_bar = progress_bar(event.games, self._shown, _RUN_LAYOUT, leave=self._leave)
        self._games_bar.total = self._games_finished + event.games
        self._may_stop_early = event.at_most

    def _draw_games(self, event: Progressed) -> None:
        time_left = f"{duration(max(1.0, event.seconds_left))} left"
        if self._may_stop_early:
            time_left = f"at most {time_left}"
        self._games_bar.desc = printable("; ".join(filter(None, [time_left, self._interim, event.long_block])))
        self._games_bar.n = self._games_finished + event.games_in_play
        self._games_bar.update(0)

    def _draw_count(self, event: Counted) -> None:
        if not event.total:
            return
        if event.what != self._counted:
            self._close_count()
            words = printable(event.what)
            self._count_bar = progress_bar(event.total, self._shown, _COUNT_LAYOUT, leave=self._leave, words=words)
            self._counted = event.what
        self._count_bar.total = event.total
        self._count_bar.update(event.done - self._count_bar.n)
        if event.done >= event.total:
            self._close_count()

    def _close_count(self) -> None:
        if self._count_bar is not None:
            self._count_bar.close()
        self._count_bar = None
        self._counted = None
