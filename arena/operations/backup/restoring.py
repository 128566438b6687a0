"""Restores a backup: unpacks it out of sight, verifies the league, and only then gives it its place."""

import contextlib
import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import IO, NamedTuple

from arena.config.paths import LeaguePaths
from arena.errors import ArenaError
from arena.events import Listener
from arena.files import creating, draft_in, errors_naming, remove_abandoned_drafts
from arena.operations.backup.archive import HEAD_BYTES, BadArchive, require_head_of_a_backup, unpack_archive
from arena.operations.backup.verifying import Unsound, count_verified_games, open_copy


class Restored(NamedTuple):
    file: Path  # the tournament file
    games: int


def restore(archive: IO[bytes], shown_as: str, folder: Path, listener: Listener) -> Restored:
    """Lay a backup out in a new or empty folder. After a refusal or a failure, nothing is left of it."""
    real_folder = Path(os.path.realpath(folder))
    _require_unused(real_folder, shown_as=folder)
    nearest = next(path for path in (real_folder, *real_folder.parents) if os.path.lexists(path))
    with errors_naming(folder), draft_in(nearest, private=True) as draft:
        try:
            with _seekable(archive, draft) as seekable:
                copy = unpack_archive(seekable, draft / "league")
            with open_copy(copy) as league:
                games = count_verified_games(league, listener)
        except BadArchive as cause:
            raise ArenaError(f"nothing was restored, since {shown_as} {cause}") from None
        except Unsound as cause:
            raise ArenaError(f"nothing was restored, since the league in {shown_as} is not sound: {cause}") from None
        if copy.file.parent == copy.root and Path(os.path.abspath(folder)).name == "tournaments":  # noqa: PTH100
            raise ArenaError(f"in {folder}, this league would keep its results in the folder above; use another name")
        file = folder / copy.file.relative_to(copy.root)
        _move_into_place(copy, real_folder, is_new=nearest != real_folder)
    return Restored(file, games)


def _require_unused(folder: Path, shown_as: Path) -> None:
    if not os.path.lexists(folder):
        return
    if folder.is_dir():
        remove_abandoned_drafts(folder)  # of a restore that was killed
        if all(path.name == "lost+found" for path in folder.iterdir()):  # A new disk has that.
            return
    raise ArenaError(f"{shown_as} is already in use, so nothing was restored; name a new or empty folder")


@contextlib.contextmanager
def _seekable(archive: IO[bytes], draft: Path) -> Iterator[IO[bytes]]:
    """Store what comes from a pipe, since a zip is read from its end."""
    if archive.seekable():
        yield archive
        return
    head = archive.read(HEAD_BYTES)
    require_head_of_a_backup(head)
    with (draft / "archive").open("x+b") as stored:
        stored.write(head)
        shutil.copyfileobj(archive, stored)
        yield stored


def _move_into_place(copy: LeaguePaths, folder: Path, *, is_new: bool) -> None:
    """Move a new folder in one step. An empty one may be a mount, so it is filled, with the tournament file last."""
    parts = sorted(copy.root.iterdir(), key=copy.file.is_relative_to)
    moves = {copy.root: folder} if is_new else {part: folder / part.name for part in parts}
    with creating(*moves.values(), private=True) as places:
        for part, place in zip(moves, places, strict=True):
            part.rename(place)
