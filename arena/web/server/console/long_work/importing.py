"""The step that imports a course site's download, and credits what is unclear."""

from flask import request

from arena.course.downloads.times import Undated
from arena.course.people.class_list import ClassList, read_class_list
from arena.course.people.spreadsheet import MAX_SHEET_BYTES
from arena.events import Notice
from arena.jobs import queue
from arena.jobs.tasks import ImportDownload
from arena.operations.importing import plain_file_name, require_a_word_on_lateness
from arena.operations.long_work import imports, ordering, pieces
from arena.text import plural
from arena.web.server.console.long_work import jobs
from arena.web.server.console.routing import Console
from arena.web.server.console.visit import Answer, Visit, about_field


def add_routes(console: Console) -> None:
    jobs.add_job_actions(console, ImportDownload)

    @console.page("/console/import.html", role="teacher")
    def show_import(visit: Visit) -> str:
        league = visit.league
        job = jobs.view_of(visit, ImportDownload)
        report = imports.report_in(league, job.done.account) if job.done and job.done.account else None
        return visit.render(
            "import.html",
            job=job,
            report=report,
            reasons={one.sender.shown_name: one.reason for one in report.unmatched} if report else {},
            credits=imports.credits_in(league.ledger()),
            checks_waiting=len(queue.open_checks(league.register)),
            deadline=league.tournament.deadline,
            most_megabytes=pieces.MOST_MEGABYTES,
            piece_bytes=pieces.PIECE_MEGABYTES << 20,
        )

    @console.action("/console/import/begin", role="teacher")
    def begin_to_send(visit: Visit) -> Answer:
        """Refuse what can be refused before the download is sent. The answer's message is the ticket."""
        jobs.require_a_server_that_plays(visit)
        ordering.require_none_under_way(visit.league, ImportDownload)
        with about_field("undated"):
            require_a_word_on_lateness(visit.league, _undated(visit))
        with about_field("download"):
            return Answer([Notice(pieces.begin(visit.league, request.form.get("size", 0, type=int)))])

    @console.action("/console/import/piece", role="teacher", megabytes=pieces.PIECE_MEGABYTES + 1)
    def take_a_piece(visit: Visit) -> Answer:
        offset = request.form.get("offset", -1, type=int)
        with about_field("download"):
            pieces.add(visit.league, visit.text("ticket"), offset, visit.file("piece").content)
        return Answer()

    @console.action("/console/import/start", role="teacher", megabytes=(MAX_SHEET_BYTES >> 20) + 1)
    def start(visit: Visit) -> Answer:
        jobs.require_a_server_that_plays(visit)
        with about_field("undated"):
            require_a_word_on_lateness(visit.league, _undated(visit))
        with about_field("download"):
            pieces.whole_file(visit.league, visit.text("ticket"))
        worksheet = _worksheet(visit)
        notices = imports.start_import(
            visit.league, visit.text("ticket"), visit.text("file_name"), worksheet, _undated(visit)
        )
        return jobs.started(visit, ImportDownload, notices)

    @console.page("/console/import/credit/<int:sender_id>.html", role="teacher")
    def show_credit(visit: Visit, sender_id: int) -> str:
        ledger = visit.league.ledger()
        credits = imports.credits_in(ledger)
        owners = dict(credits.credited)
        sender = next((sender for sender in [*credits.unclear, *owners] if sender.id == sender_id), None)
        students = [person for person in ledger.people() if person.listed and not person.is_dropped]
        has_work = {person for person in students if visit.league.work(person.entry).attempts}
        return visit.render(
            "import_credit.html",
            sender=sender,
            owners=owners.get(sender, []) if sender else [],
            without_work=[person for person in students if person not in has_work],
            with_work=[person for person in students if person in has_work],
        )

    @console.action("/console/import/credit", role="teacher")
    def credit(visit: Visit) -> Answer:
        sender_id = request.form.get("sender", 0, type=int)
        students = request.form.getlist("student", type=int)
        answer = visit.previewed(lambda: imports.credit(visit.league, sender_id, students), "Credit it")
        return answer if answer.accept else answer._replace(go_to="console/import.html")

    @console.action("/console/import/check", role="teacher")
    def check_what_waits(visit: Visit) -> Answer:
        jobs.require_a_server_that_plays(visit)
        visit.live.jobs.start_afresh()
        waiting = len(queue.open_checks(visit.league.register))
        return Answer([Notice(f"Checking {plural(waiting, 'hand-in')} now." if waiting else "All work is checked.")])


def _undated(visit: Visit) -> Undated:
    match visit.text("undated"):
        case "late":
            return "late"
        case "on_time":
            return "on_time"
    return "unknown"


def _worksheet(visit: Visit) -> ClassList | None:
    if not request.files.get("worksheet"):
        return None
    sent = visit.file("worksheet")
    with about_field("worksheet"):
        return read_class_list(sent.content.read(MAX_SHEET_BYTES + 1), plain_file_name(sent.name))
