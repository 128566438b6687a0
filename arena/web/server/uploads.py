"""Takes entrants' uploads: decides whether the league is open to them, and stores them for their checks."""

import datetime
import logging
import math

from werkzeug.exceptions import Forbidden, TooManyRequests, Unauthorized

from arena.config.paths import LeaguePaths
from arena.config.tournament import read_tournament
from arena.errors import USE_THE_CONTAINER, ArenaError, SandboxUnavailable
from arena.intake.privacy import require_private
from arena.register import uploads
from arena.register.folder import RETIRED
from arena.register.opening import open_register
from arena.register.records import Arrival, Entry, Person, Upload
from arena.register.register import Register
from arena.register.uploads import SentFile
from arena.sandbox.self_test import require_working_sandbox
from arena.store.reader import last_setup
from arena.text import timestamp

log = logging.getLogger(__name__)

MOST_UPLOADS, WINDOW_SECONDS = 5, 120
QUOTA_BYTES = 250 << 20  # for the versions of one bot, none of which is ever deleted, and its uploads that wait


class Uploads:
    def __init__(self, paths: LeaguePaths, max_megabytes: int) -> None:
        self._paths = paths
        self.max_megabytes = max_megabytes
        self.has_sandbox = _has_sandbox(paths)

    def why_closed(self) -> str | None:
        """In words for the public. A closed league isn't played either: a plain run would count other games."""
        if not self.has_sandbox:
            return "this machine can't sandbox bots"
        seed, last_run = read_tournament(self._paths).seed, last_setup(self._paths.results)
        if seed or (last_run and last_run.seed_source == "fixed"):
            return "the league has a fixed seed, so a bot could compute the dice"
        if last_run and not last_run.conditions.sandboxed:
            return "the league was last played without the sandbox"
        return None

    def why_refused(self, entry: Entry | None, time: str) -> str | None:
        """After the deadline the league plays on, but takes no uploads."""
        deadline = (entry and entry.deadline) or read_tournament(self._paths).deadline
        return (
            f"the deadline was {deadline.words}" if deadline and time >= timestamp(deadline.end) else self.why_closed()
        )

    def receive(self, person: Person, files: list[SentFile], moment: datetime.datetime) -> tuple[Upload, int]:
        """Returns it once it is safe on disk, with its moment of arrival; and how many were waiting before it."""
        time = timestamp(moment)
        with open_register(self._paths) as register:
            try:
                reason = self.why_refused(register.entry_of(person.id), time)
            except ArenaError:  # The organiser's mistake must not cost an upload. Its check will meet it, and wait.
                reason = None
            if reason:
                raise Forbidden(f"Uploads are closed: {reason}.")
            with register.transaction():
                entry = _entry_of(register, person)
                _require_a_turn(register, entry, moment)
                self._require_quota(register, entry)
                (ahead,) = register.column("SELECT count(*) FROM uploads WHERE verdict = 'waiting'")
                when = time[:-1].replace("T", " ")
                words = f"Your upload arrived at {when} UTC, and counts from then. It is stored for its check."
                upload = uploads.add(
                    register, entry.id, person.id, "site", Arrival(time, "at"), "waiting", words, files
                )
        log.info("Upload: %s arrived at %s.", entry.name, time)
        return upload, ahead

    def note_refusal(self, person: Person, reason: str, moment: datetime.datetime) -> Upload:
        """Of one that was not taken in, for the entrant's page."""
        with open_register(self._paths) as register, register.transaction():
            arrival = Arrival(timestamp(moment), "at")
            return uploads.add(register, _entry_of(register, person).id, person.id, "site", arrival, "refused", reason)

    def _require_quota(self, register: Register, entry: Entry) -> None:
        """The version that an upload replaces is kept too, so it counts."""
        kept = sum(register.folder.disk_used_by(version.place) for version in entry.versions if version.place)
        waiting = sum(each.size for each in register.uploads(f"entry = ? AND {uploads.IN_THE_QUEUE}", entry.id))
        if kept + waiting <= QUOTA_BYTES:
            return
        quota, retired = f"{QUOTA_BYTES >> 20} MB", self._paths.submitted / RETIRED
        log.warning(
            "Upload: %s has used its %s. To make room, move its old versions out of %s.", entry.name, quota, retired
        )
        raise Forbidden(
            f"Your bot's earlier versions fill the {quota} that the league keeps for each bot. "
            "Nothing has changed. Ask the organiser to make room, and then upload again."
        )


def _entry_of(register: Register, person: Person) -> Entry:
    if not (entry := register.entry_of(person.id)):
        raise Unauthorized("That token is no longer valid.")
    return entry


def _require_a_turn(register: Register, entry: Entry, moment: datetime.datetime) -> None:
    window = datetime.timedelta(seconds=WINDOW_SECONDS)
    # One that was turned away at the door has no size, and doesn't count.
    recent = register.uploads("entry = ? AND size > 0 AND arrived > ?", entry.id, timestamp(moment - window))
    if len(recent) >= MOST_UPLOADS:
        first = datetime.datetime.fromisoformat(recent[-MOST_UPLOADS].arrival.time)
        wait = math.ceil((first + window - moment).total_seconds())
        limit = f"A bot can be uploaded {MOST_UPLOADS} times in {WINDOW_SECONDS // 60} minutes."
        raise TooManyRequests(f"{limit} Try again in {wait} s.", retry_after=wait)


def _has_sandbox(paths: LeaguePaths) -> bool:
    try:
        require_private([], paths)
        require_working_sandbox()
    except SandboxUnavailable as error:
        log.warning("Bots can't be sandboxed here: %s. `arena doctor` says more. %s", error.reason, USE_THE_CONTAINER)
        return False
    return True
