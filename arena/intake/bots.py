"""A named bot: from a path, or from the house bots."""

import contextlib
import difflib
import os
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

import arena
from arena.config.params import Param, decode_params, encode_params, params_as_text, params_in_text
from arena.config.yaml_file import suggestion
from arena.errors import ArenaError
from arena.intake.reading.file_kinds import is_jar
from arena.intake.reading.snapshot import take_snapshot
from arena.languages.python import Python
from arena.program import Program
from arena.referee.block import Identity
from arena.sandbox.runtimes import require_installed
from arena.text import is_unsafe, listing

FROM_THE_MANUAL = Path(__file__).with_name("from_the_manual")  # the bots that it prints
HOUSE = "house:"
MAX_NAME = 64


class _Variant(NamedTuple):
    """A house bot that is another one with params."""

    of: str
    params: dict[str, Param]


_VARIANTS = {"balanced": _Variant("champion", {"adapt": False})}


@dataclass(frozen=True)
class Bot:
    """A program with the name under which it plays."""

    name: str
    program: Program
    origin: str  # where it came from, for messages
    path: Path | None = None  # None if its code is no secret
    key: str | None = None  # what the results know it by, if the register says

    @cached_property
    def identity(self) -> Identity:
        return Identity(self.name, self.program.content_hash(), None if self.key == self.name else self.key)

    @property
    def params(self) -> dict[str, Param]:
        return decode_params(self.program.params)

    def with_params(self, params: Mapping[str, Param]) -> "Bot":
        """Return the bot with these params laid over those that it has."""
        if not params:
            return self
        origin = self.origin.removesuffix(f"@{params_as_text(self.params)}")
        program = self.program.with_params(encode_params({**self.params, **params}))
        return replace(self, program=program, origin=f"{origin}@{params_as_text(decode_params(program.params))}")

    def warning_about_params(self) -> str | None:
        """Warn of params that none of the bot's files names, since a misspelt one would change nothing, in silence.

        A jar is compressed, so it can't be searched, and gets no warning.
        """
        files = [file for file in self.program.files if file.path != "bot.yaml"]
        unread = [name for name in self.params if not any(name.encode() in file.data for file in files)]
        if not unread or any(map(is_jar, files)):
            return None
        return f"{listing(unread)} is in none of {self.name}'s files, so the bot probably doesn't read that param."

    def require_runtime(self) -> None:
        """Raise MachineNotReady unless what runs or builds the bot is installed."""
        require_installed(self.program, self.origin)


def load_bot(reference: str | Path, name: str | None = None) -> Bot:
    """Load a bot from a path, or from house:NAME. As text, either may end in params, as in mybot.py@doubt=0.4."""
    if isinstance(reference, Path) or os.path.lexists(reference):
        return _load(reference, name)
    splits = [(reference[: at.start()], reference[at.end() :]) for at in re.finditer(r"@(?=[^/=@]*=)", reference)]
    if not splits:
        return _load(reference, name)
    # A path or a value may hold an @ too, so the params start after the longest path that exists.
    existing = [(path, params) for path, params in splits if os.path.lexists(path)]
    path, params = existing[-1] if existing else splits[0]
    return _load(path, name).with_params(params_in_text(params))


def _load(reference: str | Path, name: str | None) -> Bot:
    """Load a bot from a reference that has no params."""
    if isinstance(reference, str) and reference.lower().startswith(HOUSE):
        return _load_house_bot(reference[len(HOUSE) :].strip().lower(), name)
    path = Path(reference)
    if not reference:
        raise ArenaError("a bot's path is empty")
    if not os.path.exists(path):  # noqa: PTH110 (Path's raises on a name that is too long)
        raise ArenaError(f"there is no bot at '{path}'{_what_was_meant(path)}")
    program = take_snapshot(path)
    return Bot(clean_name(default_name(path) if name is None else name), program, str(path), path)


def _load_house_bot(wanted: str, name: str | None) -> Bot:
    house = house_bots_and_starter()
    if wanted not in house:
        raise ArenaError(f"there is no house bot '{wanted}'; {suggestion(wanted, house)}")
    params = _VARIANTS[wanted].params if wanted in _VARIANTS else {}
    program = take_snapshot(house[wanted]).with_params(encode_params(params))
    return Bot(clean_name(wanted if name is None else name), program, HOUSE + wanted)


def _what_was_meant(path: Path) -> str:
    """Guess why nothing is at a path, in words that go on the end of the error."""
    if "@" in path.name:
        return "; params are written mybot.py@doubt=0.4 in a command, and params: {doubt: 0.4} in a tournament file"
    if re.search(r", | -", path.name):
        return "; put each bot on a line of its own, after a dash and a space"
    with contextlib.suppress(OSError):
        neighbours = [neighbour.name for neighbour in path.parent.iterdir()]
        closest = difflib.get_close_matches(path.name, neighbours, n=1, cutoff=0.75)
        if closest and closest[0] != path.name:
            return f"; did you mean '{closest[0]}'?"
    return f"; for the house bot, write house:{path.name}" if path.name in house_bots_and_starter() else ""


def default_name(path: Path) -> str:
    """Name a bot after its folder, or after its file without the suffix."""
    if not path.is_dir():
        return path.name[: -len(".tar.gz")] if path.name.lower().endswith(".tar.gz") else path.stem
    return path.resolve().name if path.name in ("", "..") else path.name


def clean_name(name: str) -> str:
    """Return a bot's name as it is stored, or refuse one that can't be shown."""
    name = unicodedata.normalize("NFC", name).strip()  # macOS spells é with two code points
    if not name_key(name) or len(name) > MAX_NAME or any(map(is_unsafe, name)):
        raise ArenaError(
            f"a bot's name must have 1 to {MAX_NAME} visible characters and no control codes, unlike {name[:80]!r}"
        )
    return name


@lru_cache(maxsize=10_000)
def name_key(name: str) -> str:
    """Reduce a name to a key. Names that a reader, or a Mac's disk, couldn't tell apart have the same key."""
    visible = "".join(character for character in name if unicodedata.category(character) != "Cf")
    return " ".join(unicodedata.normalize("NFKC", visible).casefold().split())


def house_folder() -> Path:
    """Find the folder that holds the house bots."""
    package = Path(arena.__file__).parent
    return package / "house" if (package / "house").is_dir() else package.parent / "bots"  # a wheel, or a checkout


def house_bots() -> dict[str, Path]:
    """Find the house bots' paths, by name.

    house:starter and house:guide are left out: entrants begin with their code, so it is no sign of a house bot.
    """
    found = [*house_folder().glob("*.py"), *(script.parent for script in house_folder().glob("*/bot.py"))]
    paths = {path.stem: path for path in found}
    for name, variant in _VARIANTS.items():
        paths[name] = paths[variant.of]
    return dict(sorted(paths.items()))


def house_bots_and_starter() -> dict[str, Path]:
    """Find the path of everything that house:NAME can name."""
    return house_bots() | {"starter": Python().starter, "guide": FROM_THE_MANUAL / "guide.py"}
