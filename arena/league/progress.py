"""A progress bar on stderr."""

import sys
import threading
from typing import Any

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
