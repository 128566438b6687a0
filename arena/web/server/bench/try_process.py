"""The process in which one try is played: `python -m arena.web.server.bench.try_process FILE RESULTS`.

The referee would otherwise share the server's interpreter with its pages, and couldn't fork a worker. It reads the
try's id from stdin, writes an empty line once the bot is built, and then a line of JSON. It ends when stdin does.
"""

import os
import sys
import threading
from pathlib import Path

import msgspec

from arena.config.paths import LeaguePaths
from arena.config.tournament import read_tournament
from arena.errors import ArenaError, MachineNotReady, NotABot
from arena.intake.bots import Bot
from arena.lab.tries.play import play_try
from arena.lab.tries.result import TryResult
from arena.register import tries
from arena.register.opening import open_register
from arena.web.server.bench.rivals import load_rival
from arena.web.server.bench.sources import plainly_named
from arena.web.server.checks import as_program

_NAME = "Your draft"


def main(file: str, results: str) -> None:
    if not (order := os.read(0, 100)):
        return
    threading.Thread(target=_end_with_the_server, daemon=True).start()
    try:
        result = _play(LeaguePaths(Path(file), Path(results) if results else None), int(order))
    except NotABot as error:
        result = TryResult(f"{error}.", status=400)
    except MachineNotReady as error:
        result = TryResult(error.for_entrant, status=422)
    except (ArenaError, OSError) as error:
        result = TryResult(str(error), status=503)
    _send(msgspec.json.encode(result))


def _play(paths: LeaguePaths, row: int) -> TryResult:
    with open_register(paths) as register:
        if not (found := tries.where(register, "id = ? AND is_open", row)):
            raise NotABot("The try has been erased")
        program = as_program(tries.files_of(register, row))
        if program.language and not program.is_folder:
            program = as_program([plainly_named(program.files[0])])
        bot = Bot(_NAME, program, _NAME)
        rival = load_rival(register, register.entry(found[0].entry), found[0].against)
    return play_try(bot, rival, read_tournament(paths), on_built=lambda: _send(b""))


def _send(line: bytes) -> None:
    sys.stdout.buffer.write(line + b"\n")
    sys.stdout.buffer.flush()


def _end_with_the_server() -> None:
    os.read(0, 1)
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
