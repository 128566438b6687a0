"""Checks the stored uploads, oldest first, on all cores. The queue is the register's, so it survives a restart.

An entry has one check at a time. One that drags on gives its core to the next, so that a bot which hangs holds up
nobody else. If the machine fails, the upload stays, and is tried again.
"""

import contextlib
import logging
import threading
import time
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import NamedTuple

from arena.config.paths import LeaguePaths
from arena.config.tournament import read_tournament
from arena.cores import available_cores
from arena.course.submit import LeagueFull, check_upload
from arena.errors import ArenaError, MachineNotReady, NotABot
from arena.intake.reading.file_kinds import runs_by_its_suffix
from arena.intake.reading.member import portable
from arena.intake.reading.snapshot import program_from_files
from arena.languages.source import runs_by_itself, suffix_of
from arena.program import File, Program
from arena.register import uploads
from arena.register.opening import open_register
from arena.register.records import Upload
from arena.register.register import Register
from arena.timers import after

log = logging.getLogger(__name__)

SECONDS_ON_A_CORE = 3.0  # after its build. A sound bot's check is over by then.
MOST_DRAGGING = 8
FIRST_RETRY_SECONDS, LONGEST_RETRY_SECONDS = 5.0, 300.0
_KEPT = "Your upload is kept with its time, and will be checked when that is put right."


class _Hold(NamedTuple):
    status: int  # of the answer to whoever waits
    seconds: float
    until: float


class Checks:
    def __init__(self, paths: LeaguePaths, why_closed: Callable[[], str | None], on_entry: Callable[[], None]) -> None:
        self._paths, self._why_closed, self._on_entry = paths, why_closed, on_entry
        self._cores = max(2, available_cores())  # With one, a slow build would hold up the rest.
        self._changed = threading.Condition()
        self._on_a_core: set[int] = set()
        self._held: dict[int, _Hold] = {}
        self.running: dict[int, int] = {}  # each upload's entry

    @property
    def cores_free(self) -> int:
        return self._cores - len(self._on_a_core)

    def wake(self) -> None:
        """Start as many as there is room for."""
        with self._changed:
            try:
                if self._has_room():
                    with open_register(self._paths) as register:
                        for upload in uploads.queue(register):
                            self._start_if_due(upload)
            except (ArenaError, OSError) as error:
                log.error("Uploads can't be checked for now: %s", error)
                after(FIRST_RETRY_SECONDS, self.wake)
            self._changed.notify_all()

    def wait_for(self, row: int) -> tuple[Upload | None, int]:
        """The upload once it has had its check, unless it has been erased, and the status to answer with."""
        while True:
            hold = self._held.get(row)
            with open_register(self._paths) as register:
                upload = uploads.find(register, row)
            if not upload:
                return None, 401
            if hold and upload.is_open:
                return upload, hold.status
            with self._changed:
                if not upload.is_open and row not in self.running:  # Its files move in just after its verdict.
                    return upload, 200 if upload.verdict == "accepted" else 422 if upload.hash else 400
                self._changed.wait(0.25)

    def _has_room(self) -> bool:
        return len(self._on_a_core) < self._cores and len(self.running) < self._cores + MOST_DRAGGING

    def _start_if_due(self, upload: Upload) -> None:
        is_due = upload.id not in self._held or self._held[upload.id].until <= time.monotonic()
        if self._has_room() and is_due and upload.id not in self.running and upload.entry not in self.running.values():
            self.running[upload.id] = upload.entry
            self._on_a_core.add(upload.id)
            threading.Thread(target=self._work, args=[upload], name="check", daemon=True).start()

    def _work(self, upload: Upload) -> None:
        def leave_the_core() -> None:
            with self._changed:
                self._on_a_core.discard(upload.id)
            self.wake()

        try:
            with contextlib.ExitStack() as stack, open_register(self._paths) as register:
                self.check(register, upload, lambda: stack.callback(after(SECONDS_ON_A_CORE, leave_the_core).cancel))
            self._held.pop(upload.id, None)
        except Exception as error:  # Whatever it is, it says nothing of the bot.
            self._hold(upload, error)
        finally:
            with self._changed:
                del self.running[upload.id]
            leave_the_core()

    def check(self, register: Register, upload: Upload, on_built: Callable[[], object]) -> None:
        if not (files := uploads.files_of(register, upload)):  # It has been settled or erased meanwhile.
            return
        if reason := self._why_closed():
            raise ArenaError(reason)
        name, league = register.entry(upload.entry).name, read_tournament(self._paths)
        try:
            program = as_program(files)
            del files
            submission = check_upload(register, league, upload, program, f"{name}'s upload", on_built=on_built)
        except NotABot as error:
            uploads.settle(register, upload.id, "refused", f"{error}.")
            log.info("Upload: %s was refused: %s.", name, error)
            return
        if submission:
            step = submission.check.step_failed
            log.info("Upload: %s%s", submission.verdict(), f" It failed at: {step}." if step else "")
            if submission.check.passed and not submission.unchanged:
                self._on_entry()

    def _hold(self, upload: Upload, error: Exception) -> None:
        """The cause goes to the log alone, since it may name the organiser's files."""
        if isinstance(error, MachineNotReady):
            status, words = 422, error.for_entrant
        elif isinstance(error, LeagueFull):
            status, words = 403, "The league is full. Ask the organiser to make room."
        else:
            status, words = 503, "The league has a problem, which is not your bot's. The organiser's log says what."
        earlier = self._held.get(upload.id)
        seconds = min(2 * earlier.seconds, LONGEST_RETRY_SECONDS) if earlier else FIRST_RETRY_SECONDS
        name = "an entrant"
        with contextlib.suppress(ArenaError, OSError, ValueError), open_register(self._paths) as register:
            name = register.entry(upload.entry).name
            uploads.settle(register, upload.id, "unchecked", f"{words} {_KEPT}")
        self._held[upload.id] = _Hold(status, seconds, time.monotonic() + seconds)
        is_foreseen = isinstance(error, ArenaError | OSError)
        message = "Upload: that of %s is kept, and is tried again in %d s: %s"
        log.error(message, name, seconds, error, exc_info=None if is_foreseen else error)
        after(seconds, self.wake)


def as_program(files: list[File]) -> Program:
    """The files' paths are whatever the client called them."""
    shown_as = "Your upload"
    if len(files) == 1:
        (file,) = files
        file_name = PurePosixPath(portable(file.path)).name or "bot"
        shown_as = file_name[-100:]
        # A script or an executable has one hash, whatever it was called.
        if runs_by_its_suffix(file):
            file_name = f"bot{suffix_of(file)}"
        elif runs_by_itself(file):
            file_name = "bot"
        files = [File(file_name, False, file.data)]
    return program_from_files(files, shown_as)
