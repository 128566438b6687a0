"""The page that tells who did what."""

import math

from flask import request

from arena.operations.overview import read_log
from arena.web.server.console.routing import Console
from arena.web.server.console.visit import Visit

_EVENTS_A_PAGE = 200


def add_routes(console: Console) -> None:
    @console.page("/console/log.html", role="assistant")
    def show_log(visit: Visit) -> str:
        wanted = request.args.get("find", "").strip()
        events = [
            event
            for event in reversed(read_log(visit.league))
            if wanted.casefold() in f"{event.by}\n{event.who}\n{event.text}".casefold()
        ]
        pages = max(1, math.ceil(len(events) / _EVENTS_A_PAGE))
        page = min(max(request.args.get("page", 1, type=int), 1), pages)
        start = (page - 1) * _EVENTS_A_PAGE
        shown = events[start : start + _EVENTS_A_PAGE]
        return visit.render("log.html", events=shown, wanted=wanted, page=page, pages=pages)
