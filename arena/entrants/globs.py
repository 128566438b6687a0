"""Finds what a glob matches, as Python's `glob` does, but with a bound on the work: that one can search for ever."""

import fnmatch
import glob
import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from arena.errors import ArenaError

MAX_GLOB_LENGTH = 1000
MAX_SEARCHED_BY_ONE = 100_000
MAX_SEARCHED_BY_ALL = 1_000_000


class Globs:
    """The globs of one tournament file. They start from `root`, and `**` doesn't look into `closed`."""

    def __init__(self, root: Path, closed: Path, is_skipped: Callable[[str], bool]) -> None:
        self._root, self._closed, self._is_skipped = root, _identity(str(closed)), is_skipped
        self._searched_by_one = self._searched_by_all = 0

    def matches(self, pattern: str) -> list[Path]:
        if len(pattern) > MAX_GLOB_LENGTH:
            raise ArenaError(f"a glob may have at most {MAX_GLOB_LENGTH:,} characters")
        self._searched_by_one = 0
        # These are strings, since a Path is slow to make, and drops the last slash that asks for a folder.
        found = ["/" if pattern.startswith("/") else str(self._root)]
        *folders, last = re.split("/+", pattern)
        for part in filter(None, folders):
            found = list(dict.fromkeys(self._step(found, part, only_folders=True)))
        return [Path(path) for path in dict.fromkeys(self._step(found, last, only_folders=False))]

    def _step(self, folders: Iterable[str], part: str, *, only_folders: bool) -> Iterator[str]:
        for folder in folders:
            self._count()
            if part == "**":
                yield from self._all_under(folder, only_folders)
            elif glob.has_magic(part):
                for entry in self._entries(folder, hidden=part.startswith(".")):
                    if fnmatch.fnmatchcase(entry.name, part) and (not only_folders or _is_folder(entry)):
                        yield entry.path
            elif not self._is_skipped(part):
                path = f"{folder.rstrip('/')}/{part}"
                if (os.path.isdir if only_folders else os.path.lexists)(path):
                    yield path

    def _all_under(self, top: str, only_folders: bool) -> Iterator[str]:
        waiting: list[tuple[str, tuple[object, ...]]] = [(top, ())]
        while waiting:
            folder, above = waiting.pop()
            if (identity := _identity(folder)) in (None, self._closed):
                continue
            if identity in above:
                raise ArenaError(
                    f"{folder} leads back to a folder that holds it, so ** would never end; "
                    "remove the link, or write * for each level"
                )
            yield folder
            above += (identity,)
            for entry in self._entries(folder, hidden=False):
                if _is_folder(entry):
                    waiting.append((entry.path, above))
                elif not only_folders:
                    yield entry.path

    def _entries(self, folder: str, *, hidden: bool) -> Iterator[os.DirEntry[str]]:
        try:
            with os.scandir(folder) as entries:
                for entry in entries:
                    self._count()
                    if (hidden or not entry.name.startswith(".")) and not self._is_skipped(entry.name):
                        yield entry
        except OSError:  # What can't be read holds no match.
            return

    def _count(self) -> None:
        self._searched_by_one += 1
        self._searched_by_all += 1
        if self._searched_by_one > MAX_SEARCHED_BY_ONE:
            raise ArenaError(
                f"it searches more than {MAX_SEARCHED_BY_ONE:,} files and folders; start it nearer to the bots"
            )
        if self._searched_by_all > MAX_SEARCHED_BY_ALL:
            raise ArenaError(
                f"the globs up to here search more than {MAX_SEARCHED_BY_ALL:,} files and folders; use fewer of them"
            )


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # A link to itself.
        return False


def _identity(folder: str) -> tuple[int, int] | None:
    try:
        status = os.stat(folder)  # noqa: PTH116
    except OSError:
        return None
    return status.st_dev, status.st_ino
