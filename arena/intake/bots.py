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

HOUSE = "house:"
MAX_NAME = 64
_SETTINGS: dict[str, tuple[str, dict[str, Param]]] = {"balanced": ("champion", {"adapt": False})}  # of other house bots


@dataclass(frozen=True)
class Bot:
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
        """Over those that it has."""
        if not params:
            return self
        origin = self.origin.removesuffix(f"@{params_as_text(self.params)}")
        program = self.program.with_params(encode_params({**self.params, **params}))
        return replace(self, program=program, origin=f"{origin}@{params_as_text(decode_params(program.params))}")

    def warning_about_params(self) -> str | None:
        """A misspelt name would otherwise change nothing, in silence. A jar is compressed, so it can't be searched."""
        files = [file for file in self.program.files if file.path != "bot.yaml"]
        unread = [name for name in self.params if not any(name.encode() in file.data for file in files)]
        if not unread or any(map(is_jar, files)):
            return None
        return f"{listing(unread)} is in none of {self.name}'s files, so the bot probably doesn't read that param."

    def require_runtime(self) -> None:
        require_installed(self.program, self.origin)


def load_bot(reference: str | Path, name: str | None = None) -> Bot:
    """`reference` is a path, or house:NAME. As text it may end in params, as in mybot.py@doubt=0.4."""
    if isinstance(reference, str) and not os.path.lexists(reference):
        # A path or a value may hold an @ too, so the params start after the longest path that exists.
        splits = [(reference[: at.start()], reference[at.end() :]) for at in re.finditer(r"@(?=[^/=@]*=)", reference)]
        if splits:
            start, params = next((each for each in reversed(splits) if os.path.lexists(each[0])), splits[0])
            return _load(start, name).with_params(params_in_text(params))
    return _load(reference, name)


def _load(reference: str | Path, name: str | None) -> Bot:
    if isinstance(reference, str) and reference.lower().startswith(HOUSE):
        wanted, house = reference[len(HOUSE) :].strip().lower(), house_bots_and_starter()
        if wanted not in house:
            raise ArenaError(f"there is no house bot '{wanted}'; {suggestion(wanted, house)}")
        program = take_snapshot(house[wanted]).with_params(encode_params(_SETTINGS.get(wanted, ("", {}))[1]))
        return Bot(clean_name(wanted if name is None else name), program, HOUSE + wanted)
    path = Path(reference)
    if not reference:
        raise ArenaError("a bot's path is empty")
    if not os.path.exists(path):  # noqa: PTH110 (Path's raises on a name that is too long)
        raise ArenaError(f"there is no bot at '{path}'{_what_was_meant(path)}")
    program = take_snapshot(path)
    return Bot(clean_name(default_name(path) if name is None else name), program, str(path), path)


def _what_was_meant(path: Path) -> str:
    if "@" in path.name:
        return "; params are written mybot.py@doubt=0.4 in a command, and params: {doubt: 0.4} in a tournament file"
    if re.search(r", | -", path.name):
        return "; put each bot on a line of its own, after a dash and a space"
    with contextlib.suppress(OSError):
        for close in difflib.get_close_matches(
            path.name, [each.name for each in path.parent.iterdir()], 1, cutoff=0.75
        ):
            if close != path.name:
                return f"; did you mean '{close}'?"
    return f"; for the house bot, write house:{path.name}" if path.name in house_bots_and_starter() else ""


def default_name(path: Path) -> str:
    if not path.is_dir():
        return path.name[: -len(".tar.gz")] if path.name.lower().endswith(".tar.gz") else path.stem
    return path.resolve().name if path.name in ("", "..") else path.name


def clean_name(name: str) -> str:
    name = unicodedata.normalize("NFC", name).strip()  # macOS spells é with two code points
    if not name_key(name) or len(name) > MAX_NAME or any(map(is_unsafe, name)):
        raise ArenaError(
            f"a bot's name must have 1 to {MAX_NAME} visible characters and no control codes, unlike {name[:80]!r}"
        )
    return name


@lru_cache(maxsize=10_000)
def name_key(name: str) -> str:
    """Names that a reader, or a Mac's disk, couldn't tell apart have the same key."""
    visible = "".join(each for each in name if unicodedata.category(each) != "Cf")
    return " ".join(unicodedata.normalize("NFKC", visible).casefold().split())


def house_folder() -> Path:
    package = Path(arena.__file__).parent
    return package / "house" if (package / "house").is_dir() else package.parent / "bots"  # a wheel, or a checkout


def house_bots() -> dict[str, Path]:
    """Without house:starter, whose code is any entrant's first version, and so no sign of a house bot."""
    found = [*house_folder().glob("*.py"), *(script.parent for script in house_folder().glob("*/bot.py"))]
    paths = {path.stem: path for path in found}
    return dict(sorted((paths | {name: paths[other] for name, (other, _) in _SETTINGS.items()}).items()))


def house_bots_and_starter() -> dict[str, Path]:
    return house_bots() | {"starter": Python().starter}
