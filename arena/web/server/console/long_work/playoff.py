"""The step that plays a knockout among the best bots. Nothing here tells who won a tie."""

from flask import request

from arena.contests.playoff.draw import DEFAULT_TOP
from arena.errors import ArenaError
from arena.jobs.tasks import PlayPlayoff
from arena.operations.long_work import ordering
from arena.store.bracket import read_bracket
from arena.web.server.console.long_work import jobs
from arena.web.server.console.routing import Console
from arena.web.server.console.visit import Answer, BadField, Visit

_MOST_BOTS = 100_000


def add_routes(console: Console) -> None:
    jobs.add_job_actions(console, PlayPlayoff)

    @console.page("/console/playoff.html", role="teacher")
    def show_playoff(visit: Visit) -> str:
        job = jobs.view_of(visit, PlayPlayoff)
        view = visit.live.view()
        latest = None
        is_finished = False
        if view:
            with visit.league.results() as (store, _):
                latest = next(reversed(store.playoffs()), None)
                is_finished = latest is not None and read_bracket(store, latest).winner is not None
        return visit.render(
            "playoff.html",
            job=job,
            standings=view.standings if view else None,
            rated=[row for row in view.standings.bots if row.rated] if view else [],
            house_bots={bot.name for bot in visit.league.ledger().listed_bots if bot.is_house},
            latest=latest,
            is_finished=is_finished,
            default_top=DEFAULT_TOP,
        )

    @console.action("/console/playoff/start", role="teacher")
    def start(visit: Visit) -> Answer:
        jobs.require_a_server_that_plays(visit)
        top = request.form.get("top", 0, type=int)
        if not 2 <= top <= _MOST_BOTS:
            raise BadField("top", f"give a whole number of bots, from 2 to {_MOST_BOTS:,}")
        task = PlayPlayoff(new=True, top=top, without=tuple(sorted(set(request.form.getlist("without")))))
        return jobs.started(visit, PlayPlayoff, ordering.start(visit.league, task))

    @console.action("/console/playoff/go-on", role="teacher")
    def go_on(visit: Visit) -> Answer:
        jobs.require_a_server_that_plays(visit)
        with visit.league.results() as (store, _):
            if not store.playoffs():
                raise ArenaError("this league has no playoff to go on with")
        return jobs.started(visit, PlayPlayoff, ordering.start(visit.league, PlayPlayoff()))
