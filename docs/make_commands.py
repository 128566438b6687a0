"""Writes docs/reference/commands.md from the commands' own help. `make docs` runs it."""

from collections.abc import Iterator
from pathlib import Path

import click

from arena.cli import COMMANDS_BY_AUDIENCE, main

PAGE = Path(__file__).parent / "reference" / "commands.md"
_WIDTH = 100
_OPENING = """\
<!-- `make docs` writes this page. To change it, edit the help in arena/cli/. -->

# Commands

This page has the help of every command, just as `arena COMMAND --help` prints it. To learn which command to use when,
start from a guide in [the manual's index](../README.md). Other pages describe [tournament files](tournament-files.md),
[house bots](house-bots.md), [a bot's params](submissions.md), and [exit statuses, JSON and CSV](output.md)."""


def with_subcommands(command: click.Command, parent: click.Context) -> Iterator[click.Context]:
    """Yield the context of a command, and then those of the commands under it."""
    context = click.Context(command, parent=parent, info_name=command.name)
    yield context
    if isinstance(command, click.Group):
        for name in sorted(command.commands):
            yield from with_subcommands(command.commands[name], context)


def _help_block(context: click.Context) -> str:
    return f"```text\n{context.get_help()}\n```"


def _table_of(contexts: list[click.Context]) -> str:
    """Return a table that links to each of these commands, and says what it does."""
    rows = ["| Command | Job |", "|---|---|"]
    for context in contexts:
        anchor = context.command_path.replace(" ", "-")
        job = context.command.get_short_help_str(_WIDTH)
        rows.append(f"| [`{context.command_path}`](#{anchor}) | {job} |")
    return "\n".join(rows)


def page() -> str:
    """Return the text of the page."""
    root = click.Context(main, info_name="arena", terminal_width=_WIDTH, **main.context_settings)
    parts = [_OPENING, _help_block(root)]
    for audience, commands in COMMANDS_BY_AUDIENCE.items():
        contexts = [context for command in commands for context in with_subcommands(command, root)]
        parts += [f"## {audience}", _table_of(contexts)]
        for context in contexts:
            parts += [f"### {context.command_path}", _help_block(context)]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
