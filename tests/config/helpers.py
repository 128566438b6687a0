import re

import pytest

from arena.config.paths import LeaguePaths
from arena.config.tournament import read_tournament
from arena.errors import ArenaError
from arena.league import open_league
from arena.league.lineup import load_lineup

# How editors, shells and the clipboard change a YAML file without changing what it says.
WAYS_TO_SAVE = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "mixed line ends": lambda text: text.replace("\n", "\r\n", 2).encode(),
    "UTF-16 from PowerShell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "UTF-16 without a BOM": lambda text: text.encode("utf-16-le"),
    "UTF-32": lambda text: text.encode("utf-32"),
    "no last line end": lambda text: text.rstrip().encode(),
    "blank lines": lambda text: text.replace("\n", "\n \t\n").encode(),
    "trailing tabs": lambda text: text.replace("\n", " \t\n").encode(),
    "comments": lambda text: text.replace("\n", "\u00a0# so: it is\n").encode(),
    "document markers": lambda text: f"---\n{text}...\n".encode(),
    "a code fence": lambda text: f"```yaml\n{text}```\n".encode(),
    "no-break spaces": lambda text: re.sub(r"(?<=[-:, ]) |(?m:^ )", "\u00a0", text).encode(),
    "all indented": lambda text: "".join(f"    {line}" for line in text.splitlines(True)).encode(),
}


def read(file):
    return read_tournament(LeaguePaths(file))


def lineup(file):
    with open_league(LeaguePaths(file)) as league:
        return load_lineup(league)


def error_from(function, *arguments):
    with pytest.raises(ArenaError) as raised:
        function(*arguments)
    return str(raised.value)
