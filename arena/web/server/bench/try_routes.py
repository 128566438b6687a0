"""The routes by which a try is sent, and its result read."""

import threading

import flask
from flask import request
from werkzeug.exceptions import BadRequest, Forbidden, NotFound

from arena.course.trying import ENTERED
from arena.intake.reading.limits import MAX_BOT_FILES
from arena.jobs import queue
from arena.jobs.tasks import PlayTry
from arena.operations.entrant import tries
from arena.operations.entrant.own_work import own_work
from arena.program import File
from arena.register.ledger.people import Person
from arena.register.storage.jobs import Job
from arena.text import choice
from arena.web.server.bench.rivals import house_rivals, rival_meant
from arena.web.server.live import LiveLeague
from arena.web.server.responses import links_from_here, respond, wants_a_page
from arena.web.server.sign_in import SignIn
from arena.web.server.upload_routes import MOST_WAITING, files_sent
from arena.web.site.pages import render


def require_workbench(live: LiveLeague) -> None:
    if not live.options.tries:
        raise NotFound("The organiser has turned the workbench off.")
    reason = live.why_closed()
    if reason:
        raise Forbidden(f"The workbench is closed: {reason}.")


def add_try_routes(app: flask.Flask, live: LiveLeague, sign_in: SignIn) -> None:
    may_wait = threading.Semaphore(MOST_WAITING)  # Each holds one of the server's threads.

    def answer(person: Person, address: str) -> flask.Response:
        with live.open() as league:
            job, result = tries.try_at(league, person.id, address)
        if result is None:
            return receipt(job)
        if wants_a_page():
            return flask.Response(render("try.html", live.name, links_from_here(), result=result), result.status)
        figures = {"games": result.games, "wins": result.wins, "faults": result.faults}
        return respond(live.name, result.status, "Your try", result.message, result.details, more=figures)

    def receipt(job: Job) -> flask.Response:
        running = live.jobs.runner.running()
        with live.open() as league:
            waiting = [other.id for other in queue.in_turn(league, PlayTry) if other.id not in running]
        place = waiting.index(job.id) + 1 if job.id in waiting else 0
        words = f"Your try is number {place} in the queue." if place else "Your try is being played."
        report = f"tries/{job.address}"
        response = respond(live.name, 202, "Received", words, report=report, more={"place": place})
        response.headers["Location"] = links_from_here().root + report
        return response

    def queue_the_try(person: Person) -> Job:
        files = [File(sent.name, False, sent.read()) for sent in files_sent(live.options.max_megabytes)]
        against = rival_meant(request.form.get("against", ""), person.entry.name)
        if not against:
            raise BadRequest(f"The field `against` must be {choice([*house_rivals(), ENTERED])}.")
        with live.open(by=person.id) as league:
            if against == ENTERED and not own_work(league, person.id).playing:
                raise BadRequest("You have no entered version to play against.")
            job = tries.send_try(league, person.id, files, against, live.options.tries)
        live.first_uses.note(person, "try")
        return job

    @app.post("/try")
    def send_a_try() -> flask.Response:
        request.max_form_parts = MAX_BOT_FILES + 10
        require_workbench(live)
        person = sign_in.require()
        job = queue_the_try(person)
        live.jobs.wake()
        if "respond-async" not in request.headers.get("Prefer", "").lower() and may_wait.acquire(blocking=False):
            try:
                live.jobs.wait_for(job)
            finally:
                may_wait.release()
        return answer(person, job.address)

    @app.get("/tries/<address>")
    def kept_try(address: str) -> flask.Response:
        response = answer(sign_in.require(), address)
        if response.status_code != 202:  # As with an upload's report, the request itself has succeeded.
            response.status_code = 200
        return response
