"""The workbench's page, and the route by which its scripts learn the state of things."""

from typing import Any

import flask
import msgspec
from flask import request
from werkzeug import Response

from arena.league import OpenLeague
from arena.operations.entrant import own_work, tries, uploads
from arena.operations.entrant.late_work import cost_of_uploading
from arena.register.change import now
from arena.register.drafts import MOST_EARLIER, MOST_EARLIER_MEGABYTES, MOST_WRITERS, Draft, EarlierDraft
from arena.register.ledger.facts import HandIn
from arena.register.ledger.people import Person
from arena.register.ledger.work import Attempt, Work
from arena.text import printable, timestamp
from arena.web.server.bench import sources
from arena.web.server.bench.draft_routes import add_draft_routes
from arena.web.server.bench.rivals import USUAL_RIVAL, house_rivals
from arena.web.server.bench.try_routes import add_try_routes, require_workbench
from arena.web.server.bench.version_routes import add_version_routes
from arena.web.server.entrant_page import version_ratings
from arena.web.server.live import LiveLeague
from arena.web.server.responses import links_from_here, see_other
from arena.web.server.sign_in import SignIn
from arena.web.site.pages import render

_MOST = {"files": sources.MOST_FILES, "kilobytes": sources.MOST_KILOBYTES, "writers": MOST_WRITERS}  # of a draft


def add_bench_routes(app: flask.Flask, live: LiveLeague) -> None:
    sign_in = SignIn(live.owner_of)
    app.register_blueprint(flask.Blueprint("bench", __name__, static_folder="static", static_url_path="/bench"))
    add_draft_routes(app, live, sign_in)
    add_try_routes(app, live, sign_in)
    add_version_routes(app, live, sign_in)

    def state(league: OpenLeague, person: Person) -> dict[str, Any]:
        work = own_work.own_work(league, person.id)
        author = live.author_id(person, sign_in.token())
        last = uploads.last_upload(work)
        sender = _sender_of(league, last.hand_in) if last else None
        last_try = tries.last_try(league, person)
        late = cost_of_uploading(work, league.terms, now())
        return {
            "proof": sign_in.form_proof(),
            "draft": own_work.own_draft(league, author),
            "earlier_drafts": [_earlier_in_short(earlier) for earlier in own_work.earlier_drafts(league, author)],
            "last_upload": last.hand_in.id if last else 0,
            "last_upload_time": timestamp(last.hand_in.arrived) if last else None,
            "last_upload_words": _in_words(work, last, _name_of(sender, person)) if last else "",
            "is_last_upload_own": sender is not None and sender.id == person.id,
            "anothers_upload": _anothers_upload(league, work, person),
            "closed": live.why_uploads_are_refused(work),
            "late": late.words if late else None,
            "tries_left": tries.tries_left(league, person, live.options.tries),
            "last_try": f"tries/{last_try.address}" if last_try else None,
            "versions": _versions(live, league, work, person),
        }

    @app.get("/bench.html")
    def workbench() -> str:
        require_workbench(live)
        view = live.view()
        shared = {"has_playoff": bool(view and view.bracket)}
        person = sign_in.require() if request.authorization else sign_in.signed_in_as()
        if not person:
            return render("bench_sign_in.html", live.name, links_from_here(), **shared)
        sign_in.keep_private()
        live.jobs.children.warm_up()
        with live.open() as league:
            start = state(league, person)
            note = ""
            if not start["draft"]:
                start["draft"], note = _first_draft(league, person, start["last_upload"])
            start["keys"] = own_work.browser_keys(league, live.author_id(person, sign_in.token()))
            limits = league.tournament.limits
        return render(
            "bench.html",
            live.name,
            links_from_here(),
            name=person.entry.name,
            start=msgspec.to_builtins(start | {"starters": sources.starters(), "most": _MOST}),
            most_earlier=MOST_EARLIER,
            most_earlier_megabytes=MOST_EARLIER_MEGABYTES,
            note=note,
            is_open_claim=person.is_open_claim,
            rivals=house_rivals(),
            usual_rival=USUAL_RIVAL,
            tries_kept=tries.TRIES_KEPT,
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


def _first_draft(league: OpenLeague, person: Person, last_upload: int) -> tuple[Draft, str]:
    """Give the entered version, or else a starter and why."""
    playing = league.work(person.entry).playing
    program = league.program_of(playing)
    files = sources.as_text(program) if program else None
    if files:
        return Draft(files, last_upload), ""
    note = "Your entered version is too large for the editor, or isn't all text, so this is the starter."
    return Draft([sources.starters()["Python"]], last_upload), note if program else ""


def _versions(live: LiveLeague, league: OpenLeague, work: Work, reader: Person) -> list[dict[str, object]]:
    names = own_work.version_names(work)
    ratings = version_ratings(live.view(), league, work)
    return [
        {
            "number": version.number,
            "name": names.get(version.number, ""),
            "time": timestamp(version.arrival.arrived),
            "author": _name_of(_sender_of(league, version.arrival), reader),
            "rating": ratings[version.number],
            "is_playing": version == work.playing,
        }
        for version in reversed(work.versions)
    ]


def _anothers_upload(league: OpenLeague, work: Work, reader: Person) -> dict[str, str] | None:
    """Tell of somebody else's work that an upload would replace: what came last, or else what plays.

    Those differ when the reader has brought a bot of their own into the team.
    """
    playing = [attempt for attempt in work.attempts if work.playing and attempt.digest == work.playing.digest]
    for attempt in filter(None, [uploads.last_upload(work), *playing[-1:]]):
        sender = _sender_of(league, attempt.hand_in)
        if sender is None or sender.id != reader.id:
            words = _in_words(work, attempt, _name_of(sender, reader))
            return {"words": words, "time": timestamp(attempt.hand_in.arrived)}
    return None


def _earlier_in_short(earlier: EarlierDraft) -> dict[str, object]:
    files = earlier.draft.files
    return {
        "id": earlier.id,
        "time": timestamp(earlier.time),
        "reason": earlier.reason,
        "paths": [file.path for file in files],
        "lines": sum(len(file.text.splitlines()) for file in files),
    }


def _sender_of(league: OpenLeague, hand_in: HandIn) -> Person | None:
    """Find who handed something in, if that is known."""
    if hand_in.source not in ("site", "import"):
        return None
    sender = league.ledger().owners_of(hand_in.senders[0])[0]
    return None if sender.is_erased else sender


def _name_of(sender: Person | None, reader: Person) -> str:
    if sender is None:
        return "Somebody"
    return "You" if sender.id == reader.id else printable(sender.name)


def _in_words(work: Work, upload: Attempt, who: str) -> str:
    version = work.version_with(upload.digest)
    what = f"version {version.number}" if version else "a new version"
    return f"{who} handed in {what}"
