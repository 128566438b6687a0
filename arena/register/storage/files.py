"""Keeps bytes once, by their hash, however many hand-ins and programs hold them."""

import contextlib
import hashlib
import io
import shutil
import zipfile
import zlib
from collections.abc import Iterable, Sequence
from typing import IO, NamedTuple, Self

from msgspec import Struct
from msgspec.structs import replace

from arena.database import DamagedStore, Database
from arena.program import File, Program
from arena.register.storage.shelf import Shelf

DISK_BLOCK = 4096
_WORTH_FINDING_IN_A_ZIP = 64 << 10  # bytes. A smaller file is simply kept again.


class SentFile(NamedTuple):
    """A file that may be too large to hold in memory."""

    name: str
    content: IO[bytes]
    is_executable: bool = False

    @classmethod
    def of(cls, name: str, data: bytes, *, is_executable: bool = False) -> Self:
        return cls(name, io.BytesIO(data), is_executable)

    @property
    def size(self) -> int:
        return self.content.seek(0, io.SEEK_END)

    def read(self) -> bytes:
        self.content.seek(0)
        return self.content.read()


class KeptFile(Struct, frozen=True, omit_defaults=True):
    """This shape is stored."""

    path: str
    hash: str
    is_executable: bool = False
    in_zip: tuple[str, str] | None = None  # the hash of a kept zip that holds the bytes, and their name in it


class _KeptProgram(Struct, frozen=True):
    """This shape is stored."""

    files: list[KeptFile]
    without_files: Program


class KeptFiles:
    def __init__(self, database: Database, attachments: Shelf) -> None:
        self._database = database
        self._attachments = attachments
        self.bytes_added = 0  # by this connection, in whole blocks of a disk

    def keep(self, file: SentFile) -> KeptFile:
        """Store a file a piece at a time, so that many large uploads at once take little memory."""
        size = file.size
        file.content.seek(0)
        content_hash = hashlib.file_digest(file.content, "sha256").hexdigest()  # type: ignore[call-overload]
        with self._database.transaction() as sql:
            if not self._has(content_hash):
                row = sql.execute("INSERT INTO files VALUES (NULL, ?, zeroblob(?))", [content_hash, size]).lastrowid
                file.content.seek(0)
                with sql.blobopen("files", "data", row or 0) as blob:
                    shutil.copyfileobj(file.content, blob)
                self.bytes_added += -(-size // DISK_BLOCK) * DISK_BLOCK
        return KeptFile(file.name.encode(errors="replace").decode(), content_hash, file.is_executable)

    def read(self, files: Iterable[KeptFile]) -> list[File]:
        zips: dict[str, zipfile.ZipFile] = {}
        found = []
        for file in files:
            if file.in_zip:
                zip_hash, name = file.in_zip
                if zip_hash not in zips:
                    zips[zip_hash] = zipfile.ZipFile(io.BytesIO(self._data(zip_hash)))
                data = _member_of(zips[zip_hash], name)
            else:
                data = self._data(file.hash)
            found.append(File(file.path, file.is_executable, data))
        return found

    def keep_program(self, program: Program, came_in: Sequence[KeptFile] = ()) -> str:
        """Store a program, and return its hash. What it has from a zip that it `came_in` stays there."""
        content_hash = program.content_hash()
        with self._database.transaction():
            if not self.has_program(content_hash):
                zipped = self._large_files_in_zips(came_in, program)
                files = [zipped.get(file.path) or self._keep_file(file) for file in program.files]
                self._attachments.put(f"program {content_hash}", _KeptProgram(files, replace(program, files=())))
        return content_hash

    def has_program(self, content_hash: str) -> bool:
        return self._attachments.get(f"program {content_hash}", _KeptProgram) is not None

    def program(self, content_hash: str) -> Program | None:
        """Returns None for a version whose files an earlier release had lost."""
        kept = self._attachments.get(f"program {content_hash}", _KeptProgram)
        return replace(kept.without_files, files=tuple(self.read(kept.files))) if kept else None

    def keep_only(self, files: Iterable[KeptFile], programs: set[str]) -> None:
        """Remove all but these files and programs."""
        wanted = {file.hash for file in files}
        for name in self._attachments.names("program "):
            kept = self._attachments.get(name, _KeptProgram)
            if kept is None or name.removeprefix("program ") not in programs:
                self._attachments.remove(name)
                continue
            if any(file.in_zip and file.in_zip[0] not in wanted for file in kept.files):
                kept = replace(kept, files=[self._keep_file(file) for file in self.read(kept.files)])
                self._attachments.put(name, kept)
            wanted.update(file.hash for file in kept.files)
        for (content_hash,) in self._database.query("SELECT hash FROM files"):
            if content_hash not in wanted:
                self._database.query("DELETE FROM files WHERE hash = ?", [content_hash])

    def verify(self) -> None:
        for (content_hash,) in self._database.query("SELECT hash FROM files"):
            self._data(content_hash)
        for name in self._attachments.names("program "):
            self.program(name.removeprefix("program "))

    def _keep_file(self, file: File) -> KeptFile:
        return self.keep(SentFile.of(file.path, file.data, is_executable=file.executable))

    def _large_files_in_zips(self, came_in: Sequence[KeptFile], program: Program) -> dict[str, KeptFile]:
        """Find the program's large files among the members of the zips. Returns them by their paths."""
        large = [file for file in program.files if len(file.data) >= _WORTH_FINDING_IN_A_ZIP]
        by_crc = {(len(file.data), zlib.crc32(file.data)): file for file in large}
        found = {}
        for packed in came_in:
            if not by_crc or not packed.path.lower().endswith(".zip"):
                continue
            # A zip that can't be read this way only costs the room for a second copy.
            with (
                contextlib.suppress(zipfile.BadZipFile, NotImplementedError, RuntimeError, zlib.error),
                zipfile.ZipFile(io.BytesIO(self._data(packed.hash))) as archive,
            ):
                for member in archive.infolist():
                    file = by_crc.pop((member.file_size, member.CRC), None)
                    if file and _member_of(archive, member.filename) == file.data:
                        content_hash = hashlib.sha256(file.data).hexdigest()
                        place = (packed.hash, member.filename)
                        found[file.path] = KeptFile(file.path, content_hash, file.executable, place)
        return found

    def _has(self, content_hash: str) -> bool:
        return bool(self._database.query("SELECT 1 FROM files WHERE hash = ?", [content_hash]))

    def _data(self, content_hash: str) -> bytes:
        rows = self._database.query("SELECT data FROM files WHERE hash = ?", [content_hash])
        data = rows[0][0] if rows else None
        if not isinstance(data, bytes) or hashlib.sha256(data).hexdigest() != content_hash:
            raise DamagedStore(self._database.path, "a file that was handed in doesn't match its hash")
        return data


def _member_of(archive: zipfile.ZipFile, name: str) -> bytes:
    """Read no more of a member than its stated size, since a server does this to give a version back."""
    member = archive.getinfo(name)
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # The others know no bound.
        raise NotImplementedError(f"compression method {member.compress_type}")
    with archive.open(member) as content:
        return content.read(member.file_size)
