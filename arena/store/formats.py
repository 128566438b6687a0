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
