"""Where a page's marks come from: the latest final, an earlier one, or the league as it stands."""

import re
from collections.abc import Callable
from typing import NamedTuple

from flask import request
from werkzeug.exceptions import NotFound

from arena.contests.remedies import FinishTheFinal
from arena.course.marks.grading import Grades
from arena.course.people.remedies import PlayTheFinalFirst
from arena.course.remedies import GradeTheLeague
from arena.errors import ArenaError
from arena.events import Notice
from arena.jobs.tasks import PlayFinal
from arena.operations import marking
from arena.operations.long_work import ordering
from arena.operations.long_work.imports import notes_on_credits
from arena.store.reader import NotRunYet
from arena.web.server.console.routing import as_notice
from arena.web.server.console.visit import Visit

LATEST = "latest"
LEAGUE = "league"


class Source(NamedTuple):
    key: str  # in addresses and forms: `LATEST`, `LEAGUE` or a final's number

    @property
    def is_the_league(self) -> bool:
        return self.key == LEAGUE

    @property
    def final(self) -> int | None:
        return int(self.key) if self.key.isdecimal() else None

    def grades(self, visit: Visit) -> Grades:
        return marking.grades(visit.league, current=self.is_the_league, final=self.final)


def source_named(key: str) -> Source:
    if key not in (LATEST, LEAGUE) and not re.fullmatch(r"[1-9][0-9]{0,5}", key):
        raise NotFound("Marks come from a final or from the league, and this address names neither.")
    return Source(key)


def source_asked_for() -> Source:
    """Read `of` from the address or the form."""
    return source_named(request.values.get("of") or LATEST)


def render_with_grades(
    visit: Visit, template: str, more_values: Callable[[Grades], dict[str, object]], **values: object
) -> str:
    """Fill a page that extends `marks_base.html`. If the grades can't be had or are refused, it says why instead."""
    source = source_asked_for()
    values |= {"source": source, "finals": [], "grades": None, "obstacle": None}
    try:
        values["finals"] = marking.finished_finals(visit.league)
        grades = source.grades(visit)
        values |= more_values(grades)
        values["grades"] = grades
        notes = _beyond_the_source(grades.notes)
        if ordering.standing_of(visit.league, PlayFinal).under_way:
            notes = _while_a_final_plays(notes)
        values["notes"] = notes + notes_on_credits(visit.league.ledger())
    except NotRunYet:
        pass  # With neither grades nor an obstacle, the page says that no games have been played.
    except ArenaError as error:
        values["obstacle"] = as_notice(error)
    return visit.render(template, **values)


def _beyond_the_source(notes: list[Notice]) -> list[Notice]:
    """Leave out the note that names the final and offers the league, since the page has a line for that."""
    return [note for note in notes if GradeTheLeague() not in note.remedies]


def _while_a_final_plays(notes: list[Notice]) -> list[Notice]:
    """Say that a final is under way, in place of the offer to go on with it, which suggests that it has stopped."""
    under_way = Notice("A final is under way, and doesn't count until it has finished.", (PlayTheFinalFirst(),))
    return [under_way, *(note for note in notes if FinishTheFinal() not in note.remedies)]
