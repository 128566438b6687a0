"""The page of a league's settings, which is also a new league's set-up."""

from arena.web.server.console.settings.routes import add_routes

__all__ = ["add_routes"]
