"""Commands that write a league into one file, and lay it out again."""

import contextlib
import errno
import os
import stat
import sys
from pathlib import Path
from typing import IO, TYPE_CHECKING

import click

from arena.cli.common import league_argument, opened, warn
from arena.config.paths import LeaguePaths
from arena.errors import ArenaError
from arena.text import plural

if TYPE_CHECKING:
    from arena.events import Listener
    from arena.league import OpenLeague
    from arena.operations.backup import BackedUp

_STANDARD_STREAM = "-"
_archive_argument = click.argument("archive", type=click.Path(dir_okay=False, allow_dash=True))


@click.command()
@league_argument
@_archive_argument
def backup(paths: LeaguePaths, archive: str) -> None:
    """Write all that a league needs into one new file.

    ARCHIVE is a zip with the tournament file, the bots, the class's work and the games. It holds the secret seed, so
    keep it private. The league may be served meanwhile. With - as ARCHIVE, it goes to stdout.

    \b
    Example:
      arena backup tournaments/spring.yaml spring-week-3.zip
    """
    from arena.operations.backup import back_up
    from arena.terminal.progress import RunProgress

    with opened(paths) as league, RunProgress() as progress:
        if archive == _STANDARD_STREAM:
            written = _back_up_to_stdout(league, progress)
        else:
            written = back_up(league, Path(archive), progress)
    name = "the backup" if archive == _STANDARD_STREAM else archive
    megabytes = max(written.size / 1e6, 0.1)
    warn(f"Wrote {name}: {megabytes:,.1f} MB, with {plural(written.games, 'verified game')}. Keep it private.")


@click.command()
@_archive_argument
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
def restore(archive: str, folder: Path) -> None:
    """Lay out a backup in a new folder, and verify it.

    It prints the path of the tournament file, and never writes over anything. DIR may also be an empty folder. With -
    as ARCHIVE, it reads stdin.

    \b
    Example:
      arena restore spring-week-3.zip restored
    """
    from arena.operations.backup import restore
    from arena.terminal.progress import RunProgress

    if archive == _STANDARD_STREAM and sys.stdin.isatty():
        raise ArenaError("stdin is a terminal; send the backup to it, as with < spring.zip")
    shown_as = "the input" if archive == _STANDARD_STREAM else archive
    with click.open_file(archive, "rb") as stream, RunProgress() as progress:
        restored = restore(stream, shown_as, folder, progress)
    warn(f"Restored the league, with {plural(restored.games, 'verified game')}.")
    click.echo(os.fsencode(restored.file))  # It is for scripts, so it is spelt as on the disk.


def _back_up_to_stdout(league: "OpenLeague", listener: "Listener") -> "BackedUp":
    from arena.operations.backup import back_up_to_stream

    if sys.stdout.isatty():
        raise ArenaError("stdout is a terminal; send the backup to a file, as with > spring.zip")
    _make_private(sys.stdout.buffer)
    try:
        return back_up_to_stream(league, sys.stdout.buffer, listener)
    except BrokenPipeError:  # For other commands that is a success.
        raise OSError(errno.EIO, "the backup is not whole, since its reader stopped reading") from None


def _make_private(output: IO[bytes]) -> None:
    """A shell makes a file that everybody may read."""
    with contextlib.suppress(OSError):  # The file may be somebody else's.
        if os.name == "posix" and stat.S_ISREG(os.fstat(output.fileno()).st_mode):
            os.fchmod(output.fileno(), 0o600)
