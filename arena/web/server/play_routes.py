"""The routes by which a visitor plays against bots."""

import ipaddress
import secrets

import flask
from flask import request
from werkzeug.exceptions import BadRequest, Conflict, Forbidden

from arena.game import IllegalMove
from arena.human.games import DEFAULT_RIVAL
from arena.human.remote_table import MovedOn
from arena.human.words import read_move
from arena.intake.bots import HOUSE, Bot, load_bot
from arena.register.ledger.people import Person
from arena.report.rule_words import rules_in_words
from arena.text import plural
from arena.web.server.live import LiveLeague
from arena.web.server.responses import links_from_here
from arena.web.server.sign_in import SignIn
from arena.web.server.tables import Guest, Tables
from arena.web.site.pages import Lobby, play_page
from arena.web.site.sights import sight_for_a_page

_OWN = "own"
_BROWSER_COOKIE = "arena_guest"
_RIVALS = {
    "random_bot": "plays at random",
    "honest": "never bluffs",
    "threshold": "goes by the odds",
    "bluffer": "hides its hand",
    "reader": "reads your bids",
    "champion": "the strongest",
}
_PATIENCE = 0.2  # seconds for which a request waits for the bots. After that the page asks again.
_NO_SANDBOX = "This machine can't sandbox bots, so there are none to play against."


def add_play_routes(app: flask.Flask, league: LiveLeague) -> None:
    routes, sign_in, tables = flask.Blueprint("play", __name__), SignIn(league.owner_of), Tables()

    def has_a_bot(person: Person) -> bool:
        with league.open() as opened:
            return opened.work(person.entry).playing is not None

    def rival(name: str, person: Person | None) -> Bot:
        if name in _RIVALS:
            return load_bot(HOUSE + name)
        if name != _OWN:
            raise BadRequest(f"A rival is one of {', '.join(_RIVALS)}, or your own bot.")
        if person:
            with league.open() as opened:
                program = opened.program_of(opened.work(person.entry).playing)
            if program:
                return Bot(person.entry.name, program, f"{person.entry.name}'s bot")
        raise Forbidden("To play your own bot, sign in and enter one first.")

    def shown(key: str) -> flask.Response:
        """Without a `game`, the bots are still busy."""
        table = tables.find(key)
        if not (prompt := table.prompt(_PATIENCE)):
            return flask.jsonify(table=key)
        game = {"number": prompt.game_number, **sight_for_a_page(prompt.sight, table.names)}
        rules = prompt.sight.rules  # The league's may have been edited since the table was set.
        game["table_rules"] = {"words": list(rules_in_words(rules).items()), "has_spot_on": rules.spot_on}
        return flask.jsonify(table=key, prompt=prompt.number, game=game)

    @routes.get("/play.html")
    def play() -> flask.Response:
        file, view = league.tournament(), league.view()
        rivals = {name: f"{name}: {words}" for name, words in _RIVALS.items()}
        person = sign_in.signed_in_as()
        if person and has_a_bot(person):
            rivals[_OWN] = f"{person.entry.name}: your own bot"
        closed = None if league.has_sandbox else _NO_SANDBOX
        lobby = Lobby(file.rules, file.seats, rivals, DEFAULT_RIVAL.removeprefix(HOUSE), sign_in.form_proof(), closed)
        page = play_page(league.name, links_from_here(), lobby, has_playoff=bool(view and view.bracket))
        response = flask.Response(page)
        if _is_a_guest(person) and _BROWSER_COOKIE not in request.cookies:
            response.set_cookie(_BROWSER_COOKIE, secrets.token_hex(8), path=None, httponly=True, samesite="Lax")
        return response

    @routes.post("/tables")
    def sit_down() -> flask.Response:
        if not league.has_sandbox:
            raise Forbidden(_NO_SANDBOX)
        if person := sign_in.signed_in_as():
            sign_in.require_own_form()
        file, names = league.tournament(), request.form.getlist("rival")
        if len(names) != file.seats - 1:
            raise BadRequest(f"A table in this league now has {plural(file.seats - 1, 'rival')}. Load the page again.")
        bots = {name: rival(name, person) for name in set(names)}
        previous = request.form.get("previous", "")
        visitor = person.id if person and not _is_a_guest(person) else _guest(person)
        return shown(tables.open([bots[name] for name in names], file, visitor, previous))

    routes.add_url_rule("/tables/<key>", view_func=shown)

    @routes.post("/tables/<key>")
    def answer(key: str) -> flask.Response:
        try:
            tables.find(key).answer(
                request.form.get("prompt", 0, type=int), read_move(request.form.get("move", "")[:40])
            )
        except IllegalMove as broken:
            raise BadRequest(f"Not allowed: {broken}.") from None
        except MovedOn:
            raise Conflict("That move wasn't played: you had already moved in another tab.") from None
        return shown(key)

    @routes.delete("/tables/<key>")
    def leave(key: str) -> flask.Response:
        tables.find(key).end()
        return flask.jsonify(table=key)

    app.register_blueprint(routes)


def _is_a_guest(person: Person | None) -> bool:
    """Whoever has the class's link can make many claims, so those share the guests' tables."""
    return person is None or person.is_open_claim


def _guest(person: Person | None) -> Guest:
    return Guest(_network_of_the_sender(), request.cookies.get(_BROWSER_COOKIE, ""), has_open_claim=person is not None)


def _network_of_the_sender() -> str:
    """Give the sender's address, or in IPv6 its network. A neighbour that forwards a request is taken for a proxy."""
    try:
        address = ipaddress.ip_address(request.remote_addr or "")
        forwarded = request.headers.get("X-Forwarded-For", "").rpartition(",")[2].strip()
        if forwarded and address.is_private:
            address = ipaddress.ip_address(forwarded)
    except ValueError:
        return ""
    if isinstance(address, ipaddress.IPv6Address):
        return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))
    return str(address)
