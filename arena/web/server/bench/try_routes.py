"""The routes by which a try is sent, and its result, its code and its lost games are read."""

import threading

import flask
import msgspec
from flask import request
from werkzeug.exceptions import BadRequest, Forbidden, NotFound

from arena.course.trying import ENTERED, PREVIOUS
from arena.intake.reading.limits import MAX_BOT_FILES
from arena.jobs import queue
from arena.jobs.tasks import PlayTry
from arena.lab.tries import words
from arena.operations.entrant import tries
from arena.program import File
from arena.register.ledger.people import Person
from arena.register.storage.jobs import Job
from arena.text import choice
from arena.web.server.bench import try_views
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
            kept = tries.try_at(league, person.id, address)
        result = kept.result
        if result is None:
            return receipt(kept.job)
        if wants_a_page():
            page = render("try.html", live.name, links_from_here(), kept=kept, result=result, words=words)
            return flask.Response(page, result.status)
        figures = try_views.figures_of(kept, result)
        return respond(live.name, result.status, "Your try", result.message, result.details, more=figures)

    def receipt(job: Job) -> flask.Response:
        running = live.jobs.runner.running()
        with live.open() as league:
            waiting = [other.id for other in queue.in_turn(league, PlayTry) if other.id not in running]
        place = waiting.index(job.id) + 1 if job.id in waiting else 0
        message = f"Your try is number {place} in the queue." if place else "Your try is being played."
        report = f"tries/{job.address}"
        response = respond(live.name, 202, "Received", message, report=report, more={"place": place})
        response.headers["Location"] = links_from_here().root + report
        return response

    def queue_the_try(person: Person) -> Job:
        files = [File(sent.name, False, sent.read()) for sent in files_sent(live.options.max_megabytes)]
        against = rival_meant(request.form.get("against", ""), person.entry.name)
        if not against:
            raise BadRequest(f"The field `against` must be {choice([*house_rivals(), ENTERED, PREVIOUS])}.")
        with live.open(by=person.id) as league:
            job = tries.send_try(league, person.id, files, against, live.options.tries)
        live.first_uses.note(person, "try")
        return job

    def play(person: Person, job: Job) -> flask.Response:
        live.jobs.wake()
        if "respond-async" not in request.headers.get("Prefer", "").lower() and may_wait.acquire(blocking=False):
            try:
                live.jobs.wait_for(job)
            finally:
                may_wait.release()
        return answer(person, job.address)

    @app.post("/try")
    def send_a_try() -> flask.Response:
        request.max_form_parts = MAX_BOT_FILES + 10
        require_workbench(live)
        person = sign_in.require()
        return play(person, queue_the_try(person))

    @app.post("/tries/<address>/more")
    def play_more(address: str) -> flask.Response:
        require_workbench(live)
        person = sign_in.require()
        with live.open(by=person.id) as league:
            job = tries.play_more(league, person.id, address, live.options.tries)
        return play(person, job)

    @app.get("/tries/<address>")
    def kept_try(address: str) -> flask.Response:
        response = answer(sign_in.require(), address)
        if response.status_code != 202:  # As with an upload's report, the request itself has succeeded.
            response.status_code = 200
        return response

    @app.get("/tries.json")
    def list_tries() -> flask.Response:
        person = sign_in.require()
        with live.open() as league:
            results = [(kept, kept.result) for kept in tries.kept_tries(league, person)]
        return flask.jsonify(tries=[try_views.as_a_row(kept, result) for kept, result in results if result])

    @app.get("/tries/<address>/code.json")
    def code_of_a_try(address: str) -> flask.Response:
        person = sign_in.require()
        with live.open() as league:
            files = try_views.for_the_editor(tries.code_of(league, person.id, address))
        if not files:
            raise NotFound("That try's code isn't all text, so the editor can't hold it.")
        return flask.jsonify(files=msgspec.to_builtins(files))

    @app.get("/lost-game.html")
    def lost_game() -> str:
        person = sign_in.require()
        with live.open() as league:
            kept, game = tries.lost_game(league, person.id, request.args.get("game", ""))
        shown = msgspec.to_builtins(try_views.for_the_viewer(game))
        return render("tries/lost_game.html", live.name, links_from_here(), kept=kept, game=game, shown=shown)
