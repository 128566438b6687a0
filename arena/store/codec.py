"""Turns what is stored or sent into bytes and back: MessagePack, compressed, with zlib's checksum."""

import zlib
from typing import TypeVar

import msgspec

T = TypeVar("T")


class Damaged(Exception):
    """Stored bytes fail their checksum, or don't have the right shape."""


def pack(value: object) -> bytes:
    return zlib.compress(msgspec.msgpack.encode(value), 3)


def unpack(data: bytes, shape: type[T]) -> T:
    try:
        return msgspec.msgpack.decode(decompress(data), type=shape)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise Damaged(str(error)) from None


def decompress(data: bytes) -> bytes:
    try:
        return zlib.decompress(data)
    except (zlib.error, TypeError) as error:
        raise Damaged(str(error)) from None
