"""Takes a bot's name, and perhaps its source and logs, out of the results. Its games stay, and still verify.

A match's dice follow from its bots' keys. So each match that loses one is *sealed*: it keeps the secret that the keys
led to, from which no name can be read.
"""

from collections.abc import Callable

import msgspec
from msgspec.structs import replace

from arena.intake.bots import name_key
from arena.program import Program
from arena.referee.block import Block, Identity
from arena.schedule.schedule import Schedule
from arena.store.codec import pack
from arena.store.finals import FINAL_PREFIX
from arena.store.history import KEY_PREFIX
from arena.store.labels import Labels, Rename, renamed_final, renamed_playoff, renamed_schedule, renamed_standings
from arena.store.playoffs import PLAYOFF_PREFIX
from arena.store.reader import Erased
from arena.store.writer import Writer, as_json


def erase_bot(writer: Writer, key: str, new_key: str, keep: Callable[[Program], Program] | None) -> None:
    """With `keep`, which gives each version as it is to be stored from now on, its source and logs stay."""
    writer.labels = Labels()
    writer.migrate()
    writer.check_before_first_write()
    hashes = {version.hash for version in writer.versions().get(name_key(key), [])}
    kept = {each: keep(writer.program(each)) for each in hashes} if keep else {}
    new_hashes = {old: program.content_hash() for old, program in kept.items()}

    def rename_key(name: str) -> str:
        return new_key if name_key(name) == name_key(key) else name

    def rename(bot: Identity) -> Identity:
        return bot if rename_key(bot.name) == bot.name else Identity(new_key, new_hashes.get(bot.hash, bot.hash))

    erased = writer.erased()
    match_keys = dict(erased.match_keys)
    with writer.database.transaction() as sql:
        for stored in [each for each in writer.all_blocks() if _renamed(each.block, rename) != each.block.bots]:
            bots = _renamed(stored.block, rename)
            match_keys[stored.match] = stored.block.key
            sql.execute("UPDATE matches SET bots = ? WHERE id = ?", [as_json(bots), stored.match])
            if not keep:
                notes = [
                    replace(each, log="", incidents=[]) if bots[each.bot].name == new_key else each
                    for each in writer.notes(stored)
                ]
                sql.execute("UPDATE notes SET data = ? WHERE block = ?", [pack(notes), stored.row])
        for row, names in sql.execute("SELECT rowid, names FROM sampled_tables").fetchall():
            table = list(map(rename_key, msgspec.json.decode(names)))
            sql.execute("UPDATE OR REPLACE sampled_tables SET names = ? WHERE rowid = ?", [as_json(table), row])
        for row, *bot in sql.execute("SELECT rowid, name, hash FROM versions").fetchall():
            new = rename(Identity(*bot))
            sql.execute("UPDATE OR REPLACE versions SET name = ?, hash = ? WHERE rowid = ?", [new.name, new.hash, row])
        for old, program in kept.items():
            sql.execute("INSERT OR IGNORE INTO snapshots VALUES (?, ?)", [new_hashes[old], pack(program)])
        gone = [*erased.versions, *(Identity(new_key, each) for each in sorted(hashes - kept.keys()))]
        stored_versions = {Identity(*row) for row in sql.execute("SELECT name, hash FROM versions")}
        for unused in hashes - {bot.hash for bot in stored_versions - set(gone)}:
            sql.execute("DELETE FROM snapshots WHERE hash = ?", [unused])
        _rewrite_settings(writer, rename, rename_key)
        writer.put("erased", Erased(gone, match_keys))
    writer.forget_seals()
    writer.database.query("VACUUM")  # Free pages hold old schedules and what was just deleted.


def _rewrite_settings(writer: Writer, rename: Rename, rename_key: Callable[[str], str]) -> None:
    if schedule := writer.last_schedule():
        writer.put("schedule", renamed_schedule(_sealed(schedule, rename), rename))
    for index, final in enumerate(writer.finals()):
        sealed = replace(final, schedule=_sealed(final.schedule, rename))
        writer.put(f"{FINAL_PREFIX}{index:09}", renamed_final(sealed, rename))
    writer.put("provisional", list(map(rename, writer.provisional_versions())))
    for number, past in enumerate(writer.history()):
        writer.put(f"{KEY_PREFIX}{number:09}", renamed_standings(past, rename))
    for playoff in writer.playoffs():
        writer.put(f"{PLAYOFF_PREFIX}{playoff.number:09}", renamed_playoff(playoff, rename, rename_key))


def _sealed(schedule: Schedule, rename: Rename) -> Schedule:
    blocks = ((match, schedule.block(match, 0, 1)) for match in schedule.matches)
    matches = tuple(
        match if _renamed(block, rename) == block.bots else replace(match, sealed_key=block.key)
        for match, block in blocks
    )
    return replace(schedule, matches=matches)


def _renamed(block: Block, rename: Rename) -> tuple[Identity, ...]:
    return tuple(map(rename, block.bots))
