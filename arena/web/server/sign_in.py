"""Who is asking. A token comes with the request, or from the cookie that signing in has left.

The cookie is the token itself, so it ends when that is replaced. Scripts can't read it, and a form that relies on it
must carry a proof that only our own pages know, so no other site can act with it.

A browser keeps one set of cookies for all the ports of a host. So each cookie is named after its token, and a league
heeds and ends only those whose tokens it knows.
"""

import hashlib
import hmac
from collections.abc import Callable

import flask
from flask import request
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Forbidden, Unauthorized

from arena.register.ledger.people import Person

_COOKIE = "arena_token"  # The start of every name, and the whole of one from an earlier release.
_MOST_COOKIES = 20  # Each costs a look in the register.
_COOKIE_SECONDS = 30 * 86_400


class SignIn:
    def __init__(self, owner_of: Callable[[str], Person | None]) -> None:
        self._owner_of = owner_of

    def signed_in_as(self) -> Person | None:
        """Give the entrant whose cookie this browser has."""
        person = self._owner_of(self._cookie())
        return None if person and person.is_staff else person

    def staff_member(self) -> Person | None:
        """Give the teacher or the assistant whose cookie this browser has."""
        person = self._owner_of(self._cookie())
        return person if person and person.is_staff else None

    def form_proof(self) -> str:
        return hmac.new(self._cookie().encode(errors="replace"), b"form", hashlib.sha256).hexdigest()

    def require(self) -> Person:
        """Give the entrant who is asking, or refuse the request."""
        person = self.require_anybody()
        if person.is_staff:
            raise Forbidden("This is for entrants, and you are signed in as staff. Your pages are in the console.")
        return person

    def require_anybody(self) -> Person:
        """Give the entrant or the member of staff who is asking, or refuse the request."""
        token = _token_sent()
        if token is None:
            token = self._cookie()
            self.keep_private(token)
            if token and request.method == "POST":
                self.require_own_form()
        person = self._owner_of(token)
        if person:
            return person
        if token:
            problem = "That token is not valid; a new invitation replaces the last."
        elif "proof" in request.form:
            problem = "You have been signed out, and need your token again."
        else:
            problem = "This needs your token, which is your password."
        advice = "If you have none, the organiser can give you one."
        raise Unauthorized(f"{problem} {advice}", www_authenticate=WWWAuthenticate("Bearer"))

    def keep_private(self, token: str | None = None) -> None:
        """Make the page that is being made lock when its browser is no longer signed in with this token.

        By default that is the cookie's. `require` does this by itself.
        """
        token = self._cookie() if token is None else token
        if self._owner_of(token):
            flask.g.sign_in = _digest(token)

    def status(self) -> dict[str, object]:
        """Tell an open page who is signed in now, and which tokens its browser still holds, valid or not."""
        token = self._cookie()
        person = self._owner_of(token)
        return {
            "sign_in": _digest(token) if person else None,
            "cookies": [_digest(held) for _, held in _cookies_sent()],
            "is_staff": person is not None and person.is_staff,
        }

    def token(self) -> str:
        """Give the token by which `require` knew the asker."""
        return _token_sent() or self._cookie()

    def require_own_form(self) -> None:
        if not hmac.compare_digest(request.form.get("proof", "").encode(errors="replace"), self.form_proof().encode()):
            raise Forbidden("That form didn't come from your page on this site. Open the page again, and retry.")

    def remember(self, response: flask.Response, token: str | None = None) -> flask.Response:
        """Sign in with a token, by default the form's, unless another site sent the form to sign this browser in."""
        token = token or request.form.get("token", "").strip()
        if self._owner_of(token) and request.headers.get("Sec-Fetch-Site") not in ("cross-site", "same-site"):
            self.forget(response, but=(name := f"{_COOKIE}_{_digest(token)[:12]}"))
            _set_cookie(response, name, token, _COOKIE_SECONDS)
        return response

    def forget(self, response: flask.Response, but: str = "") -> flask.Response:
        for name, token in _cookies_sent():
            if name != but and self._owner_of(token):
                _set_cookie(response, name, "", 0)
        return response

    def _cookie(self) -> str:
        return next((token for _, token in _cookies_sent() if self._owner_of(token)), "")


def _cookies_sent() -> list[tuple[str, str]]:
    """The newest first, which browsers send last."""
    sent = [(name, token) for name, token in request.cookies.items(multi=True) if name.startswith(_COOKIE)]
    return sent[::-1][:_MOST_COOKIES]


def _digest(text: str) -> str:
    return hashlib.sha256(f"cookie {text}".encode(errors="replace")).hexdigest()


def _token_sent() -> str | None:
    header = request.authorization
    return header.token if header and header.type == "bearer" else request.form.get("token")


def _set_cookie(response: flask.Response, name: str, value: str, seconds: int) -> None:
    # With no path it belongs to the page's own folder, which only the browser knows behind a proxy.
    is_tls = request.form.get("scheme") == "https:"
    response.set_cookie(name, value, max_age=seconds, path=None, httponly=True, samesite="Lax", secure=is_tls)
