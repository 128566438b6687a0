"""Keeps the register and the folder of submitted bots in step.

A change notes in its own transaction the moves of files that it needs. They are made after it, or after a kill by
whoever comes next. So a version, its time of arrival and its place in the league all count from one moment.
"""

import contextlib
import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from arena.config.deadline import Deadline
from arena.errors import ArenaError, HostError
from arena.intake.bots import Bot, clean_name, default_name, load_bot, name_key
from arena.intake.reading.snapshot import take_snapshot
from arena.program import Program
from arena.register.folder import bot_key, file_name_for, suffix_after, time_modified, with_file_name
from arena.register.names import add_entry, key_for, keys_in_use
from arena.register.records import Arrival, EnteredVersion, Entry
from arena.register.register import Register, arrival_columns
from arena.store.labels import labels_in
from arena.store.reader import Store, Version, has_results


class Sighting(NamedTuple):
    """A bot in the folder. It has no hash if it has been spoilt by hand."""

    place: str
    name: str
    key: str
    hash: str | None = None
    file_name: str | None = None


@contextlib.contextmanager
def changing(
    register: Register, *, only: str | None = None, create: bool = False, each_bot: Callable[[Bot], None] | None = None
) -> Iterator[None]:
    """One transaction, which first takes note of what was done to the folder by hand: to all bots, or `only` to one.

    `create` is for a change that may add files. With `each_bot`, a bot that can't be loaded is an error.
    """
    folder = register.folder
    while True:
        with folder.locked(create=create) as has_folder:
            if has_folder:
                _make_moves(register)
            paths = folder.paths()
            folder.top = {}
            for path in paths:
                folder.top.setdefault(bot_key(path), []).append(path.name)
            # The bots are read before the transaction, which would keep uploads waiting.
            wanted = [path for path in paths if not only or bot_key(path) == name_key(only)]
            seen = list(_look_at(register, wanted, each_bot))
            with register.transaction():
                if not has_folder and folder.path.is_dir():  # A first bot has come meanwhile.
                    continue
                _take_note(register, seen, only)
                yield
            if has_folder:
                with contextlib.suppress(OSError, HostError):  # The change counts, and the next one tries again.
                    _make_moves(register)
            return


def _make_moves(register: Register) -> None:
    for row, source, target in register.query("SELECT id, source, target FROM moves ORDER BY id"):
        register.folder.move(os.fsdecode(source), os.fsdecode(target))
        register.query("DELETE FROM moves WHERE id = ?", row)
    with contextlib.suppress(OSError):
        register.folder.clear_staging()


def _look_at(register: Register, paths: list[Path], each_bot: Callable[[Bot], None] | None) -> Iterator[Sighting]:
    keys = keys_in_use(register)
    for path in paths:
        try:
            name = clean_name(default_name(path))
            entry = register.entry_named(name)
            keys.add(name_key(key := key_for(entry, name, keys)))
        except ArenaError:
            if each_bot:
                raise
            continue
        try:
            bot = _as_entered(replace(load_bot(path), key=key), entry)
        except ArenaError:
            if each_bot:
                raise
            yield Sighting(path.name, name, key)
            continue
        if each_bot:
            each_bot(bot)
        yield Sighting(path.name, name, key, bot.identity.hash, _file_name(bot.program))


def _as_entered(bot: Bot, entry: Entry | None) -> Bot:
    """A lone file lies under its entry's name of today, and is hashed under the name that it first had."""
    if bot.program.is_folder:
        return bot
    if entry and (playing := entry.playing):
        with contextlib.suppress(ArenaError):
            same = replace(bot, program=with_file_name(bot.program, playing.file_name))
            if same.identity.hash == playing.hash:
                return same
    if name_key(bot.key) == name_key(bot.name):
        return bot
    return replace(bot, program=with_file_name(bot.program, file_name_for(bot.program, str(bot.key))))


def _take_note(register: Register, seen: list[Sighting], only: str | None) -> None:
    entries = {
        name_key(each.name): each for each in ([register.entry_named(only)] if only else register.entries()) if each
    }
    by_name = {name_key(each.name): each for each in seen}
    for folded, entry in entries.items():
        now = by_name.get(folded)
        if (playing := entry.playing) and not (now and (now.hash, now.place) == (playing.hash, playing.place)):
            register.update("versions", playing.id, place=None)
    for folded, now in by_name.items():
        known = entries.get(folded)
        if known and known.playing and (known.playing.hash, known.playing.place) == (now.hash, now.place):
            continue
        entry = with_an_owner(register, known, now.name)
        if now.hash:
            arrival = Arrival(time_modified(register.folder.path / now.place), "unknown")
            version = note_version(register, entry, now.key, now.hash, arrival)
            register.update("versions", version.id, place=os.fsencode(now.place), file_name=now.file_name)


def with_an_owner(register: Register, entry: Entry | None, name: str) -> Entry:
    """The entry for a bot that comes by its name alone, spelt as it now is. It is made if there is none."""
    row = entry.id if entry else add_entry(register, name)
    register.update("entries", row, name=name, role="entered")
    if not (entry and entry.people):
        register.insert("people", entry=row)
    return register.entry(row)


def note_version(register: Register, entry: Entry, key: str, content_hash: str, arrival: Arrival) -> EnteredVersion:
    """The same files are one version, however often they come. It keeps the arrival that it has."""
    if not (version := entry.version_with(content_hash)):
        register.update("entries", entry.id, key=key)
        entry = note_played_versions(register, register.entry(entry.id))
        if not entry.version_with(content_hash):
            number = 1 + max((each.number for each in entry.versions), default=0)
            register.insert("versions", entry=entry.id, number=number, hash=content_hash, **arrival_columns(arrival))
        version = register.entry(entry.id).version_with(content_hash)
    assert version
    return version


def note_played_versions(register: Register, entry: Entry) -> Entry:
    """Those that played before the register knew of them keep their numbers."""
    for played in played_versions(register, entry):
        if not register.query("SELECT 1 FROM versions WHERE entry = ? AND hash = ?", entry.id, played.hash):
            arrival = arrival_columns(Arrival(played.entered, "unknown"))
            register.insert("versions", entry=entry.id, number=played.number, hash=played.hash, **arrival)
    return register.entry(entry.id)


def played_versions(register: Register, entry: Entry) -> list[Version]:
    if not entry.key or not has_results(register.paths.results):
        return []
    with Store(register.paths.results, labels_in(register.database)) as store:
        return store.versions().get(name_key(entry.name), [])


def improve_arrival(
    register: Register, entry: Entry, version: EnteredVersion, new: Arrival, deadline: Deadline | None
) -> None:
    """Files that are known to have come on time are on time, whenever else they came."""
    if new.timing != "unknown" and entry.is_late(version.arrival, deadline) and not entry.is_late(new, deadline):
        register.update("versions", version.id, **arrival_columns(new))


def keep(register: Register, entry: Entry, version: EnteredVersion, program: Program, *, plays: bool) -> None:
    """See that the folder has this version's files, at its top if it `plays`."""
    if version.is_playing:
        return
    place = version.place if _lying_at(register, version) else None
    if place is None:
        place = register.folder.stage(program, entry.name)
        register.update("versions", version.id, file_name=_file_name(program))
    if plays:
        retire(register, entry)
        _move_in(register, version, place, entry.name, _suffix(register.folder.path / place, entry.name))
    elif place != version.place:
        _move(register, version, place, register.folder.new_retired_place(place))


def retire(register: Register, entry: Entry) -> Path | None:
    """Take the entry's bot out of play. Returns where its files will be."""
    kept, playing = None, register.entry(entry.id).playing
    for place in register.folder.top.pop(name_key(entry.name), []):
        kept = register.folder.new_retired_place(place)
        _move(register, playing if playing and playing.place == place else None, place, kept)
    return register.folder.path / kept if kept else None


def retire_under(register: Register, version: EnteredVersion, name: str) -> None:
    """Give a retired version's file or folder another name."""
    assert version.place
    place = register.folder.new_retired_place(name + _suffix(register.folder.path / version.place, name))
    _move(register, version, version.place, place)


def rename(register: Register, new_names: dict[int, str]) -> None:
    """By the entries' ids. They may swap names, so each first leaves its own."""
    entries = [register.entry(row) for row in new_names]
    for entry in entries:
        if name_key(entry.name) != name_key(new_names[entry.id]) and played_versions(register, entry):
            register.insert("former_names", entry=entry.id, name=entry.name)  # Somebody may have a link to it.
    places = {entry.id: retire(register, entry) for entry in entries}
    for entry in entries:
        register.update("entries", entry.id, folded=f"\n{entry.id}")
    for entry in entries:
        name = new_names[entry.id]
        register.update("entries", entry.id, name=name, folded=name_key(name))
        if (aside := places[entry.id]) and (old := entry.playing) and old.place:
            suffix = _suffix(register.folder.path / old.place, name)
            _move_in(register, old, str(aside.relative_to(register.folder.path)), name, suffix)


def _suffix(path: Path, name: str) -> str:
    """What the file or folder needs after this name. An archive that was copied in by hand keeps its own."""
    if path.is_dir():
        return ""
    return path.name[-7:] if path.name.lower().endswith(".tar.gz") else suffix_after(name, path.suffix)


def program_of(register: Register, version: EnteredVersion) -> Program | None:
    """From the folder, or else from the results."""
    if program := _lying_at(register, version):
        return program
    if not has_results(register.paths.results):
        return None
    with Store(register.paths.results, labels_in(register.database)) as store:
        return store.program(version.hash) if store.has_source(version.hash) else None


def _lying_at(register: Register, version: EnteredVersion) -> Program | None:
    with contextlib.suppress(ArenaError):
        if version.place:
            program = with_file_name(take_snapshot(register.folder.path / version.place), version.file_name)
            return program if program.content_hash() == version.hash else None
    return None


def _move(register: Register, version: EnteredVersion | None, source: str, target: str) -> None:
    register.insert("moves", source=os.fsencode(source), target=os.fsencode(target))
    if version:
        register.update("versions", version.id, place=os.fsencode(target))


def _move_in(register: Register, version: EnteredVersion, source: str, name: str, suffix: str) -> None:
    _move(register, version, source, name + suffix)
    register.folder.top[name_key(name)] = [name + suffix]


def _file_name(program: Program) -> str | None:
    return None if program.is_folder else program.files[0].path
