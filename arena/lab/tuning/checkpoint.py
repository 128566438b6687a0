"""What a search has found so far, kept in the user's cache until it ends."""

import hashlib
import os
from pathlib import Path

import msgspec

from arena.files import write_whole
from arena.lab.tuning.search import Generation


class SearchSoFar(msgspec.Struct):
    seed: str
    generations: list[Generation] = []


class Checkpoint:
    """`question` is all that decides the search, so that only the same command on the same bots goes on from it."""

    def __init__(self, question: object) -> None:
        cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        self._file = cache / "arena" / "tune" / f"{hashlib.sha256(ascii(question).encode()).hexdigest()[:24]}.json"

    def read(self) -> SearchSoFar | None:
        try:
            return msgspec.json.decode(self._file.read_bytes(), type=SearchSoFar)
        except (OSError, msgspec.DecodeError):
            return None

    def write(self, progress: SearchSoFar) -> None:
        self._file.parent.mkdir(parents=True, exist_ok=True)
        write_whole(self._file, msgspec.json.encode(progress))

    def remove(self) -> None:
        self._file.unlink(missing_ok=True)
