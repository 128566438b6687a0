"""Gives students their feedback: in a file for each, in a zip of those files, or on the live site."""

import io
import zipfile
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from arena.course.marks import changes, handing_back
from arena.course.marks.feedback import Feedback, FeedbackWriter, GameSet, StoredFeedback
from arena.course.marks.grades import Grade
from arena.course.marks.grading import Grades
from arena.course.remedies import WriteFeedback
from arena.errors import ArenaError
from arena.events import Event, Listener, Notice
from arena.files import write_whole
from arena.jobs.tasks import GiveFeedback, ReleaseToTheClass
from arena.league import OpenLeague
from arena.operations import marking
from arena.operations.outcome import Outcome
from arena.register.attachments import attachment_of
from arena.register.ledger.facts import Commented, FeedbackFiled, FeedbackReleased
from arena.register.ledger.ledger import Ledger
from arena.register.ledger.people import Person
from arena.text import listing, plural

RenderFile = Callable[[StoredFeedback, Ledger], str]  # It makes a whole page, with the bots' names of that ledger.


class GivenOut(NamedTuple):
    """A release, or a zip."""

    time: datetime
    pages: int
    final: int | None  # None for the league as it stood
    with_code: bool
    outdated: list[Notice]  # what has changed since


def write_feedback(league: OpenLeague, grades: Grades, folder: Path, render: RenderFile, *, with_code: bool) -> Outcome:
    """Write a page for each student. The register notes where, so that erasing somebody reaches the pages too."""
    if folder.resolve().is_relative_to((league.paths.results / "site").resolve()):
        raise ArenaError(f"{folder} is part of the public site, and feedback is private; choose another folder")
    pages = handing_back.pages_for(league, grades, grades.rows, _ignore, with_code=with_code, as_files=True)
    if not league.is_preview:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    outcome = Outcome()
    root_inode = league.paths.root.stat().st_ino
    with league.recording("grades") as change:
        pages = handing_back.without_the_erased(change, pages)
        for page in pages:
            person_id = page.person.id if page.person else None
            path = league.paths.from_root(folder / page.file_name)
            fact = FeedbackFiled(person=person_id, path=path, root_inode=root_inode, with_code=with_code)
            outcome.facts.append(change.add(fact, page.feedback))
    if not league.is_preview:
        for page in pages:
            write_page(folder / page.file_name, render(page.feedback, change.ledger))
    outcome.say(f"Wrote {plural(len(pages), 'page')} in {folder}. Each is for its student alone.")
    return outcome


def write_page(path: Path, page: str) -> None:
    write_whole(path, _as_bytes(page), mode=0o600)


def preview_feedback(league: OpenLeague, grades: Grades, person: Person, *, with_code: bool) -> Feedback | None:
    """Work out the page that a release would give somebody, if they get a grade."""
    rows = _grades_of(person, grades)
    pages = handing_back.pages_for(league, grades, rows, _ignore, with_code=with_code, as_files=False)
    return pages[0].feedback if pages else None


def preview_game_sets(league: OpenLeague, grades: Grades, person: Person) -> list[GameSet]:
    """Find the games behind the figures of that page, without the wait for its review."""
    rows = _grades_of(person, grades)
    with league.results() as (store, _):
        writer = FeedbackWriter(grades, league.ledger(), store, with_code=False)
        return writer.game_sets_for(rows[0]) if rows else []


def preview_release(grades: Grades, *, with_code: bool) -> list[Notice]:
    """Say what a release would do, without working out any page."""
    rows = handing_back.readers_of(grades)
    summary = (
        f"{plural(len(rows), 'student')} will be able to read their feedback from {grades.source_in_words}, "
        f"{'with' if with_code else 'without'} the review's code."
    )
    if any(person.feedback for person in grades.ledger.everyone.values()):
        summary += " It replaces all that is released now."
    notices = [Notice(summary)]
    unmarked = [grade.name for grade in rows if grades.scheme and grade.mark is None]
    if unmarked:
        notices.append(Notice(f"These have no mark yet, and their pages will say so: {listing(unmarked)}."))
    return notices + handing_back.notes_on_a_release(grades, grades.ledger, with_code=with_code)


def release_feedback(league: OpenLeague, grades: Grades, *, with_code: bool) -> Outcome:
    """Let each student read their page when they sign in, in place of all that was released before."""
    return Outcome(notices=handing_back.release(league, grades, _ignore, with_code=with_code))


def give_as_ordered(league: OpenLeague, task: GiveFeedback, listener: Listener) -> list[Notice]:
    """Do a server's job: release the feedback, or keep it for a zip."""
    grades = marking.grades(league, current=task.final is None, final=task.final)
    if isinstance(task, ReleaseToTheClass):
        return handing_back.release(league, grades, listener, with_code=task.with_code)
    return handing_back.keep_for_a_zip(league, grades, listener, with_code=task.with_code)


def take_back_feedback(league: OpenLeague) -> Outcome:
    """Take the released pages off the site."""
    outcome = Outcome()
    with league.recording("grades") as change:
        readers = handing_back.take_back(change)
        outcome.facts = list(change.added)
    if not readers:
        outcome.say("No feedback was released.")
    elif league.is_preview:
        outcome.say(f"{plural(readers, 'student')} will no longer be able to read their feedback on the site.")
    else:
        outcome.say(f"Took back the feedback of {plural(readers, 'student')}.")
    return outcome


def was_last_given_with_code(ledger: Ledger, *, default: bool) -> bool:
    """Say whether the latest feedback had the review's code, so that the next doesn't give it away by oversight."""
    given = [fact for fact in ledger.facts if isinstance(fact, FeedbackReleased | FeedbackFiled)]
    return given[-1].with_code if given else default


def what_is_released(league: OpenLeague, grades: Grades | None) -> GivenOut | None:
    """Describe the release that students can read now. Given grades, also say whose pages differ from those."""
    ledger = league.ledger()
    releases = [person.feedback for person in ledger.everyone.values() if person.feedback]
    if not releases:
        return None
    last = max(releases, key=lambda release: release.id)
    outdated = []
    if grades:
        outdated += changes.notes_on_released_marks(grades)
        left_out = [grade.name for grade in grades.rows if grade.person and not grade.person.released]
        if left_out:
            outdated.append(Notice(f"Nothing is released to {listing(left_out)}."))
    if _has_a_comment_after(ledger, last.id):
        outdated.append(Notice("A comment has changed since the release."))
    return GivenOut(last.time, len(releases), last.basis.final, last.with_code, outdated)


def last_zip(league: OpenLeague, grades: Grades | None) -> GivenOut | None:
    """Describe the zip that can be fetched. Given grades, also say whose pages differ from those."""
    ledger = league.ledger()
    pages = _zipped_pages(league, ledger)
    if not pages:
        return None
    marks = {fact.person: (page.mark, page.out_of) for fact, page in pages}
    bases = changes.bases_of(grades) if grades else {}
    others = [person.name for person, basis in bases.items() if marks.get(person.id) != (basis.mark, basis.out_of)]
    last_fact, last_page = pages[-1]
    outdated = []
    if others:
        outdated.append(Notice(f"It doesn't have the present mark of {listing(others)}."))
    if _has_a_comment_after(ledger, last_fact.id):
        outdated.append(Notice("A comment has changed since it was made."))
    return GivenOut(last_fact.time, len(pages), last_page.final, last_fact.with_code, outdated)


def zip_of_feedback(league: OpenLeague, render: RenderFile) -> bytes:
    """Pack the pages that were last kept for a zip. They are the files that `write_feedback` would have written."""
    ledger = league.ledger()
    pages = _zipped_pages(league, ledger)
    if not pages:
        raise ArenaError("no zip of feedback has been made yet.", WriteFeedback())
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for fact, page in pages:
            archive.writestr(fact.path, _as_bytes(render(page, ledger)))
    return packed.getvalue()


def _grades_of(person: Person, grades: Grades) -> list[Grade]:
    return [grade for grade in grades.rows if grade.person and grade.person.id == person.id]


def _zipped_pages(league: OpenLeague, ledger: Ledger) -> list[tuple[FeedbackFiled, Feedback]]:
    pages = []
    for fact in handing_back.filed_in_the_last_zip(ledger):
        page = league.register.attachments.get(attachment_of(fact.id), Feedback)
        if page:  # Its student may have been erased since the ledger was read.
            pages.append((fact, page))
    return pages


def _has_a_comment_after(ledger: Ledger, fact_id: int) -> bool:
    return any(isinstance(fact, Commented) and fact.id > fact_id for fact in ledger.facts)


def _as_bytes(page: str) -> bytes:
    return page.encode(errors="backslashreplace")


def _ignore(_: Event) -> None:
    pass
