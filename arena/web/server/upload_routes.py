"""The routes by which an entrant uploads a bot, and reads the report of its check."""

import datetime
import logging

import flask
from flask import request
from werkzeug.exceptions import (
    BadRequest,
    Forbidden,
    HTTPException,
    RequestEntityTooLarge,
    ServiceUnavailable,
    Unauthorized,
)

from arena.errors import ArenaError
from arena.intake.reading.limits import MAX_BOT_FILES
from arena.jobs import queue
from arena.operations.entrant import uploads
from arena.operations.entrant.access import Closed, NotSignedIn, NotThere, TurnedAway
from arena.operations.entrant.uploads import QuotaFull, Upload
from arena.register.ledger.people import Person
from arena.register.storage.files import SentFile
from arena.text import timestamp
from arena.web.server.live import LiveLeague
from arena.web.server.responses import as_http_error, links_from_here, respond, see_other
from arena.web.server.sign_in import SignIn

log = logging.getLogger(__name__)

MOST_WAITING = 6  # for their verdicts, each on one of the server's threads. The rest get a receipt.
ARRIVED = "arena.arrived"  # in a request's environment: when its last byte came, however long it then waited
_TITLES = {"waiting": "Received", "unchecked": "Not checked yet", "accepted": "Accepted", "refused": "Refused"}
_STATUS_OF_AN_OBSTACLE = {"runtime": 422, "full_league": 403}


class TooLarge(HTTPException):
    """Unlike a RequestEntityTooLarge, it comes from a form that could be read."""

    code = 413

    def __init__(self, most_megabytes: int) -> None:
        super().__init__(f"A bot can be at most {most_megabytes} MB here.")


def add_upload_routes(app: flask.Flask, live: LiveLeague) -> None:
    sign_in = SignIn(live.owner_of)

    @app.post("/upload")
    def upload() -> flask.Response:
        request.max_form_parts = MAX_BOT_FILES + 10
        person = None
        try:
            person = sign_in.require()
            stored = receive(live, person, files_sent(live.options.max_megabytes))
        except (HTTPException, ArenaError, OSError) as error:
            return turn_away(person, error)
        if "scheme" in request.form:  # A browser is sent on, so that Back and reload don't upload again.
            return sign_in.remember(see_other(_address_of(stored)))
        if stored.is_shut_out:
            raise too_late(live, stored)
        return answer_after_its_check(stored)

    def turn_away(person: Person | None, error: Exception) -> flask.Response:
        refusal = _as_refusal(error, live.options.max_megabytes)
        cause = error if isinstance(refusal, ServiceUnavailable) else refusal.description
        _log_refusal(person, cause)
        if isinstance(refusal, Unauthorized):
            refusal.description = f"{refusal.description} Your file was not kept: send it again, with a valid token."
        if person is None or not (refusal.code in (400, 413) or isinstance(error, Closed)):
            raise refusal from None  # It says nothing of the bot.
        with live.open() as league:
            noted = uploads.note_turned_away(league, _author_id(live, person), refusal.description or "", _arrived())
        if noted is None or isinstance(error, RequestEntityTooLarge) or "scheme" not in request.form:
            raise refusal from None
        return sign_in.remember(see_other(_address_of(noted)))

    def answer_after_its_check(stored: Upload) -> flask.Response:
        with live.open() as league:
            checks = queue.open_checks(league.register)
        job = checks.get(stored.hand_in.id)
        ahead = [other for other in checks.values() if job and other.id < job.id and not other.failures]
        if len(ahead) >= MOST_WAITING or "respond-async" in request.headers.get("Prefer", "").lower():
            return receipt(live, stored)
        if job:
            live.jobs.wait_for(job)
        with live.open() as league:
            try:
                checked = uploads.read_upload(league, stored.hand_in.id)
            except NotThere:
                raise NotSignedIn from None
        return _report(live, checked, _status_of(checked), _TITLES[checked.attempt.state], checked.report.message)

    @app.get("/reports/<address>")
    def kept_report(address: str) -> flask.Response:
        sign_in.keep_private()
        with live.open() as league:
            found = uploads.upload_at(league, address)
        title = _TITLES[found.attempt.state]
        message = found.report.message
        if found.attempt.is_open:
            return respond(live.name, 202, title, message, report=_address_of(found), about=_about(found))
        status = 200 if found.attempt.state == "accepted" else 422
        if found.is_shut_out and found.attempt.state == "accepted":
            status, title, message = 403, "Too late", too_late(live, found).description or ""
        response = _report(live, found, status, title, message)
        response.status_code = 200  # The request itself has succeeded.
        return response


def _report(live: LiveLeague, upload: Upload, status: int, title: str, message: str) -> flask.Response:
    """Answer with the report of an upload's check."""
    line = upload.report.line
    more = {
        "sent_as": upload.sent_as,
        "version": upload.version,
        "line": {"path": line.path, "number": line.number, "error": line.error} if line else None,
    }
    return respond(
        live.name,
        status,
        title,
        message,
        upload.report.details,
        more=more,
        about=_about(upload),
        missed_deadline=upload.missed_deadline.words if upload.missed_deadline else "",
    )


def _about(upload: Upload) -> str:
    """Say which files a report is about, when they came, and which version they are."""
    sentences = [f"This is the report on {upload.sent_as or 'what was handed in'}."]
    if upload.hand_in.timing == "at" and upload.attempt.check:  # Until the check, the receipt gives the time.
        sentences.append(f"It arrived at {upload.hand_in.arrived:%Y-%m-%d %H:%M:%S} UTC.")
    if upload.version:
        sentences.append(f"It is version {upload.version}.")
    return " ".join(sentences)


def receive(live: LiveLeague, person: Person, files: list[SentFile]) -> Upload:
    """Store an upload with the moment when the request came, and have it checked."""
    if not live.has_sandbox:
        raise Closed(f"Uploads are closed: {live.why_closed()}.")
    moment = _arrived()
    replaces = request.form.get("replaces", type=int)
    with live.open(by=person.id) as league:
        try:
            stored = uploads.upload(
                league, _author_id(live, person), files, moment, live.options.quota_megabytes, replaces
            )
        except QuotaFull:
            log.warning("Upload: %s has used its quota. To make room, serve with a larger --quota.", person.entry.name)
            raise
    log.info("Upload: %s arrived at %s.", person.entry.name, timestamp(moment))
    if stored.is_shut_out:
        _log_refusal(person, too_late(live, stored).description)
    live.jobs.wake()
    return stored


def too_late(live: LiveLeague, stored: Upload) -> Forbidden:
    with live.open() as league:
        work = league.work(league.ledger().entry_of(stored.hand_in))
        reason = uploads.why_too_late(work, league.terms, stored.hand_in.arrived)
    return Forbidden(
        f"Uploads are closed: {reason}. Your upload is kept, and plays only if you get an extension. "
        "Ask your teacher or the organiser for one: you won't need to send it again."
    )


def files_sent(most_megabytes: int) -> list[SentFile]:
    files = [SentFile(part.filename or "", part.stream) for part in request.files.getlist("bot")]
    size = sum(file.size for file in files)
    if not size and not any(file.name for file in files):  # A browser sends a blank part if none was chosen.
        raise BadRequest("No file was sent. Send it as the form field `bot`: with curl, -F bot=@mybot.py")
    if not size:
        raise BadRequest("What you sent is empty. Save your bot's file, and send it again.")
    if size > most_megabytes << 20:
        raise TooLarge(most_megabytes)
    return files


def receipt(live: LiveLeague, stored: Upload) -> flask.Response:
    address = _address_of(stored)
    message = f"{stored.report.message} Its report will be at {address}, under the site's address."
    response = respond(live.name, 202, _TITLES[stored.attempt.state], message, report=address)
    response.headers["Location"] = links_from_here().root + address
    return response


def _author_id(live: LiveLeague, person: Person) -> int:
    return live.author_id(person, SignIn(live.owner_of).token())


def _log_refusal(person: Person | None, cause: object) -> None:
    log.warning("Upload: refused from %s, at %s: %s", person or "an unknown sender", timestamp(_arrived()), cause)


def _arrived() -> datetime.datetime:
    moment: datetime.datetime = request.environ.setdefault(ARRIVED, datetime.datetime.now(datetime.UTC))
    return moment


def _status_of(checked: Upload) -> int:
    attempt = checked.attempt
    if attempt.state == "accepted":
        return 200
    if attempt.state == "refused":
        return 422 if attempt.digest else 400
    obstacle = attempt.check.obstacle if attempt.check else None
    return _STATUS_OF_AN_OBSTACLE.get(obstacle or "", 503)


def _as_refusal(error: Exception, most_megabytes: int) -> HTTPException:
    if isinstance(error, RequestEntityTooLarge):
        return TooLarge(most_megabytes)
    if isinstance(error, HTTPException):
        return error
    if isinstance(error, TurnedAway):
        return as_http_error(error)
    words = "Your upload could not be stored, through no fault of yours. The organiser's log has its time. Try again."
    return ServiceUnavailable(words, retry_after=5)


def _address_of(stored: Upload) -> str:
    return f"reports/{stored.hand_in.address}"
