"""The live site as a Flask application: its public routes, its errors and its headers."""

import logging

import flask
from werkzeug import Response
from werkzeug.exceptions import HTTPException, NotFound, RequestEntityTooLarge

from arena.errors import ArenaError
from arena.operations.entrant.access import TurnedAway
from arena.report.standings import standings_csv, standings_json
from arena.store.bracket import Bracket
from arena.store.games import NoSuchGame, PlayedGame, find_game, games_at, games_in, played_game
from arena.store.reader import NotRunYet, StoredBlock
from arena.web.server.bench.routes import add_bench_routes
from arena.web.server.console.routes import add_console_routes
from arena.web.server.entrant_routes import add_entrant_routes
from arena.web.server.join_routes import add_join_routes
from arena.web.server.live import LiveLeague
from arena.web.server.play_routes import add_play_routes
from arena.web.server.responses import as_a_download, as_http_error, has_own_certificate, links_from_here, respond
from arena.web.server.sign_in import SignIn
from arena.web.server.upload_routes import TooLarge, add_upload_routes
from arena.web.site.downloads import downloads
from arena.web.site.handout import announced, handout_of
from arena.web.site.heatmap import bands
from arena.web.site.links import Links
from arena.web.site.own_wheel import own_wheel
from arena.web.site.pages import Pages, Pairing, render, rules_page, start_page
from arena.web.site.replays import ID_DIGITS, replay_script

log = logging.getLogger(__name__)

_GAMES_A_PAGE = 100
_ROOM_FOR_THE_FORM = 16 << 10
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}


def create_app(league: LiveLeague) -> flask.Flask:
    app = flask.Flask(__name__, static_folder="../site/static")
    app.config["MAX_CONTENT_LENGTH"] = (league.options.max_megabytes << 20) + _ROOM_FOR_THE_FORM
    app.config["MAX_FORM_PARTS"] = 10
    app.config["HAS_BENCH"] = league.has_bench
    _add_page_routes(app, league)
    _add_playoff_routes(app, league)
    _add_author_routes(app, league)
    _add_data_routes(app, league)
    add_entrant_routes(app, league)
    add_join_routes(app, league)
    add_upload_routes(app, league)
    add_bench_routes(app, league)
    add_play_routes(app, league)
    add_console_routes(app, league)
    _explain_errors(app, league)

    @app.after_request
    def add_headers(response: flask.Response) -> flask.Response:
        response.headers.update(_HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    return app


def _add_page_routes(app: flask.Flask, league: LiveLeague) -> None:

    @app.get("/")
    @app.get("/index.html")
    def front_page() -> str:
        revision, _, pages = league.reading()
        if pages is None:
            deadline = announced(league.tournament(), None).deadline
            return render("waiting.html", league.name, links_from_here(), revision=revision, deadline=deadline)
        return pages.standings(revision)

    @app.get("/replay.html")
    def replay() -> str:
        return league.pages().replay()

    @app.get("/cross/<int:row_band>-<int:column_band>.html")
    def tile(row_band: int, column_band: int) -> str:
        pages = league.pages()
        if max(row_band, column_band) >= len(bands(pages.view)):
            raise NotFound("The league has no such ranks.")
        return pages.tile(row_band, column_band)

    @app.get("/bots/<slug>.html")
    def bot(slug: str) -> str | Response:
        pages = league.pages()
        if renamed := pages.view.by_former_slug.get(slug):
            return flask.redirect(links_from_here().bot(renamed.name))
        if name := pages.view.left_by_slug.get(slug):
            return pages.left(name)
        if slug not in pages.view.by_slug:
            raise NotFound("No bot of that name is in the league now.")
        with league.store(pages.view) as store:
            return pages.bot(store, pages.view.by_slug[slug])

    @app.get("/pairs/<first>.<second>.html")
    def pairing(first: str, second: str) -> str:
        pages, page = league.pages(), flask.request.args.get("page", 1, type=int)
        one, other = map((pages.view.by_former_slug | pages.view.by_slug).get, (first, second))
        if name := pages.view.left_by_slug.get(first) or pages.view.left_by_slug.get(second):
            return pages.left(name)
        if not one or not other or one == other:
            raise NotFound("No such pairing is in the league now.")
        schedule, of_other = pages.view.schedule, set(pages.view.schedule.matches_of(other.name))
        shared = [match for match in schedule.matches_of(one.name) if match in of_other]
        with league.store(pages.view) as store:
            parts = [
                (stored, range(start, min(start + _GAMES_A_PAGE, stored.block.games)))
                for stored in store.counted_blocks(schedule, shared)
                for start in range(0, stored.block.games, _GAMES_A_PAGE)
            ]
            if not 1 <= page <= len(parts):
                raise NotFound("This pairing has no such page." if parts else "These two bots have not met yet.")
            return pages.whole_pairing(Pairing(one, other, games_at(store, *parts[page - 1])), page, len(parts))


def _add_playoff_routes(app: flask.Flask, league: LiveLeague) -> None:

    def latest() -> tuple[Pages, Bracket]:
        pages = league.pages()
        if not pages.view.bracket:
            raise NotFound("This league has had no playoff.")
        return pages, pages.view.bracket

    @app.get("/playoff.html")
    def whole_bracket() -> str:
        pages, bracket = latest()
        return pages.playoff(bracket)

    @app.get("/pairs/playoff-<int:round_number>-<int:position>.html")
    def one_tie(round_number: int, position: int) -> str:
        """A page for each block."""
        (pages, bracket), page = latest(), flask.request.args.get("page", 1, type=int)
        tie = dict(bracket.played_ties()).get(place := (round_number, position))
        if not tie or not 1 <= page <= len(tie.blocks):
            raise NotFound("This tie has no such page." if tie else "No such tie has been played.")
        with league.store(pages.view) as store:
            return pages.tie(bracket, place, list(games_in(store, [tie.blocks[page - 1]])), page, len(tie.blocks))


def _add_author_routes(app: flask.Flask, league: LiveLeague) -> None:
    """Entrants need these before they can enter, so they need no results."""

    @app.get("/start.html")
    def start() -> str:
        pages = league.reading().pages
        handout = handout_of(league.tournament(), pages.view.schedule if pages else None)
        handout = handout._replace(has_own_certificate=has_own_certificate())
        return pages.start(handout) if pages else start_page(handout, links_from_here())

    @app.get("/rules.html")
    def rules() -> str:
        pages = league.reading().pages
        return pages.rules() if pages else rules_page(announced(league.tournament(), None), links_from_here())

    @app.get("/starter/<name>")
    def download(name: str) -> Response:
        if name == (wheel := own_wheel()).name:
            data = wheel.data
        else:
            files = downloads(handout_of(league.tournament(), view.schedule if (view := league.view()) else None))
            if name not in files:
                raise NotFound("There is no such file. The start page lists those that there are.")
            data = files[name]
        return as_a_download(name, data)


def _add_data_routes(app: flask.Flask, league: LiveLeague) -> None:

    def find(game_id: str) -> tuple[PlayedGame, StoredBlock]:
        """The games of replaced versions are found too, so that a link that was shared keeps working."""
        view = league.pages().view
        try:
            with league.store(view) as store:
                stored, record = find_game(store, view.schedule, game_id)
        except NoSuchGame:
            raise NotFound("No game has that id.") from None
        return played_game(stored, record), stored

    @app.get("/standings.json")
    def standings() -> flask.Response:
        return flask.jsonify(standings_json(league.pages().view.standings))

    @app.get("/standings.csv")
    def standings_for_a_spreadsheet() -> flask.Response:
        return flask.Response(standings_csv(league.pages().view.standings), mimetype="text/csv")

    @app.get("/status.json")
    def status() -> flask.Response:
        return flask.jsonify(league.status() | SignIn(league.owner_of).status())

    @app.get(f"/games/<string(length={ID_DIGITS}):game_id>.json")
    def game(game_id: str) -> flask.Response:
        return flask.jsonify(find(game_id)[0].as_dict())

    @app.get(f"/games/<string(length={ID_DIGITS}):game_id>.js")
    def game_for_the_viewer(game_id: str) -> flask.Response:
        played, stored = find(game_id)
        bracket = league.pages().view.bracket
        ties = {}
        for place, tie in bracket.played_ties() if bracket else []:
            if tie.holds(stored):
                ties[played.id] = Links(live=True).tie(*place)
        script = replay_script([played], stored.block.conditions.rules, ties=ties)
        return flask.Response(script, mimetype="text/javascript")


def _explain_errors(app: flask.Flask, league: LiveLeague) -> None:
    @app.errorhandler(HTTPException)
    def refused(error: HTTPException) -> flask.Response:
        title = "Sign in" if error.code == 401 else error.name  # That page has the form for it.
        response = respond(league.name, error.code or 500, title, error.description or "")
        response.headers.extend((key, value) for key, value in error.get_headers() if key != "Content-Type")
        return response

    @app.errorhandler(TurnedAway)
    def turned_away(refusal: TurnedAway) -> flask.Response:
        return refused(as_http_error(refusal))

    @app.errorhandler(RequestEntityTooLarge)
    @app.errorhandler(TooLarge)
    def too_large(_: HTTPException) -> flask.Response:
        if flask.request.path == "/join":
            return respond(league.name, 413, "Too large", "That is far too long for a name and an id.")
        if flask.request.path.startswith("/console/"):
            megabytes = (flask.request.max_content_length or 0) >> 20
            return respond(league.name, 413, "Too large", f"This form takes at most {megabytes} MB.")
        return respond(league.name, 413, "Too large", TooLarge(league.options.max_megabytes).description or "")

    @app.errorhandler(NotRunYet)
    def not_run_yet(_: NotRunYet) -> flask.Response:
        return respond(league.name, 404, "No results yet", "No games have been played yet.")

    @app.errorhandler(ArenaError)
    @app.errorhandler(OSError)
    def organisers_problem(error: Exception) -> flask.Response:
        log.error("Error: %s", error)  # It may name the organiser's files, so it is not for the sender.
        return respond(league.name, 503, "Out of order", "The league has a problem. The organiser's log says what.")
