"""Finds what a glob matches, with a bound on the work.

Python's `glob` can search for ever, and can't be stopped or kept out of a folder. So it gets one level at a time.
"""

import contextlib
import glob
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from arena.errors import ArenaError

MAX_GLOB_LENGTH = 1000
MAX_SEARCHED_BY_ONE = 100_000
MAX_SEARCHED_BY_ALL = 1_000_000


class Globs:
    """The globs of one tournament file. They start from `root`, and `**` doesn't look into `closed`."""

    def __init__(self, root: Path, closed: Path, is_skipped: Callable[[str], bool]) -> None:
        self._root = root
        self._closed = os.path.realpath(closed)
        self._is_skipped = is_skipped
        self._searched_by_one = 0
        self._searched_by_all = 0

    def matches(self, pattern: str) -> list[Path]:
        """List the paths that a glob matches, each once."""
        if len(pattern) > MAX_GLOB_LENGTH:
            raise ArenaError(f"a glob may have at most {MAX_GLOB_LENGTH:,} characters")
        self._searched_by_one = 0
        # These are strings, since a Path is slow to make, and drops the last slash that asks for a folder.
        found = ["/" if pattern.startswith("/") else str(self._root)]
        for part in re.findall("[^/]+/?", pattern):
            search = self._all_under if part in ("**", "**/") else self._one_level
            found = list(dict.fromkeys(path for folder in found for path in search(folder, part)))
        return list(dict.fromkeys(map(Path, found)))

    def _one_level(self, folder: str, part: str) -> list[str]:
        """List what one part of a glob matches in a folder."""
        with contextlib.suppress(OSError):  # What can't be read holds no match.
            self._count(len(os.listdir(folder)) if glob.has_magic(part) else 0)  # noqa: PTH208
        self._count(1)
        names = glob.glob(part, root_dir=folder)  # noqa: PTH207
        return [f"{folder.rstrip('/')}/{name}" for name in names if not self._is_skipped(name.rstrip("/"))]

    def _all_under(self, top: str, part: str) -> Iterator[str]:
        """Give a folder and all that lies under it, as `**` does."""
        waiting: list[tuple[str, tuple[str, ...]]] = [(top, ())]
        while waiting:
            path, above = waiting.pop()
            real = os.path.realpath(path)
            if real in above:
                raise ArenaError(
                    f"{path.rstrip('/')} leads back to a folder that holds it, so ** would never end; "
                    "remove the link, or write * for each level"
                )
            if real != self._closed:
                yield path
                if os.path.isdir(path):  # noqa: PTH112
                    above += (real,)
                    waiting += [(inside, above) for inside in self._one_level(path, part.removeprefix("*"))]

    def _count(self, searched: int) -> None:
        """Count files and folders as searched, and refuse to go beyond the limits."""
        self._searched_by_one += searched
        self._searched_by_all += searched
        if self._searched_by_one > MAX_SEARCHED_BY_ONE:
            raise ArenaError(
                f"it searches more than {MAX_SEARCHED_BY_ONE:,} files and folders; start it nearer to the bots"
            )
        if self._searched_by_all > MAX_SEARCHED_BY_ALL:
            raise ArenaError(
                f"the globs up to here search more than {MAX_SEARCHED_BY_ALL:,} files and folders; use fewer of them"
            )
