"""The function to which each kind of remedy adds its own wording."""

from collections.abc import Iterable
from functools import singledispatch

import click

from arena.config.paths import LeaguePaths
from arena.errors import Remedy


@singledispatch
def as_command(remedy: Remedy) -> str:
    """Say in a whole sentence what to type, as in `To play its matches: arena run cup.yaml`."""
    raise NotImplementedError(f"the command line has no words for {remedy!r}")


def with_remedies(message: str, remedies: Iterable[Remedy]) -> str:
    """Put each remedy on a line of its own under the message, so that its command can be copied."""
    return "\n".join([message, *map(as_command, remedies)])


def league_command(name: str, *arguments: str) -> str:
    """Spell out an `arena` command on the league that the present command was given."""
    paths: LeaguePaths = click.get_current_context().meta["league"]
    return paths.command(name, *arguments)
