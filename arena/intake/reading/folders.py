"""Lists a folder on disk as `archives` lists an archive."""

import os
import stat
from collections.abc import Iterator
from functools import partial
from pathlib import Path, PurePosixPath

from arena.errors import NotABot
from arena.intake.reading.limits import MAX_BOT_DEPTH, MAX_BOT_FILES, MAX_HANDED_IN_FILES, is_left_out
from arena.intake.reading.member import LEAVES, NOT_ORDINARY, Member


def folder_members(root: Path) -> Iterator[Member]:
    """List the files under a folder. A symlink that stays inside it counts as what it points to."""
    real_root = Path(os.path.realpath(root))
    waiting = [PurePosixPath()]
    seen = 0
    while waiting:
        folder = waiting.pop()
        for path in (root / folder).iterdir():
            if is_left_out(path.name):
                continue
            seen += 1
            if seen > MAX_HANDED_IN_FILES:
                raise NotABot(f"{root} holds more than {MAX_BOT_FILES:,} files, the limit for a bot")
            relative = folder / path.name
            problem = _link_problem(path, real_root)
            if problem:
                yield _bad(str(relative), problem)
            elif not path.is_dir():
                yield file_member(path, str(relative))
            elif len(folder.parts) >= 2 * MAX_BOT_DEPTH:
                yield _bad(str(relative), f"lies more than {MAX_BOT_DEPTH} folders deep, or in a loop of symlinks")
            else:
                waiting.append(relative)


def file_member(path: Path, relative: str) -> Member:
    """Describe one file on disk, without reading it."""
    try:
        status = path.stat()
    except OSError as error:
        return _bad(relative, f"can't be read: {error.strerror}")
    problem = None if stat.S_ISREG(status.st_mode) else NOT_ORDINARY
    executable = bool(status.st_mode & stat.S_IXUSR)
    return Member(relative, status.st_size, executable, partial(_load, path, status.st_size), problem)


def _load(path: Path, size: int) -> bytes:
    with path.open("rb") as file:
        return file.read(size)


def _link_problem(path: Path, real_root: Path) -> str | None:
    """Say why a symlink can't be followed, or return None if it can, or the path is no symlink."""
    if not path.is_symlink():
        return None
    target = Path(os.path.realpath(path))
    if not target.is_relative_to(real_root):
        return LEAVES
    is_loop = Path(os.path.realpath(path.parent)).is_relative_to(target)
    return "is part of a loop of symlinks; leave it out" if is_loop else None


def _bad(relative: str, problem: str) -> Member:
    return Member(relative, size=0, executable=False, load=bytes, problem=problem)
