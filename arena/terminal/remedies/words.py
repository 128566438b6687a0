"""The function to which each kind of remedy adds its own wording."""

from collections.abc import Iterable
from contextvars import ContextVar
from functools import singledispatch

import click

from arena.config.paths import LeaguePaths
from arena.errors import Remedy
from arena.terminal.commands import command_on

_given_league: ContextVar[LeaguePaths | None] = ContextVar("given_league", default=None)


@singledispatch
def as_command(remedy: Remedy) -> str:
    """Say in a whole sentence what to type, as in `To play its matches: arena run cup.yaml`."""
    raise NotImplementedError(f"the command line has no words for {remedy!r}")


def with_remedies(message: str, remedies: Iterable[Remedy], paths: LeaguePaths | None = None) -> str:
    """Put each remedy on a line of its own under the message, so that its command can be copied.

    The commands are for the league at `paths`, or else for the one that the present command was given.
    """
    before = _given_league.set(paths)
    try:
        return "\n".join([message, *map(as_command, remedies)])
    finally:
        _given_league.reset(before)


def league_in_hand() -> LeaguePaths:
    """Give the league whose remedies are being worded."""
    paths: LeaguePaths = _given_league.get() or click.get_current_context().meta["league"]
    return paths


def league_command(name: str, *arguments: str) -> str:
    """Spell out an `arena` command on the league whose remedies are being worded."""
    return command_on(league_in_hand(), name, *arguments)
