"""Makes the folder show what plays.

Each file appears and goes whole, and what was seen is noted last. So after a kill the inbox finds only bytes that the
register has, or misses a file that no longer plays, and takes neither for something that a person did.
"""

import secrets
import unicodedata
from collections.abc import Collection
from pathlib import Path

from arena.config.paths import LeaguePaths
from arena.files import creating, draft_in, is_real_folder
from arena.intake.bots import default_name, name_key
from arena.intake.reading.folders import folder_members
from arena.program import Program
from arena.register.folder.contents import (
    SET_ASIDE,
    Seen,
    bots_in,
    claim,
    last_seen,
    remember,
    signature_of,
    signatures,
)
from arena.register.ledger.ledger import Ledger
from arena.register.ledger.work import Terms, Version
from arena.register.names import file_name_for
from arena.register.programs import named_after
from arena.register.storage.register import Register


def is_up_to_date(register: Register, paths: LeaguePaths, terms: Terms) -> bool:
    """Whether the folder is as Arena last saw it, and that is what plays. It reads no bot, and takes no lock."""
    seen = last_seen(register)
    if signatures(paths.submitted) != {file_name: known.signature for file_name, known in seen.items()}:
        return False
    playing = _what_plays(register.ledger(), terms, None)
    shown = {(name, known.digest) for file_name, known in seen.items() for name in (file_name, Path(file_name).stem)}
    return len(seen) == len(playing) and all((name, version.digest) in shown for name, version in playing.items())


def show_what_plays(register: Register, paths: LeaguePaths, terms: Terms, only: Collection[str] | None = None) -> None:
    """Bring the folder up to date, or `only` the bots with these names. Lock it, and take in its inbox, first."""
    ledger = register.ledger()
    playing = _what_plays(ledger, terms, only)
    seen = last_seen(register)
    if playing:
        claim(paths, register.head().register)
    in_the_way = {}
    for path in bots_in(paths.submitted):
        name = unicodedata.normalize("NFC", default_name(path))
        if only is not None and name_key(name) not in map(name_key, only):
            continue
        known = seen.get(path.name)
        wanted = playing.get(name)
        if known and wanted and known.digest == wanted.digest:
            del playing[name]
        elif known and known.signature == signature_of(path):
            _remove(path, register, ledger, seen.pop(path.name).digest)
        else:  # The register doesn't have these bytes, since they are no bot, or have only just come.
            in_the_way[name_key(name)] = path
    for name, version in playing.items():
        if name_key(name) in in_the_way:
            _set_aside(in_the_way[name_key(name)])
        program = register.files.program(version.hash) if version.hash else None
        if program:
            path = _write(paths.submitted, name, program)
            seen[path.name] = Seen(signature_of(path), version.digest)
    remember(register, seen)


def is_kept_whole(path: Path, program: Program | None) -> bool:
    """Whether removing a bot's file or folder loses nothing. A folder may also hold a report, or a repository."""
    if not is_real_folder(path):
        return True
    if program is None or (path / ".git").exists():
        return False
    return sum(1 for _ in folder_members(path)) <= len(program.files)


def _what_plays(ledger: Ledger, terms: Terms, only: Collection[str] | None) -> dict[str, Version]:
    works = [ledger.work(entry, terms) for entry in ledger.entries() if only is None or entry.name in only]
    return {work.entry.name: work.playing for work in works if work.playing}


def _remove(path: Path, register: Register, ledger: Ledger, digest: str) -> None:
    programs = (check.program for checks in ledger.checks.values() for check in checks if check.digest == digest)
    program_hash = next(filter(None, programs), None) if is_real_folder(path) else None
    if not is_kept_whole(path, register.files.program(program_hash) if program_hash else None):
        _set_aside(path)
        return
    with draft_in(path.parent) as draft:
        path.rename(draft / path.name)


def _set_aside(path: Path) -> None:
    place = path.parent / SET_ASIDE / secrets.token_hex(4)
    place.mkdir(parents=True)
    path.rename(place / path.name)


def _write(folder: Path, name: str, program: Program) -> Path:
    path = folder / file_name_for(program, name)
    with creating(path) as [place]:
        named_after(program, name).write_into(place if program.is_folder else place.parent, durable=True)
    return path
