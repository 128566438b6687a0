"""`run.log`, which the main process and its workers all write to.

A line has the time, the process, the keys of the bots that it names as a JSON list, the level, and then its words:

    2027-03-01 09:30:59,120 worker-1 ["ed","raw"] INFO played block 0 of ed v raw: 200 games in 0.31 s
"""

import contextlib
import json
import logging
import multiprocessing
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import multiprocessing_logging
from multiprocessing_logging import MultiProcessingHandler

from arena.events import Event, Listener
from arena.files import write_whole
from arena.intake.bots import name_key
from arena.text import printable
from arena.workers.earlier_log_lines import names_any

# The library works only with forked processes, but makes its queues for Python's default kind. On macOS, and since 3.14
# on Linux, such a queue has named semaphores, which outlive a kill and are then reported as leaked.
if sys.platform != "win32":
    multiprocessing_logging.multiprocessing = multiprocessing.get_context("fork")

LOG_NAME = "run.log"
_START_OF_KEYS = re.compile(r"[\d-]+ [\d:,]+ \S+ (?=\[)")

log = logging.getLogger("arena.run")
log.setLevel(logging.INFO)
log.propagate = False
log.addHandler(logging.NullHandler())


def naming(keys: Sequence[str]) -> dict[str, object]:
    """Make the `extra` of a call to `log` whose words name the bots with these keys."""
    return {"bot_keys": list(keys)}


class _LogFile(logging.FileHandler):
    def __init__(self, path: Path) -> None:
        super().__init__(path, encoding="utf-8", delay=True)
        self._formatter = logging.Formatter()

    def format(self, record: logging.LogRecord) -> str:
        """Give each line the keys, also those of a traceback."""
        keys = json.dumps(getattr(record, "bot_keys", []), ensure_ascii=False, separators=(",", ":"))
        start = f"{self._formatter.formatTime(record)} {record.processName} {keys} {record.levelname}"
        lines = printable(self._formatter.format(record)).split("\n")
        return "\n".join(f"{start} {line}" for line in lines)

    def emit(self, record: logging.LogRecord) -> None:
        with contextlib.suppress(OSError):
            super().emit(record)

    def handleError(self, record: logging.LogRecord) -> None:
        """On a full disk the store says what is wrong, once."""

    def close(self) -> None:
        with contextlib.suppress(OSError):
            super().close()


@contextlib.contextmanager
def logging_to(path: Path) -> Iterator[None]:
    handler = _LogFile(path)
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)
        handler.close()


def logging_events(listener: Listener) -> Listener:
    def report(event: Event) -> None:
        if words := event.describe():
            log.info("%s", words, extra=naming(event.keys))
        listener(event)

    return report


def erase_from_log(results: Path, key: str, names: Sequence[str]) -> None:
    """Delete the lines that name the bot with this key. The caller is the writer of the results, if there are any.

    `names` are all that the bot has had. They are only for the lines of earlier releases, which carry no keys.
    """
    file = results / LOG_NAME
    if not file.exists():
        return
    lines = file.read_text(encoding="utf-8", errors="replace").split("\n")
    kept = [line for line in lines if not _names_the_bot(line, key, names)]
    if kept != lines:
        write_whole(file, "\n".join(kept).encode())


def _names_the_bot(line: str, key: str, names: Sequence[str]) -> bool:
    if start := _START_OF_KEYS.match(line):
        with contextlib.suppress(ValueError):  # A full disk may have cut the line short.
            keys, _ = json.JSONDecoder().raw_decode(line, start.end())
            return name_key(key) in map(name_key, keys)
    return names_any(line, names)


class WorkerLog(MultiProcessingHandler):  # type: ignore[misc]
    """Carries one worker's lines to the main process, which writes them.

    Each worker has its own queue, so that one killed in mid-line blocks nobody else. The relay ends when that queue's
    pipe closes. The library's own way is to poll `qsize`, which macOS lacks and a killed worker leaves wrong.
    """

    def __init__(self, path: Path) -> None:
        super().__init__("worker-log", sub_handler=_LogFile(path))

    def attach_in_worker(self) -> None:
        log.handlers = [self]

    def worker_started(self) -> None:
        self.queue._writer.close()

    def worker_ended(self) -> None:
        self._receive_thread.join(1)
        if not self._receive_thread.is_alive():
            self.close()
