"""Responds to a request in the form that suits its sender: a page for a browser, text for curl, or JSON."""

import io
from collections.abc import Mapping

import flask
from werkzeug import exceptions
from werkzeug.datastructures import WWWAuthenticate

from arena.operations.entrant.access import Closed, NotSignedIn, NotThere, Overtaken, TooSoon, TurnedAway
from arena.text import printable
from arena.web.site.links import Links
from arena.web.site.pages import render

_OWN_CERTIFICATE = "Arena-Own-Certificate"  # a header that the proxy adds


def has_own_certificate() -> bool:
    """Say whether the request came through a proxy whose certificate no tool of an entrant's trusts."""
    return _OWN_CERTIFICATE in flask.request.headers


def links_from_here() -> Links:
    root = "../" * (flask.request.path.count("/") - 1)
    return Links(live=True, root=root, has_bench=flask.current_app.config["HAS_BENCH"], sign_in=flask.g.get("sign_in"))


def see_other(address: str) -> flask.Response:
    """Send a browser on. The address is relative, so that it holds under any path of a proxy."""
    return flask.Response(status=303, headers={"Location": address})


def as_a_download(name: str, data: bytes) -> flask.Response:
    """Send bytes as a file, so that all readers share one copy. Werkzeug would copy a bare BytesIO, to measure it."""
    file = io.BufferedReader(io.BytesIO(data))
    response = flask.send_file(
        file, "application/octet-stream", as_attachment=True, download_name=name, conditional=False
    )
    response.content_length = len(data)
    response.make_conditional(flask.request, accept_ranges=True, complete_length=len(data))
    return response


def as_http_error(refusal: TurnedAway) -> exceptions.HTTPException:
    match refusal:
        case NotSignedIn():
            return exceptions.Unauthorized(str(refusal), www_authenticate=WWWAuthenticate("Bearer"))
        case Closed():
            return exceptions.Forbidden(str(refusal))
        case NotThere():
            return exceptions.NotFound(str(refusal))
        case Overtaken():
            return exceptions.Conflict(str(refusal))
        case TooSoon():
            return exceptions.TooManyRequests(str(refusal), retry_after=refusal.seconds)
    return exceptions.BadRequest(str(refusal))


def wants_a_page() -> bool:
    return _form_wanted() == "text/html"


def wants_json() -> bool:
    return _form_wanted() == "application/json"


def _form_wanted() -> str | None:
    return flask.request.accept_mimetypes.best_match(["text/plain", "text/html", "application/json"])


def respond(
    league: str,
    status: int,
    title: str,
    message: str,
    details: str = "",
    report: str | None = None,
    more: Mapping[str, object] | None = None,
    about: str = "",
    missed_deadline: str = "",
) -> flask.Response:
    """`details` may quote a bot, so its control codes are spelt out: curl prints to a terminal.

    With the address of a `report` that is still to come, it is not yet known whether all is ok. `more` is for JSON.
    `about` says which upload is meant, and a page repeats the `missed_deadline` in its reader's own time.
    """
    message, details = printable(message), printable(details)
    about = printable(about)
    form = _form_wanted()
    if wants_a_page():
        page = render(
            "message.html",
            league,
            links_from_here(),
            status=status,
            title=title,
            message=message,
            details=details,
            about=about,
            missed_deadline=missed_deadline,
        )
        return flask.Response(page, status)
    if form == "application/json" or flask.request.path.endswith(".json"):
        state = {"ok": None, "report": report} if report else {"ok": status < 400}
        return flask.make_response({**state, "message": message, "details": details, **(more or {})}, status)
    return flask.Response("\n\n".join(filter(None, [about, details, message])) + "\n", status, mimetype="text/plain")
