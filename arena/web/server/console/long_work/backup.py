"""The step that takes a backup, and hands it to a teacher."""

import flask
from werkzeug.exceptions import NotFound

from arena.jobs.tasks import TakeBackup
from arena.operations.long_work import ordering
from arena.operations.long_work.backups import backup_of
from arena.web.server.console.long_work import jobs
from arena.web.server.console.routing import Console
from arena.web.server.console.visit import Answer, Visit


def add_routes(console: Console) -> None:
    jobs.add_job_actions(console, TakeBackup)

    @console.page("/console/backup.html", role="teacher")
    def show_backup(visit: Visit) -> str:
        job = jobs.view_of(visit, TakeBackup)._replace(why_closed=None)  # A backup runs no bot.
        return visit.render("backup.html", job=job, backup=backup_of(visit.league, job.done))

    @console.action("/console/backup/start", role="teacher")
    def start(visit: Visit) -> Answer:
        return jobs.started(visit, TakeBackup, ordering.start(visit.league, TakeBackup()))

    @console.page("/console/backup/latest.zip", role="teacher")
    def download(visit: Visit) -> flask.Response:
        backup = backup_of(visit.league, ordering.standing_of(visit.league, TakeBackup).done)
        if backup is None:
            raise NotFound("The server keeps no backup now. Take one on the console's Backup page.")
        # With no ranges, the server sends the file from where it is, and holds none of it.
        response = flask.send_file(
            backup.path.absolute(), as_attachment=True, download_name=backup.file_name, conditional=False
        )
        response.headers["Cache-Control"] = "no-store"
        return response
