"""Makes sure, before play, that the sandbox hides what it must."""

import contextlib
import tempfile
from pathlib import Path

from arena.config.paths import LeaguePaths
from arena.entrants.bots import Bot
from arena.sandbox.host import require_kernel_support
from arena.sandbox.policy import refuse_exposed


def require_private(bots: list[Bot], paths: LeaguePaths | None = None) -> None:
    """Refuse to play unless there is a sandbox, and all that it must hide lies outside what bots can read."""
    require_kernel_support()
    hidden = [Path(tempfile.gettempdir()), *(bot.path for bot in bots if bot.path)]
    with contextlib.suppress(RuntimeError):  # There may be no home folder.
        hidden.append(Path.home())
    if paths:
        hidden += [paths.file, paths.results, paths.submitted]
    refuse_exposed(hidden, [bot.program for bot in bots])
