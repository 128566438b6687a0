"""The folder of submitted bots. What lies at its top plays, and people may copy bots in and out by hand.

A new version is written under `.staging` before it moves in. Replaced and withdrawn ones go to `.retired`.
"""

import contextlib
import datetime
import os
import secrets
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath

import msgspec

from arena.config.paths import LeaguePaths
from arena.errors import ArenaError
from arena.files import locked, remove
from arena.intake.bots import Bot, clean_name, default_name, name_key
from arena.intake.reading.bot_yaml import files_with_params
from arena.intake.reading.entry_point import file_program
from arena.intake.reading.gathering import as_member
from arena.intake.reading.limits import is_left_out
from arena.intake.reading.snapshot import program_from_members
from arena.program import Program
from arena.text import listing, timestamp

STAGING, RETIRED = ".staging", ".retired"
_DISK_BLOCK = 4096


class SubmittedFolder:
    """A *place* is a path inside it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.top: dict[str, list[str]] = {}  # While it is locked: the places of the bots that play, by `name_key`.

    @contextlib.contextmanager
    def locked(self, *, create: bool = False) -> Iterator[bool]:
        """Gives whether there is a folder to lock."""
        if create:
            self.path.mkdir(parents=True, exist_ok=True)
        if not self.path.is_dir():
            yield False
            return
        # A folder that can't be written has no room for a lock, and is only read.
        with locked(self.path / ".lock") if os.access(self.path, os.W_OK) else contextlib.nullcontext():
            self._finish_an_earlier_releases_move()
            yield True

    def paths(self) -> list[Path]:
        return _bots_in(self.path)

    def retired(self) -> list[Path]:
        return [path for folder in sorted(self.path.glob(f"{RETIRED}/*")) for path in _bots_in(folder)]

    def stage(self, program: Program, name: str) -> str:
        """Returns its place."""
        place = PurePosixPath(STAGING, secrets.token_hex(4))
        if program.is_folder:
            program.write_into(self.path / place / name, durable=True)
        else:
            with_file_name(program, name := file_name_for(program, name)).write_into(self.path / place, durable=True)
        for folder in place, place.parent, "":
            _sync(self.path / folder)
        return str(place / name)

    def new_retired_place(self, place: str) -> str:
        return f"{RETIRED}/{secrets.token_hex(4)}/{PurePosixPath(place).name}"

    def move(self, source: str, target: str) -> None:
        """It does nothing the second time, so that it can be tried again after a kill."""
        old, new = self.path / source, self.path / target
        if os.path.lexists(old) and not os.path.lexists(new):
            new.parent.mkdir(parents=True, exist_ok=True)
            old.rename(new)
            _sync(new.parent)
            _sync(self.path)
        if old.parent != self.path:
            with contextlib.suppress(OSError):
                old.parent.rmdir()

    def clear_staging(self) -> None:
        remove(self.path / STAGING)

    def disk_used_by(self, place: str) -> int:
        """In bytes. A file or folder takes whole blocks, however small it is."""
        top = (self.path / place).parent if "/" in place else self.path / place
        with contextlib.suppress(FileNotFoundError):
            return sum(max(1, -(-path.lstat().st_size // _DISK_BLOCK)) for path in _with_contents(top)) * _DISK_BLOCK
        return 0

    def _finish_an_earlier_releases_move(self) -> None:
        """Up to 1.1.0, a version counted from when it lay in `.accepted`."""
        for new in _bots_in(self.path / ".accepted"):
            for old in self.paths():
                if bot_key(old) == bot_key(new):
                    self.move(old.name, self.new_retired_place(old.name))
            self.move(f".accepted/{new.name}", new.name)


def bot_key(path: Path) -> str:
    return name_key(default_name(path))


def time_modified(path: Path) -> str:
    return timestamp(datetime.datetime.fromtimestamp(path.lstat().st_mtime, datetime.UTC))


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
    """The bot as it will be once stored, where a single file is named after its key, and params go in a bot.yaml."""
    name, program = submittable_name(bot.name), bot.program
    if program.params:
        program = program_from_members(map(as_member, files_with_params(program)), bot.origin)
    elif not program.is_folder:
        program = with_file_name(program, file_name_for(program, bot.key or name))
    return replace(bot, name=name, program=program)


def file_name_for(program: Program, name: str) -> str:
    return name + suffix_after(name, PurePosixPath(program.files[0].path).suffix)


def suffix_after(name: str, suffix: str) -> str:
    suffix = suffix or (".bin" if "." in name else "")  # keeps `v1.2` from becoming `v1`
    return ".bin" if is_left_out(name + suffix) or (name + suffix).lower().endswith(".tar.gz") else suffix


def with_file_name(program: Program, file_name: str | None) -> Program:
    if program.is_folder or file_name in (None, program.files[0].path):
        return program
    return file_program(msgspec.structs.replace(program.files[0], path=file_name), str(file_name))


def _bots_in(folder: Path) -> list[Path]:
    found = folder.iterdir() if folder.is_dir() else []
    return sorted(path for path in found if not path.name.startswith(".") and not is_left_out(path.name))


def _with_contents(path: Path) -> list[Path]:
    return [path, *path.rglob("*")]


def _sync(folder: Path) -> None:
    if os.name == "nt":  # Windows can't open a folder.
        return
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
