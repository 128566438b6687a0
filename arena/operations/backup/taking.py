"""Takes a backup: copies the league, verifies the copy, and packs it."""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, NamedTuple

from arena.config.paths import LeaguePaths
from arena.config.tournament import Tournament
from arena.errors import ArenaError, HostError
from arena.events import Listener, Notice
from arena.files import creating, draft_in, errors_naming
from arena.intake.listed import paths_named, real_path
from arena.jobs import queue
from arena.jobs.tasks import ImportDownload, TakeBackup
from arena.league import OpenLeague
from arena.operations.backup.archive import write_archive
from arena.operations.backup.copying import copy_league
from arena.operations.backup.verifying import Unsound, count_verified_games, open_copy

_ROOM_NEEDED = 3  # times the databases' size: for their copies, for the archive, and to spare


class BackedUp(NamedTuple):
    games: int
    size: int  # of the archive, in bytes


def back_up(league: OpenLeague, archive: Path, listener: Listener) -> BackedUp:
    """Write the league into a new file, which appears whole or not at all."""
    if os.path.lexists(archive):
        raise ArenaError(f"{archive} already exists, so nothing was written; name a new file")
    _refuse_exposed(archive, league.tournament)
    with _verified_copy(league, listener) as (copy, games), creating(archive, private=True) as [draft]:
        write_archive(copy, draft)
        return BackedUp(games, draft.stat().st_size)


def back_up_to_stream(league: OpenLeague, output: IO[bytes], listener: Listener) -> BackedUp:
    """Send the league's backup to a stream, which gets nothing until all of it is ready."""
    with _verified_copy(league, listener) as (copy, games):
        draft = copy.root.with_name("archive")
        write_archive(copy, draft)
        with draft.open("rb") as archive:
            shutil.copyfileobj(archive, output)
            output.flush()
            return BackedUp(games, archive.tell())


@contextlib.contextmanager
def _verified_copy(league: OpenLeague, listener: Listener) -> Iterator[tuple[LeaguePaths, int]]:
    """Give a sound copy of the league, and its number of games. The slow work is done on that, and holds up nobody."""
    tournament = league.tournament
    folder = _folder_with_room(league.paths)
    with draft_in(folder, private=True) as draft:
        with errors_naming(folder):
            copy = copy_league(tournament, draft / "league", listener)
        try:
            with open_copy(copy) as copied:
                if copy.results.exists() or copy.submitted.exists():
                    _settle(copied, listener)
                games = count_verified_games(copied, listener)
        except Unsound as cause:
            raise ArenaError(f"no backup was written, since {league.paths.file} is not sound: {cause}") from None
        yield copy, games


def _settle(copied: OpenLeague, listener: Listener) -> None:
    """Take in what waits in the copy's folder, which would otherwise count from the day on which it is restored."""
    copied.look_in_the_folder()
    # The restored league must neither take this backup again, nor offer one that it doesn't have.
    queue.forget(copied, queue.open_jobs(copied.register, TakeBackup) + queue.kept_jobs(copied.register, TakeBackup))
    if queue.open_jobs(copied.register, ImportDownload):
        listener(Notice("Warning: an import hasn't finished. If you restore this backup, import that work again."))


def _folder_with_room(paths: LeaguePaths) -> Path:
    """Choose where to copy the league. Its own disk is private and quick, but a served league needs room on it."""
    needed = _ROOM_NEEDED * sum(file.stat().st_size for file in paths.results.glob("*.sqlite") if file.exists())
    temporary = Path(tempfile.gettempdir())
    for folder in paths.results, temporary:
        if os.access(folder, os.W_OK) and shutil.disk_usage(folder).free > needed:
            return folder
    raise HostError(f"a backup needs {(needed >> 20) + 1:,} MB free for a while, in {paths.results} or in {temporary}")


def _refuse_exposed(archive: Path, tournament: Tournament) -> None:
    """Refuse a place from which the backup would be published, or be read by a bot."""
    paths = tournament.paths
    exposed = [paths.results / "site", paths.submitted.parent]
    for entry in tournament.listings:
        with contextlib.suppress(ArenaError):
            exposed += paths_named(entry, paths)
    for folder in exposed:
        if real_path(archive).is_relative_to(real_path(folder)):
            raise ArenaError(
                f"a backup holds the secret seed and everybody's work, and others could read it in {folder}; "
                "name a file somewhere else"
            )
