"""The tables of the register. It is a file of its own, so that it can be written while a run writes games."""

import zlib

from arena.database import Format

REGISTER = Format(
    "register.sqlite",
    application_id=0x4C444952,  # "LDIR"
    version=3,
    holds="entrants",
    tables="""
CREATE TABLE head (
    register TEXT NOT NULL,  -- a random id, by which the results and the folder of submitted bots know this file
    last_fact INTEGER NOT NULL,
    total INTEGER NOT NULL,  -- of the facts' checksums, so that a missing fact shows
    checksum INTEGER NOT NULL
);
CREATE TABLE facts (id INTEGER PRIMARY KEY, body BLOB NOT NULL, checksum INTEGER NOT NULL);
CREATE TABLE attachments (name TEXT PRIMARY KEY, body BLOB NOT NULL, checksum INTEGER NOT NULL);
CREATE TABLE files (id INTEGER PRIMARY KEY, hash TEXT NOT NULL UNIQUE, data BLOB NOT NULL);

-- The rest is no part of the record, and is overwritten.
CREATE TABLE notes (name TEXT PRIMARY KEY, body BLOB NOT NULL, checksum INTEGER NOT NULL);
CREATE TABLE jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT, is_open INTEGER NOT NULL, person INTEGER,
    body BLOB NOT NULL, checksum INTEGER NOT NULL
);
CREATE INDEX open_jobs ON jobs (id) WHERE is_open;
CREATE INDEX jobs_by_person ON jobs (person);
""",
)


def checksum(name: object, body: bytes) -> int:
    """Cover a row's key as well as its body, so that a body under another key doesn't pass."""
    return zlib.crc32(body, zlib.crc32(str(name).encode()))
