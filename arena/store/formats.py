"""The tables of a league's two SQLite files. A change to either needs a new version and a migration."""

from arena.database import Format
from arena.store.earlier_formats import EARLIER_TABLES

# Each BLOB but a tally is a record that `codec` has packed, with a checksum. A record may gain fields that have
# defaults without a new version. The keys of `league` are schedule, secret, provisional, erased and register.
RESULTS_TABLES = {
    "league": "key TEXT PRIMARY KEY, value BLOB NOT NULL",
    "snapshots": "hash TEXT PRIMARY KEY, program BLOB NOT NULL",
    "versions": """
    name TEXT NOT NULL, hash TEXT NOT NULL, entered TEXT NOT NULL,
    elo REAL, low REAL, high REAL, games INTEGER,
    UNIQUE (name, hash)
""",
    "sampled_tables": "sample TEXT NOT NULL, names TEXT NOT NULL, UNIQUE (sample, names)",
    "matches": "id TEXT PRIMARY KEY, conditions TEXT NOT NULL, bots TEXT NOT NULL",
    # `superseded` is 0, or the block's own id once it has been set aside to be played again.
    "blocks": """
    id INTEGER PRIMARY KEY, match TEXT NOT NULL REFERENCES matches, number INTEGER NOT NULL, size INTEGER NOT NULL,
    tally BLOB NOT NULL, superseded INTEGER NOT NULL,
    UNIQUE (match, number, size, superseded)
""",
    "games": "block INTEGER PRIMARY KEY REFERENCES blocks, data BLOB NOT NULL",
    "notes": "block INTEGER PRIMARY KEY REFERENCES blocks, data BLOB NOT NULL",
    "history": "position INTEGER PRIMARY KEY, standings BLOB NOT NULL",
    "finals": "position INTEGER PRIMARY KEY, final BLOB NOT NULL",
    "playoffs": "number INTEGER PRIMARY KEY, playoff BLOB NOT NULL",
    "pins": "key TEXT PRIMARY KEY, pin BLOB NOT NULL",
}


def create_table(name: str) -> str:
    return f"CREATE TABLE {name} ({RESULTS_TABLES[name]});"


RESULTS = Format(
    "results.sqlite",
    application_id=0x4C444943,  # "LDIC"
    version=3,
    holds="results",
    tables="\n".join(map(create_table, RESULTS_TABLES)),
    earlier_tables={1: EARLIER_TABLES, 2: EARLIER_TABLES},
)

# It is a file of its own, so that it can be written while a run writes games, and the results hold nobody's details.
# `register/records.py` says what the columns mean.
REGISTER = Format(
    "register.sqlite",
    application_id=0x4C444952,  # "LDIR"
    version=2,
    holds="entrants",
    tables="""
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
""",
    added="""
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
""",
)
