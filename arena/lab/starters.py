"""Writes a starter bot, or a starter league. Neither ever overwrites a file, or leaves half of one."""

import os
from pathlib import Path

from arena import languages
from arena.errors import ArenaError
from arena.files import creating, remove_abandoned_drafts, write_durably
from arena.intake.bots import house_folder
from arena.intake.reading.snapshot import take_snapshot
from arena.program import Program
from arena.text import choice, listing

STARTER_BOTS = ("random_bot", "honest", "raw", "threshold", "bluffer", "reader")
_CLASS_FILE = Path(__file__).with_name("class.yaml")
_IGNORE_RESULTS = b"# The results hold the secret seed.\n*\n!.gitignore\n"


def write_starter_bot(path: Path) -> None:
    language = next((each for each in languages.ALL if path.suffix.lower() in each.suffixes), None)
    if not language:
        endings = choice([each.suffixes[0] for each in languages.ALL])
        raise ArenaError(f"the name must end in {endings}, as in {path.stem or 'mybot'}.py")
    _write_new({path: language.starter.read_bytes()})


def starter_programs() -> dict[str, Program]:
    """By suffix."""
    return {language.suffixes[0]: take_snapshot(language.starter) for language in languages.ALL}


def lay_out_league(folder: Path) -> Path:
    """Returns the tournament file. It is written last, so a layout that was killed has none, and can be finished."""
    file, ignore = folder / "tournaments" / "spring.yaml", folder / "results" / ".gitignore"
    bots = {folder / "bots" / f"{name}.py": (house_folder() / f"{name}.py").read_bytes() for name in STARTER_BOTS}
    files = {path: source for path, source in bots.items() if not _holds(path, source)}
    if not os.path.lexists(ignore):
        files[ignore] = _IGNORE_RESULTS
    for each in folder, folder / "bots", ignore.parent:  # Those that a killed layout finished aren't written to again.
        remove_abandoned_drafts(each)
    _write_new(files | {file: Path(__file__).with_name("spring.yaml").read_bytes()})
    return file


def lay_out_class(file: Path) -> None:
    """Write a tournament file with the usual baselines and marks for a class."""
    root = file.parent.parent if file.parent.name == "tournaments" else file.parent
    ignore = root / "results" / ".gitignore"
    files = {} if os.path.lexists(ignore) else {ignore: _IGNORE_RESULTS}
    _write_new(files | {file: _CLASS_FILE.read_bytes()})


def is_as_laid_out(file: Path) -> bool:
    """Say whether this is a class's tournament file that nobody has changed."""
    return _holds(file, _CLASS_FILE.read_bytes())


def _holds(path: Path, data: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data


def _write_new(files: dict[Path, bytes]) -> None:
    if taken := [str(path) for path in files if os.path.lexists(path)]:
        exist = "exists" if len(taken) == 1 else "exist"
        raise ArenaError(f"{listing(taken, most=3)} already {exist}, so nothing was written")
    with creating(*files) as places:
        for place, data in zip(places, files.values(), strict=True):
            write_durably(place, data)
