"""One request by a teacher or an assistant, and the answer to one that acts."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from flask import request
from markupsafe import Markup
from werkzeug.exceptions import NotFound

from arena.course.people.finding import NobodyFits, Who, find
from arena.errors import ArenaError, Remedy
from arena.events import Notice
from arena.league import OpenLeague
from arena.operations.outcome import Outcome
from arena.register.ledger.people import Person
from arena.register.storage.files import SentFile
from arena.web.server.console.steps import Step, as_step
from arena.web.server.live import LiveLeague
from arena.web.server.responses import links_from_here
from arena.web.site.pages import render


class Download(NamedTuple):
    name: str
    data: bytes


class Answer(NamedTuple):
    """What came of an action. console.js shows it, and then brings the page up to date."""

    notices: Sequence[Notice] = ()
    html: str = ""  # from `Visit.fragment`. It follows the notices, in a dialog that stays until it is closed.
    accept: str | None = None  # If this is only a preview: the words on the button that sends the form again, for real.
    go_to: str | None = None  # a page to open next, from the top of the site
    download: Download | None = None  # a small file for the browser to save


class BadField(ArenaError):
    """A refusal that belongs beside one field of a form."""

    def __init__(self, field: str, message: str, *remedies: Remedy) -> None:
        super().__init__(message, *remedies)
        self.field = field


@contextlib.contextmanager
def about_field(name: str) -> Iterator[None]:
    """Show any refusal from inside this beside the named field."""
    try:
        yield
    except BadField:
        raise
    except ArenaError as error:
        raise BadField(name, str(error), *error.remedies) from error


@dataclass(frozen=True)
class Visit:
    live: LiveLeague
    league: OpenLeague  # Whatever it changes is done by `person`.
    person: Person
    proof: str
    last_fact: int  # of the register, when the request began

    @property
    def is_teacher(self) -> bool:
        return self.person.role == "teacher"

    @property
    def is_accepted(self) -> bool:
        """Whether the form comes a second time, after its preview was accepted."""
        return "accept" in request.form

    def render(self, template: str, **values: object) -> str:
        """Fill a template of `templates/console/`."""
        view = self.live.last_view()
        has_playoff = bool(view and view.bracket)
        links = links_from_here()
        return render(f"console/{template}", self.live.name, links, visit=self, has_playoff=has_playoff, **values)

    def fragment(self, template: str, **values: object) -> Markup:
        """Fill a template that is a part of a page, or of an answer."""
        return Markup(self.render(template, **values))

    def words_of(self, notice: Notice) -> str:
        """Give a notice's message as the console shows it, without the server's folders."""
        return self.live.paths.without_folders(notice.message)

    def steps_for(self, remedies: Sequence[Remedy]) -> list[Step]:
        """List the buttons and links for these remedies, without those that this person may not use."""
        steps = (as_step(remedy) for remedy in remedies)
        return [step for step in steps if step and (self.is_teacher or not step.needs_teacher)]

    def text(self, field: str) -> str:
        """Give what was typed into a field, or nothing."""
        return request.form.get(field, "").strip()

    def file(self, field: str) -> SentFile:
        """Give the file that was chosen in a field."""
        part = request.files.get(field)
        if not part or not part.filename:
            raise BadField(field, "choose a file first")
        return SentFile(part.filename, part.stream)

    def who(self) -> Who:
        """Say whom a form is about. A page gives a `student`'s number, and a remedy the text `who`."""
        return request.form.get("student", type=int) or self.text("who")

    def student(self, number: int) -> Person:
        """Find the person whom a page's address names. They may have turned out to be somebody else since."""
        try:
            return find(self.league.ledger(), number).one_person()
        except NobodyFits:
            raise NotFound("Nobody in the class has this page. They may have been erased.") from None

    def previewed(self, operation: Callable[[], Outcome], accept: str) -> Answer:
        """Say what an operation would do, and do it once that is accepted."""
        if self.is_accepted:
            return Answer(operation().notices)
        with self.league.preview():
            outcome = operation()
        return Answer(outcome.notices, accept=accept)
