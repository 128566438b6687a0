"""Tells the organiser how games that are due get played."""

from arena.config.paths import LeaguePaths
from arena.league.serving import is_served
from arena.terminal.commands import command_on


def advice_on_playing(paths: LeaguePaths, purpose: str) -> str:
    """Give the command that plays them, after its `purpose`, unless a server does that by itself."""
    if is_served(paths):
        return "The league is being served, so the games are being played, and the standings follow by themselves."
    return f"{purpose}: {command_on(paths, 'run')}"
