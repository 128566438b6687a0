"""Reads the register of release 1.2.0."""

import json
import os
from datetime import datetime
from pathlib import Path

import msgspec

from arena.database import Database
from arena.program import File
from arena.register.drafts import Draft
from arena.register.earlier.records import Arrival, OldClass, OldEntry, OldPerson, OldTry, OldUpload, OldVersion

TABLES_OF_FORMAT_2 = """
CREATE TABLE entries (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, folded TEXT NOT NULL UNIQUE, key TEXT UNIQUE,
    role TEXT NOT NULL DEFAULT 'entered', deadline TEXT, comeback INTEGER
);
CREATE TABLE former_names (entry INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE, name TEXT NOT NULL);
CREATE TABLE people (
    id INTEGER PRIMARY KEY AUTOINCREMENT, entry INTEGER NOT NULL REFERENCES entries,
    name TEXT, ids TEXT NOT NULL DEFAULT '[]', email TEXT, dropped INTEGER NOT NULL DEFAULT 0,
    position INTEGER, listed_bot TEXT, listed_team TEXT, listed_deadline TEXT,
    known_as TEXT NOT NULL DEFAULT '[]', imported TEXT
);
CREATE TABLE past_members (
    person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    entry INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE
);
CREATE TABLE tokens (
    hash TEXT PRIMARY KEY, person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE, delivered INTEGER NOT NULL
);
CREATE TABLE versions (
    id INTEGER PRIMARY KEY AUTOINCREMENT, entry INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    number INTEGER NOT NULL, hash TEXT NOT NULL, arrived TEXT NOT NULL, timing TEXT NOT NULL,
    excused INTEGER NOT NULL DEFAULT 0, place BLOB, file_name TEXT,
    UNIQUE (entry, number), UNIQUE (entry, hash)
);
CREATE TABLE uploads (
    id INTEGER PRIMARY KEY AUTOINCREMENT, address TEXT NOT NULL UNIQUE,
    entry INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE, person INTEGER REFERENCES people ON DELETE SET NULL,
    source TEXT NOT NULL, arrived TEXT NOT NULL, timing TEXT NOT NULL,
    excused INTEGER NOT NULL DEFAULT 0, overtaken INTEGER NOT NULL DEFAULT 0, size INTEGER NOT NULL DEFAULT 0,
    verdict TEXT NOT NULL, message TEXT NOT NULL, details TEXT NOT NULL DEFAULT '', hash TEXT
);
CREATE INDEX uploads_by_entry ON uploads (entry);
CREATE INDEX uploads_by_verdict ON uploads (verdict);
CREATE TABLE upload_files (
    id INTEGER PRIMARY KEY, upload INTEGER NOT NULL REFERENCES uploads ON DELETE CASCADE,
    name BLOB NOT NULL, data BLOB NOT NULL
);
CREATE TABLE feedback_pages (path BLOB PRIMARY KEY, person INTEGER REFERENCES people ON DELETE CASCADE);
CREATE TABLE feedback (
    person INTEGER PRIMARY KEY REFERENCES people ON DELETE CASCADE, time TEXT NOT NULL, html TEXT NOT NULL
);
CREATE TABLE comments (person INTEGER UNIQUE REFERENCES people ON DELETE CASCADE, text TEXT NOT NULL);
CREATE TABLE moves (id INTEGER PRIMARY KEY, source BLOB NOT NULL, target BLOB NOT NULL);
CREATE TABLE leftovers (name TEXT PRIMARY KEY);
CREATE TABLE upload_names (
    upload INTEGER PRIMARY KEY REFERENCES uploads ON DELETE CASCADE,
    person INTEGER REFERENCES people ON DELETE CASCADE, names TEXT NOT NULL
);
CREATE TABLE drafts (
    person INTEGER PRIMARY KEY REFERENCES people ON DELETE CASCADE, revision INTEGER NOT NULL, draft BLOB NOT NULL
);
CREATE TABLE version_names (
    version INTEGER PRIMARY KEY REFERENCES versions ON DELETE CASCADE,
    person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE, name TEXT NOT NULL
);
CREATE TABLE tries (
    id INTEGER PRIMARY KEY AUTOINCREMENT, address TEXT NOT NULL UNIQUE,
    entry INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    arrived TEXT NOT NULL, is_open INTEGER NOT NULL DEFAULT 1, against TEXT NOT NULL, files BLOB, result BLOB
);
CREATE INDEX tries_by_person ON tries (person);
CREATE INDEX open_tries ON tries (id) WHERE is_open;
"""


def read_format_2(old: Database, submitted: Path) -> OldClass:
    old.require_intact()
    _finish_moves(old, submitted)
    entries = {
        entry_id: OldEntry(*columns)
        for entry_id, *columns in old.query("SELECT id, name, key, role, deadline, comeback FROM entries ORDER BY id")
    }
    for entry_id, name in old.query("SELECT entry, name FROM former_names ORDER BY rowid"):
        entries[entry_id].former_names.append(name)
    people = _read_people(old, entries)
    _read_belongings(old, people)
    _read_versions(old, entries)
    _read_uploads(old, entries)
    class_comments = old.query("SELECT text FROM comments WHERE person IS NULL")
    leftovers = [name for (name,) in old.query("SELECT name FROM leftovers")]
    return OldClass(list(entries.values()), class_comments[0][0] if class_comments else None, leftovers)


def _finish_moves(old: Database, submitted: Path) -> None:
    """That release noted the moves of files that a change needed, and may have been killed before it made them."""
    for source, target in old.query("SELECT source, target FROM moves ORDER BY id"):
        source_path = submitted / os.fsdecode(source)
        target_path = submitted / os.fsdecode(target)
        if os.path.lexists(source_path) and not os.path.lexists(target_path):
            target_path.parent.mkdir(parents=True, exist_ok=True)
            source_path.rename(target_path)


def _read_people(old: Database, entries: dict[int, OldEntry]) -> dict[int, OldPerson]:
    people = {}
    query = """SELECT id, entry, name, ids, email, known_as, position, dropped, listed_bot, listed_team, listed_deadline
               FROM people ORDER BY id"""
    for person_id, entry_id, name, ids, email, accounts, position, is_dropped, *listed in old.query(query):
        ids = tuple(json.loads(ids))
        accounts = tuple(json.loads(accounts))
        people[person_id] = OldPerson(person_id, name, ids, email, accounts, position, bool(is_dropped), *listed)
        entries[entry_id].people.append(people[person_id])
    for person_id, entry_id in old.query("SELECT person, entry FROM past_members ORDER BY rowid"):
        entries[entry_id].past_members.append(people[person_id])
    return people


def _read_belongings(old: Database, people: dict[int, OldPerson]) -> None:
    for person, token_hash in old.query("SELECT person, hash FROM tokens ORDER BY delivered DESC, rowid"):
        people[person].tokens.append(token_hash)
    for person, text in old.query("SELECT person, text FROM comments WHERE person NOT NULL"):
        people[person].comment = text
    for person, revision, draft in old.query("SELECT person, revision, draft FROM drafts"):
        people[person].draft = msgspec.structs.replace(msgspec.json.decode(draft, type=Draft), revision=revision)
    for person, time, html in old.query("SELECT person, time, html FROM feedback"):
        people[person].feedback = datetime.fromisoformat(time), html
    for person, path in old.query("SELECT person, path FROM feedback_pages WHERE person NOT NULL"):
        people[person].feedback_files.append(os.fsdecode(path))
    query = "SELECT person, address, arrived, against, files, result FROM tries ORDER BY id"
    for person, address, arrived, against, packed, result in old.query(query):
        files = msgspec.msgpack.decode(packed, type=list[File]) if packed else None
        people[person].tries.append(OldTry(address, datetime.fromisoformat(arrived), against, files, result))


def _read_versions(old: Database, entries: dict[int, OldEntry]) -> None:
    query = """SELECT entry, number, hash, arrived, timing, excused, place, file_name, coalesce(name, '')
               FROM versions LEFT JOIN version_names ON version = id ORDER BY number"""
    for entry_id, number, content_hash, time, timing, is_excused, place, file_name, name in old.query(query):
        arrival = Arrival(datetime.fromisoformat(time), timing, bool(is_excused))
        place = place and os.fsdecode(place)
        entries[entry_id].versions.append(OldVersion(number, content_hash, arrival, place, file_name, name))


def _read_uploads(old: Database, entries: dict[int, OldEntry]) -> None:
    query = """SELECT entry, source, arrived, timing, excused, verdict, message, details, id, address, uploads.person,
               hash, overtaken, coalesce(names, '') FROM uploads LEFT JOIN upload_names ON upload = id ORDER BY id"""
    for entry_id, source, time, timing, is_excused, *columns in old.query(query):
        upload = OldUpload(source, Arrival(datetime.fromisoformat(time), timing, bool(is_excused)), *columns)
        files = old.query("SELECT name, data FROM upload_files WHERE upload = ? ORDER BY id", [upload.id])
        upload.files = [File(name.decode(), False, data) for name, data in files]
        entries[entry_id].uploads.append(upload)
