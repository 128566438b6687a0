"""Works out the whole class's feedback, and records it: as released on the site, or as pages for files."""

import itertools
from collections.abc import Collection
from typing import NamedTuple

from arena.course.marks import changes
from arena.course.marks.feedback import Feedback, FeedbackWriter
from arena.course.marks.grades import Grade
from arena.course.marks.grading import Grades
from arena.course.remedies import HideTheReviewsCode, Invite, TakeBackFeedback, WriteFeedback
from arena.errors import ArenaError
from arena.events import Counted, Listener, Notice
from arena.league import OpenLeague
from arena.register.change import Change
from arena.register.ledger.facts import FeedbackFiled, FeedbackReleased, FeedbackTakenBack
from arena.register.ledger.ledger import Ledger
from arena.register.ledger.people import Person, names_of
from arena.text import plural, slug


class Page(NamedTuple):
    person: Person | None  # None for a bot that the tournament file lists
    file_name: str
    feedback: Feedback


def pages_for(
    league: OpenLeague, grades: Grades, rows: list[Grade], listener: Listener, *, with_code: bool, as_files: bool
) -> list[Page]:
    """Work out a page for each of these grades. That reviews each bot, which is slow for a whole class."""
    pages = []
    file_names: set[str] = set()
    with league.results() as (store, _):
        writer = FeedbackWriter(grades, league.ledger(), store, with_code=with_code)
        for grade in rows:
            file_name = _file_name(grade, file_names)
            file_names.add(file_name)
            pages.append(Page(grade.person, file_name, writer.feedback_for(grade, with_games=as_files)))
            listener(Counted("pages written", len(pages), len(rows)))
    return pages


def without_the_erased(change: Change, pages: list[Page]) -> list[Page]:
    """Leave out whoever was erased while the pages were worked out."""
    return [page for page in pages if page.person is None or not change.person(page.person.id).is_erased]


def readers_of(grades: Grades) -> list[Grade]:
    """List the grades that a release would give out, or refuse if there are none."""
    rows = [grade for grade in grades.rows if grade.person]
    if not rows:
        raise ArenaError("the league has no entrant who could sign in to read feedback.", WriteFeedback())
    return rows


def notes_on_a_release(grades: Grades, ledger: Ledger, *, with_code: bool) -> list[Notice]:
    """Say what the teacher should know of releasing these grades. The ledger is from before the release."""
    bases = changes.bases_of(grades)
    notes = changes.since_the_last_release(ledger, bases)
    if not with_code:
        sentence = "The page 'Your bot' has a review of its own, which may still show code."
        notes.append(Notice(sentence, (HideTheReviewsCode(),)))
    shut_out = [person for person in bases if not person.holds_a_token]
    if shut_out:
        notes.append(Notice(f"These have no token to sign in with: {names_of(shut_out)}.", (Invite(),)))
    return notes


def release(league: OpenLeague, grades: Grades, listener: Listener, *, with_code: bool) -> list[Notice]:
    """Let each student read their page when they sign in, in place of all that was released before."""
    pages = pages_for(league, grades, readers_of(grades), listener, with_code=with_code, as_files=False)
    bases = changes.bases_of(grades)
    notes = notes_on_a_release(grades, league.ledger(), with_code=with_code)
    with league.recording("grades") as change:
        take_back(change)
        for page in without_the_erased(change, pages):
            assert page.person
            fact = FeedbackReleased(person=page.person.id, basis=bases[page.person], with_code=with_code)
            change.add(fact, page.feedback)
    sentence = (
        f"Released feedback to {plural(len(pages), 'student')}, under 'Your bot' on the live site. "
        "It stays as it is until you release it again."
    )
    return [Notice(sentence, (TakeBackFeedback(),)), *notes]


def take_back(change: Change) -> int:
    """Take all released pages off the site. Returns how many people had one."""
    readers = sum(person.feedback is not None for person in change.ledger.everyone.values())
    if readers:
        change.add(FeedbackTakenBack())
    return readers


def keep_for_a_zip(league: OpenLeague, grades: Grades, listener: Listener, *, with_code: bool) -> list[Notice]:
    """Record a page for each student. The zip is made of them when it is fetched, so no file outlives an erasure."""
    pages = pages_for(league, grades, grades.rows, listener, with_code=with_code, as_files=True)
    with league.recording("grades") as change:
        earlier = filed_in_the_last_zip(change.ledger)
        number = earlier[0].zip + 1 if earlier else 1
        pages = without_the_erased(change, pages)
        for page in pages:
            person_id = page.person.id if page.person else None
            fact = FeedbackFiled(person=person_id, path=page.file_name, zip=number, with_code=with_code)
            change.add(fact, page.feedback)
    return [Notice(f"The zip of {plural(len(pages), 'page')} is ready. Each is for its student alone.")]


def filed_in_the_last_zip(ledger: Ledger) -> list[FeedbackFiled]:
    zipped = [fact for fact in ledger.facts if isinstance(fact, FeedbackFiled) and fact.zip]
    return [fact for fact in zipped if fact.zip == zipped[-1].zip]


def _file_name(grade: Grade, taken: Collection[str]) -> str:
    """Name a page after its student's id, which is what a course site files it under."""
    stem = slug((grade.id or grade.name).lower()[:100])
    numbered = (f"{stem}.{number}.html" for number in itertools.count(2))
    return next(name for name in itertools.chain([f"{stem}.html"], numbered) if name not in taken)
