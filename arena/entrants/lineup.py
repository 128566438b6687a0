"""Who plays: the tournament file's bots and the submitted ones."""

import glob
import os
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Final

from arena.config.paths import LeaguePaths
from arena.config.tournament import Entry, Tournament
from arena.entrants.bots import HOUSE, Bot, load_bot, name_key
from arena.entrants.globs import MAX_GLOB_LENGTH, Globs
from arena.entrants.intake.limits import is_left_out
from arena.entrants.submitted import SubmittedBots, describe_stranded
from arena.errors import ArenaError, TooFewBots
from arena.text import plural

MAX_BOTS = 1000
MAX_LINEUP_BYTES = 1 << 30
_UNICODE_FORMS: Final = ("NFC", "NFD")


def load_lineup(tournament: Tournament, *, plays_here: bool = True) -> list[Bot]:
    """Snapshots of all the bots, sorted by name. Unless they play on a cluster, their runtimes must be installed."""
    lineup: dict[str, Bot] = {}
    size = 0
    with SubmittedBots(tournament.paths.submitted) as submitted:
        for bot in _chain(listed_bots(tournament), submitted.paths()):
            if earlier := lineup.get(name_key(bot.name)):
                raise ArenaError(
                    f"two bots are named '{bot.name}': {earlier.origin} and {bot.origin}; "
                    "rename one, or list it as {name: NEW, path: PATH}"
                )
            if plays_here:
                bot.require_runtime()
            lineup[name_key(bot.name)] = bot
            size += sum(len(file.data) for file in bot.program.files)
            refuse_crowded(tournament, len(lineup), size)
    if len(lineup) < tournament.seats:
        stranded = describe_stranded(tournament.paths)
        raise TooFewBots(
            f"{tournament.paths.file}: a table has {tournament.seats} seats, and the league has only "
            f"{plural(len(lineup), 'bot')}; add more, such as house:threshold{stranded and '. '}{stranded}"
        )
    _refuse_holding_rivals(list(lineup.values()))
    return sorted(lineup.values(), key=lambda bot: bot.name)


def refuse_crowded(tournament: Tournament, bots: int, size: int) -> None:
    if bots > MAX_BOTS or size > MAX_LINEUP_BYTES:
        raise ArenaError(
            f"{tournament.paths.file}: a league holds at most {MAX_BOTS:,} bots, of 1 GB in all; "
            "withdraw some, or split it into two leagues"
        )


def _refuse_holding_rivals(bots: list[Bot]) -> None:
    places = {_real(bot.path): bot for bot in bots if bot.path}
    for place, rival in places.items():
        if holder := next((places[folder] for folder in place.parents if folder in places), None):
            raise ArenaError(
                f"as a bot, the folder {holder.origin} could read its rival {rival.origin}; move one of them"
            )


def _chain(listed: Iterator[Bot], submitted: list[Path]) -> Iterator[Bot]:
    yield from listed
    yield from map(load_bot, submitted)


def listed_bots(tournament: Tournament) -> Iterator[Bot]:
    """A glob skips what another entry names, so that one bot of many can be listed under another name."""
    folder = tournament.paths.file.parent
    literal = {entry.path: _literal(entry, folder) for entry in tournament.entries}
    taken = {os.path.abspath(path) for path in literal.values() if isinstance(path, Path)}  # noqa: PTH100
    all_submitted = _real(tournament.paths.submitted.parent)
    globs = Globs(folder, closed=all_submitted, is_skipped=is_left_out)
    for entry in tournament.entries:
        try:
            if reference := literal[entry.path]:
                yield _load_listed(reference, entry, tournament.paths)
                continue
            for path in _expand(entry, globs, all_submitted):
                if (absolute := os.path.abspath(path)) not in taken:  # noqa: PTH100
                    taken.add(absolute)
                    yield _load_listed(path, entry, tournament.paths)
        except ArenaError as error:
            shown = entry.path if len(entry.path) <= MAX_GLOB_LENGTH else f"{entry.path[:40]}..."
            raise entry.source.error(f"{shown}: {error}") from None


def house_names(tournament: Tournament) -> set[str]:
    """The keys of the names under which the file lists house bots, whose code may change between releases."""
    entries = (entry for entry in tournament.entries if entry.path.lower().startswith(HOUSE))
    return {name_key(_load_listed(entry.path, entry, tournament.paths).name) for entry in entries}


def _load_listed(reference: str | Path, entry: Entry, paths: LeaguePaths) -> Bot:
    if isinstance(reference, Path):
        refuse_holding_league(reference, paths)
    return load_bot(reference, entry.name).with_params(entry.params)


def refuse_holding_league(bot: Path | None, paths: LeaguePaths) -> None:
    """A bot can read all of its folder, so that must hold neither the seed nor the submitted rivals."""
    for secret in paths.file, paths.results, paths.submitted:
        if bot and _real(secret).is_relative_to(_real(bot)):
            raise ArenaError(
                f"as a bot, the folder {bot} could read {secret}; "
                "give the bot a folder of its own, or to list the bots in a folder, write FOLDER/*.py"
            )


def _literal(entry: Entry, folder: Path) -> str | Path | None:
    """What the entry names, unless it is a glob."""
    if entry.path.lower().startswith(HOUSE):
        return entry.path
    if not entry.path:
        raise entry.source.error("an entry of bots is empty")
    try:
        os.fsencode(entry.path)
    except UnicodeEncodeError:
        raise entry.source.error(f"{entry.path} can't be spelt in this locale; set LC_ALL=C.UTF-8") from None
    # A file from a Mac may spell é with two code points, where a keyboard gives one.
    for spelling in entry.path, *(unicodedata.normalize(form, _portable(entry.path)) for form in _UNICODE_FORMS):
        if os.path.lexists(folder / spelling):
            return _tidy(folder / spelling)
    return None if glob.has_magic(entry.path) else _tidy(folder / _portable(entry.path))


def _expand(entry: Entry, globs: Globs, all_submitted: Path) -> list[Path]:
    paths = []
    for match in globs.matches(_portable(entry.path)):
        if not _real(match).is_relative_to(all_submitted):
            paths.append(_tidy(match))
        if len(paths) > MAX_BOTS:
            raise ArenaError(f"it matches more than {MAX_BOTS:,} files")
    if not paths:
        raise ArenaError(
            "it matches no file; paths start from the tournament file's folder "
            "(for a league of submitted bots alone, write bots: [])"
        )
    return sorted(paths)


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # `resolve` raises on a loop of symlinks


def _portable(path: str) -> str:
    return os.path.expanduser(path.replace("\\", "/"))  # noqa: PTH111 (Path's raises on an unknown user)


def _tidy(path: Path) -> Path:
    """bots/a.py rather than tournaments/../bots/a.py, unless a symlink makes those differ."""
    short = Path(os.path.normpath(path))
    return short if os.path.realpath(short) == os.path.realpath(path) else path
