"""Reads the small JSON files that are kept beside the results, each with a format version."""

from pathlib import Path
from typing import TypeVar

import msgspec

from arena.errors import ArenaError

T = TypeVar("T")


class _Versioned(msgspec.Struct):
    version: int = 1


def read_versioned(path: Path, shape: type[T], newest: int, remedy: str) -> T | None:
    """None if there is no such file. `remedy` is how to make it again, if it is damaged."""
    try:
        data = path.read_bytes()
        if (version := msgspec.json.decode(data, type=_Versioned).version) > newest:
            raise ArenaError(f"{path} is in format {version}, from a newer Arena; upgrade Arena to use it")
        return msgspec.json.decode(data, type=shape)
    except FileNotFoundError:
        return None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise ArenaError(
            f"{path} is damaged ({error}), and was left as it is. "
            f"Restore it from a backup, or move it away and {remedy}."
        ) from None
