"""One page for each student, the pages under it, and all that staff can decide about them."""

from arena.web.server.console.routing import Console
from arena.web.server.console.students import actions, pages, remedies, source_pages


def add_routes(console: Console) -> None:
    for part in pages, source_pages, actions, remedies:
        part.add_routes(console)
