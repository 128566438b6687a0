"""What erasing a person does to long work. Any of it may name them, so none of it is kept."""

from arena.errors import ArenaError
from arena.jobs import queue
from arena.jobs.tasks import AuditLeague, LongTask, TakeBackup
from arena.league import OpenLeague
from arena.operations.long_work import pieces


def require_no_long_reader(league: OpenLeague) -> None:
    """An audit or a backup that is being made has read the person, and would write them down again."""
    for kind in AuditLeague, TakeBackup:
        queue.remove_abandoned(league, kind)
        if queue.open_jobs(league.register, kind):
            raise ArenaError(f"the {kind.noun()} is under way; erase again when it has ended")


def forget_long_work(league: OpenLeague) -> None:
    """Remove every kept account, the backup that waits to be downloaded, and the downloads that are being sent."""
    queue.forget(league, queue.kept_jobs(league.register, LongTask))
    pieces.remove_all(league)
