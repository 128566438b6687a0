"""The routes for entrants: their own page, uploads and their reports, and a bot's log."""

import flask
from flask import request
from werkzeug.exceptions import (
    BadRequest,
    HTTPException,
    NotFound,
    RequestEntityTooLarge,
    TooManyRequests,
    Unauthorized,
)

from arena.author.review.words import ReviewInWords
from arena.config.tournament import read_tournament
from arena.entrants.intake.limits import MAX_BOT_FILES
from arena.sandbox.program import File
from arena.season.reports import Report
from arena.web.server.entrant_page import entrant_page
from arena.web.server.live import LiveLeague
from arena.web.server.responses import links_from_here, respond, wants_a_page
from arena.web.server.reviews import Reviews
from arena.web.server.sign_in import SignIn
from arena.web.site.pages import render


def entrant_routes(league: LiveLeague) -> flask.Blueprint:
    routes, sign_in = flask.Blueprint("entrants", __name__), SignIn(league.tokens)
    reviews = Reviews()

    def review_of(name: str) -> ReviewInWords | None:
        pages = league.reading().pages
        if not pages or not (bot := pages.view.schedule.find_bot(name)):
            return None
        with league.store() as store:
            return reviews.of(store, pages.view, bot)

    def show(name: str | None) -> str:
        pages = league.reading().pages
        return render(
            "upload.html",
            league.name,
            links_from_here(),
            has_playoff=bool(pages and pages.view.bracket),
            closed=league.uploads.why_refused(),
            deadline=read_tournament(league.paths).deadline,
            megabytes=league.uploads.max_megabytes,
            proof=sign_in.form_proof(),
            mine=entrant_page(league, name) if name else None,
            review=review_of(name) if name else None,
        )

    @routes.get("/upload")
    def own_page() -> str:
        return show(sign_in.signed_in_as())

    @routes.post("/sign-in")
    def enter() -> flask.Response:
        sign_in.require()
        return sign_in.remember(_see("upload"))

    @routes.post("/sign-out")
    def leave() -> flask.Response:
        sign_in.require_own_form()
        return sign_in.forget(_see("upload"))

    @routes.post("/upload")
    def upload() -> flask.Response:
        request.max_form_parts = MAX_BOT_FILES + 10
        name, is_from_the_page = sign_in.require(), "scheme" in request.form
        try:
            report = _take_upload(league, name, sign_in)
        except (Unauthorized, TooManyRequests):  # Neither says anything of the bot.
            raise
        except HTTPException as refusal:
            report = league.reports.add(name, False, refusal.description or "")
            if not is_from_the_page:
                raise
        # A browser is sent on, so that Back and reload show the report and don't upload again.
        return sign_in.remember(_see(f"reports/{report.id}")) if is_from_the_page else _respond_with(league, report)

    @routes.get("/reports/<identity>")
    def kept_report(identity: str) -> flask.Response:
        if not (report := league.reports.find(identity)):
            raise NotFound("No report has that address. Only a bot's latest reports are kept.")
        response = _respond_with(league, report)
        response.status_code = 200
        return response

    @routes.route("/faults", methods=["GET", "POST"])
    def faults() -> flask.Response:
        name = sign_in.require()
        if wants_a_page():
            return sign_in.remember(_see("upload#log")) if "token" in request.form else flask.Response(show(name))
        mine = entrant_page(league, name)
        if mine.log is None:
            raise NotFound(" ".join([f"{name} has not played in this league yet.", *mine.now]))
        summary = " ".join([mine.log.summary, f"This is the log of version {mine.version_shown}.", *mine.now])
        return respond(league.name, 200, "Your bot's log", summary, mine.log.as_text())

    return routes


def _take_upload(league: LiveLeague, name: str, sign_in: SignIn) -> Report:
    files = [File(file.filename or "", False, file.read()) for file in request.files.getlist("bot")]
    if not any(file.path or file.data for file in files):  # A browser sends a blank part if none was chosen.
        raise BadRequest("No file was sent. Send it as the form field `bot`: with curl, -F bot=@mybot.py")
    if sum(len(file.data) for file in files) > league.uploads.max_megabytes << 20:
        raise RequestEntityTooLarge(f"A bot can be at most {league.uploads.max_megabytes} MB here.")
    submission = league.uploads.submit(name, files, confirm=sign_in.require)  # The token may be replaced meanwhile.
    check = submission.check
    if is_new := check.passed and not submission.unchanged:
        league.enter(check.bot.identity)
    verdict = submission.verdict() + " Its matches are played in the background." * is_new
    return league.reports.add(name, check.passed, verdict, check.describe(), check.bot.identity.hash)


def _respond_with(league: LiveLeague, report: Report) -> flask.Response:
    status, title = (200, "Accepted") if report.accepted else (422, "Refused")
    return respond(league.name, status, title, report.message, report.details)


def _see(address: str) -> flask.Response:
    """The address is relative, so that it holds under any path of a proxy."""
    return flask.Response(status=303, headers={"Location": address})
