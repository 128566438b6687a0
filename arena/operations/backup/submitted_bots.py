"""Copies the folder of submitted bots.

All of it is copied. Some of it the register doesn't hold, such as what was set aside, or a report beside a bot. And a
bot that belongs to no person would be withdrawn if its file were missing.
"""

import contextlib
import os
import secrets
import shutil
from pathlib import Path

from arena.config.paths import LeaguePaths
from arena.errors import ArenaError
from arena.events import Listener, Notice
from arena.files import DRAFT_PREFIX
from arena.intake.listed import real_path
from arena.intake.reading.snapshot import take_snapshot
from arena.program import Program
from arena.register.folder.contents import SET_ASIDE, bots_in, owner_file
from arena.text import listing


def copy_submitted_bots(paths: LeaguePaths, copy: LeaguePaths, listener: Listener) -> None:
    if not paths.submitted.is_dir():
        return
    copy.submitted.mkdir(parents=True)
    left_out = []
    incomplete = []
    for path in paths.submitted.iterdir():
        if path.name.startswith(DRAFT_PREFIX):
            continue
        # A bot may be a link to anywhere, unless that holds the league.
        if any(real_path(own).is_relative_to(real_path(path)) for own in (paths.results, paths.submitted)):
            left_out.append(path)
            continue
        not_copied = _copy_tree(path, copy.submitted / path.name, inside=real_path(path), above=())
        if not_copied:
            left_out += not_copied
            incomplete.append(path)
    for bot in set(incomplete).intersection(bots_in(paths.submitted)):
        _keep_what_it_is(bot, copy.submitted / bot.name)
    if left_out:
        names = listing(sorted(map(str, left_out)), most=5)
        listener(Notice(f"Warning: the backup lacks what is no plain file, or is a link that leaves its bot: {names}."))
    # With a results folder of its own, a league shares the bots of the usual one. In the copy they are its own.
    if real_path(paths.results) != real_path(LeaguePaths(paths.file).results):
        owner_file(copy).unlink(missing_ok=True)


def _copy_tree(path: Path, place: Path, inside: Path, above: tuple[Path, ...]) -> list[Path]:
    """Copy a file or a folder, with a copy for each link that stays `inside`. Returns what was left out."""
    real = real_path(path)
    if not real.is_relative_to(inside) or real in above:
        return [path]
    if real.is_file():
        shutil.copy2(path, place)
        return []
    if not real.is_dir():
        return [path]
    place.mkdir()
    left_out = []
    for child in path.iterdir():
        left_out += _copy_tree(child, place / child.name, inside, (*above, real))
    return left_out


def _keep_what_it_is(bot: Path, place: Path) -> None:
    """Without its links, a folder may be another bot, or be one for the first time. That would be a new hand-in."""
    program = _program_at(bot)
    if not os.path.lexists(place) or _program_at(place) == program:
        return
    aside = place.parent / SET_ASIDE / secrets.token_hex(4)
    aside.mkdir(parents=True)
    place.rename(aside / place.name)
    if program:
        program.write_into(place)


def _program_at(path: Path) -> Program | None:
    with contextlib.suppress(ArenaError):
        return take_snapshot(path)
    return None
