"""Lists a tar file. `TarFile` and `GzipFile` take headers of any size and number, so a crafted file makes them spin."""

import tarfile
import zlib
from collections.abc import Iterator
from typing import BinaryIO

_EXTENDED = (tarfile.XHDTYPE, tarfile.XGLTYPE, tarfile.SOLARIS_XHDTYPE)
_LONG_NAMES = {tarfile.GNUTYPE_LONGNAME: b"path", tarfile.GNUTYPE_LONGLINK: b"linkpath"}
_MOST_IN_A_HEADER = 64 << 10
_LONGEST_NAME = 4096
_CHUNK = 64 << 10
_MOST_GZIP_PARTS = 10_000


class Swollen(Exception):
    """An archive unpacks to more than is allowed."""


class Gunzipped:
    """What a gzip file holds. To seek backwards costs as much as to start again."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._rewind()

    def _rewind(self) -> None:
        self._file.seek(0)
        self._inflater = zlib.decompressobj(wbits=31)
        self._packed, self._position, self._parts = b"", 0, 1

    def seek(self, position: int) -> None:
        if position < self._position:
            self._rewind()
        while self._position < position and self.read(min(position - self._position, _CHUNK)):
            pass

    def read(self, size: int) -> bytes:
        data = bytearray()
        while len(data) < size:
            self._packed = self._packed or self._file.read(_CHUNK)
            if self._inflater.eof:
                if not self._packed.startswith(b"\x1f"):  # Nothing follows, or only padding.
                    break
                if self._parts == _MOST_GZIP_PARTS:
                    raise ValueError("endless parts")
                self._inflater, self._parts = zlib.decompressobj(wbits=31), self._parts + 1
            piece = self._inflater.decompress(self._packed, size - len(data))
            if not piece and not self._packed:
                raise EOFError
            data += piece
            self._packed = self._inflater.unused_data if self._inflater.eof else self._inflater.unconsumed_tail
        self._position += len(data)
        return bytes(data)


def tar_headers(stream: BinaryIO | Gunzipped, most_bytes: int, most_header_bytes: int) -> Iterator[tarfile.TarInfo]:
    """Each has its `offset_data`. Raises Swollen before it passes a limit, and TarError or ValueError for damage."""
    offset = 0
    extended: dict[bytes, bytes] = {}
    while True:
        stream.seek(offset)
        if (block := stream.read(tarfile.BLOCKSIZE)) == bytes(tarfile.BLOCKSIZE):
            return
        header = tarfile.TarInfo.frombuf(block, "utf-8", "surrogateescape")
        is_about_the_next = header.type in _EXTENDED or header.type in _LONG_NAMES
        if not is_about_the_next:
            _extend(header, extended)
            extended = {}
        header.offset_data = offset + tarfile.BLOCKSIZE
        offset = header.offset_data + header.size + -header.size % tarfile.BLOCKSIZE
        if header.size < 0:
            raise ValueError("a negative size")
        if offset > most_bytes:
            raise Swollen
        if not is_about_the_next:
            yield header
            continue
        most_header_bytes -= max(header.size, 100)
        if header.size > _MOST_IN_A_HEADER or most_header_bytes < 0:
            raise ValueError("oversized headers")
        data = stream.read(header.size)
        if header.type in _LONG_NAMES:
            extended[_LONG_NAMES[header.type]] = data.partition(b"\0")[0]
        elif header.type != tarfile.XGLTYPE:  # `git archive` puts its commit in a global header.
            extended.update(_pax_records(data))


def _pax_records(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    """Each is `LENGTH key=value` and a newline."""
    start = 0
    while start < len(data):
        space = data.index(b" ", start, start + 8)
        if (end := start + int(data[start:space])) <= space:
            raise ValueError("a bad record")
        key, _, value = data[space + 1 : end - 1].partition(b"=")
        yield key, value
        start = end


def _extend(header: tarfile.TarInfo, extended: dict[bytes, bytes]) -> None:
    def text(key: bytes, default: str) -> str:
        if len(value := extended.get(key, b"")) > _LONGEST_NAME:
            raise ValueError("an oversized name")
        return value.decode(errors="surrogateescape") or default

    header.name = text(b"GNU.sparse.name", text(b"path", header.name))
    header.linkname = text(b"linkpath", header.linkname)
    header.size = 0 if header.isdir() or header.issym() else int(extended.get(b"size", header.size))
    if any(key.startswith(b"GNU.sparse.") for key in extended):
        header.type = tarfile.GNUTYPE_SPARSE
