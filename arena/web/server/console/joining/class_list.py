"""Takes a class list, and shows what it would change before it does."""

from arena.course.people.class_list import ClassList, read_class_list
from arena.course.people.remedies import NameEncoding
from arena.course.people.spreadsheet import ENCODINGS, MAX_SHEET_BYTES
from arena.errors import ArenaError
from arena.operations import people
from arena.web.server.console.routing import Console
from arena.web.server.console.steps import as_step
from arena.web.server.console.visit import Answer, BadField, Visit

_ROWS_SHOWN = 5


def add_routes(console: Console) -> None:
    @console.action("/console/joining/class-list", role="teacher", megabytes=(MAX_SHEET_BYTES >> 20) + 1)
    def take_the_class_list(visit: Visit) -> Answer:
        class_list = _read(visit)
        answer = visit.previewed(lambda: people.sync(visit.league, class_list.rows, in_brief=True), "Accept the list")
        if visit.is_accepted:
            return answer
        as_read = visit.fragment(
            "joining_class_list.html",
            rows=sorted(class_list.rows, key=lambda row: row.name.isascii())[:_ROWS_SHOWN],  # Accents go wrong first.
            count=len(class_list.rows),
            may_be_misread=any(NameEncoding() in note.remedies for note in class_list.notes),
        )
        return answer._replace(notices=[*class_list.notes, *answer.notices], html=as_read)


def _read(visit: Visit) -> ClassList:
    file = visit.file("list")
    encoding = visit.text("encoding") or None
    if encoding and encoding not in ENCODINGS:
        raise BadField("encoding", "choose one of these encodings")
    try:
        return read_class_list(file.read(), file.name, encoding)
    except ArenaError as error:
        if NameEncoding() in error.remedies:
            raise BadField("encoding", f"{error}. Or choose its encoding here") from error
        raise BadField("list", str(error), *error.remedies) from error


@as_step.register
def _name_encoding(_: NameEncoding) -> None:
    """The file has to come again, so each form that takes a sheet offers the choice itself, and no button can."""
