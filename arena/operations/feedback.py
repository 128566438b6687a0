"""Gives students their feedback: in a file for each, or on the live site."""

import itertools
from collections.abc import Callable
from pathlib import Path

from arena.course.marks import changes
from arena.course.marks.feedback import FeedbackWriter, StoredFeedback
from arena.course.marks.grades import Grade
from arena.course.marks.grading import Grades
from arena.course.remedies import HideTheReviewsCode, Invite, TakeBackFeedback, WriteFeedback
from arena.errors import ArenaError
from arena.files import write_whole
from arena.league import OpenLeague
from arena.operations.outcome import Outcome
from arena.register.change import Change
from arena.register.ledger.facts import FeedbackFiled, FeedbackReleased, FeedbackTakenBack
from arena.register.ledger.ledger import Ledger
from arena.register.ledger.people import Person, names_of
from arena.text import plural, slug

RenderFile = Callable[[StoredFeedback, Ledger], str]  # It makes a whole page, with the bots' names of that ledger.


def write_feedback(league: OpenLeague, grades: Grades, folder: Path, render: RenderFile, *, with_code: bool) -> Outcome:
    """Write a page for each student. The register notes where, so that erasing somebody reaches the pages too."""
    if folder.resolve().is_relative_to((league.paths.results / "site").resolve()):
        raise ArenaError(f"{folder} is part of the public site, and feedback is private; choose another folder")
    pages = {}
    with league.results() as (store, _):
        writer = FeedbackWriter(grades, league.ledger(), store, with_code=with_code)
        for grade in grades.rows:
            path = folder / _file_name(grade, is_taken=lambda name: folder / name in pages)
            pages[path] = grade.person, writer.feedback_for(grade, with_games=True)
    if not league.is_preview:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    outcome = Outcome()
    root_inode = league.paths.root.stat().st_ino
    with league.recording("grades") as change:
        pages = {path: page for path, page in pages.items() if not _has_been_erased(change, page[0])}
        for path, (person, feedback) in pages.items():
            fact = FeedbackFiled(
                person=person.id if person else None, path=league.paths.from_root(path), root_inode=root_inode
            )
            outcome.facts.append(change.add(fact, feedback))
    if not league.is_preview:
        for path, (_, feedback) in pages.items():
            write_page(path, render(feedback, change.ledger))
    outcome.say(f"Wrote {plural(len(pages), 'page')} in {folder}. Each is for its student alone.")
    return outcome


def write_page(path: Path, page: str) -> None:
    write_whole(path, page.encode(errors="backslashreplace"), mode=0o600)


def release_feedback(league: OpenLeague, grades: Grades, *, with_code: bool) -> Outcome:
    """Let each student read their page when they sign in, in place of all that was released before."""
    with league.results() as (store, _):
        writer = FeedbackWriter(grades, league.ledger(), store, with_code=with_code)
        pages = {grade.person: writer.feedback_for(grade) for grade in grades.rows if grade.person}
    if not pages:
        raise ArenaError("the league has no entrant who could sign in to read feedback.", WriteFeedback())
    outcome = Outcome()
    bases = changes.bases_of(grades)
    changed = changes.since_the_last_release(league.ledger(), bases)
    with league.recording("grades") as change:
        _take_back(change)
        for person, feedback in pages.items():
            if not _has_been_erased(change, person):
                change.add(FeedbackReleased(person=person.id, basis=bases[person]), feedback)
        outcome.facts = list(change.added)
    outcome.say(
        f"Released feedback to {plural(len(pages), 'student')}, under 'Your bot' on the live site. "
        "It stays as it is until you release it again.",
        TakeBackFeedback(),
    )
    outcome.notices += changed
    if not with_code:
        outcome.say("That page has a review of its own, which may still show code.", HideTheReviewsCode())
    shut_out = [person for person in pages if not person.holds_a_token]
    if shut_out:
        outcome.say(f"These have no token to sign in with: {names_of(shut_out)}.", Invite())
    return outcome


def take_back_feedback(league: OpenLeague) -> Outcome:
    """Take the released pages off the site."""
    outcome = Outcome()
    with league.recording("grades") as change:
        readers = _take_back(change)
        outcome.facts = list(change.added)
    outcome.say(f"Took back the feedback of {plural(readers, 'student')}." if readers else "No feedback was released.")
    return outcome


def _take_back(change: Change) -> int:
    """Returns how many had it."""
    readers = sum(person.feedback is not None for person in change.ledger.everyone.values())
    if readers:
        change.add(FeedbackTakenBack())
    return readers


def _has_been_erased(change: Change, person: Person | None) -> bool:
    """That may have happened while the pages were worked out."""
    return person is not None and change.person(person.id).is_erased


def _file_name(grade: Grade, is_taken: Callable[[str], bool]) -> str:
    """Name a page after its student's id, which is what a course site files it under."""
    stem = slug((grade.id or grade.name).lower()[:100])
    numbered = (f"{stem}.{number}.html" for number in itertools.count(2))
    return next(name for name in itertools.chain([f"{stem}.html"], numbered) if not is_taken(name))
