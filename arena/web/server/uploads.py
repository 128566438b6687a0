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
from arena.entrants.intake.file_kinds import NODE_SUFFIXES, runs_by_itself, suffix_of
from arena.entrants.intake.member import portable
from arena.entrants.intake.snapshot import program_from_files
from arena.entrants.privacy import require_private
from arena.entrants.submitted import SubmittedBots
from arena.errors import MachineNotReady, NotABot, SandboxUnavailable
from arena.sandbox.program import File
from arena.sandbox.self_test import require_working_sandbox
from arena.season.submit import LeagueFull, Submission, has_fixed_seed, submit_bot
from arena.store.reader import NotRunYet, open_results
from arena.text import printable

log = logging.getLogger(__name__)

MOST_QUEUED = 6  # Each holds one of the server's threads while it waits.
MOST_UPLOADS, WINDOW_SECONDS = 5, 120
QUOTA_BYTES = 250 << 20  # for the replaced versions of one bot, none of which is ever deleted


class CheckQueue:
    """One check runs at a time. Few may wait, only one for each bot, and a bot can't come back too often."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._books, self._checking = threading.Lock(), threading.Lock()
        self._queued: dict[str, str] = {}  # each name by its key, the one that is being checked first
        self._times: dict[str, list[float]] = defaultdict(list)

    def __len__(self) -> int:
        return len(self._queued)

    @property
    def names(self) -> list[str]:
        with self._books:
            return list(self._queued.values())

    @contextlib.contextmanager
    def turn(self, name: str) -> Iterator[None]:
        self._join(name)
        try:
            with self._checking:
                yield
        finally:
            with self._books:
                del self._queued[name_key(name)]

    def _join(self, name: str) -> None:
        key = name_key(name)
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
            self._queued[key] = name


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

    def why_refused(self) -> str | None:
        """After the deadline the league plays on, but takes no uploads."""
        deadline = read_tournament(self._paths).deadline
        return f"the deadline was {deadline.words}" if deadline and deadline.has_passed else self.why_closed()

    def submit(self, name: str, files: list[File], confirm: Callable[[], object]) -> Submission:
        """Waits for the verdict. By then, a bot that passed is safe on disk."""
        if reason := self.why_refused():  # Its arrival counts, however long it then waits for its check.
            raise Forbidden(f"Uploads are closed: {reason}.")
        with self.queue.turn(name), _in_words_for_the_entrant():
            self._require_quota(name)
            bot = _as_bot(name, files)  # Unpacking is work too, so it waits for its turn.
            submission = submit_bot(bot, read_tournament(self._paths), confirm=confirm)
        log.info("Upload: %s", submission.verdict())
        return submission

    def _require_quota(self, name: str) -> None:
        """The version that an upload replaces is kept too, so it counts."""
        with SubmittedBots(self._paths.submitted) as submitted:
            if submitted.disk_used_by(name) <= QUOTA_BYTES:
                return
        quota = f"{QUOTA_BYTES >> 20} MB"
        retired = self._paths.submitted / ".retired"
        log.warning("Upload: %s has used its %s. To make room, move its old versions out of %s.", name, quota, retired)
        raise Forbidden(
            f"Your bot's earlier versions fill the {quota} that the league keeps for each bot. "
            "Nothing has changed. Ask the organiser to make room, and then upload again."
        )


@contextlib.contextmanager
def _in_words_for_the_entrant() -> Iterator[None]:
    """What only the organiser can put right goes to the log, since it may name their files."""
    try:
        yield
    except NotABot as error:
        raise BadRequest(f"{error}.") from None
    except MachineNotReady as error:
        log.error("Upload: %s", printable(str(error)))
        raise UnprocessableEntity(error.for_entrant) from None
    except LeagueFull as error:
        log.error("Upload: %s", error)
        raise Forbidden("The league is full. Ask the organiser to make room, and then upload again.") from None


def _has_sandbox(paths: LeaguePaths) -> bool:
    try:
        require_private([], paths)
        require_working_sandbox()
    except SandboxUnavailable as error:
        log.warning("Bots can't be sandboxed here: %s. `arena doctor` says more.", error.reason)
        return False
    return True


def _as_bot(name: str, files: list[File]) -> Bot:
    """The files' paths are whatever the client called them."""
    shown_as = "Your upload"
    if len(files) == 1:
        (file,) = files
        file_name = PurePosixPath(portable(file.path)).name or "bot"
        shown_as = file_name[-100:]
        # A script or an executable has one hash, whatever it was called.
        if suffix_of(file) in (".py", *NODE_SUFFIXES):
            file_name = f"bot{suffix_of(file)}"
        elif runs_by_itself(file):
            file_name = "bot"
        files = [File(file_name, False, file.data)]
    return Bot(name, program_from_files(files, shown_as), f"{name}'s upload")
