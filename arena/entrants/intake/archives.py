"""Reads zip and tar archives in memory. Nothing of an archive is ever written to disk."""

import contextlib
import io
import stat
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from functools import partial
from typing import BinaryIO

from arena.entrants.intake.limits import MAX_BOT_PATH
from arena.entrants.intake.member import NOT_ORDINARY, Member, cleaned, portable
from arena.entrants.intake.tar_files import Gunzipped, Swollen, tar_headers
from arena.errors import NotABot

__all__ = ["ARCHIVE_SUFFIXES", "HEAD_BYTES", "Member", "is_archive", "members", "without_archive_suffix"]

ARCHIVE_SUFFIXES = (".tar.gz", ".tgz", ".tar", ".zip")
HEAD_BYTES = 512  # as much of a file as `is_archive` looks at

_ZIP, _GZIP = (b"PK\3\4", b"PK\5\6"), b"\x1f\x8b"
# These are zips or gzips inside, but not a way to hand in a folder.
_OTHER_FORMATS = (
    *(".jar", ".apk", ".whl", ".egg", ".npz", ".pt", ".pth", ".keras", ".joblib", ".pkl", ".sb3"),
    *(".docx", ".xlsx", ".pptx", ".odt", ".ods", ".odp", ".pages", ".key", ".numbers", ".epub"),
)
_DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, struct.error),
    *(OSError, EOFError, ValueError, OverflowError, NotImplementedError),
)
_HEADER_BYTES_A_FILE = 250  # on average, in a zip's directory or a tar's extended headers
_PLAIN_ZIP = "make an ordinary .zip of only the bot's files"


def is_archive(name: str, head: bytes) -> bool:
    """By how the file starts, or else by its name."""
    if name.lower().endswith(_OTHER_FORMATS) or head.startswith((b"\x7fELF", b"#!")):
        return False
    is_tar = head[257:265] in (b"ustar\x0000", b"ustar  \0")
    return head.startswith((*_ZIP, _GZIP)) or is_tar or name.lower().endswith(ARCHIVE_SUFFIXES)


def without_archive_suffix(name: str) -> str:
    return next((name[: -len(suffix)] for suffix in ARCHIVE_SUFFIXES if name.lower().endswith(suffix)), name)


def members(
    file: BinaryIO, shown_as: str, *, most_files: int = 200_000, most_bytes: int = 16 << 30
) -> Iterator[Member]:
    """An archive's files, without folders or litter. A bad one has a `problem`; a bad archive raises NotABot.

    They can be read while the file is open, by one thread at a time, and fastest in the order in which they come.
    The default limits suit the download of a whole class.
    """
    file.seek(0)
    head = file.read(HEAD_BYTES)
    file.seek(0)
    most_header_bytes = most_files * _HEADER_BYTES_A_FILE
    if head.startswith(_ZIP):
        found = _zip_members(file, shown_as, most_header_bytes)
    else:
        stream = Gunzipped(file) if head.startswith(_GZIP) else file
        found = _tar_members(stream, shown_as, most_bytes, 2 * most_header_bytes)

    def within_limits() -> Iterator[Member]:
        size = 0
        for count, member in enumerate(found, 1):
            if count > most_files or (size := size + member.size) > most_bytes:
                raise Swollen
            if not member.path.endswith(("/", "\\")):
                yield member

    try:
        with _explaining_damage(shown_as):
            yield from cleaned(within_limits())
    except Swollen:
        raise NotABot(
            f"{shown_as} unpacks to more than {most_bytes >> 20:,} MB or {most_files:,} files, the limits for an "
            "archive; pack only the files that are needed to play"
        ) from None


class _Wary(io.RawIOBase):
    """Stops zipfile from swallowing a huge directory, which it does in one read."""

    def __init__(self, file: BinaryIO, largest_read: int) -> None:
        self._file = file
        self.largest_read: int | None = max(largest_read, 1 << 17)

    def read(self, size: int = -1, /) -> bytes:
        if self.largest_read and size > self.largest_read:
            raise Swollen
        return self._file.read(size)

    def seek(self, offset: int, whence: int = 0, /) -> int:
        return self._file.seek(offset, whence)

    def seekable(self) -> bool:
        return True


@contextlib.contextmanager
def _explaining_damage(shown_as: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE:
        raise NotABot(
            f"{shown_as} is damaged, cut short, or not really a zip or tar archive; make a new .zip, and hand that in"
        ) from None


def _zip_members(file: BinaryIO, shown_as: str, most_header_bytes: int) -> Iterator[Member]:
    wary = _Wary(file, largest_read=most_header_bytes)
    archive = zipfile.ZipFile(wary)
    wary.largest_read = None

    def load(entry: zipfile.ZipInfo) -> bytes:
        with _explaining_damage(shown_as), archive.open(entry) as stream:
            data = stream.read(entry.file_size + 1)  # It stops at the declared size, and then tests the checksum.
            if len(data) != entry.file_size:
                raise EOFError
            return data

    for entry in archive.infolist():
        mode = entry.external_attr >> 16
        problem, link = _zip_problem(entry), None
        if stat.S_ISLNK(mode) and not problem:
            if entry.file_size > MAX_BOT_PATH:
                problem = NOT_ORDINARY
            else:
                link = load(entry).decode(errors="replace")
        name = _zip_name(entry) + "/" * stat.S_ISDIR(mode)
        executable = bool(mode & stat.S_IXUSR)
        yield Member(name, entry.file_size, executable, partial(load, entry), problem, link, entry.header_offset)


def _zip_problem(entry: zipfile.ZipInfo) -> str | None:
    if entry.flag_bits & 0x41:
        return "is protected by a password; make a .zip without one"
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # The others unpack without a bound.
        method = {9: "Deflate64", 12: "bzip2", 14: "LZMA"}.get(entry.compress_type, "an unusual method")
        return f"is compressed with {method}, which Arena can't unpack; {_PLAIN_ZIP} (in 7-Zip, choose Deflate)"
    if entry.compress_size > 2 * entry.file_size + 1024:
        return f"is damaged; {_PLAIN_ZIP}"
    return None


def _zip_name(entry: zipfile.ZipInfo) -> str:
    """A name with no UTF-8 flag is UTF-8 all the same from macOS and Linux, and in a DOS code page from Windows."""
    if entry.flag_bits & 0x800:
        return entry.orig_filename
    spelt = entry.orig_filename.encode("cp437")
    # Some archivers repeat it in UTF-8, in an extra field that has a length, a version and this checksum.
    if (found := entry.extra.find(b"\1" + struct.pack("<I", zlib.crc32(spelt)))) >= 4:
        kind, length = struct.unpack_from("<HH", entry.extra, found - 4)
        spelt = entry.extra[found + 5 : found + length] if kind == 0x7075 else spelt
    try:
        return spelt.decode()
    except UnicodeDecodeError:
        return entry.orig_filename


def _tar_members(
    stream: BinaryIO | Gunzipped, shown_as: str, most_bytes: int, most_header_bytes: int
) -> Iterator[Member]:
    def load(start: int, size: int) -> bytes:
        with _explaining_damage(shown_as):
            stream.seek(start)
            if len(data := stream.read(size)) != size:
                raise EOFError
            return data

    for header in tar_headers(stream, most_bytes, most_header_bytes):
        problem = link = None
        if header.issym():
            link = header.linkname
        elif header.islnk():  # A hard link's target starts from the top of the archive.
            depth = sum(part not in ("", ".") for part in portable(header.name).split("/")) - 1
            link = header.linkname if header.linkname.startswith("/") else "../" * depth + header.linkname
        elif header.type == tarfile.GNUTYPE_SPARSE:
            problem = f"is a sparse file, which Arena doesn't unpack; {_PLAIN_ZIP}"
        elif not header.isreg():
            problem = NOT_ORDINARY
        name, start = header.name + "/" * header.isdir(), header.offset_data
        executable = bool(header.mode & stat.S_IXUSR)
        yield Member(name, header.size, executable, partial(load, start, header.size), problem, link, start)
    stream.read(1 << 20)  # Only at its end does gzip test its checksum.
