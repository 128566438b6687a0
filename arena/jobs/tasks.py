"""What each kind of job does. These shapes are stored."""

import errno
import hashlib
import math
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Literal, NamedTuple, Self

from msgspec import Struct
from msgspec.structs import replace

from arena.config.paths import LeaguePaths
from arena.course.people.details import Details
from arena.errors import ArenaError, HostError, MachineNotReady, NotABot
from arena.events import Built, Listener
from arena.lab.tries.result import TryResult
from arena.league import OpenLeague
from arena.register.storage.jobs import Job

# A task imports its machinery when it is performed, so that the server and a quick command load none of it.
if TYPE_CHECKING:
    from arena.audit.audit import Audit
    from arena.contests.final.play import FinalOutcome
    from arena.contests.playoff.play import PlayoffOutcome
    from arena.course.checking import CheckedWork
    from arena.course.downloads.recording import RecordedDownload

OUT_OF_ORDER = "The league has a problem, which is not your bot's. The organiser's log says what."


def folder_of(paths: LeaguePaths) -> Path:
    """Give the folder for jobs' locks, and for files that are too large for the register."""
    return paths.results / ".jobs"


class Means(NamedTuple):
    """What whoever does a job allows it. That is never stored, so a server can't be made to leave the sandbox."""

    sandboxed: bool = True
    cores: int = 1
    stop_at: float | None = None  # by time.monotonic(), for work that can go on later


class TookTooLong(ArenaError):
    def __init__(self, seconds: float) -> None:
        super().__init__(f"it was stopped after {seconds:.0f} s")
        self.seconds = seconds


class Task(Struct, frozen=True, tag_field="kind"):
    turn: ClassVar[int] = 2  # Jobs with a lower one go first.
    seconds_on_a_core: ClassVar[float] = 0  # after its build. Then it drags on, and gives its core to the next.
    most_dragging: ClassVar[int] = 1
    most_seconds: ClassVar[float] = math.inf  # after its build, which has limits of its own

    def perform(self, league: OpenLeague, job: Job, means: Means, listener: Listener) -> object:
        raise NotImplementedError

    def is_tried_again(self, error: Exception) -> bool:
        """Whether the job stays in the queue after this failure."""
        return False

    def note_failure(self, league: OpenLeague, error: Exception) -> object:
        """Record a failure for those who wait. Returns the job's outcome, if it ends with that."""
        return None

    def keeps_files(self) -> bool:
        """Whether the files that came with the job stay with its outcome."""
        return False

    def files_read(self, league: OpenLeague) -> list[Path]:
        """List what it reads outside the register. Copies in the queue's own folder go when the job ends."""
        return []


class LongTask(Task, frozen=True):
    """Work for the whole league, of which one of a kind is done at a time. A server keeps an account of it."""

    @classmethod
    def noun(cls) -> str:
        return str(cls.__struct_config__.tag)

    def as_of_now(self, league: OpenLeague) -> Self:
        """Note what it must know of the league in order to tell, after a kill, how far it had come."""
        return self

    def asks_the_same_as(self, other: Task) -> bool:
        return self == other

    def files_made(self, league: OpenLeague, job: Job) -> list[Path]:
        """List the files that are a part of its outcome, and go with its account."""
        return []


class CheckHandIn(Task, frozen=True, tag="check"):
    hand_in: int

    turn = 0
    seconds_on_a_core = 3.0  # A sound bot's check is over by then.
    most_dragging = 8

    def perform(self, league: OpenLeague, job: Job, means: Means, listener: Listener) -> "CheckedWork | None":
        from arena.course.checking import check_hand_in

        return check_hand_in(league, self.hand_in, sandboxed=means.sandboxed, listener=listener)

    def is_tried_again(self, error: Exception) -> bool:
        return True  # Whatever it is, it says nothing of the bot.

    def note_failure(self, league: OpenLeague, error: Exception) -> None:
        from arena.course.checking import note_unchecked

        note_unchecked(league, self.hand_in, error)


class PlayTry(Task, frozen=True, tag="try"):
    """The draft's files are kept with the job."""

    against: str
    number: int = 0  # among its person's tries
    keeps_code: bool = False  # also once it has been played
    adds_to: str = ""  # the address of a try, if this job only plays more games of that one

    turn = 1
    seconds_on_a_core = 6.0
    most_dragging = 4  # More bots that think would slow each other beyond their time.
    most_seconds = 120.0

    def perform(self, league: OpenLeague, job: Job, means: Means, listener: Listener) -> TryResult:
        from arena.jobs.trying import do_try

        try:
            return do_try(league, job, means.cores, on_built=lambda: listener(Built()))
        except NotABot as refusal:
            return TryResult(f"{refusal}.", status=400)
        except MachineNotReady as error:
            return TryResult(error.for_entrant, status=422)

    def keeps_files(self) -> bool:
        return self.keeps_code

    def note_failure(self, league: OpenLeague, error: Exception) -> TryResult:
        if isinstance(error, TookTooLong):
            stopped = f"The try was stopped after {error.seconds:.0f} s."
            return TryResult(f"{stopped} Your bot hangs, or is too slow to be tried here.", status=422)
        return TryResult(OUT_OF_ORDER, status=503)  # The cause may name the organiser's files.


class ImportDownload(LongTask, frozen=True, tag="import"):
    source: str  # a folder or an archive, from the league's root
    class_list: tuple[Details, ...] = ()
    leave_out: str | None = None
    credits: tuple[tuple[str, str], ...] = ()
    undated: Literal["late", "on_time", "unknown"] = "unknown"
    shown_as: str | None = None  # the name under which it was sent, if `source` is a copy

    def perform(self, league: OpenLeague, job: Job, means: Means, listener: Listener) -> "RecordedDownload":
        from arena.course.downloads.download import open_download
        from arena.course.downloads.recording import record_download

        source = league.paths.at(self.source)
        with open_download(source, league.paths, self.leave_out, self.shown_as) as submissions:
            return record_download(
                league, submissions, self.class_list, self.credits, undated=self.undated, listener=listener
            )

    def is_tried_again(self, error: Exception) -> bool:
        return is_the_machines_fault(error)  # While it is in the queue, nobody is marked as having no work.

    def files_read(self, league: OpenLeague) -> list[Path]:
        return [league.paths.at(self.source)]


class AuditLeague(LongTask, frozen=True, tag="audit"):
    """A file that is kept with the job is one more bot that the class was given."""

    starters: tuple[tuple[str, str], ...] = ()  # the name and the kept program of each bot that the class was given

    def perform(self, league: OpenLeague, job: Job, means: Means, listener: Listener) -> "Audit":
        from arena.audit.audit import audit_league
        from arena.course.marks.grading import listed_now
        from arena.intake.bots import Bot
        from arena.intake.reading.caps import FOR_AN_UPLOAD, capped
        from arena.intake.reading.snapshot import program_from_files

        programs = [(name, league.register.files.program(content_hash)) for name, content_hash in self.starters]
        handed_out = [Bot(name, program, name) for name, program in programs if program]
        for file in league.register.jobs.files_of(job):
            with capped(FOR_AN_UPLOAD, file.path):
                handed_out.append(Bot(file.path, program_from_files([file], file.path), file.path))
        with league.results() as (store, schedule):
            listed, _ = listed_now(league, league.ledger(), schedule)
            house_names = [bot.name for bot in listed if bot.is_house]
            return audit_league(
                league.tournament,
                store,
                schedule,
                handed_out,
                house_names=house_names,
                sandboxed=means.sandboxed,
                report=listener,
            )


class PlayFinal(LongTask, frozen=True, tag="final"):
    new: bool = False
    only: tuple[str, ...] = ()
    beat: tuple[str, ...] = ()
    finals_before: str | None = None  # Once the finals are others, the new one has been drawn.

    def as_of_now(self, league: OpenLeague) -> Self:
        return replace(self, finals_before=_state_of_the_finals(league)) if self.new else self

    def asks_the_same_as(self, other: Task) -> bool:
        return isinstance(other, PlayFinal) and replace(self, finals_before=other.finals_before) == other

    def perform(self, league: OpenLeague, job: Job, means: Means, listener: Listener) -> "FinalOutcome":
        from arena.contests.final.play import FinalRequest, play_final
        from arena.course.final import field_of_final, latecomers, leavers_among, timely_versions_to_play

        request = FinalRequest(
            field=lambda: field_of_final(league, self.beat, listener),
            new=self.new and self.finals_before in (None, _state_of_the_finals(league)),
            latecomers=latecomers(league, self.only),
            timely_versions=lambda: timely_versions_to_play(league),
            leavers=lambda bots: leavers_among(league, bots),
            jobs=means.cores,
            sandboxed=means.sandboxed,
            stop_at=means.stop_at,
        )
        return play_final(league, request, listener)


class PlayPlayoff(LongTask, frozen=True, tag="playoff"):
    """Unless it is `new`, it goes on with the latest."""

    new: bool = False
    top: int | None = None
    without: tuple[str, ...] = ()
    playoffs_before: int = 0  # Once there are more, the new one has been drawn.

    def as_of_now(self, league: OpenLeague) -> Self:
        return replace(self, playoffs_before=_count_playoffs(league))

    def asks_the_same_as(self, other: Task) -> bool:
        return isinstance(other, PlayPlayoff) and replace(self, playoffs_before=other.playoffs_before) == other

    def perform(self, league: OpenLeague, job: Job, means: Means, listener: Listener) -> "PlayoffOutcome":
        from arena.contests.playoff.play import play_playoff
        from arena.store.playoffs import PlayoffRequest

        request = PlayoffRequest()
        if self.new and _count_playoffs(league) == self.playoffs_before:
            request = PlayoffRequest(top=self.top, without=self.without, new=True)
        return play_playoff(league, request, listener, jobs=means.cores, sandboxed=means.sandboxed)


class TakeBackup(LongTask, frozen=True, tag="backup"):
    """Only a server is asked for this, and it does it with the operation that a command calls directly."""

    def archive(self, league: OpenLeague, job: Job) -> Path:
        return folder_of(league.paths) / f"backup-{job.id}" / "backup.zip"

    def files_made(self, league: OpenLeague, job: Job) -> list[Path]:
        return [self.archive(league, job).parent]


class GiveFeedback(LongTask, frozen=True):
    """Works out every student's feedback. Only a server is asked for this, since a command waits for it instead."""

    final: int | None  # None for the league as it stands
    with_code: bool


class ReleaseToTheClass(GiveFeedback, frozen=True, tag="release"):
    pass


class ZipTheFeedback(GiveFeedback, frozen=True, tag="zip"):
    pass


AnyTask = (
    CheckHandIn
    | PlayTry
    | ImportDownload
    | AuditLeague
    | PlayFinal
    | PlayPlayoff
    | TakeBackup
    | ReleaseToTheClass
    | ZipTheFeedback
)


def _state_of_the_finals(league: OpenLeague) -> str:
    """Give a text that is another once a final has been drawn or finished. It doesn't give the seed away."""
    from arena.store.reader import Store, has_results

    finals = []
    if has_results(league.paths.results):
        with Store(league.paths.results) as store:
            finals = [(final.schedule.conditions.seed, final.result is not None) for final in store.finals()]
    return hashlib.sha256(ascii(finals).encode()).hexdigest()


def _count_playoffs(league: OpenLeague) -> int:
    with league.results() as (store, _):
        return len(store.playoffs())


def is_the_machines_fault(error: Exception) -> bool:
    """Whether a failure is such as a full disk, which would strike the next job too."""
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)
    return isinstance(error, HostError)
