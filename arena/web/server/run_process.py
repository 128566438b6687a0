"""The process in which a served league is played: `python -m arena.web.server.run_process FILE RESULTS JOBS`.

It writes the run's events to stdout, a line of JSON each. The server holds the other end of its stdin, which the
kernel closes however the server ends. So no run outlives a `kill -9`.
"""

import os
import sys
import threading
from pathlib import Path

import msgspec

from arena.config.paths import LeaguePaths
from arena.config.tournament import read_tournament
from arena.errors import ArenaError
from arena.events import Event, Failed
from arena.league.run import RunOptions, run_league
from arena.report.standings import write_standings_files
from arena.store.writer import AlreadyRunning
from arena.text import printable


def main(file: str, results: str, jobs: str) -> None:
    threading.Thread(target=_exit_with_the_server, daemon=True).start()
    try:
        paths = LeaguePaths(Path(file), Path(results) if results else None)
        write_standings_files(run_league(read_tournament(paths), RunOptions(jobs=int(jobs)), _send), paths)
    except (ArenaError, OSError) as error:
        _send(Failed("another_run" if isinstance(error, AlreadyRunning) else "other", printable(str(error))))


def _send(event: Event) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(event) + b"\n")
    sys.stdout.buffer.flush()


def _exit_with_the_server() -> None:
    os.read(0, 1)
    os._exit(0)  # A run loses nothing by it: each block is stored whole.


if __name__ == "__main__":
    main(*sys.argv[1:])
