"""Turns what is stored or sent into bytes and back: MessagePack, compressed, with zlib's checksum."""

import zlib
from typing import TypeVar

import msgspec

from arena.game import Ones, Rules

T = TypeVar("T")


class Damaged(Exception):
    """Stored bytes fail their checksum, or don't have the right shape."""


def pack(value: object) -> bytes:
    return zlib.compress(msgspec.msgpack.encode(value, enc_hook=rules_as_stored), 3)


def unpack(data: bytes, shape: type[T]) -> T:
    try:
        return msgspec.msgpack.decode(decompress(data), type=shape, dec_hook=rules_from_stored)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise Damaged(str(error)) from None


def decompress(data: bytes) -> bytes:
    try:
        return zlib.decompress(data)
    except (zlib.error, TypeError) as error:
        raise Damaged(str(error)) from None


def rules_as_stored(value: object) -> tuple[object, ...]:
    """Give msgspec the three options that rules are stored as. `Conditions` stores the others beside them."""
    if not isinstance(value, Rules):
        raise NotImplementedError(f"a {type(value).__name__} can't be stored")
    return tuple(value)


def rules_from_stored(_: type, stored: object) -> Rules:
    """Make rules for msgspec from their three stored options."""
    return Rules(*msgspec.convert(stored, tuple[int, Ones, bool]))
