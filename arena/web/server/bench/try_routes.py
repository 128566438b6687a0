"""The routes by which a try is sent, and its result read."""

import threading

import flask
import msgspec
from flask import request
from werkzeug.exceptions import BadRequest, Forbidden, NotFound

from arena.intake.reading.limits import MAX_BOT_FILES
from arena.lab.tries.result import TryResult
from arena.program import File
from arena.register import tries
from arena.register.records import Person
from arena.text import choice
from arena.web.server.bench.rivals import ENTERED, house_rivals, rival_meant
from arena.web.server.bench.version_routes import entry_of
from arena.web.server.entrant_routes import MOST_WAITING, files_sent
from arena.web.server.live import LiveLeague
from arena.web.server.responses import links_from_here, respond, wants_a_page
from arena.web.server.sign_in import SignIn
from arena.web.site.pages import render


def require_workbench(league: LiveLeague) -> None:
    if not league.tries.quota:
        raise NotFound("The organiser has turned the workbench off.")
    if reason := league.uploads.why_closed():
        raise Forbidden(f"The workbench is closed: {reason}.")


def add_try_routes(app: flask.Flask, league: LiveLeague, sign_in: SignIn) -> None:
    may_wait = threading.Semaphore(MOST_WAITING)  # Each holds one of the server's threads.

    def answer(person: Person, address: str) -> flask.Response:
        with league.register() as register:
            found = tries.where(register, "address = ? AND entry = ?", address, person.entry)
            stored = tries.result_of(register, found[0].id) if found else None
        if found and found[0].is_open and not stored:
            place, report = league.tries.place_of(found[0].id), f"tries/{address}"
            words = f"Your try is number {place} in the queue." if place else "Your try is being played."
            response = respond(league.name, 202, "Received", words, report=report, more={"place": place})
            response.headers["Location"] = links_from_here().root + report
            return response
        if not stored:
            raise NotFound("You have no try at that address. Only your latest tries are kept.")
        result = msgspec.json.decode(stored, type=TryResult)
        if wants_a_page():
            return flask.Response(render("try.html", league.name, links_from_here(), result=result), result.status)
        figures = {"games": result.games, "wins": result.wins, "faults": result.faults}
        return respond(league.name, result.status, "Your try", result.message, result.details, more=figures)

    @app.post("/try")
    def send_a_try() -> flask.Response:
        request.max_form_parts = MAX_BOT_FILES + 10
        require_workbench(league)
        person = sign_in.require()
        entry = entry_of(league, person)
        files = [File(each.name, False, each.content.read()) for each in files_sent(league.uploads.max_megabytes)]
        if not (against := rival_meant(request.form.get("against", ""), entry)):
            raise BadRequest(f"The field `against` must be {choice([*house_rivals(), ENTERED])}.")
        if against == ENTERED and not entry.playing:
            raise BadRequest("You have no entered version to play against.")
        stored = league.tries.receive(person, files, against)
        del files
        if "respond-async" not in request.headers.get("Prefer", "").lower() and may_wait.acquire(blocking=False):
            try:
                league.tries.wait_for(stored.id)
            finally:
                may_wait.release()
        return answer(person, stored.address)

    @app.get("/tries/<address>")
    def kept_try(address: str) -> flask.Response:
        response = answer(sign_in.require(), address)
        if response.status_code != 202:  # As with an upload's report, the request itself has succeeded.
            response.status_code = 200
        return response
