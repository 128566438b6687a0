"""Notices when a decision changes a mark that a student can already read."""

import contextlib
from collections.abc import Iterator
from typing import TYPE_CHECKING

from arena.errors import ArenaError
from arena.events import Notice
from arena.league import OpenLeague

# Grading loads NumPy, which takes longer than most decisions. So it is imported only once feedback is released.
if TYPE_CHECKING:
    from arena.course.marks.grading import Grades

_MOVE_NO_MARK = ("comment", "rename")


@contextlib.contextmanager
def watching_released_marks(league: OpenLeague, command: str) -> Iterator[list[Notice]]:
    """Give a list that, afterwards, names those whose released marks were changed. Enter it outside a transaction."""
    notices: list[Notice] = []
    is_watched = command not in _MOVE_NO_MARK and _has_news_for_staff(league)
    before = _grades(league) if is_watched else None
    yield notices
    after = _grades(league) if before else None
    if before and after:
        from arena.course.marks import changes

        old = {person.id: basis for person, basis in changes.bases_of(before).items()}
        new = {person.id: basis for person, basis in changes.bases_of(after).items()}
        moved = {person for person, basis in new.items() if person not in old or changes.differ(old[person], basis)}
        notices += changes.notes_on_released_marks(after, only=moved)


def _has_news_for_staff(league: OpenLeague) -> bool:
    """Say whether feedback is released, and whoever acts may learn other people's marks."""
    if not league.paths.results.exists():
        return False
    everyone = league.ledger().everyone
    is_staff = isinstance(league.by, str) or everyone[league.by].is_staff
    return is_staff and any(person.feedback for person in everyone.values())


def _grades(league: OpenLeague) -> "Grades | None":
    from arena.operations import marking

    try:
        return marking.grades(league)
    except ArenaError:  # What stops the grading must not stop a decision, which may be the cure.
        return None
