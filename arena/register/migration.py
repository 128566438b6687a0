"""Fills a new register from what an earlier release kept. It changes nothing else, so a kill loses nothing."""

import contextlib
import os

from arena.config.tournament import read_tournament
from arena.course.people.spelling import id_key
from arena.errors import ArenaError
from arena.intake.bots import clean_name, default_name, load_bot, name_key
from arena.register import earlier_files, uploads
from arena.register.earlier_files import OldEntrant, OldImports, OldReport, OldStudent
from arena.register.folder import bot_key, time_modified
from arena.register.names import add_entry, free_name, names_in_use
from arena.register.records import Arrival, Entry, marked_late
from arena.register.register import Register, arrival_columns
from arena.register.versions import note_played_versions, note_version, with_an_owner
from arena.text import now


def migrate(register: Register) -> None:
    results = register.paths.results
    imports, reports = earlier_files.read_imports(results), earlier_files.read_reports(results)
    tokens = earlier_files.read_tokens(results)
    with register.folder.locked(), register.transaction():
        entrants = _people(register, imports)
        _versions(register, reports)
        _lateness(register, imports)
        for name, content_hash in tokens.items():
            register.insert("tokens", hash=content_hash, person=_entry(register, name).people[0].id, delivered=True)
        _reports(register, reports, entrants)
        for name in earlier_files.NAMES:
            if os.path.lexists(results / name):
                register.insert("leftovers", name=name)


def _entry(register: Register, name: str) -> Entry:
    return register.entry_named(name) or with_an_owner(register, None, name)


def _people(register: Register, imports: OldImports) -> dict[int, OldEntrant]:
    """Returns each entry's old record."""
    in_folder = set(map(bot_key, register.folder.paths()))
    students = {f"student {id_key(_mark(each))}": each for each in imports.class_list}
    known = {mark for entrant in imports.entrants for mark in entrant.known_as}
    unseen = [
        OldEntrant(name=each.name, email=each.email, bot=each.bot or each.name, status="invited", known_as=[mark])
        for mark, each in students.items()
        if mark not in known
    ]
    order, entrants = {mark: position for position, mark in enumerate(students)}, {}
    for number, old in enumerate([*imports.entrants, *unseen]):
        # A class list may have given a new name, under which no version has passed yet. The next one renames it.
        is_behind = old.entered and name_key(old.bot) not in in_folder and name_key(old.entered.bot) in in_folder
        name = old.entered.bot if old.entered and is_behind else old.bot
        entrants[row := add_entry(register, name := free_name(name, names_in_use(register)))] = old
        mark = next((mark for mark in old.known_as if mark.startswith("student ")), None)
        student = students.get(mark or "")
        register.insert(
            "people",
            entry=row,
            name=old.name,
            ids=student.ids if student else [old.id] * bool(old.id and mark),
            email=old.email,
            position=mark and order.get(mark, len(order) + number),
            listed_bot=student.bot if student and student.bot == name else None,
            known_as=[each for each in old.known_as if each != mark],
            imported=old.entered and old.entered.hash,
        )
    return entrants


def _mark(student: OldStudent) -> str:
    return next(iter(student.ids), None) or student.email or student.bot or student.name


def _versions(register: Register, reports: list[OldReport]) -> None:
    """An entry's key is its name as it is spelt in the folder, since its games are stored under that."""
    playing, retired = register.folder.paths(), sorted(register.folder.retired(), key=time_modified)
    for path in [*playing, *reversed(retired)]:
        with contextlib.suppress(ArenaError):
            name = clean_name(default_name(path))
            if not (entry := _entry(register, name)).key:
                register.update("entries", entry.id, name=name, key=name)
                note_played_versions(register, register.entry(entry.id))
    for path in [*retired, *playing]:
        try:
            bot = load_bot(path)
        except ArenaError:  # It has been spoilt by hand, and stays where it is.
            continue
        entry, content_hash = _entry(register, bot.name), bot.identity.hash
        version = note_version(register, entry, str(entry.key), content_hash, Arrival(time_modified(path), "unknown"))
        times = [each.time for each in reports if each.hash == content_hash and name_key(each.bot) == bot_key(path)]
        register.update(
            "versions",
            version.id,
            arrived=min(version.arrival.time, time_modified(path), *times),
            place=os.fsencode(path.relative_to(register.folder.path)),
            file_name=None if bot.program.is_folder else bot.program.files[0].path,
        )


def _lateness(register: Register, imports: OldImports) -> None:
    """What was late stays so, and nothing else becomes so."""
    deadline = read_tournament(register.paths).deadline if imports.submitted_late else None
    imported = [(each.entered, None) for each in imports.entrants if each.entered and each.entered.late]
    for old, missed in [*((each, deadline) for each in imports.submitted_late), *imported]:
        if (entry := register.entry_named(old.bot)) and (version := entry.version_with(old.hash)):
            register.update("versions", version.id, **arrival_columns(marked_late(missed, version.arrival.time)))


def _reports(register: Register, reports: list[OldReport], entrants: dict[int, OldEntrant]) -> None:
    for report in reports:
        register.insert(
            "uploads",
            address=report.id,
            entry=_entry(register, report.bot).id,
            source="site",
            verdict="accepted" if report.accepted else "refused",
            message=report.message,
            details=report.details,
            hash=report.hash,
            **arrival_columns(Arrival(report.time, "unknown")),
        )
    for row, old in entrants.items():
        last = register.last_upload(entry := register.entry(row))
        if old.status in ("refused", "unchecked") and not (last and last.verdict == "accepted"):
            arrival = Arrival(now(), "late" if old.late else "unknown")
            uploads.add(register, row, entry.people[0].id, "import", arrival, old.status, old.reason or "")
