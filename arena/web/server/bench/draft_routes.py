"""The routes by which the workbench's scripts save the draft, set one aside, and have it back."""

import flask
import msgspec
from flask import request
from werkzeug.exceptions import BadRequest

from arena.operations.entrant import own_work
from arena.register.drafts import Draft, Reason
from arena.web.server.bench import sources
from arena.web.server.bench.try_routes import require_workbench
from arena.web.server.live import LiveLeague
from arena.web.server.sign_in import SignIn


def add_draft_routes(app: flask.Flask, live: LiveLeague, sign_in: SignIn) -> None:

    @app.post("/bench/draft.json")
    def save_draft() -> tuple[flask.Response, int]:
        require_workbench(live)
        person = sign_in.require()
        draft = _draft_sent()
        with live.open(by=person.id) as league:
            kept = own_work.save_draft(league, live.author_id(person, sign_in.token()), draft)
        if kept.files != draft.files:
            return flask.jsonify(draft=msgspec.to_builtins(kept)), 409
        return flask.jsonify(revision=kept.revision), 200

    @app.post("/bench/earlier.json")
    def set_a_draft_aside() -> flask.Response:
        require_workbench(live)
        person = sign_in.require()
        draft = _draft_sent()
        reason: Reason = "closed" if request.form.get("reason") == "closed" else "replaced"
        with live.open(by=person.id) as league:
            own_work.set_draft_aside(league, live.author_id(person, sign_in.token()), draft, reason)
        return flask.jsonify(ok=True)

    @app.get("/bench/earlier/<draft_id>.json")
    def earlier_draft(draft_id: str) -> flask.Response:
        person = sign_in.require()
        with live.open() as league:
            found = own_work.earlier_draft(league, live.author_id(person, sign_in.token()), draft_id)
        return flask.jsonify(files=msgspec.to_builtins(found.files))


def _draft_sent() -> Draft:
    try:
        draft = msgspec.json.decode(request.files["draft"].read(), type=Draft)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise BadRequest("That is not a draft.") from None
    if not sources.fits_a_draft([len((file.path + file.text).encode()) for file in draft.files]):
        raise BadRequest(f"A draft can have at most {sources.MOST_FILES} files and {sources.MOST_KILOBYTES} KB.")
    return draft
