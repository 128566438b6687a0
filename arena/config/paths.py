"""Where a league keeps its files."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from arena.errors import ArenaError, Remedy
from arena.text import unicode_text

KEPT_DUEL = "duel.yaml"  # in the folder of `arena duel --keep`


@dataclass(frozen=True)
class LayOutALeague(Remedy):
    """Make a new league, with a tournament file and starter bots."""


def leagues_in(folder: Path) -> list[Path]:
    """Find the tournament files of a folder. Outside `tournaments`, YAML that lists no bots is something else."""
    endings = (".yaml", ".yml")
    found = [path for path in folder.glob("tournaments/[!.]*") if path.suffix.lower() in endings]
    found += [path for path in folder.glob("[!.]*") if path.suffix.lower() in endings and _seems_a_league(path)]
    return sorted(path for path in found if path.is_file())


def _seems_a_league(file: Path) -> bool:
    if (file.parent / "results" / file.stem).is_dir():
        return True
    try:
        text = unicode_text(file.read_bytes()) if file.is_file() else None
    except OSError:
        return False
    return bool(text and re.search(r"""(?im)^["']?bots["']?\s*:""", text))


@dataclass(frozen=True)
class LeaguePaths:
    file: Path
    results_override: Path | None = None

    def __post_init__(self) -> None:
        if self.file.is_dir():
            raise ArenaError(f"{self.file} is a folder; name a tournament file, such as tournaments/spring.yaml")
        if not self.file.is_file():
            near = (Path(folder, f"{self.file}{end}") for folder in ("", "tournaments") for end in ("", ".yaml"))
            meant = next(filter(Path.is_file, near), None)
            if meant:
                raise ArenaError(f"there is no tournament file {self.file}; did you mean {meant}?")
            raise ArenaError(f"there is no tournament file {self.file}", LayOutALeague())

    @property
    def root(self) -> Path:
        folder = Path(os.path.abspath(self.file)).parent  # noqa: PTH100 (resolve would follow a linked file)
        return folder.parent if folder.name == "tournaments" else folder

    @property
    def results(self) -> Path:
        return self.results_override or self.root / "results" / self.file.stem

    @property
    def submitted(self) -> Path:
        return self.root / "bots" / "submitted" / self.file.stem

    def from_root(self, path: Path) -> str:
        """Spell a path so that it still holds when the league's folder is renamed or moved."""
        try:
            return Path(os.path.relpath(path, self.root)).as_posix()
        except ValueError:  # It is on another drive.
            return str(path.absolute())

    def at(self, from_root: str) -> Path:
        return Path(os.path.normpath(self.root / from_root))

    def without_folders(self, message: str) -> str:
        """Name the files in a message as somebody knows them who has no shell on the league's machine.

        The tournament file, and a file that was sent or is to be downloaded, go by their names. Any other file of the
        league's goes by its place in the league's folder.
        """
        for spell in os.path.abspath, os.path.realpath, str:
            results = spell(self.results) + os.sep
            message = re.sub(rf"{_at_a_words_start(results)}\.jobs[/\\](?:[\w-]+[/\\])+", "", message)
            message = re.sub(_at_a_words_start(spell(self.file)), lambda _: self.file.name, message)
            if self.results_override:
                message = re.sub(_at_a_words_start(results), "results/", message)
            message = re.sub(_at_a_words_start(spell(self.root) + os.sep), "", message)
        return message


def _at_a_words_start(path: str) -> str:
    """Give a pattern for a path, where it isn't the end of a longer one."""
    return rf"(?<![\w./\\-]){re.escape(path)}"
