"""How formats 1 and 2 of the results were laid out, and how today's tables are read from such a file.

The two have the same tables. They differ only in their tallies, which in format 1 say nothing of legs.
"""

# A file is compared with this text, so it must never be edited.
EARLIER_TABLES = """
CREATE TABLE league (key TEXT PRIMARY KEY, value BLOB NOT NULL);  -- the secret seed, and the last run's schedule
CREATE TABLE snapshots (hash TEXT PRIMARY KEY, program BLOB NOT NULL);
CREATE TABLE versions (
    name TEXT NOT NULL, hash TEXT NOT NULL REFERENCES snapshots, entered TEXT NOT NULL,
    elo REAL, low REAL, high REAL, games INTEGER,  -- as of the last finished run that it was in
    UNIQUE (name, hash)
);
CREATE TABLE sampled_tables (sample TEXT NOT NULL, names TEXT NOT NULL, UNIQUE (sample, names));
CREATE TABLE matches (id TEXT PRIMARY KEY, conditions TEXT NOT NULL, bots TEXT NOT NULL);
CREATE TABLE blocks (
    id INTEGER PRIMARY KEY, match TEXT NOT NULL REFERENCES matches, number INTEGER NOT NULL, size INTEGER NOT NULL,
    tally BLOB NOT NULL,
    UNIQUE (match, number, size)
);
CREATE TABLE games (block INTEGER PRIMARY KEY REFERENCES blocks, data BLOB NOT NULL);
CREATE TABLE notes (block INTEGER PRIMARY KEY REFERENCES blocks, data BLOB NOT NULL);
"""


def _numbered_keys(prefix: str) -> str:
    """Make a query for the values that `league` held under keys such as "history 000000012", with their numbers."""
    number = f"CAST(substr(key, {len(prefix) + 1}) AS INTEGER)"
    return f"SELECT {number}, value FROM league WHERE key LIKE '{prefix}%'"


# Put before a query, this shows an earlier file as if it had today's tables.
AS_TODAYS_TABLES = f"""
WITH history (position, standings) AS ({_numbered_keys("history ")}),
     finals (position, final) AS ({_numbered_keys("final ")}),
     playoffs (number, playoff) AS ({_numbered_keys("playoff ")}),
     blocks AS (SELECT *, 0 AS superseded FROM main.blocks)
"""
