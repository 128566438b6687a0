"""Makes archives in memory, and hands things in."""

import io
import stat
import tarfile
import zipfile
from typing import NamedTuple

import pytest

from arena.errors import NotABot
from arena.intake.reading.snapshot import program_from_files
from arena.program import File


class Symlink(NamedTuple):
    target: str


class HardLink(NamedTuple):
    target: str


class Executable(NamedTuple):
    data: bytes


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def _pairs(contents):
    return contents.items() if isinstance(contents, dict) else contents


def zip_of(contents, method=zipfile.ZIP_DEFLATED):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for path, content in _pairs(contents):
            entry = zipfile.ZipInfo(path)
            if isinstance(content, Symlink | Executable):
                entry.external_attr = (stat.S_IFLNK | 0o777 if isinstance(content, Symlink) else 0o100755) << 16
                (content,) = content
            archive.writestr(entry, content, method)
    return output.getvalue()


def tar_of(contents, mode="w:gz", **options):
    output = io.BytesIO()
    with tarfile.open(fileobj=output, mode=mode, **options) as archive:
        for path, content in _pairs(contents):
            entry = tarfile.TarInfo(path)
            if isinstance(content, Symlink | HardLink):
                entry.type = tarfile.SYMTYPE if isinstance(content, Symlink) else tarfile.LNKTYPE
                entry.linkname, content = content.target, b""
            elif isinstance(content, Executable):
                entry.mode, content = 0o755, content.data
            elif path.endswith("/"):
                entry.type = tarfile.DIRTYPE
            entry.size = len(as_bytes(content))
            archive.addfile(entry, io.BytesIO(as_bytes(content)))
    return output.getvalue()


def handed_in(contents):
    return program_from_files([File(path, False, as_bytes(data)) for path, data in contents.items()], "It")


def why_refused(contents):
    with pytest.raises(NotABot) as raised:
        handed_in(contents)
    return str(raised.value)


def paths_of(program):
    return [file.path for file in program.files]
