"""Says whose marks have changed since they were last given out, in a gradebook or as feedback, and why."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import TypeVar

from arena.course.marks.grades import Grade
from arena.course.marks.grading import Grades
from arena.course.remedies import ReleaseFeedback
from arena.events import Notice
from arena.register.ledger.facts import FeedbackReleased, MarkBasis, MarkExported
from arena.register.ledger.ledger import Ledger
from arena.register.ledger.people import Person
from arena.text import listing, plural

GivenOut = TypeVar("GivenOut", MarkExported, FeedbackReleased)
Bases = Mapping[Person, MarkBasis]

_NEW_STATUS = {
    "unrated": "their work has not played yet",
    "refused": "their work was refused",
    "missing": "no work of theirs plays",
}
_POINTS_FOR = {"beat": "beating baselines", "rank": "rank", "sound": "playing without faults"}


def bases_of(grades: Grades) -> dict[Person, MarkBasis]:
    """Give each person's mark, with what it rests on."""
    return {grade.person: _basis_of(grade, grades) for grade in grades.rows if grade.person}


def given_out(ledger: Ledger, kind: type[GivenOut]) -> dict[int, list[GivenOut]]:
    """List the exports or the releases by each person's id, the oldest first, also those from before a tie."""
    found = defaultdict(list)
    for fact in ledger.facts:
        if isinstance(fact, kind):
            for owner in ledger.owners_of(fact.person):
                found[owner.id].append(fact)
    return dict(found)


def since_the_last_export(ledger: Ledger, bases: Bases) -> list[Notice]:
    """Name each mark that differs from the last gradebook's. The first export has nothing to say."""
    last = {person: exports[-1].basis for person, exports in given_out(ledger, MarkExported).items()}
    return _since_the_last("export", last, bases)


def since_the_last_release(ledger: Ledger, bases: Bases) -> list[Notice]:
    """Name each mark that differs from the last release's, even if that was taken back."""
    last = {person: releases[-1].basis for person, releases in given_out(ledger, FeedbackReleased).items()}
    return _since_the_last("release", last, bases)


def notes_on_released_marks(grades: Grades, only: Collection[int] | None = None) -> list[Notice]:
    """Name those whose page on the site has another mark than theirs. `only` are the ids of the people to look at."""
    lines = []
    for grade in grades.rows:
        person = grade.person
        if person is None or person.released is None or (only is not None and person.id not in only):
            continue
        old = person.released.basis
        new = _basis_of(grade, grades)
        # A look at the league, or at an earlier final, doesn't outdate a final's feedback.
        if differ(old, new) and (new.final or 0) >= (old.final or 0):
            lines.append(_line(person, old, new))
    if not lines:
        return []
    heading = f"The released feedback of {plural(len(lines), 'student')} no longer has their mark:"
    return [Notice("\n".join([heading, *lines]), (ReleaseFeedback(),))]


def differ(old: MarkBasis, new: MarkBasis) -> bool:
    """Say whether the mark is another, whatever it rests on."""
    return old.mark != new.mark or (new.mark is not None and old.out_of != new.out_of)


def _basis_of(grade: Grade, grades: Grades) -> MarkBasis:
    points: dict[str, float] = defaultdict(float)
    for part in grade.computed.parts if grade.computed else ():
        points[part.kind] = round(points[part.kind] + part.points, 2)
    return MarkBasis(
        mark=grade.mark,
        out_of=grades.scheme.out_of if grades.scheme else None,
        status=grade.status,
        version=grade.version.number if grade.version else None,
        digest=grade.version.digest if grade.version else None,
        days_late=grade.days_late,
        final=grades.final.number if grades.final else None,
        is_the_teachers=grade.override is not None,
        is_held_back=grade.mark is None and bool(grade.questions),
        points=tuple(points.items()),
    )


def _since_the_last(occasion: str, last: Mapping[int, MarkBasis], bases: Bases) -> list[Notice]:
    if not last:
        return []
    lines = []
    for person, new in bases.items():
        if person.id not in last:
            lines.append(f"  {person}: {_mark_in_words(new)}, and was in no earlier {occasion}.")
        elif differ(last[person.id], new):
            lines.append(_line(person, last[person.id], new))
    if not lines:
        return [Notice(f"No mark has changed since the last {occasion}.")]
    return [Notice("\n".join([f"Changed since the last {occasion}:", *lines]))]


def _line(person: Person, old: MarkBasis, new: MarkBasis) -> str:
    reasons = list(_reasons(old, new)) or ["the marking scheme has changed"]
    return f"  {person}: from {_mark_in_words(old)} to {_mark_in_words(new)}, because {listing(reasons)}."


def _mark_in_words(basis: MarkBasis) -> str:
    return "no mark" if basis.mark is None else f"{basis.mark:g}"


def _reasons(old: MarkBasis, new: MarkBasis) -> Iterator[str]:
    if old.mark is not None and new.out_of and old.out_of != new.out_of:
        yield f"the marks are now out of {new.out_of:g}"
    if new.is_the_teachers:
        if not old.is_the_teachers:
            yield "the teacher gave a mark of their own"
        elif old.mark != new.mark:
            yield "the teacher changed their own mark"
    elif new.is_held_back:
        yield "a question holds it back"
    elif old.is_the_teachers:
        yield "the teacher's own mark was taken back"
    elif old.status is None:
        yield "of a change since the page was written, by a release of Arena that didn't keep its grounds"
    else:
        if old.is_held_back:
            yield "their question was settled"
        yield from list(_changes_to_the_work(old, new)) or _changes_to_the_points(old, new)


def _changes_to_the_work(old: MarkBasis, new: MarkBasis) -> Iterator[str]:
    if new.digest and new.digest != old.digest:
        yield f"version {new.version} now counts" if new.version != old.version else "another bot now counts"
    if new.status != old.status and new.status in _NEW_STATUS:
        yield _NEW_STATUS[new.status]
    elif old.status == "unrated" and new.status == "rated":
        yield "their work has now played"
    if new.digest and new.days_late != old.days_late:
        yield f"it is now {plural(new.days_late, 'day')} late" if new.days_late else "it is now on time"
    if new.digest and new.final != old.final:
        yield f"it now rests on final {new.final}" if new.final else "it now rests on the league as it stands"


def _changes_to_the_points(old: MarkBasis, new: MarkBasis) -> Iterator[str]:
    """The same work gets other points when the games, the class or the scheme change."""
    before = dict(old.points)
    after = dict(new.points)
    for kind, words in _POINTS_FOR.items():
        if before.get(kind, 0) != after.get(kind, 0):
            yield f"its points for {words} went from {before.get(kind, 0):g} to {after.get(kind, 0):g}"
