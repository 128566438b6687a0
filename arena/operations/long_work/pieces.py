"""Takes in a file that is too large for one request, a piece at a time. Nothing here looks inside it."""

import contextlib
import re
import secrets
import shutil
import time
from pathlib import Path
from typing import IO

from arena.errors import ArenaError, HostError
from arena.files import remove
from arena.jobs.tasks import folder_of
from arena.league import OpenLeague

MOST_MEGABYTES = 2048
PIECE_MEGABYTES = 8
_SECONDS_KEPT = 24 * 3600  # after its last piece
_ROOM_NEEDED = 2  # times its size: for itself, and for the work in it


class NotAllThere(ArenaError):
    def __init__(self) -> None:
        super().__init__("the server doesn't have all of this file; send it again")


def begin(league: OpenLeague, size: int) -> str:
    """Make room for a file of so many bytes, and give its ticket. It replaces any other that its sender had begun."""
    if size <= 0:
        raise ArenaError("this file is empty; download it from the course site again")
    if size > MOST_MEGABYTES << 20:
        raise ArenaError(f"a download can have at most {MOST_MEGABYTES:,} MB; download a part of the class at a time")
    folder = _folder(league)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for path in folder.iterdir():
        with contextlib.suppress(FileNotFoundError):  # Its import has just started.
            if path.name.startswith(f"{league.by}-") or path.stat().st_mtime < time.time() - _SECONDS_KEPT:
                remove(path)
    if shutil.disk_usage(folder).free < _ROOM_NEEDED * size:
        raise HostError(f"the league's disk needs {(_ROOM_NEEDED * size >> 20) + 1:,} MB free for this download")
    ticket = f"{size}-{secrets.token_hex(8)}"
    _path_of(league, ticket).touch()
    return ticket


def add(league: OpenLeague, ticket: str, offset: int, piece: IO[bytes]) -> None:
    """Write a piece at its place. One that comes twice, because its answer was lost, does no harm."""
    path = _path_of(league, ticket)
    if not path.exists() or not 0 <= offset <= path.stat().st_size:
        raise NotAllThere
    room = _size_in(ticket) - offset
    data = piece.read(room + 1)
    if len(data) > room:
        raise ArenaError("this file has grown while it was being sent; choose it again")
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(data)


def whole_file(league: OpenLeague, ticket: str) -> Path:
    """Find a file of which every piece has come."""
    path = _path_of(league, ticket)
    if not path.exists() or path.stat().st_size != _size_in(ticket):
        raise NotAllThere
    return path


def remove_all(league: OpenLeague) -> None:
    remove(_folder(league))


def _folder(league: OpenLeague) -> Path:
    return folder_of(league.paths) / "arriving"


def _path_of(league: OpenLeague, ticket: str) -> Path:
    if not re.fullmatch(r"[0-9]{1,12}-[0-9a-f]{16}", ticket):
        raise NotAllThere
    return _folder(league) / f"{league.by}-{ticket}"


def _size_in(ticket: str) -> int:
    return int(ticket.partition("-")[0])
