"""The workbench's page, and the routes by which its scripts keep the draft."""

from typing import Any

import flask
import msgspec
from flask import request
from werkzeug import Response
from werkzeug.exceptions import BadRequest

from arena.config.tournament import read_tournament
from arena.lab.tries.play import GAMES
from arena.register import drafts, tries
from arena.register.drafts import Draft
from arena.register.records import Entry, Person, Upload
from arena.register.register import Register
from arena.register.versions import program_of
from arena.text import now, printable
from arena.web.server.bench import sources
from arena.web.server.bench.rivals import USUAL_RIVAL, house_rivals
from arena.web.server.bench.try_routes import add_try_routes, require_workbench
from arena.web.server.bench.version_routes import LONGEST_NAME, add_version_routes, entry_of
from arena.web.server.live import LiveLeague
from arena.web.server.responses import links_from_here
from arena.web.server.sign_in import SignIn
from arena.web.site.pages import render


def add_bench_routes(app: flask.Flask, league: LiveLeague) -> None:
    sign_in = SignIn(league.owner_of)
    app.register_blueprint(flask.Blueprint("bench", __name__, static_folder="static", static_url_path="/bench"))
    add_try_routes(app, league, sign_in)
    add_version_routes(app, league, sign_in)

    def state(person: Person) -> dict[str, Any]:
        entry = entry_of(league, person)
        with league.register() as register:
            draft, names = drafts.draft_of(register, person.id), drafts.version_names(register, entry)
            last = _last_upload(register, entry)
            last_try = tries.where(register, "person = ? AND entry = ?", person.id, entry.id)[-1:]
        return {
            "draft": draft,
            "last_upload": last.id if last else 0,
            "last_upload_time": last and last.arrival.time,
            "last_upload_words": _in_words(last, entry, person) if last else "",
            "is_last_upload_own": bool(last and last.person == person.id),
            "closed": league.uploads.why_refused(entry, now()),
            "tries_left": league.tries.left_for(person),
            "last_try": f"tries/{last_try[0].address}" if last_try else None,
            "versions": [
                {
                    "number": each.number,
                    "name": names.get(each.number, ""),
                    "time": each.arrival.time,
                    "is_playing": each.is_playing,
                }
                for each in reversed(entry.versions)
            ],
        }

    @app.get("/bench.html")
    def workbench() -> str:
        require_workbench(league)
        view = league.view()
        shared = {"has_playoff": bool(view and view.bracket)}
        if not (person := sign_in.require() if request.authorization else sign_in.signed_in_as()):
            return render("bench_sign_in.html", league.name, links_from_here(), **shared)
        league.tries.warm_up()
        entry, start, note = entry_of(league, person), state(person), ""
        if not start["draft"]:
            with league.register() as register:
                start["draft"], note = _first_draft(register, entry, start["last_upload"])
        return render(
            "bench.html",
            league.name,
            links_from_here(),
            name=entry.name,
            start=msgspec.to_builtins(start | {"starters": sources.starters(), "proof": sign_in.form_proof()}),
            note=note,
            rivals=house_rivals(),
            usual_rival=USUAL_RIVAL,
            games=GAMES,
            quota=league.tries.quota,
            limits=read_tournament(league.paths).limits,
            longest_name=LONGEST_NAME,
            **shared,
        )

    @app.post("/bench.html")
    def sign_in_to_the_workbench() -> Response:
        sign_in.require()
        return sign_in.remember(flask.Response(status=303, headers={"Location": "bench.html"}))

    @app.get("/bench/state.json")
    def current_state() -> flask.Response:
        require_workbench(league)
        return flask.jsonify(msgspec.to_builtins(state(sign_in.require())))

    @app.post("/bench/draft.json")
    def save_draft() -> tuple[flask.Response, int]:
        require_workbench(league)
        person, draft = sign_in.require(), _draft_sent()
        with league.register() as register:
            kept = drafts.save(register, person.id, draft)
        if kept.files != draft.files:
            return flask.jsonify(draft=msgspec.to_builtins(kept)), 409
        return flask.jsonify(revision=kept.revision), 200


def _draft_sent() -> Draft:
    try:
        draft = msgspec.json.decode(request.files["draft"].read(), type=Draft)
    except (msgspec.DecodeError, UnicodeDecodeError):
        raise BadRequest("That is not a draft.") from None
    if not sources.fits_a_draft([len((file.path + file.text).encode()) for file in draft.files]):
        raise BadRequest(f"A draft can have at most {sources.MOST_FILES} files and {sources.MOST_KILOBYTES} KB.")
    return draft


def _first_draft(register: Register, entry: Entry, last_upload: int) -> tuple[Draft, str]:
    """The entered version, or else a starter and why."""
    program = program_of(register, entry.playing) if entry.playing else None
    if program and (files := sources.as_text(program)):
        return Draft(files, last_upload), ""
    note = "Your entered version is too large for the editor, or isn't all text, so this is the starter."
    return Draft([sources.starters()["Python"]], last_upload), note if program else ""


def _last_upload(register: Register, entry: Entry) -> Upload | None:
    return next(reversed(register.uploads("entry = ? AND verdict != 'refused'", entry.id)), None)


def _in_words(upload: Upload, entry: Entry, reader: Person) -> str:
    names = {each.id: each.name for each in entry.people} | {reader.id: "You"}
    who = names.get(upload.person or 0, "Somebody")
    version = entry.version_with(upload.hash)
    what = f"version {version.number}" if version else "a new version"
    return printable(f"{who} handed in {what}")
