"""The routes by which an entrant reads, downloads, names and goes back to their own versions."""

import io

import flask
import msgspec
from flask import request
from werkzeug.exceptions import Forbidden, UnprocessableEntity

from arena.operations.entrant import own_work
from arena.program import File, Program
from arena.register.ledger.people import Person
from arena.register.storage.files import SentFile
from arena.web.server.bench import sources
from arena.web.server.live import LiveLeague
from arena.web.server.sign_in import SignIn
from arena.web.server.upload_routes import receipt, receive


def add_version_routes(app: flask.Flask, live: LiveLeague, sign_in: SignIn) -> None:

    def program(person: Person, number: int) -> Program:
        with live.open() as league:
            return own_work.own_program(league, person.id, number)

    def one_file(person: Person, number: int) -> File:
        return sources.as_one_file(program(person, number), f"version-{number}")

    @app.get("/versions/<int:number>")
    def download_version(number: int) -> flask.Response:
        file = one_file(sign_in.require(), number)
        data = io.BytesIO(file.data)
        response = flask.send_file(data, "application/octet-stream", as_attachment=True, download_name=file.path)
        response.headers["Cache-Control"] = "no-store"
        return response

    @app.get("/versions/<int:number>.json")
    def version_as_text(number: int) -> flask.Response:
        files = sources.as_text(program(sign_in.require(), number))
        if not files:
            raise UnprocessableEntity(f"Version {number} is too large for the editor, or isn't all text. Download it.")
        return flask.jsonify(files=msgspec.to_builtins(files))

    @app.post("/versions/<int:number>/name")
    def name_version(number: int) -> flask.Response:
        person = sign_in.require()
        with live.open(by=person.id) as league:
            own_work.name_version(league, person.id, number, request.form.get("name", ""))
        return flask.jsonify(ok=True)

    @app.post("/versions/<int:number>/enter")
    def go_back(number: int) -> flask.Response:
        """It is an upload of the same files, so the deadline and the check apply."""
        person = sign_in.require()
        file = one_file(person, number)
        with live.open() as league:
            reason = live.why_uploads_are_refused(own_work.own_work(league, person.id))
        if reason:  # The league has these bytes already, so there is nothing to keep.
            raise Forbidden(f"Uploads are closed: {reason}.")
        return receipt(live, receive(live, person, [SentFile.of(file.path, file.data)]))
