"""The step that looks for copies and collusion."""

from collections.abc import Callable

from flask import request
from werkzeug.exceptions import NotFound

from arena.audit.words import CAUTION
from arena.intake.bots import name_key
from arena.jobs import queue
from arena.jobs.tasks import AuditLeague
from arena.operations.importing import plain_file_name
from arena.operations.long_work import findings, ordering
from arena.program import File
from arena.register.ledger.people import Person
from arena.web.server.console.long_work import jobs
from arena.web.server.console.routing import Console
from arena.web.server.console.visit import Answer, Visit

_STARTER_MEGABYTES = 10
_MOST_PAIRS_SHOWN = 200  # at a time. Thirty copies of one bot are 435 pairs.


def add_routes(console: Console) -> None:
    jobs.add_job_actions(console, AuditLeague)

    @console.page("/console/audit.html", role="teacher")
    def show_audit(visit: Visit) -> str:
        job = jobs.view_of(visit, AuditLeague)
        return visit.render(
            "audit.html",
            job=job,
            found=findings.findings_in(job.done.account) if job.done and job.done.account else None,
            first=max(request.args.get("from", 0, type=int), 0),
            most_shown=_MOST_PAIRS_SHOWN,
            authors_of=_authors(visit),
            caution=CAUTION,
            has_games=visit.live.view() is not None,
            checks_waiting=len(queue.open_checks(visit.league.register)),
        )

    @console.page("/console/audit/<int:job_id>/<int:number>.html", role="teacher")
    def show_pair(visit: Visit, job_id: int, number: int) -> str:
        done = ordering.standing_of(visit.league, AuditLeague).done
        if done is None or done.account is None or done.job.id != job_id:
            raise NotFound("That audit is no longer kept. The console's Audit page has the latest.")
        copies = findings.findings_in(done.account).copies
        if not 1 <= number <= len(copies):
            raise NotFound("The audit found no such pair.")
        pair = copies[number - 1]
        return visit.render(
            "audit_pair.html",
            pair=pair,
            number=number,
            pairs=len(copies),
            sources=findings.sources_of(visit.league, pair),
            authors_of=_authors(visit),
            caution=CAUTION,
        )

    @console.action("/console/audit/start", role="teacher", megabytes=_STARTER_MEGABYTES)
    def start(visit: Visit) -> Answer:
        jobs.require_a_server_that_plays(visit)
        starter = None
        if request.files.get("starter"):
            sent = visit.file("starter")
            starter = File(plain_file_name(sent.name), executable=False, data=sent.content.read())
        return jobs.started(visit, AuditLeague, findings.start_audit(visit.league, starter))


def _authors(visit: Visit) -> Callable[[findings.Audited], list[Person]]:
    by_key = findings.authors_by_key(visit.league.ledger())
    return lambda bot: by_key.get(name_key(bot.key), [])
