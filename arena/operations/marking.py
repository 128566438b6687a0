"""Works out the grades, and fills a gradebook with them. Neither waits for a write lock, or needs a bot's file."""

from collections.abc import Sequence

from arena.course.marks.gradebook import FilledGradebook, fill_gradebook
from arena.course.marks.grading import Grades, compute_grades
from arena.course.people.finding import details_of
from arena.course.remedies import FinishTheImport
from arena.errors import ArenaError
from arena.events import Notice
from arena.jobs import queue
from arena.jobs.tasks import ImportDownload
from arena.league import OpenLeague


def grades(league: OpenLeague, beat: Sequence[str] = (), *, current: bool = False) -> Grades:
    """Grade the latest final, or else the league as it is. `beat` names more baselines than the marking scheme has."""
    with league.results() as (store, schedule):
        league.look_in_the_folder()
        store.labels = league.labels()
        found = compute_grades(league, store, schedule, beat, current=current)
    if queue.open_jobs(league.register, ImportDownload):
        return found.with_question(Notice("An import is unfinished, and may hold their work.", (FinishTheImport(),)))
    return found


def fill(
    league: OpenLeague, found: Grades, gradebook: bytes, file_name: str, column: str, encoding: str | None = None
) -> FilledGradebook:
    """Write the marks into a column of a course site's export."""
    if not found.scheme:
        example = "marks: {beat: {threshold: 10}}"
        raise ArenaError(f"a gradebook needs marks; add to {league.paths.file} a line such as {example}")
    marks = [(details_of(grade.person), grade.mark) for grade in found.rows if grade.person]
    return fill_gradebook(gradebook, file_name, column, marks, found.scheme.out_of, encoding)
