"""Does a long job for a server, in its child process, and gives the account that is kept."""

from arena.events import Event, Listener, Notice
from arena.files import remove
from arena.jobs import queue
from arena.jobs.accounts import Account, account_of_success
from arena.jobs.tasks import AuditLeague, GiveFeedback, ImportDownload, Means, PlayFinal, PlayPlayoff, TakeBackup
from arena.league import OpenLeague
from arena.operations import feedback, playing
from arena.operations.backup import back_up
from arena.operations.long_work.findings import findings_of
from arena.operations.long_work.imports import fit_to_keep
from arena.operations.released_marks import watching_released_marks
from arena.register.storage.jobs import Job


def do_long_job(league: OpenLeague, job: Job, means: Means, listener: Listener, *, workers: int) -> Account:
    """A final or a playoff is played on so many `workers`."""
    notices: list[Notice] = []

    def listen(event: Event) -> None:
        if isinstance(event, Notice):
            notices.append(event)
        listener(event)

    result = _result_of(league, job, means._replace(cores=workers), listen)
    return account_of_success(result, notices)


def _result_of(league: OpenLeague, job: Job, means: Means, listener: Listener) -> object:
    task = queue.task_of(job)
    match task:
        case ImportDownload():
            with watching_released_marks(league, "import") as moved_marks:
                recorded = task.perform(league, job, means, listener)
            for notice in *recorded.notes, *moved_marks:
                listener(notice)
            return fit_to_keep(recorded)
        case AuditLeague():
            return findings_of(task.perform(league, job, means, listener))
        case PlayFinal():
            playing.get_ready_for_a_final(league, means, listener)
            with watching_released_marks(league, "final") as moved_marks:
                task.perform(league, job, means, listener)
            for notice in moved_marks:
                listener(notice)
        case PlayPlayoff():
            task.perform(league, job, means, listener)
        case GiveFeedback():
            for notice in feedback.give_as_ordered(league, task, listener):
                listener(notice)
        case TakeBackup():
            archive = task.archive(league, job)
            remove(archive.parent)  # A process that was killed may have come this far.
            return back_up(league, archive, listener)
    return None  # What came of the others is among the results, or in the ledger.
