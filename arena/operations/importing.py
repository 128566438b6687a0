"""Takes a whole class's work from a course site's download."""

import contextlib
import secrets
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from arena.course.downloads.download import open_download
from arena.course.downloads.outcomes import ImportReport, report_on_import
from arena.course.downloads.recording import RecordedDownload, record_download
from arena.course.downloads.times import Undated
from arena.course.people.details import Details
from arena.course.remedies import ImportLate
from arena.errors import ArenaError
from arena.events import Listener
from arena.files import creating, remove, remove_abandoned_drafts
from arena.intake.preparation import prepare_play
from arena.intake.reading.member import portable
from arena.jobs import queue
from arena.jobs.checks import finish_checks
from arena.jobs.tasks import ImportDownload, Means, folder_of
from arena.league import OpenLeague
from arena.operations.released_marks import watching_released_marks
from arena.register.storage.files import SentFile
from arena.text import printable

_LONGEST_NAME = 60  # letters, of up to four bytes each


class ImportRequest(NamedTuple):
    download: Path | SentFile  # a folder or an archive
    class_list: Sequence[Details] = ()
    leave_out: str | None = None  # the name of a file in it that is no submission
    credits: Sequence[tuple[str, str]] = ()  # each a submission's name or id, and whose work it is
    undated: Undated = "unknown"  # After the deadline, the organiser must say how work of unknown time counts.


def import_download(league: OpenLeague, request: ImportRequest, means: Means, listener: Listener) -> ImportReport:
    """Record every hand-in of a download, and then check those that are new. A preview checks nothing."""
    require_a_word_on_lateness(league, request.undated)
    prepare_play([], league.tournament, sandboxed=means.sandboxed)  # What would stop every check is said once.
    with watching_released_marks(league, "import") as moved_marks:
        report = _import(league, request, means, listener)
    report.warnings += moved_marks
    return report


def require_a_word_on_lateness(league: OpenLeague, undated: Undated) -> None:
    """After the deadline, refuse an import that doesn't say how work of unknown time counts."""
    deadline = league.tournament.deadline
    if deadline and deadline.has_passed and undated == "unknown":
        raise ArenaError(f"the deadline was {deadline.words}.", ImportLate())


def place_for_a_copy(league: OpenLeague, sent_as: str) -> Path:
    """Choose where a download that was sent is put, so that its job finds it again after a kill."""
    return _folder_of_copies(league) / secrets.token_hex(8) / plain_file_name(sent_as)


def _import(league: OpenLeague, request: ImportRequest, means: Means, listener: Listener) -> ImportReport:
    if league.is_preview:
        return report_on_import(league, _record_in_a_preview(league, request, listener), problems={})
    recorded = _record(league, request, means, listener)
    # Not sooner: until an import has succeeded, one that was cut short must go on holding the marks back.
    forget_abandoned_imports(league)
    hand_ins = {hand_in for submission in recorded.submissions for hand_in in submission.hand_ins}
    problems = finish_checks(league, means, listener, only=hand_ins)
    return report_on_import(league, recorded, problems)


def forget_abandoned_imports(league: OpenLeague) -> None:
    """Remove the imports that nobody is doing, and the copies of downloads that no import needs."""
    queue.remove_abandoned(league, ImportDownload)
    _remove_unneeded_copies(league)


def _record(league: OpenLeague, request: ImportRequest, means: Means, listener: Listener) -> RecordedDownload:
    download = request.download
    if isinstance(download, SentFile):
        source = place_for_a_copy(league, download.name)
    else:
        source = download
        _refuse_before_making_results(league, source, request.leave_out)
    task = ImportDownload(
        source=league.paths.from_root(source),
        class_list=tuple(request.class_list),
        leave_out=request.leave_out,
        credits=tuple(request.credits),
        undated=request.undated,
        shown_as=source.name if isinstance(download, SentFile) else None,
    )
    claim = queue.add_claimed(league, task)
    if isinstance(download, SentFile):
        try:
            _copy(download, source)
        except BaseException:
            claim.give_up()
            raise
    try:
        recorded = queue.do_claimed(league, claim, means, listener)
    finally:
        with contextlib.suppress(ArenaError, OSError):  # The next import tries again.
            _remove_unneeded_copies(league)
    assert isinstance(recorded, RecordedDownload)
    return recorded


def _record_in_a_preview(league: OpenLeague, request: ImportRequest, listener: Listener) -> RecordedDownload:
    """Do without a job, which would leave files among the results."""
    with contextlib.ExitStack() as stack:
        if isinstance(request.download, SentFile):
            shown_as = plain_file_name(request.download.name)
            source = Path(stack.enter_context(tempfile.TemporaryDirectory()), shown_as)
            _copy(request.download, source)
        else:
            source = request.download
            shown_as = str(source)
        submissions = stack.enter_context(open_download(source, league.paths, request.leave_out, shown_as))
        return record_download(
            league, submissions, request.class_list, request.credits, undated=request.undated, listener=listener
        )


def _refuse_before_making_results(league: OpenLeague, source: Path, leave_out: str | None) -> None:
    """Refuse what is no download while that leaves no trace. A job needs a register to be queued in."""
    if not league.paths.results.exists():
        with open_download(source, league.paths, leave_out):
            pass


def _folder_of_copies(league: OpenLeague) -> Path:
    return folder_of(league.paths) / "downloads"


def plain_file_name(sent_as: str) -> str:
    """Make the name under which a file was sent fit to be that of a file here."""
    name = printable(PurePosixPath(portable(sent_as)).name)
    return name[-_LONGEST_NAME:].lstrip(".") or "download.zip"


def _copy(download: SentFile, path: Path) -> None:
    download.content.seek(0)
    with creating(path) as [place], place.open("wb") as file:
        shutil.copyfileobj(download.content, file)


def _remove_unneeded_copies(league: OpenLeague) -> None:
    # A copy is made after its job. So with the copies listed first, none of a job that is just starting is taken.
    copies = list(_folder_of_copies(league).glob("[!.]*"))
    tasks = [queue.task_of(job) for job in league.register.jobs.open()]
    needed = {league.paths.at(task.source).parent.name for task in tasks if isinstance(task, ImportDownload)}
    for copy in copies:
        if copy.name not in needed:
            remove(copy)
    remove_abandoned_drafts(_folder_of_copies(league))
