"""The step that plays the games on which the marks rest."""

from flask import request

from arena.errors import ArenaError
from arena.events import Notice
from arena.jobs.tasks import PlayFinal
from arena.operations.long_work import finals
from arena.web.server.console.long_work import jobs
from arena.web.server.console.routing import Console
from arena.web.server.console.visit import Answer, Visit


def add_routes(console: Console) -> None:
    jobs.add_job_actions(console, PlayFinal)

    @console.page("/console/final.html", role="teacher")
    def show_final(visit: Visit) -> str:
        job = jobs.view_of(visit, PlayFinal)
        return visit.render("final.html", job=job, outlook=finals.outlook(visit.league))

    @console.action("/console/final/start", role="teacher")
    def start(visit: Visit) -> Answer:
        """Play the first final, go on with the latest, or play a `new` one. What draws a final is shown first."""
        jobs.require_a_server_that_plays(visit)
        is_new = "new" in request.form
        outlook = finals.outlook(visit.league)
        if not visit.is_accepted and (is_new or not outlook.finals):
            preview = visit.fragment("final_preview.html", outlook=outlook, as_sentence=jobs.JobView.as_sentence)
            return Answer(html=preview, accept="Play the final")
        return jobs.started(visit, PlayFinal, finals.start_final(visit.league, PlayFinal(new=is_new)))

    @console.action("/console/final/add", role="teacher")
    def add_later_work(visit: Visit) -> Answer:
        jobs.require_a_server_that_plays(visit)
        whose = tuple(sorted(set(request.form.getlist("who"))))
        if not whose:
            raise ArenaError("tick the work that is to play")
        return jobs.started(visit, PlayFinal, finals.start_final(visit.league, PlayFinal(only=whose)))

    @console.action("/console/final/standings", role="teacher")
    def update_the_standings(visit: Visit) -> Answer:
        jobs.require_a_server_that_plays(visit)
        visit.live.background.wake()
        return Answer([Notice("The server is playing what is unplayed. This page follows by itself.")])
