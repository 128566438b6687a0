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

from arena.config.paths import LeaguePaths
from arena.entrants.bots import Bot, clean_name, default_name, name_key
from arena.entrants.intake.bot_yaml import files_with_params
from arena.entrants.intake.entry_point import file_program
from arena.entrants.intake.gathering import as_member
from arena.entrants.intake.limits import is_left_out
from arena.entrants.intake.snapshot import program_from_members
from arena.errors import ArenaError
from arena.text import listing

_DISK_BLOCK = 4096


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
        return _bots_in(self._folder) if self._lock is not None else []

    def find(self, name: str) -> Path | None:
        return next((path for path in self.paths() if _is_named(path, name)), None)

    def disk_used_by(self, name: str) -> int:
        """In bytes, by all the versions with this name. A file or folder takes whole blocks, however small it is."""
        retired = [path.parent for path in self._folder.glob(".retired/*/*") if _is_named(path, name)]
        versions = [*retired, *filter(None, [self.find(name)])]
        sizes = (path.lstat().st_size for version in versions for path in _with_contents(version))
        return sum(max(1, -(-size // _DISK_BLOCK)) for size in sizes) * _DISK_BLOCK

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


def stored_bytes(bot: Path) -> int:
    return sum(path.stat().st_size for path in _with_contents(bot) if path.is_file())


def stranded_bots(paths: LeaguePaths) -> list[Path]:
    """If this league has no submitted bots: the folders of them that no tournament file owns, as after a renaming."""
    if _bots_in(paths.submitted):
        return []
    suffixes = (".yaml", ".yml", paths.file.suffix.lower())
    nearby = [*paths.root.glob("*"), *paths.root.glob("tournaments/*")]
    owners = {file.stem for file in nearby if file.suffix.lower() in suffixes and file.is_file()}
    unowned = [folder for folder in _bots_in(paths.submitted.parent) if folder.name not in owners]
    return [folder for folder in unowned if os.access(folder, os.R_OK) and _bots_in(folder)]


def describe_stranded(paths: LeaguePaths) -> str:
    """A sentence that says where they are, or nothing."""
    if not (folders := stranded_bots(paths)):
        return ""
    return (
        f"The submitted bots in {listing(list(map(str, folders)))} belong to no tournament file. "
        f"If {paths.file.name} was renamed, move them to {paths.submitted}, or give the file its old name."
    )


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
    """The bot as it will be once stored, where a single file takes the bot's name, and params go in a bot.yaml."""
    name, program = submittable_name(bot.name), bot.program
    if program.params:
        program = program_from_members(map(as_member, files_with_params(program)), bot.origin)
    elif not program.is_folder:
        (file,) = program.files
        suffix = PurePosixPath(file.path).suffix or (".bin" if "." in name else "")  # keeps `v1.2` from becoming `v1`
        suffix = ".bin" if is_left_out(name + suffix) or (name + suffix).lower().endswith(".tar.gz") else suffix
        program = file_program(msgspec.structs.replace(file, path=name + suffix), bot.origin)
    return Bot(name, program, bot.origin, bot.path)


def _bots_in(folder: Path) -> list[Path]:
    found = folder.iterdir() if folder.is_dir() else []
    return sorted(path for path in found if not path.name.startswith(".") and not is_left_out(path.name))


def _is_named(bot: Path, name: str) -> bool:
    return name_key(default_name(bot)) == name_key(name)


def _with_contents(path: Path) -> list[Path]:
    return [path, *path.rglob("*")]


def _sync(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
