"""Shows on stderr how far a long job has come."""

import sys
import threading
from typing import Any, Self

from arena.events import BlockStored, Event, Planned, PlayStarted, Progressed
from arena.text import duration, printable

_LAYOUT = "{percentage:3.0f}% |{bar}| {n:,}/{total:,} games, {remaining} left"
_RUN_LAYOUT = "{percentage:3.0f}% |{bar}| {n:,}/{total:,} games, {desc}"


def progress_bar(games: int, shown: bool, layout: str = _LAYOUT, *, leave: bool = True) -> Any:
    from tqdm import tqdm  # Only a run that plays pays for loading it.

    class Bar(tqdm):  # type: ignore[type-arg]
        monitor_interval = 0  # No thread of its own: workers are forked while it shows.

    Bar.set_lock(threading.RLock())
    return Bar(
        total=games,
        disable=not shown,
        bar_format=layout,
        leave=leave,
        smoothing=0,  # Matches differ in speed, so the mean of the whole run foretells best.
        mininterval=0.1 if sys.stderr.isatty() else 10,  # keeps a log file short
        miniters=0,
        dynamic_ncols=True,
    )


class RunProgress:
    """Listens to a run, and tells the person at the terminal."""

    def __init__(self) -> None:
        self._games = self._stored = 0
        self._bar: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.n, self._bar.desc = self._stored, f"{self._games - self._stored:,} left"
            self._bar.close()

    def __call__(self, event: Event) -> None:
        if words := event.describe():
            if self._bar is not None:
                self._bar.clear()
            print(printable(words), file=sys.stderr)
        if isinstance(event, Planned):
            self._games = event.games
        elif isinstance(event, PlayStarted):
            self._bar = progress_bar(self._games, shown=True, layout=_RUN_LAYOUT)
        elif isinstance(event, BlockStored):
            self._stored += event.games
        elif isinstance(event, Progressed):
            left = f"{duration(max(1.0, event.seconds_left))} left"
            self._bar.desc = printable("; ".join(filter(None, [left, event.long_block])))
            self._bar.n = self._stored + event.games_in_play
            self._bar.update(0)
