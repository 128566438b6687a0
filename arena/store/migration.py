"""Brings results of format 1 or 2 up to date. No game changes, and none is played again."""

import sqlite3

from arena.database import DamagedStore
from arena.store.codec import pack
from arena.store.earlier_formats import AS_TODAYS_TABLES
from arena.store.formats import RESULTS, create_table
from arena.store.pins import Listing, Pin, rules_off_default
from arena.store.reader import Store
from arena.store.tallies import as_in_format, lacks_sums

# Those formats didn't record which bots were the house's. These are the ones that were released with them, by their
# hashes without params. Nothing is added here when a house bot changes, since leagues now have pins.
RELEASED_HOUSE_BOTS = {
    "45c0956722a16e0dd7ef2fff6acff309fbb1a275e9afa1c46716f18ada855e7c": "bluffer",
    "2642e7e11850fca739d118e1872e7287149bf44d79c0de828609ce7a3249552b": "champion",
    "d91daf80b1dbee14025b29fc4b3bfb53a51b5dde0f3b28771578f3de97723df8": "champion",
    "6942fd65573546d56ec5eb3b700b95ed9372f049b89d6e61218c680c8c2d441e": "honest",
    "b7dd83b48b7ca7ecab08a361fb711495d9b84110d465b6695fcaa43cd2d98358": "random_bot",
    "ebea31ff0c99901c90d7aaaaf4855f336ba00a07fdc200e851fb0a47d0d3dec0": "raw",
    "91f94f49913085d63e201a02fa621455d2fd4fdf9b150981e723cf0d6f3ab3a7": "raw",
    "9ac2d344e4bf74c81d08ac962fda7ee59987184c9ebe3c4b8295b1b761065bd9": "reader",
    "40c61f95b9ce9eb5636ba32dd570b80387bd27160b8e5f8526e742ae91570346": "reader",
    "a3897543310c6a5d441c769bf2e6819f1a112557b3b26ff99a10160e4adcaec9": "starter",
    "50cf632376ec2bb241b8dab8a474ae377f10b67d584ecb43ffbdb2bf3128788a": "threshold",
}


def migrate(store: Store) -> None:
    """Rewrite the file in today's format, in one transaction. The caller is its only writer."""
    tallies = _completed_tallies(store)
    pins = _pins(store)
    with store.database.transaction() as sql:
        sql.executemany("UPDATE blocks SET tally = ? WHERE id = ?", tallies)
        for table in "history", "finals", "playoffs", "blocks":
            _lay_out_anew(sql, table, f"{AS_TODAYS_TABLES} SELECT * FROM {table}")
        _lay_out_anew(sql, "versions", "SELECT * FROM versions ORDER BY rowid")
        sql.execute("DELETE FROM league WHERE key LIKE 'history %' OR key LIKE 'final %' OR key LIKE 'playoff %'")
        sql.execute(create_table("pins"))
        sql.executemany("INSERT INTO pins VALUES (?, ?)", [(key, pack(pin)) for key, pin in pins.items()])
        sql.execute(f"PRAGMA user_version = {RESULTS.version}")


def pin_in_earlier_format(store: Store, key: str) -> Pin | None:
    """Work out the pin that the migration gives this key: there is one if it last played as a house bot."""
    setup = store.last_setup()
    if setup is None:
        return None
    versions = store.database.query("SELECT hash FROM versions WHERE name = ? ORDER BY rowid DESC", [key])
    in_last_run = [bot.hash for bot in setup.bots if bot.key == key]
    hashes = in_last_run or [content_hash for (content_hash,) in versions]
    if not hashes or not store.has_source(hashes[0]):
        return None
    program = store.program(hashes[0])
    house_bot = RELEASED_HOUSE_BOTS.get(program.with_params("").content_hash())
    if house_bot is None:
        return None
    return Pin(Listing(house_bot, program.params, rules_off_default(setup.conditions.rules)), hashes[0])


def _pins(store: Store) -> dict[str, Pin]:
    keys = [key for (key,) in store.database.query("SELECT DISTINCT name FROM versions")]
    pins = {key: pin_in_earlier_format(store, key) for key in keys}
    return {key: pin for key, pin in pins.items() if pin}


def _completed_tallies(store: Store) -> list[tuple[bytes, int]]:
    """Make each tally that lacks some of today's sums again from its games, and give it with its block's row."""
    tallies = []
    version = store.database.version
    for stored in store.all_blocks():
        if not lacks_sums(version, stored.block.seats):
            continue
        tally = store.tally(stored)
        if as_in_format(version, tally, stored.block.seats) != store.stored_tally(stored):
            raise DamagedStore(store.database.path, f"the tally of {stored.block} doesn't match its games")
        tallies.append((tally, stored.row))
    return tallies


def _lay_out_anew(sql: sqlite3.Connection, table: str, query: str) -> None:
    """Make one of today's tables, in place of any with its name, and fill it with the rows of a query."""
    sql.execute(f"CREATE TABLE moved AS {query}")
    sql.execute(f"DROP TABLE IF EXISTS {table}")
    sql.execute(create_table(table))
    sql.execute(f"INSERT INTO {table} SELECT * FROM moved ORDER BY rowid")
    sql.execute("DROP TABLE moved")
