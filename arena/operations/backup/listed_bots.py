"""Copies a tournament file with the bots that it lists, so that the copy needs nothing outside its own folder.

A bot inside the league's folder keeps its place, and the file its bytes. Any other bot goes into `listed/`, in a folder
that has the number of its entry, and that entry's path is rewritten.
"""

import contextlib
import glob
import itertools
import os
import posixpath
import shutil
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import yaml

from arena.config.editing import edited_text, is_relative, path_in, quoted
from arena.config.paths import LeaguePaths
from arena.config.tournament import Listing, Tournament, read_tournament
from arena.errors import ArenaError
from arena.events import Listener, Notice
from arena.files import leads_inside, remove
from arena.intake.bots import default_name
from arena.intake.listed import is_glob, listed_bots, paths_named, refuse_holding_league
from arena.intake.reading.snapshot import take_snapshot
from arena.text import listing

_ARENAS_OWN_FOLDERS = ("results", "bots/submitted")


class _Entry(NamedTuple):
    number: int
    listing: Listing
    is_glob: bool
    bots: list[Path]

    @property
    def pattern(self) -> str:
        return self.listing.path.replace("\\", "/")


class _Plan(NamedTuple):
    """Its places start from the copy's root."""

    places: dict[Path, PurePosixPath]  # by each bot's path
    new_paths: list[tuple[Listing, PurePosixPath]]


def copy_file_and_listed_bots(tournament: Tournament, new_root: Path, listener: Listener) -> LeaguePaths:
    """Make the copy, and make sure that it lists the same bots. One that can't be read is left out, with a warning."""
    entries = _entries_with_files(tournament)
    try:
        wanted = _names_and_hashes(tournament)
    except ArenaError as problem:
        listener(Notice(f"Warning: the backup lacks any listed bot that can't be read: {problem}"))
        wanted = None
    # A glob that keeps its words may match more or less in the copy. Then every bot is moved.
    for moves_all in False, True:
        plan = _plan(entries, tournament.paths, moves_all=moves_all)
        copy = _write(plan, tournament.paths, new_root)
        if wanted is None or _lists(copy, wanted):
            if plan.new_paths:
                moved = listing(list(dict.fromkeys(entry.path for entry, _ in plan.new_paths)), most=5)
                listener(Notice(f"The backup's tournament file lists its own copy of {moved}."))
            return copy
        remove(new_root)
    raise ArenaError(f"{tournament.paths.file} or a bot that it lists changed while it was being copied; try again")


def _entries_with_files(tournament: Tournament) -> list[_Entry]:
    """List the entries that name files, with globs last, since a glob skips what another entry names."""
    entries = []
    for number, entry in enumerate(tournament.listings, 1):
        with contextlib.suppress(ArenaError):  # It gets a warning.
            bots = [path for path in paths_named(entry, tournament.paths) if os.path.exists(path)]  # noqa: PTH110
            if bots:
                entries.append(_Entry(number, entry, is_glob(entry, tournament.paths), bots))
    return sorted(entries, key=lambda entry: entry.is_glob)


def _names_and_hashes(tournament: Tournament) -> list[tuple[str, str]]:
    return sorted((bot.name, bot.program.content_hash()) for bot in listed_bots(tournament))


def _lists(copy: LeaguePaths, wanted: list[tuple[str, str]]) -> bool:
    try:
        return _names_and_hashes(read_tournament(copy)) == wanted
    except ArenaError:
        return False


def _plan(entries: list[_Entry], paths: LeaguePaths, *, moves_all: bool) -> _Plan:
    names = itertools.chain(["listed"], (f"listed-{number}" for number in itertools.count(2)))
    free_name = next(name for name in names if not os.path.lexists(paths.root / name))
    plan = _Plan({}, [])
    taken: dict[str, PurePosixPath] = {}  # by each bot's path, spelt as the league compares them
    for entry in entries:
        stays = not moves_all and _can_stay(entry, paths)
        own_folder = PurePosixPath(free_name, str(entry.number))
        for bot in entry.bots:
            absolute = os.path.abspath(bot)  # noqa: PTH100 (resolve would follow links)
            if absolute not in taken:
                file_name = default_name(bot) if bot.is_dir() else bot.name
                taken[absolute] = PurePosixPath(paths.from_root(bot)) if stays else own_folder / file_name
                plan.places[bot] = taken[absolute]
        if not stays:
            places = [taken[os.path.abspath(bot)] for bot in entry.bots]  # noqa: PTH100
            plan.new_paths.append((entry.listing, _new_path(entry, places, own_folder)))
    return plan


def _can_stay(entry: _Entry, paths: LeaguePaths) -> bool:
    """Say whether an entry's words never leave the league's folder, and lead to nothing in Arena's own folders."""
    if not is_relative(entry.pattern):
        return False
    pattern = posixpath.normpath(f"{paths.from_root(paths.file.parent)}/{entry.pattern}")
    places = [paths.from_root(bot) for bot in entry.bots]
    is_arenas = any(
        PurePosixPath(place.casefold()).is_relative_to(own) for place in places for own in _ARENAS_OWN_FOLDERS
    )
    return all(map(leads_inside, [pattern, *places])) and not is_arenas


def _new_path(entry: _Entry, places: list[PurePosixPath], own_folder: PurePosixPath) -> PurePosixPath:
    if not entry.is_glob:
        return places[0]
    last_part = PurePosixPath(entry.pattern).name
    names = last_part if glob.has_magic(last_part) and last_part != "**" else "*"
    has_bots_of_its_own = any(place.parent == own_folder for place in places)
    # A glob must match something, even if other entries take it all.
    return (own_folder if has_bots_of_its_own else places[0].parent) / names


def _write(plan: _Plan, paths: LeaguePaths, new_root: Path) -> LeaguePaths:
    file = new_root / paths.from_root(paths.file)
    file.parent.mkdir(parents=True)
    way_to_the_root = PurePosixPath("." if file.parent == new_root else "..")
    edits: dict[yaml.Node, str] = {}
    for entry, new_path in plan.new_paths:
        value = path_in(entry.source)
        assert value
        edits[value.node] = quoted(str(way_to_the_root / new_path))
    if edits:
        file.write_bytes(edited_text(plan.new_paths[0][0].source, edits).encode())
    else:
        shutil.copyfile(paths.file, file)
    for bot, place in plan.places.items():
        with contextlib.suppress(ArenaError, FileExistsError):  # The league can't play with such a bot either.
            _copy_bot(bot, new_root / place, paths)
    return LeaguePaths(file)


def _copy_bot(bot: Path, place: Path, paths: LeaguePaths) -> None:
    """Copy a file as it is. Of a folder, copy what plays, without its repository or its virtual environment."""
    refuse_holding_league(bot, paths)
    program = take_snapshot(bot)
    place.parent.mkdir(parents=True, exist_ok=True)
    if bot.is_dir():
        program.write_into(place)
    else:
        shutil.copy(bot, place)
