"""The routes for entrants. The token comes with each request, and there are no cookies to forge a request with."""

import flask
from flask import request
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import BadRequest, NotFound, RequestEntityTooLarge, Unauthorized

from arena.entrants.intake.limits import MAX_BOT_FILES
from arena.report.incidents import describe_usage, log_tail
from arena.report.stats import describe_faults, latest_log, notes_of
from arena.sandbox.program import File
from arena.web.server.live import LiveLeague
from arena.web.server.responses import links_from_here, respond
from arena.web.site.pages import render


def entrant_routes(league: LiveLeague) -> flask.Blueprint:
    routes = flask.Blueprint("entrants", __name__)

    def bot_name() -> str:
        header = request.authorization
        token = header.token if header and header.type == "bearer" else request.form.get("token")
        if name := league.tokens.owner(token or ""):
            return name
        problem = "That token is not valid; a new invitation replaces the last." if token else "No token was sent."
        raise Unauthorized(f"{problem} The organiser can give you one.", www_authenticate=WWWAuthenticate("Bearer"))

    @routes.get("/upload")
    def form() -> str:
        closed, megabytes = league.uploads.why_closed(), league.uploads.max_megabytes
        return render("upload.html", league.name, links_from_here(), closed=closed, megabytes=megabytes)

    @routes.post("/upload")
    def upload() -> flask.Response:
        request.max_form_parts = MAX_BOT_FILES + 10
        name = bot_name()
        files = [File(file.filename or "", False, file.read()) for file in request.files.getlist("bot")]
        if not any(file.path or file.data for file in files):  # A browser sends a blank part if none was chosen.
            raise BadRequest("No file was sent. Send it as the form field `bot`: with curl, -F bot=@mybot.py")
        if sum(len(file.data) for file in files) > league.uploads.max_megabytes << 20:
            raise RequestEntityTooLarge
        submission = league.uploads.submit(name, files)
        if not submission.check.passed:
            return respond(league.name, 422, "Refused", submission.verdict(), submission.check.describe())
        league.background.wake()
        verdict = submission.verdict() + " Its matches are played in the background." * (not submission.unchanged)
        return respond(league.name, 200, "Accepted", verdict, submission.check.describe())

    @routes.route("/faults", methods=["GET", "POST"])
    def faults() -> flask.Response:
        name, view = bot_name(), league.pages().view
        if (bot := view.schedule.find_bot(name)) is None:
            raise NotFound(f"{name} has not played in this league yet.")
        row = view.by_name[bot.name]
        with league.store() as store:
            blocks = view.blocks_with(store, bot.name)
            notes = [(stored, each) for stored in blocks for each in notes_of(store, stored, bot)]
            found = list(describe_faults(store, row, bot, notes)) if row.faults else []
        usage = describe_usage([each for _, each in notes], view.schedule.conditions.limits)
        last_log = "\n".join(log_tail(latest_log(notes)))
        summary, *incidents = found or [f"{bot.name} has had no faults in {row.games:,} games."]
        details = "\n\n".join(filter(None, [*(incidents or [last_log]), usage]))
        return respond(league.name, 200, "Your bot's log", summary, details)

    return routes
