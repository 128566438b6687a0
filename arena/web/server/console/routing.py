"""The two kinds of route that the console has, and who may use each.

Every route under `/console` is added through `Console`, which is what checks the asker's role and the form's proof.
"""

import base64
import contextlib
import itertools
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import flask
from flask import request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import Forbidden

from arena.errors import ArenaError, HostError
from arena.events import Notice
from arena.operations.conflicts import ChangedMeanwhile
from arena.operations.staff import StaffRole
from arena.register.ledger.facts import Described, Dropped, Placed, Renamed, Tied
from arena.web.server.console.latest_marks import LatestMarks
from arena.web.server.console.visit import Answer, BadField, Visit
from arena.web.server.live import LiveLeague
from arena.web.server.sign_in import SignIn

Page = TypeVar("Page", bound=Callable[..., ResponseReturnValue])
Action = TypeVar("Action", bound=Callable[..., Answer])

_MOST_FIELDS = 5000  # A form may have a box to tick for each student.


class Console:
    def __init__(self, app: flask.Flask, live: LiveLeague) -> None:
        self.live = live
        self.latest_marks = LatestMarks(live)
        self._app = app
        self._sign_in = SignIn(live.owner_of)

    def page(self, path: str, *, role: StaffRole) -> Callable[[Page], Page]:
        """Add a GET route for those with this role or more. Its function takes a `Visit`, and the path's variables."""

        def add(show: Page) -> Page:
            def route(**variables: Any) -> ResponseReturnValue:
                with self._visit(role) as visit:
                    try:
                        return show(visit, **variables)
                    except (ArenaError, OSError) as error:  # Staff may read the cause, which a visitor may not.
                        return visit.render("failed.html", notice=as_notice(error)), 503

            self._app.add_url_rule(path, f"console GET {path}", route)
            return show

        return add

    def action(self, path: str, *, role: StaffRole, megabytes: int = 1) -> Callable[[Action], Action]:
        """Add a POST route, for a form of up to so many megabytes. Its function returns an `Answer`, or raises."""

        def add(act: Action) -> Action:
            def route(**variables: Any) -> ResponseReturnValue:
                request.max_content_length = megabytes << 20
                request.max_form_parts = _MOST_FIELDS
                with self._visit(role) as visit:
                    visit.league.last_fact_seen = request.form.get("seen", type=int)
                    try:
                        answer = act(visit, **variables)
                    except (ArenaError, OSError) as error:
                        return _refusal(visit, error)
                    if _may_have_hidden_a_name(visit):
                        self.live.background.wake()  # It takes the name out of the tables and the static site.
                    return _as_json(visit, answer)

            self._app.add_url_rule(path, f"console POST {path}", route, methods=["POST"])
            return act

        return add

    @contextlib.contextmanager
    def _visit(self, role: StaffRole) -> Iterator[Visit]:
        person = self._sign_in.require_anybody()
        if not person.is_staff:
            raise Forbidden("The console is for teachers and assistants, and you are signed in as an entrant.")
        if role == "teacher" and person.role != "teacher":
            raise Forbidden("Only a teacher can do this, and you are signed in as an assistant.")
        with self.live.open(by=person.id) as league:
            yield Visit(self.live, league, person, self._sign_in.form_proof(), league.register.head().last_fact)


def _may_have_hidden_a_name(visit: Visit) -> bool:
    """Say whether the action has added a fact after which a bot's old name may have to leave the public pages."""
    newest_first = reversed(visit.league.ledger().facts)
    added = itertools.takewhile(lambda fact: fact.id > visit.last_fact, newest_first)
    return any(isinstance(fact, Described | Dropped | Placed | Renamed | Tied) for fact in added)


def _as_json(visit: Visit, answer: Answer) -> dict[str, object]:
    download = None
    if answer.download:
        download = {"name": answer.download.name, "base64": base64.b64encode(answer.download.data).decode()}
    return {
        "ok": True,
        "message": "\n".join(map(visit.words_of, answer.notices)),
        "html": visit.render("answer.html", answer=answer).strip(),
        "needs_dialog": bool(answer.html or answer.accept),
        "accept": answer.accept,
        "go_to": answer.go_to,
        "download": download,
    }


def _refusal(visit: Visit, error: ArenaError | OSError) -> tuple[dict[str, object], int]:
    cause = error.__cause__ if isinstance(error, BadField) and error.__cause__ else error
    notice = as_notice(error)
    refusal: dict[str, object] = {
        "ok": False,
        "message": visit.words_of(notice),
        "html": visit.render("answer.html", answer=Answer([notice])).strip(),
        "field": error.field if isinstance(error, BadField) else None,
    }
    if isinstance(cause, ChangedMeanwhile):  # Now that they have been told, the same form may come again.
        return refusal | {"seen": visit.league.register.head().last_fact}, 409
    return refusal, 503 if isinstance(cause, HostError | OSError) else 400


def as_notice(error: ArenaError | OSError) -> Notice:
    """Make a sentence of an error, whose words are written to follow `Error:`."""
    message = str(error)
    if isinstance(error, OSError):
        message = f"the league's machine failed: {error.strerror or error}"
    first_word = message.partition(" ")[0]
    if first_word.isalpha():  # Anything else, such as a file's name, keeps its spelling.
        message = message[0].upper() + message[1:]
    if not message.endswith((".", "?", "!")):
        message += "."
    return Notice(message, getattr(error, "remedies", ()))
