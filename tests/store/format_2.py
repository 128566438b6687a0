"""Makes results of format 2 out of today's, for what no frozen league holds."""

import contextlib
import sqlite3

from arena.store.earlier_formats import EARLIER_TABLES
from arena.store.formats import RESULTS

_COPY = """
INSERT INTO league SELECT * FROM today.league;
INSERT INTO league SELECT printf('history %09d', position), standings FROM today.history;
INSERT INTO league SELECT printf('final %09d', position), final FROM today.finals;
INSERT INTO league SELECT printf('playoff %09d', number), playoff FROM today.playoffs;
INSERT INTO blocks SELECT id, match, number, size, tally FROM today.blocks;
"""


def rewrite_in_format_2(results):
    file = results / RESULTS.file_name
    today = file.rename(results / "today.sqlite")
    with contextlib.closing(sqlite3.connect(file)) as database:
        database.executescript(f"PRAGMA application_id = {RESULTS.application_id}; PRAGMA user_version = 2;")
        database.executescript(EARLIER_TABLES)
        database.execute("ATTACH ? AS today", [str(today)])
        database.executescript(_COPY)
        for table in "snapshots", "versions", "sampled_tables", "matches", "games", "notes":
            database.executescript(f"INSERT INTO {table} SELECT * FROM today.{table}")
    today.unlink()
