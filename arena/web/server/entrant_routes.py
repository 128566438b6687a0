"""The routes for entrants: their own page and feedback, uploads and their reports, and a bot's log."""

import datetime
import io
import logging

import flask
from flask import request
from werkzeug.exceptions import (
    BadRequest,
    HTTPException,
    NotFound,
    RequestEntityTooLarge,
    ServiceUnavailable,
    TooManyRequests,
    Unauthorized,
)

from arena.config.tournament import read_tournament
from arena.errors import ArenaError
from arena.intake.reading.limits import MAX_BOT_FILES
from arena.lab.review.words import ReviewInWords
from arena.register import feedback
from arena.register.records import Entry, Person, Upload
from arena.register.uploads import SentFile
from arena.text import now, timestamp
from arena.web.server.entrant_page import entrant_page
from arena.web.server.live import LiveLeague
from arena.web.server.responses import links_from_here, respond, wants_a_page
from arena.web.server.reviews import Reviews
from arena.web.server.sign_in import SignIn
from arena.web.site.pages import render

log = logging.getLogger(__name__)

MOST_WAITING = 6  # for their verdicts, each on one of the server's threads. The rest get a receipt.
ARRIVED = "arena.arrived"  # in a request's environment: when its last byte came, however long it then waited


def add_entrant_routes(app: flask.Flask, league: LiveLeague) -> None:
    sign_in, reviews = SignIn(league.owner_of), Reviews(with_code=league.with_code)

    def entry_of(person: Person | None) -> Entry | None:
        if not person:
            return None
        with league.register() as register:
            return register.entry_of(person.id)

    def review_of(entry: Entry) -> ReviewInWords | None:
        if not (view := league.view()) or not (bot := view.bot_of(entry)):
            return None
        with league.store(view) as store:
            return reviews.of(store, view, bot)

    def feedback_of(person: Person) -> feedback.Released | None:
        with league.register() as register:
            return feedback.released_to(register, person.id)

    def show(person: Person | None) -> str:
        entry, view, deadline = entry_of(person), league.view(), read_tournament(league.paths).deadline
        return render(
            "upload.html",
            league.name,
            links_from_here(),
            has_playoff=bool(view and view.bracket),
            closed=league.uploads.why_refused(entry, now()),
            deadline=(due := (entry and entry.deadline) or deadline),
            seconds_left=due and (due.end - datetime.datetime.now(datetime.UTC)).total_seconds(),
            is_extended=bool(entry and entry.deadline),
            megabytes=league.uploads.max_megabytes,
            proof=sign_in.form_proof(),
            mine=entry and entrant_page(league, entry, deadline),
            review=entry and review_of(entry),
            has_feedback=bool(person and feedback_of(person)),
        )

    @app.get("/upload")
    def own_page() -> str:
        return show(sign_in.signed_in_as())

    @app.get("/feedback")
    def own_feedback() -> str | flask.Response:
        if wants_a_page() and not (request.authorization or sign_in.signed_in_as()):
            return _see("upload#log")
        if not (released := feedback_of(sign_in.require())):
            raise NotFound("No feedback has been released to you.")
        return render("feedback_released.html", league.name, links_from_here(), released=released)

    @app.post("/sign-in")
    def enter() -> flask.Response:
        sign_in.require()
        return sign_in.remember(_see("upload"))

    @app.post("/sign-out")
    def leave() -> flask.Response:
        if sign_in.signed_in_as():  # It may have signed out in another tab.
            sign_in.require_own_form()
        return sign_in.forget(_see("upload"))

    @app.post("/upload")
    def upload() -> flask.Response:
        request.max_form_parts = MAX_BOT_FILES + 10
        moment, person = request.environ.get(ARRIVED) or datetime.datetime.now(datetime.UTC), None
        try:
            person = sign_in.require()
            stored, ahead = league.uploads.receive(person, files_sent(league.uploads.max_megabytes), moment)
        except (HTTPException, ArenaError, OSError) as error:
            refusal = _as_refusal(error, league.uploads.max_megabytes)
            cause = refusal.description if isinstance(error, HTTPException) else error
            log.warning("Upload: refused from %s, at %s: %s", person or "an unknown sender", timestamp(moment), cause)
            if not person or isinstance(refusal, Unauthorized | TooManyRequests | ServiceUnavailable):
                raise refusal from None  # None of these says anything of the bot.
            stored = league.uploads.note_refusal(person, refusal.description or "", moment)
            if isinstance(error, RequestEntityTooLarge) or "scheme" not in request.form:
                raise refusal from None
            return sign_in.remember(_see(_address_of(stored)))
        league.checks.wake()
        if "scheme" in request.form:  # A browser is sent on, so that Back and reload don't upload again.
            return sign_in.remember(_see(_address_of(stored)))
        if ahead >= MOST_WAITING or "respond-async" in request.headers.get("Prefer", "").lower():
            return receipt(league, stored)
        checked, status = league.checks.wait_for(stored.id)
        if not checked:
            raise Unauthorized("That token is no longer valid.")
        return respond(league.name, status, _title(checked), checked.message, checked.details)

    @app.get("/reports/<address>")
    def kept_report(address: str) -> flask.Response:
        with league.register() as register:
            found = register.uploads("address = ?", address)
        if not found:
            raise NotFound("No report has that address. Only a bot's latest reports are kept.")
        if (report := found[0]).is_open:
            return respond(league.name, 202, _title(report), report.message, report=_address_of(report))
        response = respond(
            league.name, 200 if report.verdict == "accepted" else 422, _title(report), report.message, report.details
        )
        response.status_code = 200
        return response

    @app.route("/faults", methods=["GET", "POST"])
    def faults() -> flask.Response:
        if not (entry := entry_of(person := sign_in.require())):
            raise Unauthorized("That token is no longer valid.")
        if wants_a_page():
            return sign_in.remember(_see("upload#log")) if "token" in request.form else flask.Response(show(person))
        mine = entrant_page(league, entry, None)
        if mine.log is None:
            raise NotFound(" ".join([f"{entry.name} has not played in this league yet.", *mine.now]))
        summary = " ".join([mine.log.summary, f"This is the log of version {mine.version_shown}.", *mine.now])
        return respond(league.name, 200, "Your bot's log", summary, mine.log.as_text())


def files_sent(most_megabytes: int) -> list[SentFile]:
    files = [
        SentFile(each.filename or "", each.stream.seek(0, io.SEEK_END), each.stream)
        for each in request.files.getlist("bot")
    ]
    if not any(file.name or file.size for file in files):  # A browser sends a blank part if none was chosen.
        raise BadRequest("No file was sent. Send it as the form field `bot`: with curl, -F bot=@mybot.py")
    if sum(file.size for file in files) > most_megabytes << 20:
        raise TooLarge(most_megabytes)
    for file in files:
        file.content.seek(0)
    return files


class TooLarge(HTTPException):
    """Unlike a RequestEntityTooLarge, it comes from a form that could be read."""

    code = 413

    def __init__(self, most_megabytes: int) -> None:
        super().__init__(f"A bot can be at most {most_megabytes} MB here.")


def _as_refusal(error: Exception, most_megabytes: int) -> HTTPException:
    if isinstance(error, RequestEntityTooLarge):
        return TooLarge(most_megabytes)
    if isinstance(error, HTTPException):
        return error
    words = "Your upload could not be stored, through no fault of yours. The organiser's log has its time. Try again."
    return ServiceUnavailable(words, retry_after=5)


def receipt(league: LiveLeague, upload: Upload) -> flask.Response:
    address = _address_of(upload)
    message = f"{upload.message} Its report will be at {address}, under the site's address."
    response = respond(league.name, 202, _title(upload), message, report=address)
    response.headers["Location"] = links_from_here().root + address
    return response


def _title(upload: Upload) -> str:
    return {"waiting": "Received", "unchecked": "Not checked yet"}.get(upload.verdict, upload.verdict.capitalize())


def _address_of(upload: Upload) -> str:
    return f"reports/{upload.address}"


def _see(address: str) -> flask.Response:
    """The address is relative, so that it holds under any path of a proxy."""
    return flask.Response(status=303, headers={"Location": address})
