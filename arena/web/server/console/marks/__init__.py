"""The steps at the end of term that give marks out: the marks themselves, the gradebook and the feedback."""

from arena.web.server.console.marks import feedback, feedback_preview, gradebook, table
from arena.web.server.console.routing import Console


def add_routes(console: Console) -> None:
    for part in table, gradebook, feedback, feedback_preview:
        part.add_routes(console)
