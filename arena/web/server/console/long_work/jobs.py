"""What the pages of all long jobs share: how a job stands, and the actions that stop it and put it away."""

from collections.abc import Sequence
from typing import NamedTuple

from flask import request

from arena.errors import ArenaError
from arena.events import Notice
from arena.jobs.progress import Progress
from arena.jobs.tasks import LongTask
from arena.operations.long_work import ordering
from arena.operations.long_work.ordering import Order
from arena.text import duration
from arena.web.server.console.routing import Console, as_notice
from arena.web.server.console.visit import Answer, Visit


class JobView(NamedTuple):
    """All that `job.html` shows of one kind of job."""

    noun: str
    under_way: Order | None
    progress: Progress | None  # if this server is doing it
    is_a_commands: bool  # Then only that command can stop it.
    setback: Order | None
    done: Order | None
    why_closed: str | None  # The server runs no bot, so the job can't be started.

    @property
    def time_left(self) -> str | None:
        if self.progress is None or self.progress.seconds_left is None:
            return None
        return duration(max(1.0, self.progress.seconds_left))

    @staticmethod
    def as_sentence(notice: Notice) -> Notice:
        """Mend a cause, whose words are written to follow `Error:`."""
        return as_notice(ArenaError(notice.message, *notice.remedies))

    @staticmethod
    def needs_attention(notice: Notice) -> bool:
        return bool(notice.remedies) or notice.message.startswith("Warning")


def view_of(visit: Visit, kind: type[LongTask]) -> JobView:
    under_way, setback, done = ordering.standing_of(visit.league, kind)
    progress = visit.live.jobs.runner.progress_of(under_way.job) if under_way else None
    is_a_commands = under_way is not None and _is_a_commands(visit, under_way)
    return JobView(kind.noun(), under_way, progress, is_a_commands, setback, done, visit.live.why_closed())


def require_a_server_that_plays(visit: Visit) -> None:
    reason = visit.live.why_closed()
    if reason:
        raise ArenaError(f"this server runs no bots, since {reason}")


def started(visit: Visit, kind: type[LongTask], notices: Sequence[Notice]) -> Answer:
    """Set the server to work, and lead to the page that shows the job."""
    visit.live.jobs.wake()
    return Answer(notices, go_to=f"console/{kind.noun()}.html")


def add_job_actions(console: Console, kind: type[LongTask]) -> None:
    @console.action(f"/console/{kind.noun()}/stop", role="teacher")
    def stop(visit: Visit) -> Answer:
        under_way = ordering.standing_of(visit.league, kind).under_way
        if under_way and _is_a_commands(visit, under_way):
            raise ArenaError("the organiser is doing this on the league's machine, and only they can stop it")
        notices = ordering.stop(visit.league, kind, request.form.get("job", 0, type=int))
        visit.live.jobs.wake()
        return Answer(notices)

    @console.action(f"/console/{kind.noun()}/dismiss", role="teacher")
    def dismiss(visit: Visit) -> Answer:
        ordering.dismiss(visit.league, kind, request.form.get("job", 0, type=int))
        return Answer()


def _is_a_commands(visit: Visit, order: Order) -> bool:
    return order.job.by == "organiser" and visit.live.jobs.runner.is_done_elsewhere(order.job)
