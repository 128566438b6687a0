"""The routes by which an entrant signs in, and reads their own page, their feedback and their bot's log."""

import flask
from flask import request
from werkzeug.exceptions import NotFound

from arena.intake.bots import MAX_NAME
from arena.lab.review.words import ReviewInWords
from arena.operations.entrant.bot_name import rename_own_bot, why_name_is_fixed
from arena.operations.entrant.late_work import cost_of_uploading
from arena.operations.entrant.own_work import games_behind, own_work, released_feedback
from arena.register.change import now
from arena.register.ledger.people import Person
from arena.register.ledger.work import Work
from arena.text import timestamp
from arena.web.server.entrant_page import entrant_page, own_bot
from arena.web.server.live import LiveLeague
from arena.web.server.responses import has_own_certificate, links_from_here, respond, see_other, wants_a_page
from arena.web.server.reviews import Reviews
from arena.web.server.sign_in import SignIn
from arena.web.site.feedback import feedback_on_the_site
from arena.web.site.pages import render


def add_entrant_routes(app: flask.Flask, live: LiveLeague) -> None:
    sign_in = SignIn(live.owner_of)
    reviews = Reviews(with_code=live.options.with_code)

    def review_of(work: Work) -> ReviewInWords | None:
        view = live.view()
        bot = own_bot(view, work) if view else None
        if not view or not bot:
            return None
        with live.store(view) as store:
            return reviews.of(store, view, bot)

    def show(person: Person | None) -> str:
        moment = now()
        view = live.view()
        with live.open() as league:
            work = own_work(league, person.id) if person else None
            deadline = work.allowance.deadline if work else league.terms.deadline
            mine = entrant_page(live, league, work) if work else None
            late = cost_of_uploading(work, league.terms, moment)
            name_is_fixed = why_name_is_fixed(league.ledger(), work, person, moment) if work and person else None
        changes_at = late.rises if late else deadline.end if deadline else None
        return render(
            "upload.html",
            live.name,
            links_from_here(),
            has_playoff=bool(view and view.bracket),
            closed=live.why_uploads_are_refused(work),
            deadline=deadline,
            late=late,
            seconds_left=(changes_at - moment).total_seconds() if changes_at else None,
            name_is_fixed=name_is_fixed,
            longest_name=MAX_NAME,
            is_extended=work is not None and work.allowance.is_extended,
            megabytes=live.options.max_megabytes,
            has_own_certificate=has_own_certificate(),
            proof=sign_in.form_proof(),
            mine=mine,
            is_open_claim=person is not None and person.is_open_claim,
            review=review_of(work) if work else None,
            has_feedback=person is not None and person.released is not None,
        )

    @app.get("/upload")
    def own_page() -> str | flask.Response:
        if sign_in.staff_member():
            return see_other("console.html")
        sign_in.keep_private()
        return show(sign_in.signed_in_as())

    @app.get("/feedback")
    def own_feedback() -> str | flask.Response:
        if wants_a_page() and not (request.authorization or sign_in.signed_in_as()):
            return see_other("upload#log")
        person = sign_in.require()
        with live.open() as league:
            released = released_feedback(league, person.id)
            html = feedback_on_the_site(released.feedback, league.ledger(), links_from_here())
        return render("feedback_released.html", live.name, links_from_here(), html=html, time=timestamp(released.time))

    @app.get("/feedback/games-<int:game_set>.html")
    def games_behind_a_figure(game_set: int) -> str | flask.Response:
        if wants_a_page() and not (request.authorization or sign_in.signed_in_as()):
            return see_other("../upload#log")
        person = sign_in.require()
        page = request.args.get("page", 1, type=int)
        with live.open() as league:
            found = games_behind(league, person.id, game_set, page)
        return render("feedback_games.html", live.name, links_from_here(), page=page, **found._asdict())

    @app.post("/rename")
    def rename() -> flask.Response:
        person = sign_in.require()
        with live.open(by=person.id) as league:
            name = rename_own_bot(league, person.id, request.form.get("name", ""), now())
        live.background.wake()  # It takes the old name out of the tables and the static site, if that is a person's.
        if wants_a_page():
            return see_other("upload")
        return respond(live.name, 200, "Renamed", f"Your bot is now named {name}.")

    @app.post("/sign-in")
    def enter() -> flask.Response:
        person = sign_in.require_anybody()
        return sign_in.remember(see_other("console.html" if person.is_staff else "upload"))

    @app.post("/sign-out")
    def leave() -> flask.Response:
        if sign_in.signed_in_as() or sign_in.staff_member():  # It may have signed out in another tab.
            sign_in.require_own_form()
        return sign_in.forget(see_other("upload"))

    @app.route("/faults", methods=["GET", "POST"])
    def faults() -> flask.Response:
        person = sign_in.require()
        if wants_a_page():
            if "token" in request.form:
                return sign_in.remember(see_other("upload#log"))
            return flask.Response(show(person))
        with live.open() as league:
            mine = entrant_page(live, league, own_work(league, person.id))
        if mine.log is None:
            raise NotFound(" ".join([f"{mine.name} has not played in this league yet.", *mine.now]))
        summary = " ".join([mine.log.summary, f"This is the log of version {mine.version_shown}.", *mine.now])
        return respond(live.name, 200, "Your bot's log", summary, mine.log.as_text())
