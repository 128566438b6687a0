"""Remembers which leagues share people because one is the other's next assignment, so that erasing can name them."""

from arena.config.paths import LeaguePaths
from arena.league.opened import OpenLeague

_NOTE = "related leagues"


def relate(league: OpenLeague, other: LeaguePaths) -> None:
    with league.register.transaction():
        files = league.register.notes.get(_NOTE, list[str]) or []
        league.register.notes.put(_NOTE, [*files, league.paths.from_root(other.file)])


def related_leagues(league: OpenLeague) -> list[LeaguePaths]:
    """Find those whose tournament files are still where they were."""
    files = [league.paths.at(file) for file in league.register.notes.get(_NOTE, list[str]) or []]
    return [LeaguePaths(file) for file in dict.fromkeys(files) if file.is_file()]
