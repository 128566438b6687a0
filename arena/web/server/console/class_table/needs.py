"""What needs the teacher now."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.config.deadline import Deadline
from arena.config.tournament import read_tournament
from arena.errors import ArenaError, ExamineTheMachine, TooFewBots
from arena.events import Notice
from arena.operations.progress import Student
from arena.register.change import now
from arena.text import duration
from arena.web.server.live import LiveLeague


class Countdown(NamedTuple):
    deadline: Deadline
    time_left: str | None  # None once it has passed
    seconds_valid: float  # after which the page fetches those words anew


class Questions(NamedTuple):
    students: int  # how many have one
    asked: list[Notice]  # A team's, or the whole class's, is here once.


def hold_ups(live: LiveLeague) -> list[Notice]:
    """Say why no games are played, if something is wrong. Waiting for entrants is nothing wrong."""
    try:
        read_tournament(live.paths)
    except ArenaError as mistake:
        return [_on_hold(f"the tournament file has a mistake, and its last good settings hold meanwhile: {mistake}")]
    why_closed = live.why_closed()
    if why_closed:
        remedies = () if live.has_sandbox else (ExamineTheMachine(),)
        return [Notice(f"No bots are taken and no games are played, because {why_closed}.", remedies)]
    failure = live.background.failure
    if failure and live.background.state == "stalled" and not isinstance(failure, TooFewBots):
        notice = _on_hold(f"the last run failed, and is tried again every minute: {failure}")
        return [Notice(notice.message, getattr(failure, "remedies", ()))]
    return []


def questions_of(students: Sequence[Student]) -> Questions:
    asked = {question.message: question for student in students for question in student.achievement.questions}
    return Questions(sum(bool(student.achievement.questions) for student in students), list(asked.values()))


def countdown_to(deadline: Deadline | None) -> Countdown | None:
    if deadline is None:
        return None
    seconds = (deadline.end - now()).total_seconds()
    if seconds <= 0:
        return Countdown(deadline, None, 0)
    words = duration(seconds) if seconds >= 90 else "about a minute"
    return Countdown(deadline, words, min(seconds, max(60, seconds / 100)))


def _on_hold(cause: str) -> Notice:
    ending = "" if cause.endswith((".", "?")) else "."
    return Notice(f"Play is on hold, because {cause}{ending}")
