"""Reads zip and tar archives in memory. Nothing of an archive is ever written to disk."""

import contextlib
import gzip
import io
import math
import re
import stat
import struct
import tarfile
import time
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import BinaryIO, cast

from arena.errors import NotABot
from arena.intake.reading.limits import MAX_BOT_PATH
from arena.intake.reading.member import NOT_ORDINARY, Member, cleaned, portable

__all__ = ["ARCHIVE_SUFFIXES", "HEAD_BYTES", "Member", "is_archive", "is_zip", "members", "without_archive_suffix"]

ARCHIVE_SUFFIXES = (".tar.gz", ".tgz", ".tar", ".zip")
HEAD_BYTES = 512  # as much of a file as `is_archive` looks at

_ZIP = (b"PK\3\4", b"PK\5\6")
_GZIP = b"\x1f\x8b"
# These are zips or gzips inside, but not a way to hand in a folder.
_OTHER_FORMATS = (
    *(".jar", ".apk", ".whl", ".egg", ".npz", ".pt", ".pth", ".keras", ".joblib", ".pkl", ".sb3"),
    *(".docx", ".xlsx", ".pptx", ".odt", ".ods", ".odp", ".pages", ".key", ".numbers", ".epub"),
)
_DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, struct.error),
    *(OSError, EOFError, ValueError, OverflowError, NotImplementedError, IndexError),
)
_HEADER_BYTES_A_FILE = 250  # on average, in a zip's directory
_TAR_HEADER_BYTES = 20 << 10  # for one file
_LONGEST_TAR_NAME = 4096
_ENDLESS_NUMBER = re.compile(rb"(?<!\d)\d{1000}")
# The CPU time for listing a tar. Real headers differ, so each adds to the packed size. Crafted ones pack to nothing.
_SECONDS_FOR_ANY_TAR = 0.75
_SECONDS_A_PACKED_BYTE = 50e-6
# These three are from the zip format.
_ENCRYPTED_FLAGS = 0x41
_UTF8_FLAG = 0x800
_UNICODE_PATH_FIELD = 0x7075
_PLAIN_ZIP = "make an ordinary .zip of only the bot's files"


def is_archive(name: str, head: bytes) -> bool:
    """Say whether a file is a zip or a tar, by how it starts, or else by its name."""
    if name.lower().endswith(_OTHER_FORMATS) or head.startswith((b"\x7fELF", b"#!")):
        return False
    is_tar = head[257:265] in (b"ustar\x0000", b"ustar  \0")
    return head.startswith((*_ZIP, _GZIP)) or is_tar or name.lower().endswith(ARCHIVE_SUFFIXES)


def is_zip(head: bytes) -> bool:
    """Say whether a file starts as a zip does."""
    return head.startswith(_ZIP)


def without_archive_suffix(name: str) -> str:
    """Take .zip, .tar.gz or the like off the end of a name."""
    return next((name[: -len(suffix)] for suffix in ARCHIVE_SUFFIXES if name.lower().endswith(suffix)), name)


def members(
    file: BinaryIO,
    shown_as: str,
    *,
    most_files: int = 200_000,
    most_bytes: int = 16 << 30,
    most_seconds: float = 100,
    packed_bytes: float = math.inf,
) -> Iterator[Member]:
    """List an archive's files, without folders or litter. A bad one has a `problem`; a bad archive raises NotABot.

    They can be read while the file is open, by one thread at a time, and fastest in the order in which they come. The
    default limits suit the download of a whole class. `most_seconds` is the CPU time for listing a tar, of which a
    small one gets less. For an archive that came inside another, `packed_bytes` is the size of the outermost.
    """
    packed_bytes = min(packed_bytes, file.seek(0, io.SEEK_END))
    file.seek(0)
    head = file.read(HEAD_BYTES)
    file.seek(0)
    if is_zip(head):
        found = _zip_members(file, shown_as, most_files)
    else:
        stream = _gunzipped(file, most_bytes) if head.startswith(_GZIP) else file
        most_seconds = min(_SECONDS_FOR_ANY_TAR + packed_bytes * _SECONDS_A_PACKED_BYTE, most_seconds)
        found = _tar_members(stream, shown_as, most_seconds, most_bytes)

    def within_limits() -> Iterator[Member]:
        size = 0
        for count, member in enumerate(found, 1):
            size += member.size
            if count > most_files or size > most_bytes:
                raise _Swollen
            if not member.path.endswith(("/", "\\")):
                yield member

    try:
        with _explaining_damage(shown_as):
            yield from cleaned(within_limits())
    except _Swollen:
        raise NotABot(
            f"{shown_as} unpacks to more than {most_bytes >> 20:,} MB or {most_files:,} files, the limits for an "
            "archive; pack only the files that are needed to play"
        ) from None
    except _TooSlow:
        raise NotABot(
            f"{shown_as} has too many headers to list in {most_seconds:.1f} s, the limit for a tar of its size; pack "
            "only the files that are needed to play, as a .zip"
        ) from None


class _TooSlow(Exception):
    """A tar takes longer to list than any real one of its size."""


class _Swollen(Exception):
    """An archive unpacks to more than is allowed."""


class _Metered(io.RawIOBase):
    """A file that charges each read to an allowance, since the libraries take headers of any size and number."""

    def __init__(self, file: BinaryIO, cost: Callable[[int], float], allowance: float, error: type[Exception]) -> None:
        self._file = file
        self._cost = cost
        self._error = error
        self.allowance = allowance
        self.spent = 0.0
        self.last_read = b""

    def read(self, size: int = -1, /) -> bytes:
        self.spent += self._cost(size)
        if self.spent > self.allowance:
            raise self._error
        self.last_read = self._file.read(size)
        return self.last_read

    def seek(self, offset: int, whence: int = 0, /) -> int:
        if offset == whence == 0:  # To go back, gzip starts again.
            self.spent = 0
        return self._file.seek(offset, whence)

    def seekable(self) -> bool:
        return True


class _HeaderStream(_Metered):
    """A tar's headers. Before Python 3.11.10, tarfile takes seconds over one that holds a very long number."""

    def read(self, size: int = -1, /) -> bytes:
        data = super().read(size)
        if size > tarfile.BLOCKSIZE and _ENDLESS_NUMBER.search(data):
            raise ValueError("an endless number")
        return data


@contextlib.contextmanager
def _explaining_damage(shown_as: str) -> Iterator[None]:
    """Turn whatever the libraries raise on a damaged archive into NotABot."""
    try:
        yield
    except _DAMAGE:
        raise NotABot(
            f"{shown_as} is damaged, cut short, or not really a zip or tar archive; make a new .zip, and hand that in"
        ) from None


def _zip_members(file: BinaryIO, shown_as: str, most_files: int) -> Iterator[Member]:
    """List a zip's entries, with their names as they are spelt. A folder's ends in a slash."""
    metered = _Metered(file, lambda size: size, most_files * _HEADER_BYTES_A_FILE + (1 << 17), _Swollen)
    archive = zipfile.ZipFile(metered)
    metered.allowance = math.inf  # It has read the directory.

    def load(entry: zipfile.ZipInfo) -> bytes:
        with _explaining_damage(shown_as), archive.open(entry) as stream:
            data = stream.read(entry.file_size + 1)  # It stops at the declared size, and then tests the checksum.
            if len(data) != entry.file_size:
                raise EOFError
            return data

    for entry in archive.infolist():
        mode = entry.external_attr >> 16
        problem = _zip_problem(entry)
        link = None
        if stat.S_ISLNK(mode) and not problem:
            if entry.file_size > MAX_BOT_PATH:
                problem = NOT_ORDINARY
            else:
                link = load(entry).decode(errors="replace")
        name = _zip_name(entry)
        if stat.S_ISDIR(mode):
            name += "/"
        executable = bool(mode & stat.S_IXUSR)
        yield Member(name, entry.file_size, executable, partial(load, entry), problem, link, entry.header_offset)


def _zip_problem(entry: zipfile.ZipInfo) -> str | None:
    """Say why an entry can't be unpacked, in words that follow its name, or return None."""
    if entry.flag_bits & _ENCRYPTED_FLAGS:
        return "is protected by a password; make a .zip without one"
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # The others unpack without a bound.
        method = {9: "Deflate64", 12: "bzip2", 14: "LZMA"}.get(entry.compress_type, "an unusual method")
        return f"is compressed with {method}, which Arena can't unpack; {_PLAIN_ZIP} (in 7-Zip, choose Deflate)"
    if entry.compress_size > 2 * entry.file_size + 1024:
        return f"is damaged; {_PLAIN_ZIP}"
    return None


def _zip_name(entry: zipfile.ZipInfo) -> str:
    """Decode an entry's name.

    A name with no UTF-8 flag is UTF-8 all the same from macOS and Linux, and in a DOS code page from Windows.
    """
    if entry.flag_bits & _UTF8_FLAG:
        return entry.orig_filename
    spelt = entry.orig_filename.encode("cp437")
    # Some archivers repeat it in UTF-8, in an extra field that has a length, a version and this checksum.
    found = entry.extra.find(b"\1" + struct.pack("<I", zlib.crc32(spelt)))
    if found >= 4:
        kind, length = struct.unpack_from("<HH", entry.extra, found - 4)
        if kind == _UNICODE_PATH_FIELD:
            spelt = entry.extra[found + 5 : found + length]
    try:
        return spelt.decode()
    except UnicodeDecodeError:
        return entry.orig_filename


def _gunzipped(file: BinaryIO, most_bytes: int) -> BinaryIO:
    """Open a gzip stream, with a bound on the number of reads.

    gzip spends a read on each byte of padding or of a name, and on each part. Real data takes one for 8 KiB.
    """
    metered = _Metered(file, lambda _: 1, most_bytes // 2048 + 20_000, ValueError)
    return cast(BinaryIO, gzip.GzipFile(fileobj=metered, mode="rb"))


def _tar_headers(stream: BinaryIO, most_seconds: float, most_bytes: int) -> Iterator[tarfile.TarInfo]:
    """Read a tar's headers, within limits on what it unpacks to and on the CPU time that tarfile takes."""
    deadline = time.thread_time() + most_seconds
    metered = _HeaderStream(stream, lambda size: size if size >= 0 else math.inf, _TAR_HEADER_BYTES, ValueError)
    archive = tarfile.TarFile(fileobj=metered, encoding="utf-8")
    for header in archive:
        if header.size < 0 or archive.offset < header.offset_data:
            raise ValueError("a negative size")
        if max(len(header.name), len(header.linkname)) > _LONGEST_TAR_NAME:
            raise ValueError("an oversized name")
        paused = time.thread_time()
        if archive.offset > most_bytes:
            raise _Swollen
        if paused > deadline:
            raise _TooSlow
        yield header
        deadline += time.thread_time() - paused
        # Otherwise each file would keep a copy of all the global headers.
        archive.pax_headers = {}
        header.pax_headers = {}
        metered.spent = 0
    if metered.last_read != bytes(tarfile.BLOCKSIZE):  # tarfile takes a damaged header for the end.
        raise EOFError


def _tar_members(stream: BinaryIO, shown_as: str, most_seconds: float, most_bytes: int) -> Iterator[Member]:
    """List a tar's entries, with their names as they are spelt. A folder's ends in a slash."""

    def load(start: int, size: int) -> bytes:
        with _explaining_damage(shown_as):
            stream.seek(start)
            data = stream.read(size)
            if len(data) != size:
                raise EOFError
            return data

    for header in _tar_headers(stream, most_seconds, most_bytes):
        problem = None
        link = None
        if header.issym():
            link = header.linkname
        elif header.islnk():  # A hard link's target starts from the top of the archive.
            depth = sum(part not in ("", ".") for part in portable(header.name).split("/")) - 1
            link = header.linkname if header.linkname.startswith("/") else "../" * depth + header.linkname
        elif header.issparse() or any(key.startswith("GNU.sparse.") for key in header.pax_headers):
            problem = f"is a sparse file, which Arena doesn't unpack; {_PLAIN_ZIP}"
        elif not header.isreg():
            problem = NOT_ORDINARY
        size = 0 if problem or not header.isreg() else header.size
        name = f"{header.name}/" if header.isdir() else header.name
        start = header.offset_data
        executable = bool(header.mode & stat.S_IXUSR)
        yield Member(name, size, executable, partial(load, start, size), problem, link, start)
    stream.read(1 << 20)  # Only at its end does gzip test its checksum.
