"""A hand-in's report and source, its download, and the differences between two."""

import io
from pathlib import PurePosixPath

import flask
from flask import request
from werkzeug.exceptions import NotFound

from arena.operations.entrant.uploads import read_upload
from arena.operations.hand_ins import HandInRow, list_hand_ins
from arena.operations.source import files_of_hand_in, readable_files
from arena.text import printable
from arena.web.server.bench.sources import zipped
from arena.web.server.console.routing import Console
from arena.web.server.console.students.differences import differences_between
from arena.web.server.console.students.listings import listings_of
from arena.web.server.console.students.pages import entrant_numbered
from arena.web.server.console.visit import Visit


def add_routes(console: Console) -> None:
    @console.page("/console/students/<int:number>/hand-ins/<int:hand_in>.html", role="assistant")
    def show_hand_in(visit: Visit, number: int, hand_in: int) -> str:
        person, work = entrant_numbered(visit, number)
        rows = list_hand_ins(visit.league, work)
        row = _row_of(rows, hand_in)
        earlier = [other for other in rows[rows.index(row) + 1 :] if not other.hand_in.is_empty]
        earlier_versions = [other for other in earlier if other.version]
        return visit.render(
            "student/hand_in.html",
            person=person,
            work=work,
            row=row,
            before=next(iter(earlier_versions or earlier), None),
            report=read_upload(visit.league, hand_in).report,
            listings=listings_of(readable_files(visit.league, row.attempt), request.args.get("file")),
        )

    @console.page("/console/students/<int:number>/hand-ins/<int:hand_in>/download", role="assistant")
    def download(visit: Visit, number: int, hand_in: int) -> flask.Response:
        _, work = entrant_numbered(visit, number)
        _row_of(list_hand_ins(visit.league, work), hand_in)
        files = files_of_hand_in(visit.league, number, hand_in)
        file = files[0] if len(files) == 1 else zipped(files, f"hand-in-{hand_in}")
        name = printable(" ".join(PurePosixPath(file.path).name.split()))
        data = io.BytesIO(file.data)
        response = flask.send_file(data, "application/octet-stream", as_attachment=True, download_name=name)
        response.headers["Cache-Control"] = "no-store"
        return response

    @console.page("/console/students/<int:number>/differences.html", role="assistant")
    def show_differences(visit: Visit, number: int) -> str:
        person, work = entrant_numbered(visit, number)
        rows = list_hand_ins(visit.league, work)
        old = _row_of(rows, request.args.get("old", type=int))
        new = _row_of(rows, request.args.get("new", type=int))
        old_files = readable_files(visit.league, old.attempt)
        new_files = readable_files(visit.league, new.attempt)
        return visit.render(
            "student/differences.html",
            person=person,
            work=work,
            hand_ins=rows,
            old=old,
            new=new,
            differences=differences_between(old_files, new_files),
        )


def _row_of(rows: list[HandInRow], hand_in: int | None) -> HandInRow:
    for row in rows:
        if row.hand_in.id == hand_in:
            return row
    raise NotFound("This student has no such hand-in. It may have left with a team-mate.")
