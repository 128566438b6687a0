"""The steps at the end of term that are jobs. `jobs` has what their pages share, and each other module is one step."""

from arena.web.server.console.long_work import audit, backup, final, importing, playoff, remedies  # noqa: F401
from arena.web.server.console.routing import Console


def add_routes(console: Console) -> None:
    for step in importing, audit, final, playoff, backup:
        step.add_routes(console)
