"""A table of typed records under names, each with its checksum."""

from types import UnionType
from typing import Any, Literal, TypeVar, overload

import msgspec

from arena.database import DamagedStore, Database
from arena.register.storage.format import checksum

T = TypeVar("T")


class Shelf:
    def __init__(self, database: Database, table: Literal["attachments", "notes"]) -> None:
        self._database = database
        self._table = table

    @overload
    def get(self, name: str, shape: type[T]) -> T | None: ...
    @overload
    def get(self, name: str, shape: UnionType) -> Any: ...
    def get(self, name: str, shape: Any) -> Any:
        body = self._body(name)
        return None if body is None else msgspec.json.decode(body, type=shape)

    def put(self, name: str, record: object) -> None:
        body = msgspec.json.encode(record)
        self._database.query(f"REPLACE INTO {self._table} VALUES (?, ?, ?)", [name, body, checksum(name, body)])

    def remove(self, name: str) -> None:
        self._database.query(f"DELETE FROM {self._table} WHERE name = ?", [name])

    def names(self, kind: str = "") -> list[str]:
        """List the names that begin with this word."""
        rows = self._database.query(f"SELECT name FROM {self._table}")
        return [str(name) for (name,) in rows if str(name).startswith(kind)]

    def verify(self) -> None:
        for name in self.names():
            if self._body(name) is None:
                raise DamagedStore(self._database.path, f"the record of {name} can't be found")

    def _body(self, name: str) -> bytes | None:
        rows = self._database.query(f"SELECT body, checksum FROM {self._table} WHERE name = ?", [name])
        if not rows:
            return None
        body, stored_checksum = rows[0]
        if not isinstance(body, bytes) or checksum(name, body) != stored_checksum:
            raise DamagedStore(self._database.path, f"the record of {name} fails its checksum")
        return body
