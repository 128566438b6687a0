"""Makes sure, before play, that the sandbox hides what it must."""

import contextlib
import itertools
import tempfile
from collections.abc import Sequence
from pathlib import Path

from arena.config.paths import LeaguePaths
from arena.intake.bots import Bot
from arena.languages import COMPILED
from arena.sandbox.host import require_kernel_support
from arena.sandbox.policy import compiler_paths, readable_paths, refuse_exposed


def require_private(bots: Sequence[Bot], paths: LeaguePaths | None = None) -> None:
    """Refuse to play unless there is a sandbox, and all that it must hide lies outside what bots or builds read."""
    require_kernel_support()
    hidden = [Path(tempfile.gettempdir()), *(bot.path for bot in bots if bot.path)]
    with contextlib.suppress(RuntimeError):  # There may be no home folder.
        hidden.append(Path.home())
    if paths:
        hidden += [paths.file, paths.results, paths.submitted]
    programs = [bot.program for bot in bots]
    built = {COMPILED[program.language] for program in programs if program.language}
    readable = [*map(readable_paths, programs), *map(compiler_paths, built)]
    refuse_exposed(hidden, itertools.chain.from_iterable(readable))
