"""The folder of submitted bots. A change to it happens whole or not at all, and no version is ever deleted.

A new version is written to `.staging`, which is then renamed `.accepted`: from that moment it counts. Whoever opens
the folder next finishes the move, if the submitter was killed first. Replaced and withdrawn bots go to `.retired`.
"""

import fcntl
import os
import shutil
import tempfile
from pathlib import Path, PurePosixPath
from typing import Self

import msgspec

from arena.entrants.bots import Bot, clean_name, default_name, name_key
from arena.entrants.entry_point import file_program
from arena.entrants.limits import is_left_out
from arena.errors import ArenaError


class SubmittedBots:
    """Use it in a `with` block, which holds its lock."""

    def __init__(self, folder: Path, *, create: bool = False) -> None:
        self._folder = folder
        self._lock: int | None = None
        if create:
            folder.mkdir(parents=True, exist_ok=True)

    def __enter__(self) -> Self:
        if self._folder.is_dir():
            self._lock = os.open(self._folder, os.O_RDONLY)
            try:
                fcntl.flock(self._lock, fcntl.LOCK_EX)
                self._move_accepted_in()
            except BaseException:
                self.__exit__()
                raise
        return self

    def __exit__(self, *_: object) -> None:
        if self._lock is not None:
            os.close(self._lock)

    def paths(self) -> list[Path]:
        found = self._folder.iterdir() if self._lock is not None else []
        return sorted(path for path in found if not path.name.startswith(".") and not is_left_out(path.name))

    def find(self, name: str) -> Path | None:
        return next((path for path in self.paths() if name_key(default_name(path)) == name_key(name)), None)

    def put(self, bot: Bot) -> None:
        """Add a bot that `as_submitted` has prepared, in place of any with its name."""
        staging = self._folder / ".staging"
        shutil.rmtree(staging, ignore_errors=True)
        bot.program.write_into(staging / bot.name if bot.program.is_folder else staging, durable=True)
        _sync(staging)
        staging.rename(self._folder / ".accepted")
        _sync(self._folder)
        self._move_accepted_in()

    def retire(self, path: Path) -> Path:
        retired = self._folder / ".retired"
        retired.mkdir(exist_ok=True)
        return path.rename(Path(tempfile.mkdtemp(prefix="", dir=retired)) / path.name)

    def _move_accepted_in(self) -> None:
        accepted = self._folder / ".accepted"
        if accepted.is_dir():
            for path in accepted.iterdir():
                while previous := self.find(default_name(path)):
                    self.retire(previous)
                path.rename(self._folder / path.name)
            accepted.rmdir()


def submittable_name(name: str) -> str:
    """The name, if it can also be a file's name inside the folder."""
    name = clean_name(name)
    if name.startswith(".") or "/" in name or "\\" in name:
        raise ArenaError(f"'{name}' can't name a submitted bot: it must not start with a dot, or hold / or \\")
    if is_left_out(name):
        raise ArenaError(f"'{name}' can't name a submitted bot: a file with that name would be taken for a cache")
    if len(name.encode()) > 200:
        raise ArenaError(f"'{name}' can't name a submitted bot: it is too long for a file's name")
    return name


def as_submitted(bot: Bot) -> Bot:
    """The bot as it will be once stored, where a single file takes the bot's name."""
    name, program = submittable_name(bot.name), bot.program
    if not program.is_folder:
        (file,) = program.files
        suffix = PurePosixPath(file.path).suffix or (".bin" if "." in name else "")  # keeps `v1.2` from becoming `v1`
        suffix = ".bin" if is_left_out(name + suffix) else suffix
        program = file_program(msgspec.structs.replace(file, path=name + suffix), bot.origin)
    return Bot(name, program, bot.origin, bot.path)


def _sync(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
