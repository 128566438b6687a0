"""Works out the grades. That waits for no write lock, and needs no bot's file."""

from collections.abc import Sequence

from arena.course.marks.grading import Grades, compute_grades
from arena.course.remedies import FinishTheImport
from arena.events import Notice
from arena.jobs import queue
from arena.jobs.tasks import ImportDownload
from arena.league import OpenLeague


def grades(league: OpenLeague, beat: Sequence[str] = (), *, current: bool = False, final: int | None = None) -> Grades:
    """Grade a final, by default the latest, or else the league. `beat` names more baselines than the scheme has."""
    with league.results() as (store, schedule):
        league.look_in_the_folder()
        store.labels = league.labels()
        found = compute_grades(league, store, schedule, beat, current=current, final=final)
    if queue.open_jobs(league.register, ImportDownload):
        return found.with_question(Notice("An import is unfinished, and may hold their work.", (FinishTheImport(),)))
    return found
