"""The steps that put a league's files or its class right."""

from dataclasses import dataclass
from pathlib import Path

from arena.errors import Remedy


@dataclass(frozen=True)
class StartNextAssignment(Remedy):
    pass


@dataclass(frozen=True)
class EnterForeignBots(Remedy):
    """Let this league take the bots in its folder for its own."""

    owner_file: Path
