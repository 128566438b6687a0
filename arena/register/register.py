"""Reads and writes the register's rows. It belongs to the thread that opened it."""

import json
import os
import sqlite3
from contextlib import AbstractContextManager
from typing import Any

from arena.config.deadline import read_time
from arena.config.paths import LeaguePaths
from arena.database import Database
from arena.intake.bots import name_key
from arena.referee.block import Identity
from arena.register.folder import SubmittedFolder
from arena.register.records import Arrival, EnteredVersion, Entry, Person, Upload


class Register:
    def __init__(self, paths: LeaguePaths, database: Database) -> None:
        self.paths, self.database, self.folder = paths, database, SubmittedFolder(paths.submitted)
        database.query("PRAGMA foreign_keys = ON")
        database.query("PRAGMA secure_delete = ON")

    def transaction(self) -> AbstractContextManager[sqlite3.Connection]:
        """For a change to rows alone. One that may touch an entry's name or files needs `versions.changing`."""
        return self.database.transaction()

    def query(self, statement: str, *parameters: object) -> list[Any]:
        return self.database.query(statement, parameters)

    def column(self, statement: str, *parameters: object) -> list[Any]:
        return [value for (value,) in self.query(statement, *parameters)]

    def insert(self, table: str, **values: object) -> int:
        marks = ", ".join("?" * len(values))
        self.query(f"INSERT INTO {table} ({', '.join(values)}) VALUES ({marks})", *map(_as_stored, values.values()))
        return int(self.column("SELECT last_insert_rowid()")[0])

    def update(self, table: str, row: int, **values: object) -> None:
        settings = ", ".join(f"{name} = ?" for name in values)
        self.query(f"UPDATE {table} SET {settings} WHERE id = ?", *map(_as_stored, values.values()), row)

    def entries(self) -> list[Entry]:
        return self._entries("1")

    def entry(self, row: int) -> Entry:
        (entry,) = self._entries("e.id = ?", row)
        return entry

    def entry_named(self, name: str) -> Entry | None:
        return next(iter(self._entries("e.folded = ?", name_key(name))), None)

    def entry_of(self, person: int) -> Entry | None:
        """None if they have been erased meanwhile."""
        return next(iter(self._entries("e.id = (SELECT entry FROM people WHERE id = ?)", person)), None)

    def entry_today(self, person: int) -> Entry:
        """Of somebody who is known to be there, and may have changed teams since they were read."""
        entry = self.entry_of(person)
        assert entry
        return entry

    def people(self) -> list[Person]:
        return sorted((person for entry in self.entries() for person in entry.people), key=lambda person: person.id)

    def person(self, row: int) -> Person:
        return next(person for person in self.entry_today(row).people if person.id == row)

    def versions_playing(self) -> list[tuple[Identity, int]]:
        """Each with its number, in the order in which they were first accepted."""
        query = """SELECT name, hash, key, number FROM versions JOIN entries ON entries.id = entry
                   WHERE instr(place, x'2f') = 0 ORDER BY versions.id"""
        return [(Identity(name, content_hash, key), number) for name, content_hash, key, number in self.query(query)]

    def uploads(self, where: str, *parameters: object) -> list[Upload]:
        """The oldest first."""
        query = f"""SELECT id, address, entry, person, source, arrived, timing, excused, overtaken, size, verdict,
                    message, details, hash, coalesce((SELECT names FROM upload_names WHERE upload = id), '')
                    FROM uploads WHERE {where} ORDER BY id"""
        return [
            Upload(row, address, entry, person, source, Arrival(time, timing, bool(excused)), *rest)
            for row, address, entry, person, source, time, timing, excused, *rest in self.query(query, *parameters)
        ]

    def last_upload(self, entry: Entry) -> Upload | None:
        return next(iter(self.uploads("id = (SELECT max(id) FROM uploads WHERE entry = ?)", entry.id)), None)

    def _entries(self, where: str, *parameters: object) -> list[Entry]:
        def rows(columns: str, table: str, order: str) -> list[Any]:
            query = f"SELECT {columns} FROM entries e {table} WHERE {where} ORDER BY {order}"
            return self.query(query, *parameters)

        with self.database.transaction(writes=False):
            entries = {
                row: Entry(row, name, key, role, deadline and read_time(deadline), comeback)
                for row, name, key, role, deadline, comeback in rows(
                    "id, name, key, role, deadline, comeback", "", "id"
                )
            }
            of_people = """p.id, entry, coalesce(p.name, e.name), p.name IS NULL, ids, email, dropped, known_as,
                           imported, position, listed_bot, listed_team, listed_deadline"""
            people = rows(of_people, "JOIN people p ON entry = e.id", "p.id")
            of_versions = "entry, v.id, number, hash, arrived, timing, excused, place, file_name"
            versions = rows(of_versions, "JOIN versions v ON entry = e.id", "number")
        for row, entry, name, is_nameless, ids, email, dropped, known_as, *rest in people:
            details = name, bool(is_nameless), tuple(json.loads(ids)), email, bool(dropped), tuple(json.loads(known_as))
            entries[entry].people.append(Person(row, entry, *details, *rest))
        for entry, row, number, content_hash, time, timing, excused, place, file_name in versions:
            arrival, place = Arrival(time, timing, bool(excused)), place and os.fsdecode(place)
            entries[entry].versions.append(EnteredVersion(row, number, content_hash, arrival, place, file_name))
        return list(entries.values())


def arrival_columns(arrival: Arrival) -> dict[str, Any]:
    return {"arrived": arrival.time, "timing": arrival.timing, "excused": arrival.excused}


def _as_stored(value: object) -> object:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, tuple | list) else value
