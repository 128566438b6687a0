"""The bots that a tournament file lists."""

import glob
import os
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Final

from arena.config.paths import LeaguePaths
from arena.config.tournament import Listing, Tournament
from arena.errors import ArenaError
from arena.intake.bots import HOUSE, Bot, load_bot
from arena.intake.globs import MAX_GLOB_LENGTH, Globs
from arena.intake.reading.limits import is_left_out

MAX_BOTS = 1000
_UNICODE_FORMS: Final = ("NFC", "NFD")


def listed_bots(tournament: Tournament) -> Iterator[Bot]:
    """Load the bots that a tournament file lists, in its order.

    A glob skips what another entry names, so that one bot of many can be listed under another name.
    """
    folder = tournament.paths.file.parent
    literal = {entry.path: _literal(entry, folder) for entry in tournament.listings}
    taken = {os.path.abspath(path) for path in literal.values() if isinstance(path, Path)}  # noqa: PTH100
    all_submitted = real_path(tournament.paths.submitted.parent)
    globs = Globs(folder, closed=all_submitted, is_skipped=is_left_out)
    for entry in tournament.listings:
        try:
            reference = literal[entry.path]
            if reference:
                yield _load_listed(reference, entry, tournament.paths)
                continue
            for path in _expand(entry, globs, all_submitted):
                absolute = os.path.abspath(path)  # noqa: PTH100
                if absolute not in taken:
                    taken.add(absolute)
                    yield _load_listed(path, entry, tournament.paths)
        except ArenaError as error:
            shown = entry.path if len(entry.path) <= MAX_GLOB_LENGTH else f"{entry.path[:40]}..."
            raise entry.source.error(f"{shown}: {error}") from None


def is_glob(entry: Listing, paths: LeaguePaths) -> bool:
    return _literal(entry, paths.file.parent) is None


def paths_named(entry: Listing, paths: LeaguePaths) -> list[Path]:
    """List what one entry names or matches, also if another entry has it too. A house bot has no path."""
    reference = _literal(entry, paths.file.parent)
    if reference:
        return [reference] if isinstance(reference, Path) else []
    all_submitted = real_path(paths.submitted.parent)
    return _expand(entry, Globs(paths.file.parent, closed=all_submitted, is_skipped=is_left_out), all_submitted)


def _load_listed(reference: str | Path, entry: Listing, paths: LeaguePaths) -> Bot:
    if isinstance(reference, Path):
        refuse_holding_league(reference, paths)
    return load_bot(reference, entry.name).with_params(entry.params)


def refuse_holding_league(bot: Path | None, paths: LeaguePaths) -> None:
    """Refuse a bot whose folder holds the seed or the submitted rivals, since a bot can read all of its folder."""
    for secret in paths.file, paths.results, paths.submitted:
        if bot and real_path(secret).is_relative_to(real_path(bot)):
            raise ArenaError(
                f"as a bot, the folder {bot} could read {secret}; "
                "give the bot a folder of its own, or to list the bots in a folder, write FOLDER/*.py"
            )


def _literal(entry: Listing, folder: Path) -> str | Path | None:
    """Find the house bot or the path that an entry names, or return None if it is a glob."""
    if entry.path.lower().startswith(HOUSE):
        return entry.path
    if not entry.path:
        raise entry.source.error("an entry of bots is empty")
    try:
        os.fsencode(entry.path)
    except UnicodeEncodeError:
        raise entry.source.error(f"{entry.path} can't be spelt in this locale; set LC_ALL=C.UTF-8") from None
    # A file from a Mac may spell é with two code points, where a keyboard gives one.
    other_spellings = [unicodedata.normalize(form, _portable(entry.path)) for form in _UNICODE_FORMS]
    for spelling in entry.path, *other_spellings:
        if os.path.lexists(folder / spelling):
            return _tidy(folder / spelling)
    return None if glob.has_magic(entry.path) else _tidy(folder / _portable(entry.path))


def _expand(entry: Listing, globs: Globs, all_submitted: Path) -> list[Path]:
    """List what an entry's glob matches, apart from submitted bots."""
    paths = []
    for match in globs.matches(_portable(entry.path)):
        if not real_path(match).is_relative_to(all_submitted):
            paths.append(_tidy(match))
        if len(paths) > MAX_BOTS:
            raise ArenaError(f"it matches more than {MAX_BOTS:,} files")
    if not paths:
        raise ArenaError(
            "it matches no file; paths start from the tournament file's folder "
            "(for a league of submitted bots alone, write bots: [])"
        )
    return sorted(paths)


def real_path(path: Path) -> Path:
    """Follow all the symlinks in a path."""
    return Path(os.path.realpath(path))  # `resolve` raises on a loop of symlinks


def _portable(path: str) -> str:
    """Turn backslashes into slashes, and ~ into the home folder."""
    return os.path.expanduser(path.replace("\\", "/"))  # noqa: PTH111 (Path's raises on an unknown user)


def _tidy(path: Path) -> Path:
    """Shorten tournaments/../bots/a.py to bots/a.py, unless a symlink makes those differ."""
    short = Path(os.path.normpath(path))
    return short if os.path.realpath(short) == os.path.realpath(path) else path
