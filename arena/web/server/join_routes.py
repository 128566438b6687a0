"""The page to which the class's link leads, and its form."""

from urllib.parse import urlencode

import flask
from flask import request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import Forbidden

from arena.course.people.details import MAX_NAME
from arena.operations import class_link
from arena.operations.class_link import BadDetail
from arena.web.server.live import LiveLeague
from arena.web.server.responses import links_from_here, see_other, wants_a_page, wants_json
from arena.web.server.sign_in import SignIn
from arena.web.site.pages import render

_MOST_BYTES = 16 << 10
_FOR_STAFF = (
    "This browser is signed in as staff, and joining would sign you out. "
    "To see what your students see, open the link in a private window."
)


def add_join_routes(app: flask.Flask, live: LiveLeague) -> None:
    sign_in = SignIn(live.owner_of)

    def form(code: str, problem: BadDetail | None = None) -> str:
        return render(
            "join.html",
            live.name,
            links_from_here(),
            code=code,
            typed=request.form,
            problem=problem,
            longest=MAX_NAME,
            for_staff=_FOR_STAFF if sign_in.staff_member() else None,
            signed_in=sign_in.signed_in_as(),
            proof=sign_in.form_proof(),
        )

    @app.get("/join.html")
    def show_the_form() -> str:
        """If the code has been lost from the address, the form asks for it."""
        code = request.args.get("code", "")
        if code and not sign_in.signed_in_as():  # Whoever has joined may keep the old link as their bookmark.
            with live.open() as league:
                class_link.require_code(league, code)
        return form(code)

    @app.post("/join")
    def join() -> ResponseReturnValue:
        request.max_content_length = _MOST_BYTES
        code = request.form.get("code", "")
        if wants_a_page() and sign_in.staff_member():
            raise Forbidden(_FOR_STAFF)
        if wants_a_page() and sign_in.signed_in_as() and request.form.get("proof") != sign_in.form_proof():
            return see_other(f"join.html?{urlencode({'code': code})}")  # The page with their token was reloaded.
        try:
            with live.open() as league:
                person, token = class_link.join(league, code, request.form.get("name", ""), request.form.get("who", ""))
        except BadDetail as problem:
            if not wants_a_page():
                raise
            return form(code, problem), 400
        if wants_json():
            return {"ok": True, "token": token}
        if not wants_a_page():
            return flask.Response(f"{token}\n", mimetype="text/plain")
        sign_in.keep_private(token)
        page = render("joined.html", live.name, links_from_here(), person=person, token=token)
        return sign_in.remember(flask.Response(page), token)
