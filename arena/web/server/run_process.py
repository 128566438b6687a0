"""The process in which a served league is played: `python -m arena.web.server.run_process FILE RESULTS JOBS`.

It writes the run's events to stdout, a line of JSON each. The server writes a byte to its stdin when the league
has changed. The kernel closes that pipe however the server ends, so no run outlives a `kill -9`.
"""

import os
import sys
import threading
from functools import partial
from pathlib import Path
from typing import Literal

import msgspec

from arena.config.paths import LeaguePaths
from arena.config.tournament import read_tournament
from arena.contests.league.plan import RunOptions
from arena.contests.league.run import run_league
from arena.errors import ArenaError, TooFewBots
from arena.events import Event, Failed
from arena.store.writer import AlreadyRunning
from arena.terminal.standings import write_standings_files
from arena.text import printable

_CAUSES: dict[type, Literal["another_run", "too_few_bots"]] = {
    AlreadyRunning: "another_run",
    TooFewBots: "too_few_bots",
}


def main(file: str, results: str, jobs: str) -> None:
    changed = threading.Event()
    threading.Thread(target=_listen_to_the_server, args=[changed], daemon=True).start()
    try:
        paths = LeaguePaths(Path(file), Path(results) if results else None)
        publish = partial(write_standings_files, paths=paths)
        run_league(read_tournament(paths), RunOptions(jobs=int(jobs)), _send, changed, publish)
    except (ArenaError, OSError) as error:
        _send(Failed(_CAUSES.get(type(error), "other"), printable(str(error))))


def _send(event: Event) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(event) + b"\n")
    sys.stdout.buffer.flush()


def _listen_to_the_server(changed: threading.Event) -> None:
    while os.read(0, 100):
        changed.set()
    os._exit(0)  # A run loses nothing by it: each block is stored whole.


if __name__ == "__main__":
    main(*sys.argv[1:])
