"""Writes a starter bot, or a starter league. Neither ever overwrites a file."""

import os
from pathlib import Path

from arena.entrants.bots import house_folder
from arena.errors import ArenaError
from arena.text import listing

_TEMPLATES = Path(__file__).with_name("templates")
_SUFFIXES = (".py", ".js", ".c", ".cpp", ".cc", ".rs", ".go", ".java")
STARTER_BOTS = ("random_bot", "honest", "raw", "threshold", "bluffer", "reader")


def write_starter_bot(path: Path) -> None:
    suffix = path.suffix.lower()
    if suffix not in _SUFFIXES:
        endings = f"{', '.join(_SUFFIXES[:-1])} or {_SUFFIXES[-1]}"
        raise ArenaError(f"the name must end in {endings}, as in {path.stem or 'mybot'}.py")
    _write_new({path: _TEMPLATES / f"starter{'.cpp' if suffix == '.cc' else suffix}"})


def lay_out_league(folder: Path) -> Path:
    """Returns the tournament file."""
    file = folder / "tournaments" / "spring.yaml"
    bots = {folder / "bots" / f"{name}.py": house_folder() / f"{name}.py" for name in STARTER_BOTS}
    _write_new({file: _TEMPLATES / "spring.yaml", **bots})
    (folder / "results").mkdir(exist_ok=True)
    ignore = folder / "results" / ".gitignore"
    if not os.path.lexists(ignore):
        ignore.write_text("# The results hold the secret seed.\n*\n!.gitignore\n")
    return file


def _write_new(sources: dict[Path, Path]) -> None:
    if taken := [str(path) for path in sources if os.path.lexists(path)]:
        exist = "exists" if len(taken) == 1 else "exist"
        raise ArenaError(f"{listing(taken, most=3)} already {exist}, so nothing was written")
    for path, source in sources.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            file.write(source.read_bytes())
