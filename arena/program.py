"""A snapshot of a program: all that it can read of its own, and how to start it."""

import hashlib
import os
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

PYTHON = "python"
_FIXED_TIME = 946_684_800  # 2000-01-01. Real file times aren't in the hash, so the program must not see them.


class File(Struct, frozen=True, array_like=True):
    path: str
    executable: bool
    data: bytes


class Program(Struct, frozen=True, omit_defaults=True):
    """`command` starts with PYTHON, a runtime's bare name, or ./ and one of the files. It follows from the files.

    Source in a compiled `language` has the files to compile as its `command`, the one that holds `main` first.
    """

    files: tuple[File, ...]
    command: tuple[str, ...]
    is_folder: bool = False
    language: str | None = None
    params: str = ""  # its settings, as a JSON object
    # These are set on the way to play. They are no part of the hash, and are never stored with the results.
    packages: tuple[str, ...] = ()  # what a Python program may import, besides NumPy
    build_error: str | None = None  # the compiler's words, if the source couldn't be built
    advice: str = ""  # what the referee follows on its behalf, as JSON. Like params, it makes another bot of it.
    trace_signal: str = ""  # Only in a check or a try: the name of the signal at which it logs its calls.

    @property
    def is_python(self) -> bool:
        return self.command[0] == PYTHON

    @property
    def size(self) -> int:
        """The bytes in all its files."""
        return sum(len(file.data) for file in self.files)

    def content_hash(self) -> str:
        digest = hashlib.sha256(b"folder" if self.is_folder else b"file")
        for file in self.files:
            digest.update(b"\0%b\0%d\0%d\0" % (file.path.encode(), file.executable, len(file.data)))
            digest.update(file.data)
        if self.params:
            digest.update(b"\0\0params" + self.params.encode())
        if self.advice:
            digest.update(b"\0\0advice" + self.advice.encode())
        return digest.hexdigest()

    def with_params(self, params: str) -> "Program":
        return self if params == self.params else replace(self, params=params)

    def write_into(self, folder: Path, *, durable: bool = False) -> None:
        for file in self.files:
            path = folder / file.path
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as output:
                output.write(file.data)
                path.chmod(0o755 if file.executable else 0o644)
                if durable:
                    output.flush()
                    os.fsync(output.fileno())

    def write_timeless(self, folder: Path) -> None:
        self.write_into(folder)
        for path in {path for file in self.files for path in (Path(file.path), *Path(file.path).parents)}:
            os.utime(folder / path, (_FIXED_TIME, _FIXED_TIME))


def python_program(name: str, source: str | bytes) -> Program:
    data = source.encode() if isinstance(source, str) else source
    return Program((File(name, False, data),), (PYTHON, name))
