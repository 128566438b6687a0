"""Takes a bot's name, and perhaps its source and logs, out of the results. Its games stay, and still verify.

A match's dice follow from its bots' keys. So each match that loses one is *sealed*: it keeps the secret that the keys
led to, from which no name can be read.
"""

import sqlite3
from collections.abc import Callable, Iterable

import msgspec
from msgspec.structs import replace

from arena.intake.bots import name_key
from arena.program import Program
from arena.referee.block import Block, Identity
from arena.schedule.schedule import Schedule
from arena.store.codec import pack
from arena.store.labels import Labels, Rename, renamed_final, renamed_playoff, renamed_schedule, renamed_standings
from arena.store.reader import Erased
from arena.store.writer import Writer, as_json


def erase_bot(writer: Writer, key: str, new_key: str, keep: Callable[[Program], Program] | None) -> None:
    """Give a bot a new key throughout the results, and delete its source and logs.

    With `keep`, which gives each version as it is to be stored from now on, its source and logs stay. Call this while
    the register still keeps the bot's programs.
    """
    writer.labels = Labels(kept=writer.labels.kept)  # Bots then go by their keys.
    writer.migrate()
    writer.check_before_first_write()
    hashes = {version.hash for version in writer.versions().get(name_key(key), [])}
    staying = {content_hash: keep(writer.program(content_hash)) for content_hash in hashes} if keep else {}
    new_hashes = {old: program.content_hash() for old, program in staying.items()}

    def rename_key(name: str) -> str:
        return new_key if name_key(name) == name_key(key) else name

    def rename(bot: Identity) -> Identity:
        return bot if rename_key(bot.name) == bot.name else Identity(new_key, new_hashes.get(bot.hash, bot.hash))

    before = writer.erased()
    gone = [Identity(new_key, content_hash) for content_hash in sorted(hashes - staying.keys())]
    with writer.database.transaction() as sql:
        match_keys = _rewrite_matches(writer, sql, rename, without_logs_of=None if keep else new_key)
        _rewrite_versions(sql, rename, rename_key)
        _rewrite_records(writer, sql, rename, rename_key)
        writer.put("erased", Erased(before.versions + gone, before.match_keys | match_keys))
        for old, program in staying.items():
            if new_hashes[old] not in writer.labels.kept:
                writer.add_snapshot(new_hashes[old], program)
        for unused in hashes - _hashes_in_use(writer):
            sql.execute("DELETE FROM snapshots WHERE hash = ?", [unused])
        copy_from_register(writer, (bot.hash for bot in gone))
    writer.forget_seals()
    writer.database.query("VACUUM")  # Free pages hold old schedules and what was just deleted.


def copy_from_register(writer: Writer, hashes: Iterable[str]) -> None:
    """Take over those of these programs that other bots have played too, before the register forgets them."""
    for content_hash in _hashes_in_use(writer).intersection(hashes):
        writer.add_snapshot(content_hash, writer.program(content_hash))


def _hashes_in_use(writer: Writer) -> set[str]:
    versions = {Identity(*row) for row in writer.database.query("SELECT name, hash FROM versions")}
    return {bot.hash for bot in versions.difference(writer.erased().versions)}


def _rewrite_matches(
    writer: Writer, sql: sqlite3.Connection, rename: Rename, without_logs_of: str | None
) -> dict[str, bytes]:
    """Rename the bot in its matches, and return their secrets by their ids."""
    match_keys = {}
    own_blocks = [stored for stored in writer.all_blocks() if _renamed(stored.block, rename) != stored.block.bots]
    for stored in own_blocks:
        bots = _renamed(stored.block, rename)
        match_keys[stored.match] = stored.block.key
        sql.execute("UPDATE matches SET bots = ? WHERE id = ?", [as_json(bots), stored.match])
        if without_logs_of:
            all_notes = [
                replace(notes, log="", incidents=[]) if bots[notes.bot].name == without_logs_of else notes
                for notes in writer.notes(stored)
            ]
            sql.execute("UPDATE notes SET data = ? WHERE block = ?", [pack(all_notes), stored.row])
    return match_keys


def _rewrite_versions(sql: sqlite3.Connection, rename: Rename, rename_key: Callable[[str], str]) -> None:
    for row, names in sql.execute("SELECT rowid, names FROM sampled_tables").fetchall():
        table = list(map(rename_key, msgspec.json.decode(names)))
        sql.execute("UPDATE OR REPLACE sampled_tables SET names = ? WHERE rowid = ?", [as_json(table), row])
    for row, key, content_hash in sql.execute("SELECT rowid, name, hash FROM versions").fetchall():
        new = rename(Identity(key, content_hash))
        sql.execute("UPDATE OR REPLACE versions SET name = ?, hash = ? WHERE rowid = ?", [new.name, new.hash, row])
        if new.name != key:
            sql.execute("DELETE FROM pins WHERE key = ?", [key])


def _rewrite_records(writer: Writer, sql: sqlite3.Connection, rename: Rename, rename_key: Callable[[str], str]) -> None:
    if schedule := writer.last_schedule():
        writer.put("schedule", renamed_schedule(_sealed(schedule, rename), rename))
    writer.put("provisional", list(map(rename, writer.provisional_versions())))
    for position, final in enumerate(writer.finals()):
        sealed = replace(final, schedule=_sealed(final.schedule, rename))
        writer.keep_final(position, renamed_final(sealed, rename))
    for position, past in enumerate(writer.history()):
        sql.execute("REPLACE INTO history VALUES (?, ?)", [position, pack(renamed_standings(past, rename))])
    for playoff in writer.playoffs():
        renamed = renamed_playoff(playoff, rename, rename_key)
        sql.execute("REPLACE INTO playoffs VALUES (?, ?)", [playoff.number, pack(renamed)])


def _sealed(schedule: Schedule, rename: Rename) -> Schedule:
    blocks = ((match, schedule.block(match, 0, 1)) for match in schedule.matches)
    matches = tuple(
        match if _renamed(block, rename) == block.bots else replace(match, sealed_key=block.key)
        for match, block in blocks
    )
    return replace(schedule, matches=matches)


def _renamed(block: Block, rename: Rename) -> tuple[Identity, ...]:
    return tuple(map(rename, block.bots))
