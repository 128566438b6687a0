"""What lies in the folder of submitted bots, and what Arena last saw there."""

import contextlib
import hashlib
import os
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from arena.config.paths import LeaguePaths
from arena.files import locked, write_whole
from arena.intake.bots import default_name
from arena.intake.reading.limits import is_left_out
from arena.register.storage.register import Register

SET_ASIDE = ".retired"  # for what Arena has to move out of the way, and doesn't keep whole
_OWNER_FILE = ".register"
_NOTE = "folder"


class Seen(Struct, frozen=True, array_like=True):
    """A file or folder whose bytes the register has. This shape is stored."""

    signature: str
    digest: str


def last_seen(register: Register) -> dict[str, Seen]:
    """Say what was in the folder, by the names of its files."""
    return register.notes.get(_NOTE, dict[str, Seen]) or {}


def remember(register: Register, seen: dict[str, Seen]) -> None:
    if seen != last_seen(register):
        register.notes.put(_NOTE, seen)


def bots_in(folder: Path) -> list[Path]:
    names = os.listdir(folder) if folder.is_dir() else []  # noqa: PTH208 (A thousand paths take long to sort.)
    return [folder / name for name in sorted(names) if not name.startswith(".") and not is_left_out(name)]


def signatures(folder: Path) -> dict[str, str]:
    """Give each bot a signature that changes with its files, without reading them."""
    return {path.name: signature_of(path) for path in bots_in(folder)}


def signature_of(path: Path) -> str:
    facts = []
    for file in [path, *sorted(path.rglob("*"))] if path.is_dir() else [path]:
        with contextlib.suppress(OSError):  # It is a broken link, or has just been removed.
            status = file.stat()
            facts.append((file.name, status.st_size, status.st_mtime_ns, status.st_ino))
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:16]


@contextlib.contextmanager
def folder_locked(paths: LeaguePaths) -> Iterator[None]:
    """Take turns at the folder. The lock lies with the results, since the folder may not exist or be writable."""
    with locked(paths.results / ".folder.lock"):
        yield


def foreign_bots(paths: LeaguePaths, register_id: str | None) -> list[str]:
    """Name the bots in a folder that another register wrote, as when a course was copied without its results.

    A league that is given another results folder is a trial of the same league, and shares its bots.
    """
    if not _has_usual_results(paths):
        return []
    try:
        owner = (paths.submitted / _OWNER_FILE).read_bytes().strip()
    except (FileNotFoundError, NotADirectoryError):
        return []
    if register_id and owner == register_id.encode():
        return []
    return [default_name(path) for path in bots_in(paths.submitted)]


def owner_file(paths: LeaguePaths) -> Path:
    return paths.submitted / _OWNER_FILE


def claim(paths: LeaguePaths, register_id: str) -> None:
    """Write in the folder which register it shows."""
    file = owner_file(paths)
    if _has_usual_results(paths) and not (file.is_file() and file.read_bytes().strip() == register_id.encode()):
        paths.submitted.mkdir(parents=True, exist_ok=True)
        write_whole(file, f"{register_id}\n".encode())


def stranded_folders(paths: LeaguePaths) -> list[Path]:
    """If this league has no submitted bots, find folders of them that no tournament file owns, as after a renaming."""
    if bots_in(paths.submitted):
        return []
    suffixes = (".yaml", ".yml", paths.file.suffix.lower())
    nearby = [*paths.root.glob("*"), *paths.root.glob("tournaments/*")]
    owners = {file.stem for file in nearby if file.suffix.lower() in suffixes and file.is_file()}
    unowned = [folder for folder in bots_in(paths.submitted.parent) if folder.name not in owners]
    return [folder for folder in unowned if os.access(folder, os.R_OK) and bots_in(folder)]


def _has_usual_results(paths: LeaguePaths) -> bool:
    return os.path.realpath(paths.results) == os.path.realpath(LeaguePaths(paths.file).results)
