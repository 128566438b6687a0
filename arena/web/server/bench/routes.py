"""The workbench's page, and the routes by which its scripts keep the draft."""

from typing import Any

import flask
import msgspec
from flask import request
from werkzeug import Response
from werkzeug.exceptions import BadRequest

from arena.lab.tries.play import GAMES
from arena.league import OpenLeague
from arena.operations.entrant import own_work, tries
from arena.operations.entrant.late_work import cost_of_uploading
from arena.register.change import now
from arena.register.drafts import Draft
from arena.register.ledger.people import Person
from arena.register.ledger.work import Attempt, Work
from arena.text import printable, timestamp
from arena.web.server.bench import sources
from arena.web.server.bench.rivals import USUAL_RIVAL, house_rivals
from arena.web.server.bench.try_routes import add_try_routes, require_workbench
from arena.web.server.bench.version_routes import add_version_routes
from arena.web.server.live import LiveLeague
from arena.web.server.responses import links_from_here, see_other
from arena.web.server.sign_in import SignIn
from arena.web.site.pages import render


def add_bench_routes(app: flask.Flask, live: LiveLeague) -> None:
    sign_in = SignIn(live.owner_of)
    app.register_blueprint(flask.Blueprint("bench", __name__, static_folder="static", static_url_path="/bench"))
    add_try_routes(app, live, sign_in)
    add_version_routes(app, live, sign_in)

    def state(league: OpenLeague, person: Person) -> dict[str, Any]:
        work = own_work.own_work(league, person.id)
        last = _last_upload(work)
        senders = [league.ledger().owners_of(sender)[0] for sender in last.hand_in.senders] if last else []
        sender = senders[0] if last and last.hand_in.source in ("site", "import") else None
        last_try = tries.last_try(league, person)
        late = cost_of_uploading(work, league.terms, now())
        return {
            "draft": own_work.own_draft(league, live.author_id(person, sign_in.token())),
            "last_upload": last.hand_in.id if last else 0,
            "last_upload_time": timestamp(last.hand_in.arrived) if last else None,
            "last_upload_words": _in_words(work, last, sender, person) if last else "",
            "is_last_upload_own": sender is not None and sender.id == person.id,
            "closed": live.why_uploads_are_refused(work),
            "late": late.words if late else None,
            "tries_left": tries.tries_left(league, person, live.options.tries),
            "last_try": f"tries/{last_try.address}" if last_try else None,
            "versions": _versions(work),
        }

    @app.get("/bench.html")
    def workbench() -> str:
        require_workbench(live)
        view = live.view()
        shared = {"has_playoff": bool(view and view.bracket)}
        person = sign_in.require() if request.authorization else sign_in.signed_in_as()
        if not person:
            return render("bench_sign_in.html", live.name, links_from_here(), **shared)
        live.jobs.children.warm_up()
        with live.open() as league:
            start = state(league, person)
            note = ""
            if not start["draft"]:
                start["draft"], note = _first_draft(league, person, start["last_upload"])
            limits = league.tournament.limits
        return render(
            "bench.html",
            live.name,
            links_from_here(),
            name=person.entry.name,
            start=msgspec.to_builtins(start | {"starters": sources.starters(), "proof": sign_in.form_proof()}),
            note=note,
            is_open_claim=person.is_open_claim,
            rivals=house_rivals(),
            usual_rival=USUAL_RIVAL,
            games=GAMES,
            quota=live.options.tries,
            limits=limits,
            longest_name=own_work.LONGEST_NAME,
            **shared,
        )

    @app.post("/bench.html")
    def sign_in_to_the_workbench() -> Response:
        person = sign_in.require_anybody()
        return sign_in.remember(see_other("console.html" if person.is_staff else "bench.html"))

    @app.get("/bench/state.json")
    def current_state() -> flask.Response:
        require_workbench(live)
        person = sign_in.require()
        with live.open() as league:
            return flask.jsonify(msgspec.to_builtins(state(league, person)))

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


def _draft_sent() -> Draft:
    try:
        draft = msgspec.json.decode(request.files["draft"].read(), type=Draft)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise BadRequest("That is not a draft.") from None
    if not sources.fits_a_draft([len((file.path + file.text).encode()) for file in draft.files]):
        raise BadRequest(f"A draft can have at most {sources.MOST_FILES} files and {sources.MOST_KILOBYTES} KB.")
    return draft


def _first_draft(league: OpenLeague, person: Person, last_upload: int) -> tuple[Draft, str]:
    """Give the entered version, or else a starter and why."""
    playing = league.work(person.entry).playing
    program = league.program_of(playing)
    files = sources.as_text(program) if program else None
    if files:
        return Draft(files, last_upload), ""
    note = "Your entered version is too large for the editor, or isn't all text, so this is the starter."
    return Draft([sources.starters()["Python"]], last_upload), note if program else ""


def _versions(work: Work) -> list[dict[str, object]]:
    names = own_work.version_names(work)
    return [
        {
            "number": version.number,
            "name": names.get(version.number, ""),
            "time": timestamp(version.arrival.arrived),
            "is_playing": version == work.playing,
        }
        for version in reversed(work.versions)
    ]


def _last_upload(work: Work) -> Attempt | None:
    standing = [attempt for attempt in work.attempts if attempt.state != "refused"]
    return max(standing, key=lambda attempt: attempt.hand_in.id, default=None)


def _in_words(work: Work, upload: Attempt, sender: Person | None, reader: Person) -> str:
    who = "Somebody"
    if sender and not sender.is_erased:
        who = "You" if sender.id == reader.id else sender.name
    version = work.version_with(upload.digest)
    what = f"version {version.number}" if version else "a new version"
    return printable(f"{who} handed in {what}")
