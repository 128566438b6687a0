"""The page that fills a course site's gradebook. The browser keeps the file, and sends it with each question."""

import hashlib
from dataclasses import dataclass, field

from arena.course.marks.grading import Grades
from arena.course.people.remedies import ChooseColumn, ExportAgain, FillFromTheLeague, NameEncoding, OverwriteCells
from arena.course.people.spreadsheet import ENCODINGS, MAX_SHEET_BYTES
from arena.errors import ArenaError
from arena.events import Notice
from arena.operations import gradebooks
from arena.operations.gradebooks import Export, FillRequest
from arena.web.server.console.marks.source import LEAGUE, render_with_grades, source_asked_for
from arena.web.server.console.routing import Console, as_notice
from arena.web.server.console.steps import Step, as_step
from arena.web.server.console.visit import Answer, BadField, Download, Visit

_MEGABYTES = (MAX_SHEET_BYTES >> 20) + 1  # with room for the rest of the form
_HAVE_A_CONTROL = (ChooseColumn, NameEncoding, OverwriteCells)


@dataclass
class _Draft:
    """How far a gradebook can be filled with what has been chosen so far."""

    request: FillRequest
    columns: list[str] = field(default_factory=list)
    export: Export | None = None
    notes: list[Notice] = field(default_factory=list)  # the export's, or else why there is none

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(self.export.data).hexdigest() if self.export else ""

    def offers(self, kind: type) -> bool:
        return any(isinstance(remedy, kind) for note in self.notes for remedy in note.remedies)


def add_routes(console: Console) -> None:
    @console.page("/console/gradebook.html", role="teacher")
    def show_gradebook(visit: Visit) -> str:
        return render_with_grades(visit, "gradebook.html", _full_mark)

    @console.action("/console/gradebook/preview", role="teacher", megabytes=_MEGABYTES)
    def preview(visit: Visit) -> Answer:
        return Answer(html=_show(visit, _draft(visit)))

    @console.action("/console/gradebook/fill", role="teacher", megabytes=_MEGABYTES)
    def fill(visit: Visit) -> Answer:
        draft = _draft(visit)
        if draft.export is None or draft.fingerprint != visit.text("previewed"):
            raise ArenaError("nothing was saved, since it would differ from what you saw. Look at it again, and save")
        gradebooks.record_export(visit.league, draft.export)
        name = _name_when_filled(draft.request.file_name)
        saved = Notice(f"Your browser has been given {name}. Upload it to your course site.")
        return Answer([saved], download=Download(name, draft.export.data))


def _full_mark(grades: Grades) -> dict[str, object]:
    return {"out_of": gradebooks.marks_out_of(grades, current=source_asked_for().is_the_league)}


def _draft(visit: Visit) -> _Draft:
    draft = _Draft(_request(visit))
    asked = draft.request
    try:
        draft.columns = gradebooks.columns_of(asked.gradebook, asked.file_name, asked.encoding)
    except ArenaError as error:
        draft.notes = [as_notice(error)]
        if not draft.offers(NameEncoding):
            raise BadField("gradebook", str(error), *error.remedies) from error
        return draft

    if len(draft.columns) == 1:
        draft.request = asked._replace(column=draft.columns[0])
    if draft.request.column in draft.columns:
        try:
            draft.export = gradebooks.fill(visit.league, source_asked_for().grades(visit), draft.request)
            draft.notes = draft.export.notes
        except ArenaError as error:  # Another column may do, so the list stays in view.
            draft.notes = [as_notice(error)]
    return draft


def _request(visit: Visit) -> FillRequest:
    sent = visit.file("gradebook")
    encoding = visit.text("encoding") or None
    if encoding and encoding not in ENCODINGS:
        raise BadField("encoding", "choose an encoding from the list")
    return FillRequest(
        gradebook=sent.content.read(MAX_SHEET_BYTES + 1),
        file_name=sent.name,
        column=visit.text("column"),
        encoding=encoding,
        overwrite=bool(visit.text("overwrite")),
        current=source_asked_for().is_the_league,
    )


def _show(visit: Visit, draft: _Draft) -> str:
    return visit.fragment(
        "gradebook_preview.html",
        draft=draft,
        notes=[_without_steps_that_have_a_control(note) for note in draft.notes],
        encodings=ENCODINGS if draft.request.encoding or draft.offers(NameEncoding) else {},
        may_overwrite=draft.request.overwrite or draft.offers(OverwriteCells),
    )


def _without_steps_that_have_a_control(note: Notice) -> Notice:
    remedies = [remedy for remedy in note.remedies if not isinstance(remedy, _HAVE_A_CONTROL)]
    return Notice(note.message, tuple(remedies))


def _name_when_filled(file_name: str) -> str:
    """Keep the ending, by which a site tells the kind of file."""
    stem, dot, ending = file_name.rpartition(".")
    return f"{stem}-filled.{ending}" if dot else f"{file_name}-filled.csv"


@as_step.register
def _fill_from_the_league(_: FillFromTheLeague) -> Step:
    return Step("Fill it from the league as it stands", f"console/gradebook.html?of={LEAGUE}")


@as_step.register
def _export_again(_: ExportAgain) -> Step:
    return Step("How to export it again", "console/gradebook.html#sites")


@as_step.register
def _choose_column(_: ChooseColumn) -> Step:
    return Step("Choose the column", "console/gradebook.html#column")


@as_step.register
def _overwrite_cells(_: OverwriteCells) -> Step:
    return Step("Replace them too", "console/gradebook.html#overwrite")
