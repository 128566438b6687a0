"""Works out which league `arena serve` is to serve, and at which address it is known."""

import os
import sys
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import click

from arena.cli.common import warn
from arena.config.paths import leagues_in
from arena.errors import ArenaError
from arena.text import command_line, printable

_NEW_FILE = Path("tournaments", "class.yaml")
_USUAL_PORTS = {"http": 80, "https": 443}


class PublicAddress(click.ParamType):  # type: ignore[type-arg]
    """The address of a site's front page. It is given back with a slash at the end, and no port that goes unsaid."""

    name = "url"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        text = str(value).strip()
        problem = f"give an address such as https://dice.example.org/spring, not {printable(text)!r}"
        try:
            parts = urlsplit(text)
            port = parts.port
        except ValueError:
            self.fail(problem, param, ctx)
        if parts.scheme not in _USUAL_PORTS or not parts.hostname or parts.query or parts.fragment or " " in text:
            self.fail(problem, param, ctx)
        host = parts.netloc.removesuffix(f":{port}") if port == _USUAL_PORTS[parts.scheme] else parts.netloc
        return f"{parts.scheme}://{host}{parts.path.rstrip('/')}/"


def file_to_serve(named: Path | None, *, lay_out: bool) -> Path:
    """Give the file that was named, or else the current folder's. A folder with no league gets one for a class."""
    if named and (os.path.lexists(named) or not lay_out):
        return named
    found = leagues_in(Path())
    if not found:
        from arena.lab.starters import lay_out_class

        file = named or _NEW_FILE
        lay_out_class(file)
        warn(f"Laid out a league for a class, in {file.absolute()}")
        return file
    if named:
        return named
    return found[0] if len(found) == 1 else _ask_which(found)


def _ask_which(files: list[Path]) -> Path:
    if not sys.stdin or not sys.stdin.isatty():
        commands = "".join(f"\n  {command_line(['arena', 'serve'], str(file))}" for file in files)
        raise ArenaError(f"this folder has {len(files)} leagues; say which one to serve:{commands}")
    for number, file in enumerate(files, 1):
        warn(f"{number}. {file}")
    chosen: int = click.prompt("Which league is to be served?", type=click.IntRange(1, len(files)), err=True)
    return files[chosen - 1]
