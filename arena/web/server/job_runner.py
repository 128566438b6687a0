"""Does a served league's jobs in child processes, and logs how they end."""

import contextlib
import logging
from collections.abc import Callable
from functools import partial

from arena.config.paths import LeaguePaths
from arena.cores import available_cores
from arena.course.checking import CheckedWork
from arena.errors import Abandoned, ArenaError
from arena.jobs import queue
from arena.jobs.child import Children
from arena.jobs.runner import Ending, Runner
from arena.jobs.tasks import CheckHandIn, GiveFeedback, ImportDownload, Means, PlayTry, TakeBackup, Task
from arena.league import open_league
from arena.operations.long_work.doing import do_long_job
from arena.register.opening import has_register
from arena.register.storage.jobs import Job
from arena.register.storage.register import Head

log = logging.getLogger(__name__)


class JobRunner:
    def __init__(
        self,
        paths: LeaguePaths,
        *,
        is_open: Callable[[], bool],
        takes_tries: bool,
        on_entry: Callable[[], object],
        workers: int,
    ) -> None:
        """It runs no bot unless the league `is_open`. `on_entry` is called when a check has changed what plays.

        A final or a playoff is played on so many `workers`.
        """
        self._paths = paths
        self._is_open = is_open
        self._was_open = False
        self._takes_tries = takes_tries
        self._on_entry = on_entry
        self._failures: dict[int, int] = {}  # by job, also those that a full disk kept out of the register
        self._head: Head | None = None  # of the facts in which it last looked for checks that are due
        self.children = Children(paths)
        means = Means(cores=max(2, available_cores()))  # With one, a slow build would hold up the rest.
        self.runner = Runner(
            paths,
            self.children,
            means,
            on_ending=self._note_ending,
            takes=self._takes,
            long_doer=partial(do_long_job, workers=workers),
        )

    def wake(self) -> None:
        """Start on whatever is in the queue."""
        self._was_open = self._is_open()
        if has_register(self._paths):
            self.runner.wake(on_trouble=lambda error: log.error("Uploads and tries have to wait: %s", error))

    def start_afresh(self) -> None:
        """Try again at once all that had failed or been refused, since the settings or the machine may be others."""
        self._head = None
        if has_register(self._paths):
            with contextlib.suppress(ArenaError, OSError), open_league(self._paths) as league:
                queue.stop_waiting(league.register, league.register.jobs.open())
        self.follow_the_register()

    def follow_the_register(self) -> None:
        """Queue the checks that new facts have made due, such as those of an import that was killed, and start."""
        if has_register(self._paths):
            # The next run, or the next check, meets the same problem and logs it.
            with contextlib.suppress(ArenaError, OSError), open_league(self._paths) as league:
                head = league.register.head()
                if head != self._head:
                    queue.add_due_checks(league)
                    self._head = head
        self.wake()

    def wait_for(self, job: Job) -> None:
        """Return when a job has ended, has failed once, or can't be done here."""

        def is_over() -> bool:
            if job.id in self.runner.running():
                return False
            with open_league(self._paths) as league:
                latest = league.register.jobs.get(job.id)
            has_failed = job.id in self._failures or (latest is not None and latest.failures > 0)
            return latest is None or not latest.is_open or has_failed or not self._was_open

        self.runner.wait_until(is_over)

    def close(self) -> None:
        """Start no more jobs, and end those that are under way."""
        self.runner.stop()
        self.children.end_all()
        self.runner.wait_until(lambda: not self.runner.running())

    def _takes(self, _: Job, task: Task) -> bool:
        if isinstance(task, TakeBackup | GiveFeedback):  # These run no bot.
            return True
        return self._was_open and (self._takes_tries or not isinstance(task, PlayTry))

    def _note_ending(self, ending: Ending) -> None:
        """A failure's cause goes to the log alone, since it may name the organiser's files."""
        job, outcome, error, seconds_to_retry = ending
        self._failures.pop(job.id, None)
        traceback = None if isinstance(error, ArenaError | OSError) else error
        if isinstance(error, Abandoned):
            log.info("%s was stopped.", self._in_words(job))
        elif error and seconds_to_retry is not None:
            self._failures[job.id] = job.failures + 1
            message = "%s is kept, and is tried again in %d s: %s"
            log.error(message, self._in_words(job), seconds_to_retry, error, exc_info=traceback)
        elif error:
            log.error("%s failed: %s", self._in_words(job), error, exc_info=traceback)
        elif isinstance(outcome, CheckedWork):
            step = outcome.check.step_failed if outcome.check else None
            log.info("Upload: %s%s", outcome.message, f" It failed at: {step}." if step else "")
            if outcome.result in ("joined", "replaced"):
                self._on_entry()
        elif outcome is not None and not isinstance(queue.task_of(job), PlayTry):
            origin = ", which a command had left unfinished," if job.by == "organiser" else ""
            log.info("%s%s is done.", self._in_words(job), origin)
            if isinstance(queue.task_of(job), ImportDownload):
                self.follow_the_register()

    def _in_words(self, job: Job) -> str:
        task = queue.task_of(job)
        if not isinstance(task, CheckHandIn):
            return f"The {task.__struct_config__.tag}"
        with contextlib.suppress(ArenaError, OSError, KeyError), open_league(self._paths) as league:
            ledger = league.ledger()
            return f"Upload: that of {ledger.entry_of(ledger.hand_ins[task.hand_in]).name}"
        return "Upload: that of an entrant"
