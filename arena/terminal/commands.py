"""Spells out commands on a league."""

from arena.config.paths import LeaguePaths
from arena.text import command_line


def command_on(paths: LeaguePaths, name: str, *arguments: str) -> str:
    """Give an `arena` command on this league, ready to paste."""
    options = ["--results", str(paths.results_override)] if paths.results_override else []
    if any(argument.startswith("-") for argument in arguments):
        return command_line(["arena", *name.split(), *options], str(paths.file), *arguments)
    return command_line(["arena", *name.split(), str(paths.file), *arguments, *options])
