"""Keeps what was built for a league, so that each version of a bot is built once. Any of it may be deleted."""

import contextlib
import hashlib
import time
import zlib
from collections.abc import Iterable
from pathlib import Path

import msgspec

import arena
from arena.files import write_whole
from arena.languages import COMPILED
from arena.program import Program

_RECENT_SECONDS = 600


class BuildCache:
    def __init__(self, results: Path, *, sandboxed: bool) -> None:
        self._folder = results / "builds"
        self._sandboxed = sandboxed

    def get(self, source: Program) -> Program | None:
        """Return what was built from this source, or None if no sound build is kept."""
        try:
            return msgspec.msgpack.decode(zlib.decompress(self._file(source).read_bytes()), type=Program)
        except (OSError, zlib.error, msgspec.DecodeError):
            return None

    def put(self, source: Program, built: Program) -> None:
        """Keep a build, if the disk allows it."""
        with contextlib.suppress(OSError):  # It is only built again.
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # It holds the bots' source.
            write_whole(self._file(source), zlib.compress(msgspec.msgpack.encode(built.with_params("")), 1))

    def keep_only(self, sources: Iterable[Program]) -> None:
        """Delete the builds of all other sources. A recent one stays: its bot may have been submitted just now."""
        hashes = {_hash_of_files(source) for source in sources if source.language}
        for file in self._folder.glob("[!.]*"):
            with contextlib.suppress(OSError):
                if file.name.partition("-")[0] not in hashes and file.stat().st_mtime < time.time() - _RECENT_SECONDS:
                    file.unlink()

    def _file(self, source: Program) -> Path:
        """Name the file for a source's build.

        A new compiler builds everything again, and a build made outside the sandbox is never used inside it.
        """
        assert source.language
        compiler = COMPILED[source.language].find_compiler()
        recipe = arena.__version__, source.command, self._sandboxed, compiler, compiler.stat().st_mtime_ns
        return self._folder / f"{_hash_of_files(source)}-{hashlib.sha256(ascii(recipe).encode()).hexdigest()[:16]}"


def _hash_of_files(source: Program) -> str:
    """Hash a source without its params, since one build serves them all."""
    return source.with_params("").content_hash()
