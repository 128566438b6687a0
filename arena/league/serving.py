"""Lets a command tell whether a server plays the league. The system frees the lock when the server is killed."""

import sys
from typing import BinaryIO

from arena.config.paths import LeaguePaths

_LOCK_FILE = ".serving.lock"


class ServingLock:
    """A server holds this for as long as it plays the league."""

    def __init__(self, paths: LeaguePaths) -> None:
        self._path = paths.results / _LOCK_FILE
        self._file: BinaryIO | None = None

    def hold(self) -> None:
        """Take the lock. A command that is looking at it has it for only a moment."""
        import fcntl  # Windows has none, and no server.

        self._file = self._file or self._path.open("ab")
        fcntl.flock(self._file, fcntl.LOCK_SH)

    def release(self) -> None:
        if self._file:
            self._file.close()
            self._file = None


def is_served(paths: LeaguePaths) -> bool:
    if sys.platform == "win32":
        return False
    import fcntl

    try:
        with (paths.results / _LOCK_FILE).open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False
