"""Works out the grades. That waits for no write lock, and needs no bot's file."""

from collections.abc import Sequence

from arena.course.marks import changes
from arena.course.marks.grading import Grades, compute_grades
from arena.course.marks.memory import Memory
from arena.course.remedies import FinishTheImport
from arena.events import Notice
from arena.jobs import queue
from arena.jobs.tasks import ImportDownload
from arena.league import OpenLeague
from arena.register.ledger.people import Person
from arena.store.reader import has_results


def grades(
    league: OpenLeague,
    beat: Sequence[str] = (),
    *,
    current: bool = False,
    final: int | None = None,
    only: Person | None = None,
    memory: Memory | None = None,
) -> Grades:
    """Grade a final, by default the latest, or else the league. `beat` names more baselines than the scheme has."""
    with league.results() as (store, schedule):
        league.look_in_the_folder()
        store.labels = league.labels()
        found = compute_grades(league, store, schedule, beat, current=current, final=final, only=only, memory=memory)
    if queue.open_jobs(league.register, ImportDownload):
        return found.with_question(Notice("An import is unfinished, and may hold their work.", (FinishTheImport(),)))
    return found


def finished_finals(league: OpenLeague) -> list[int]:
    """List the numbers of the finals that can be graded, the latest first."""
    if not has_results(league.paths.results):
        return []
    with league.results() as (store, _):
        return sorted({final.number for final in store.finals() if final.result}, reverse=True)


def changes_since_given_out(found: Grades) -> list[Notice]:
    """Say whose marks differ from the last gradebook's, and from the last release's."""
    bases = changes.bases_of(found)
    of_the_release = changes.notes_on_released_marks(found) or changes.since_the_last_release(found.ledger, bases)
    return [*changes.since_the_last_export(found.ledger, bases), *of_the_release]
