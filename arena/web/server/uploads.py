"""Takes entrants' uploads: decides whether the league is open to them, and checks them one at a time."""

import contextlib
import logging
import math
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath

from werkzeug.exceptions import BadRequest, Forbidden, ServiceUnavailable, TooManyRequests, UnprocessableEntity

from arena.config.paths import LeaguePaths
from arena.config.tournament import read_tournament
from arena.entrants.bots import Bot, name_key
from arena.entrants.entry_point import file_program
from arena.entrants.privacy import require_private
from arena.errors import ArenaError, SandboxUnavailable
from arena.sandbox.program import File
from arena.sandbox.self_test import require_working_sandbox
from arena.season.submit import Submission, has_fixed_seed, submit_bot
from arena.store.reader import NotRunYet, open_results

log = logging.getLogger(__name__)

MOST_QUEUED = 6  # Each holds one of the server's threads while it waits.
MOST_UPLOADS, WINDOW_SECONDS = 5, 120

_SCRIPT_SUFFIXES = (".py", ".js", ".mjs", ".cjs")
_EXECUTABLE_STARTS = (b"\x7fELF", b"#!")


class CheckQueue:
    """One check runs at a time. Few may wait, only one for each bot, and a bot can't come back too often."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._books, self._checking = threading.Lock(), threading.Lock()
        self._queued: set[str] = set()
        self._times: dict[str, list[float]] = defaultdict(list)

    def __len__(self) -> int:
        return len(self._queued)

    @contextlib.contextmanager
    def turn(self, name: str) -> Iterator[None]:
        self._join(name_key(name))
        try:
            with self._checking:
                yield
        finally:
            with self._books:
                self._queued.remove(name_key(name))

    def _join(self, key: str) -> None:
        with self._books:
            now = self._clock()
            recent = self._times[key] = [each for each in self._times[key] if each > now - WINDOW_SECONDS]
            if key in self._queued:
                raise TooManyRequests("Your last upload is still being checked. Wait for its verdict.", retry_after=5)
            if len(recent) >= MOST_UPLOADS:
                wait = math.ceil(recent[0] + WINDOW_SECONDS - now)
                limit = f"A bot can be uploaded {MOST_UPLOADS} times in {WINDOW_SECONDS // 60} minutes."
                raise TooManyRequests(f"{limit} Try again in {wait} s.", retry_after=wait)
            if len(self._queued) >= MOST_QUEUED:
                raise ServiceUnavailable("Too many bots are waiting for a check. Try again soon.", retry_after=15)
            recent.append(now)
            self._queued.add(key)


class Uploads:
    def __init__(self, paths: LeaguePaths, max_megabytes: int) -> None:
        self._paths = paths
        self.max_megabytes = max_megabytes
        self.queue = CheckQueue()
        self._has_sandbox = _has_sandbox(paths)

    def why_closed(self) -> str | None:
        """In words for the public. A closed league isn't played either: a plain run would count other games."""
        if not self._has_sandbox:
            return "this machine can't sandbox bots"
        if has_fixed_seed(read_tournament(self._paths)):
            return "the league has a fixed seed, so a bot could compute the dice"
        with contextlib.suppress(NotRunYet), open_results(self._paths) as (_, schedule):
            if not schedule.conditions.sandboxed:
                return "the league was last played without the sandbox"
        return None

    def submit(self, name: str, file_name: str, data: bytes) -> Submission:
        """Waits for the verdict. By then, a bot that passed is safe on disk."""
        if reason := self.why_closed():
            raise Forbidden(f"Uploads are closed: {reason}.")
        bot = _as_bot(name, file_name, data)
        with self.queue.turn(name):
            submission = submit_bot(bot, read_tournament(self._paths))
        log.info("Upload: %s", submission.verdict())
        return submission


def _has_sandbox(paths: LeaguePaths) -> bool:
    try:
        require_private([], paths)
        require_working_sandbox()
    except SandboxUnavailable as error:
        log.warning("Bots can't be sandboxed here: %s. `arena doctor` says more.", error.reason)
        return False
    return True


def _as_bot(name: str, file_name: str, data: bytes) -> Bot:
    """Of the name that the client gave its file, only a known suffix is kept."""
    if not data:
        raise BadRequest("The file is empty.")
    if (suffix := PurePosixPath(file_name).suffix.lower()) in _SCRIPT_SUFFIXES:
        file = File(f"bot{suffix}", False, data)
    elif data.startswith(_EXECUTABLE_STARTS):
        file = File("bot", True, data)
    else:
        raise BadRequest(
            "That is not a bot. Upload one .py or .js file, a Linux executable, or a script with a #! line."
        )
    bot = Bot(name, file_program(file, "Your file"), "Your file")
    try:
        bot.require_runtime()
    except ArenaError as error:
        raise UnprocessableEntity(f"{error}.") from None
    return bot
