"""Reads the files in which releases up to 1.1.0 kept their entrants. These shapes are theirs."""

import contextlib
from pathlib import Path
from typing import Literal, TypeVar

import msgspec
from msgspec import Struct

from arena.errors import ArenaError

NAMES = ("imports.json", "tokens.json", "uploads", ".imports.lock", ".tokens.lock")  # in the results folder

T = TypeVar("T")


class OldStudent(Struct):
    name: str
    ids: tuple[str, ...] = ()
    email: str | None = None
    bot: str | None = None


class OldImport(Struct):
    bot: str
    hash: str
    late: bool


class OldEntrant(Struct, kw_only=True):
    """`late`, `status` and `reason` are of the last import. `entered` outlasts a later one that was refused."""

    name: str
    id: str | None = None
    email: str | None = None
    bot: str
    late: bool = False
    status: Literal["invited", "accepted", "refused", "unchecked"] = "unchecked"
    reason: str | None = None
    entered: OldImport | None = None
    known_as: list[str] = []


class OldImportsFile(Struct):
    entrants: list[OldEntrant] = []
    class_list: list[OldStudent] = []
    submitted_late: list[OldImport] = []


class OldTokens(Struct):
    sha256_by_name: dict[str, str]


class OldReport(Struct):
    id: str
    bot: str
    time: str
    accepted: bool
    message: str
    details: str = ""
    hash: str | None = None


class _Versioned(Struct):
    version: int = 1


def read_imports(results: Path) -> OldImportsFile:
    return _read(results / "imports.json", OldImportsFile, "import everything again") or OldImportsFile()


def read_tokens(results: Path) -> dict[str, str]:
    tokens = _read(results / "tokens.json", OldTokens, "invite everyone again")
    return tokens.sha256_by_name if tokens else {}


def read_reports(results: Path) -> list[OldReport]:
    """The oldest first. One that is damaged was never shown."""
    reports = {}
    for file in results.glob("uploads/*/[0-9]*.json"):
        with contextlib.suppress(ValueError, msgspec.DecodeError):
            reports[file.name] = msgspec.json.decode(file.read_bytes(), type=OldReport)
    return [reports[name] for name in sorted(reports)]


def _read(path: Path, shape: type[T], remedy: str) -> T | None:
    try:
        data = path.read_bytes()
        if (version := msgspec.json.decode(data, type=_Versioned).version) > 1:
            raise ArenaError(f"{path} is in format {version}, from a newer Arena; upgrade Arena to use it")
        return msgspec.json.decode(data, type=shape)
    except FileNotFoundError:
        return None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise ArenaError(
            f"{path} is damaged ({error}), and was left as it is. "
            f"Restore it from a backup, or move it away and {remedy}."
        ) from None
