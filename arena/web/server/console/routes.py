"""Adds all of the console to the site."""

import flask

from arena.web.server.console import (
    class_table,
    first_teacher,
    joining,
    log,
    long_work,
    marks,
    settings,
    staff,
    students,
)
from arena.web.server.console.routing import Console
from arena.web.server.live import LiveLeague


def add_console_routes(app: flask.Flask, live: LiveLeague) -> None:
    """Add the console's pages, its actions and its files."""
    app.register_blueprint(flask.Blueprint("console", __name__, static_folder="static", static_url_path="/staff"))
    first_teacher.add_routes(app, live)
    console = Console(app, live)
    for part in class_table, joining, students, long_work, marks, settings, staff, log:
        part.add_routes(console)
