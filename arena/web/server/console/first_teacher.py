"""The link that a new league's server prints, which signs its first teacher in."""

import hmac
import threading

import flask
from flask import request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import Forbidden

from arena.errors import ArenaError
from arena.operations.invitations import confirm_delivery
from arena.operations.staff import LONGEST_NAME, appoint_first_teacher, has_teacher
from arena.web.server.live import LiveLeague
from arena.web.server.responses import links_from_here, see_other
from arena.web.server.sign_in import SignIn
from arena.web.site.pages import render


def first_link(live: LiveLeague) -> str | None:
    """Give the link's address from the top of the site, or None if the league has a teacher."""
    with live.open() as league:
        return None if has_teacher(league) else f"welcome.html?code={live.first_code}"


def add_routes(app: flask.Flask, live: LiveLeague) -> None:
    sign_in = SignIn(live.owner_of)
    one_at_a_time = threading.Lock()

    def require_the_code() -> None:
        if first_link(live) is None:
            raise Forbidden("This link has been used. Sign in with your token, or ask the league's teacher for one.")
        if not hmac.compare_digest(request.args.get("code", "").encode(errors="replace"), live.first_code.encode()):
            raise Forbidden("This is not the link that the server printed when it last started. Copy all of that one.")

    def page(name: str = "", problem: str | None = None, token: str | None = None) -> str:
        values = {"name": name, "problem": problem, "token": token, "longest_name": LONGEST_NAME}
        return render("console/welcome.html", live.name, links_from_here(), **values)

    @app.get("/welcome.html")
    def welcome() -> ResponseReturnValue:
        """Opening the link uses nothing up, since a chat program or a mail scanner may open it first."""
        if sign_in.staff_member():
            return see_other("console.html")
        require_the_code()
        return page()

    @app.post("/welcome.html")
    def become_the_teacher() -> ResponseReturnValue:
        if sign_in.staff_member():  # The page was reloaded.
            return see_other("console.html")
        name = request.form.get("name", "")
        with one_at_a_time, live.open() as league:
            require_the_code()
            try:
                invitations = appoint_first_teacher(league, name)
            except ArenaError as error:
                return page(name, problem=str(error)), 400
            confirm_delivery(league, invitations)
        token = invitations.made[0].token
        sign_in.keep_private(token)
        return sign_in.remember(flask.Response(page(name, token=token)), token)
