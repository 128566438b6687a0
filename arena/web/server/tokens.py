"""Entrants' tokens. Only their hashes are kept; a token is long and random, so a fast hash is enough."""

import hashlib
import hmac
import secrets
from pathlib import Path

import msgspec

from arena.entrants.bots import name_key
from arena.files import locked, write_whole
from arena.store.json_files import read_versioned

FILE_NAME = "tokens.json"
FORMAT_VERSION = 1


class _Stored(msgspec.Struct):
    version: int
    sha256_by_name: dict[str, str]


class Tokens:
    """The file is read at each use, so an invitation counts at once in a running server."""

    def __init__(self, results: Path) -> None:
        self._path = results / FILE_NAME

    def issue(self, name: str) -> tuple[str, bool]:
        """A new token for this name, and whether it replaces one."""
        (token,), replaced = self.issue_all([name])
        return token, bool(replaced)

    def issue_all(self, names: list[str]) -> tuple[list[str], int]:
        """All are stored, or none. Also returns how many earlier tokens they replace."""
        tokens, keys = [f"arena_{secrets.token_hex(20)}" for _ in names], set(map(name_key, names))
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with locked(self._path.with_name(".tokens.lock")):
            earlier = self.hashes()
            others = {each: hashed for each, hashed in earlier.items() if name_key(each) not in keys}
            stored = _Stored(FORMAT_VERSION, others | dict(zip(names, map(_hash, tokens), strict=True)))
            write_whole(self._path, msgspec.json.format(msgspec.json.encode(stored)) + b"\n", mode=0o600)
        return tokens, len(earlier) - len(others)

    def owner(self, token: str) -> str | None:
        given = _hash(token.strip()).encode()
        return next((name for name, kept in self.hashes().items() if hmac.compare_digest(kept.encode(), given)), None)

    def hashes(self) -> dict[str, str]:
        stored = read_versioned(self._path, _Stored, FORMAT_VERSION, "invite everyone again")
        return stored.sha256_by_name if stored else {}


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
