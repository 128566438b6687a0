"""The file of a backup: a zip of a league's folder, which any program can open.

Its first member is a manifest. Its comment, and so its last bytes, is a seal: the SHA-256 of all that comes before.
Every later format must keep the manifest's name, its `format` and the seal, so that this one can say that it is newer.
"""

import codecs
import contextlib
import hashlib
import os
import re
import shutil
import stat
import time
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Annotated
from urllib.parse import quote, unquote

import msgspec
from msgspec import Meta, Struct

from arena.config.paths import LeaguePaths
from arena.errors import ArenaError, HostError
from arena.files import leads_inside
from arena.register.storage.format import REGISTER
from arena.store.formats import RESULTS
from arena.text import now

FORMAT = 1
MANIFEST = "arena-backup.json"
HEAD_BYTES = 128  # enough to know a backup by

_SEAL = b"Arena backup, SHA-256 "
_DIGEST_BYTES = 64
_FIRST_NAME_AT = 30  # in any zip
_MOST_MANIFEST_BYTES = 64 << 20
_CHUNK_BYTES = 1 << 20


class BadArchive(ArenaError):
    """The message goes on from the archive's name."""


class _AnyManifest(Struct):
    format: int


class _Manifest(_AnyManifest):
    """This shape is stored. Its paths are the members' names."""

    made: str
    tournament_file: str
    sizes: dict[str, Annotated[int, Meta(ge=0)]]


def write_archive(league: LeaguePaths, new_file: Path) -> None:
    """Pack the folder of a league that nobody else is using. Only the owner can read the archive."""
    found = {path.relative_to(league.root).as_posix(): path for path in sorted(league.root.rglob("*"))}
    files = {
        _escaped(name): path for name, path in found.items() if path.is_file() and _belongs(name, league.file.stem)
    }
    manifest = _Manifest(
        format=FORMAT,
        made=now(),
        tournament_file=_escaped(league.from_root(league.file)),
        sizes={name: path.stat().st_size for name, path in files.items()},
    )
    with open(new_file, "x+b", opener=lambda path, flags: os.open(path, flags, 0o600)) as output:
        with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as packed:
            packed.writestr(zipfile.ZipInfo(MANIFEST, time.localtime()[:6]), msgspec.json.encode(manifest))
            for name, path in files.items():
                packed.write(path, name)
            packed.comment = _SEAL + bytes(_DIGEST_BYTES)
        output.write(_digest_before_the_last(output))
        output.flush()
        os.fsync(output.fileno())


def require_head_of_a_backup(head: bytes) -> None:
    """Refuse a file by its first bytes, so that no more of it need be read."""
    if not head:
        raise BadArchive("is empty")
    if head.startswith(codecs.BOM_UTF16_LE + "PK".encode("utf-16-le")):
        raise BadArchive("was saved as text, as Windows PowerShell's > does, which ruins it")
    is_cut_short = head.startswith(b"PK") and len(head) < _FIRST_NAME_AT + len(MANIFEST)
    if not is_cut_short and not head[_FIRST_NAME_AT:].startswith(MANIFEST.encode()):
        raise BadArchive("is not a backup that Arena wrote, or its start is damaged")


def unpack_archive(archive: IO[bytes], new_folder: Path) -> LeaguePaths:
    """Check an archive, and write its files into a private folder. After an error, the caller removes that."""
    _require_seal(archive)
    with _reading(), zipfile.ZipFile(archive) as packed:
        manifest = _read_manifest(packed)
        members = _checked_members(packed, manifest)
        needed = sum(manifest.sizes.values())
        if needed > shutil.disk_usage(new_folder.parent).free:
            raise HostError(f"the backup needs {needed >> 20:,} MB, which is more than the disk has free")
        new_folder.mkdir(mode=0o700)
        for member in members:
            _unpack_member(packed, member, new_folder)
    return LeaguePaths(new_folder / _unescaped(manifest.tournament_file))


def _require_seal(archive: IO[bytes]) -> None:
    archive.seek(0)
    require_head_of_a_backup(archive.read(HEAD_BYTES))
    size = archive.seek(0, os.SEEK_END)
    archive.seek(max(0, size - len(_SEAL) - _DIGEST_BYTES))
    seal = archive.read()
    if not seal.startswith(_SEAL):
        raise BadArchive("is damaged: it was cut short, or its end was changed")
    if seal.removeprefix(_SEAL) != _digest_before_the_last(archive):
        raise BadArchive("is damaged: it doesn't match its checksum")


def _digest_before_the_last(archive: IO[bytes]) -> bytes:
    """Hash all but the digest at the end, and leave the file's position at that."""
    left = archive.seek(-_DIGEST_BYTES, os.SEEK_END)
    archive.seek(0)
    digest = hashlib.sha256()
    while chunk := archive.read(min(left, _CHUNK_BYTES)):
        digest.update(chunk)
        left -= len(chunk)
    return digest.hexdigest().encode()


def _read_manifest(packed: zipfile.ZipFile) -> _Manifest:
    if MANIFEST not in packed.namelist():
        raise BadArchive("is damaged: it has no manifest")
    _require_plain_file(packed.getinfo(MANIFEST))
    with packed.open(MANIFEST) as member:
        text = member.read(_MOST_MANIFEST_BYTES)
    version = msgspec.json.decode(text, type=_AnyManifest).format
    if version > FORMAT:
        raise BadArchive(
            f"is in format {version}, from a newer Arena, and this one reads up to format {FORMAT}; upgrade Arena"
        )
    if version < 1:
        raise BadArchive(f"is damaged: there is no format {version}")
    return msgspec.json.decode(text, type=_Manifest)


def _checked_members(packed: zipfile.ZipFile, manifest: _Manifest) -> list[zipfile.ZipInfo]:
    """List the league's files, once it is sure that they are just those of the manifest, and are safe to write."""
    members = [member for member in packed.infolist() if member.filename != MANIFEST]
    folder, _, file_name = _unescaped(manifest.tournament_file).rpartition("/")
    for member in members:
        name = _unescaped(member.filename)
        if not leads_inside(name):
            raise BadArchive(f"holds {name!r}, a path that could lead out of the folder")
        _require_plain_file(member)
        size = manifest.sizes.get(member.filename)
        if size is None or not _belongs(name, Path(file_name).stem):
            raise BadArchive(f"holds {name!r}, which is no part of a backup")
        if member.file_size != size:
            raise BadArchive(f"holds {name!r} with {member.file_size:,} bytes, and its manifest says {size:,}")
    missing = {manifest.tournament_file, *manifest.sizes} - {member.filename for member in members}
    if missing:
        raise BadArchive(f"lacks {_unescaped(min(missing))!r}, which its manifest lists")
    if folder not in ("", "tournaments"):
        raise BadArchive(f"has its tournament file in {folder!r}, where no backup has")
    return members


def _require_plain_file(member: zipfile.ZipInfo) -> None:
    if stat.S_IFMT(_mode_of(member)) not in (0, stat.S_IFREG):
        raise BadArchive(f"holds {member.filename!r}, which is a link or something else than a plain file")
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # Only these are read a bit at a time.
        raise BadArchive(f"holds {member.filename!r}, which is packed in a way that no backup is")


def _unpack_member(packed: zipfile.ZipFile, member: zipfile.ZipInfo, folder: Path) -> None:
    """Write one file. zipfile reads no more than the size that was checked, and then tries the member's checksum."""
    name = _unescaped(member.filename)
    mode = 0o700 if _mode_of(member) & stat.S_IXUSR else 0o600
    try:
        for parent in reversed(Path(name).parents):
            (folder / parent).mkdir(mode=0o700, exist_ok=True)
        with (
            packed.open(member) as source,
            open(folder / name, "xb", opener=lambda path, flags: os.open(path, flags, mode)) as output,
        ):
            shutil.copyfileobj(source, output, _CHUNK_BYTES)
            if output.tell() != member.file_size:
                raise BadArchive(f"holds less of {name!r} than its manifest says")
            output.flush()
            os.fsync(output.fileno())
    except FileExistsError:
        raise BadArchive(f"holds two things that this disk would both call {name!r}") from None


def _belongs(name: str, league_name: str) -> bool:
    """Of the results, only the databases are kept. SQLite would act on a journal beside them, and Arena on a build."""
    databases = REGISTER.file_name, RESULTS.file_name
    kept = ["results/.gitignore", *(f"results/{league_name}/{database}" for database in databases)]
    return name in kept or not name.casefold().startswith("results/")


def _mode_of(member: zipfile.ZipInfo) -> int:
    return member.external_attr >> 16


def _escaped(name: str) -> str:
    """Spell out the bytes of a file's name that aren't text, which a zip can't hold."""
    return re.sub("[%\udc80-\udcff]", lambda found: quote(found[0], errors="surrogateescape"), name)


def _unescaped(name: str) -> str:
    return unquote(name, errors="surrogateescape")


@contextlib.contextmanager
def _reading() -> Iterator[None]:
    """Explain what zipfile and msgspec raise for an archive that was made wrong, and sealed all the same."""
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, msgspec.DecodeError) as error:
        raise BadArchive(f"is damaged: {error}") from None
