"""Shows on stderr how far a long job has come."""

import sys
import threading
from typing import Any, Self

from arena.events import BlockStored, Event, Planned, PlayStarted
from arena.text import printable

_LAYOUT = "{percentage:3.0f}% |{bar}| {n:,}/{total:,} games, {remaining} left"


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
        miniters=1,
        dynamic_ncols=True,
    )


class RunProgress:
    """Listens to a run, and tells the person at the terminal."""

    def __init__(self) -> None:
        self._games = 0
        self._bar: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def __call__(self, event: Event) -> None:
        if words := event.describe():
            if self._bar is not None:
                self._bar.clear()
            print(printable(words), file=sys.stderr)
        if isinstance(event, Planned):
            self._games = event.games
        elif isinstance(event, PlayStarted):
            self._bar = progress_bar(self._games, shown=True)
        elif isinstance(event, BlockStored):
            self._bar.update(event.games)
