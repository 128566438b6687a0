"""Erases a person from all that Arena keeps.

They are dropped first and forgotten last, and every step between can be repeated. So after a kill they are still there
to be named, and the same command finishes the job.
"""

import contextlib
import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from markupsafe import escape

from arena.config.tournament import Tournament
from arena.contests.league.standings import compute_standings
from arena.errors import ArenaError
from arena.files import remove, remove_abandoned_drafts, write_whole
from arena.intake.bots import name_key
from arena.program import Program
from arena.register import feedback, people, versions
from arena.register.folder import bot_key, file_name_for, with_file_name
from arena.register.lineup import roll_call
from arena.register.names import free_name, keys_in_use, names_in_use
from arena.register.opening import open_register
from arena.register.records import Entry, Person
from arena.register.register import Register
from arena.store.erasure import erase_bot
from arena.store.reader import NotRunYet, has_results, open_results
from arena.store.writer import AlreadyRunning, Writer, open_writer
from arena.terminal.standings import write_standings_files
from arena.workers.run_log import erase_from_log


@dataclass(frozen=True)
class _Trace:
    """An entry that the person is or was in."""

    entry: Entry
    is_shared: bool  # Then its work stays, as it is other people's too.
    names: list[str]  # those that must go
    neutral: str

    @property
    def loses_its_key(self) -> bool:
        return self.entry.key in self.names

    @property
    def new_name(self) -> str:
        return self.neutral if self.entry.name in self.names else self.entry.name

    def kept_as(self, program: Program) -> Program:
        return program if program.is_folder else with_file_name(program, file_name_for(program, self.neutral))


def erase(league: Tournament, who: str, *, is_confirmed: bool, republish: Callable[[], object]) -> list[str]:
    """`republish` writes the static site again. Returns what was done, in sentences."""
    with open_register(league.paths) as register, contextlib.ExitStack() as stack:
        with roll_call(register, league):
            person = people.find(register, who).one_person()
            traces = _traces(register, person)
        if not is_confirmed:
            work = [each.entry.name for each in traces if not each.is_shared and each.entry.versions]
            source = f", with the source and logs of {' and '.join(work)}" if work else ""
            raise ArenaError(f"this would erase {person} for good{source}; to go ahead, add --yes")
        try:
            writer = (
                stack.enter_context(open_writer(league.paths.results)) if has_results(league.paths.results) else None
            )
        except AlreadyRunning:
            raise ArenaError(
                "games are being played, and erasing has to rewrite the results, so nothing has changed; "
                "wait until they end, or stop `arena run` or `arena serve` for a moment"
            ) from None
        with versions.changing(register):
            people.set_dropped(register, [person], dropped=True)
        for trace in traces:
            _erase_trace(register, writer, trace)
        _erase_what_follows(register, person, republish)
        with register.transaction():
            register.query("DELETE FROM uploads WHERE person = ? AND verdict != 'waiting'", person.id)
            register.query("DELETE FROM people WHERE id = ?", person.id)
            register.query("DELETE FROM entries WHERE role = 'erased' AND key IS NULL")
        register.query("VACUUM")
    return [f"Erased {person}.", *filter(None, map(_in_words, traces))]


def _traces(register: Register, person: Person) -> list[_Trace]:
    rows = [person.entry, *register.column("SELECT entry FROM past_members WHERE person = ?", person.id)]
    traces = []
    for entry in map(register.entry, dict.fromkeys(rows)):
        past = register.column("SELECT person FROM past_members WHERE entry = ?", entry.id)
        others = {*past, *(each.id for each in entry.people)} - {person.id}
        is_shared = bool(others) or entry.role in ("listed", "house")
        former = register.column("SELECT name FROM former_names WHERE entry = ?", entry.id)
        names = [
            name for name in (entry.name, entry.key, *former) if name and (not is_shared or person.is_named_in(name))
        ]
        # It follows from the entry alone, so that a second try picks the same.
        in_use = (names_in_use(register) | keys_in_use(register)) - {name_key(entry.name), name_key(entry.key or "")}
        neutral = free_name(f"Anonymous {entry.id}", in_use)
        if entry.role not in ("listed", "house"):  # Its name and its files are the tournament file's.
            traces.append(_Trace(entry, is_shared, [name for name in names if name != neutral], neutral))
    return traces


def _erase_trace(register: Register, writer: Writer | None, trace: _Trace) -> None:
    entry, programs = trace.entry, {}
    if trace.is_shared and trace.loses_its_key:
        programs = {version.id: versions.program_of(register, version) for version in entry.versions}
    _erase_from_text(register, trace)
    if writer and entry.key and trace.loses_its_key:
        erase_bot(writer, entry.key, trace.neutral, trace.kept_as if trace.is_shared else None)
    with versions.changing(register):
        if trace.is_shared:
            _rename_kept_work(register, trace, programs)
        else:
            _delete_work(register, trace)
        if trace.loses_its_key:
            register.update("entries", entry.id, key=trace.neutral)
        for name in trace.names:
            register.query("DELETE FROM former_names WHERE entry = ? AND name = ?", entry.id, name)
            register.query("UPDATE people SET listed_bot = NULL WHERE listed_bot = ?", name)
        if trace.names:  # They quote the bot's name and its file's.
            register.query("DELETE FROM uploads WHERE entry = ? AND verdict IN ('accepted', 'refused')", entry.id)


def _delete_work(register: Register, trace: _Trace) -> None:
    entry, folder = register.entry(trace.entry.id), register.folder
    query = "SELECT place FROM versions WHERE entry != ? AND place NOT NULL"
    of_others = {folder.path / os.fsdecode(place) for place in register.column(query, entry.id)}
    own = {folder.path / version.place for version in entry.versions if version.place}
    names = set(map(name_key, trace.names))
    for path in own | {path for path in folder.retired() if bot_key(path) in names and path not in of_others}:
        remove(path)
        if path.parent != folder.path:
            with contextlib.suppress(OSError):
                path.parent.rmdir()
    for table in "versions", "uploads", "tries":
        register.query(f"DELETE FROM {table} WHERE entry = ?", entry.id)
    names_now = {"name": trace.neutral, "folded": name_key(trace.neutral)}
    register.query("UPDATE people SET name = coalesce(name, ?) WHERE entry = ?", entry.name, entry.id)
    register.update("entries", entry.id, role="erased", deadline=None, comeback=None, **names_now)


def _rename_kept_work(register: Register, trace: _Trace, programs: dict[int, Program | None]) -> None:
    """Arena named the team's files after the entry, and a lone file's name is part of its hash."""
    if not trace.names:
        return
    versions.rename(register, {trace.entry.id: trace.new_name})
    for version in register.entry(trace.entry.id).versions:
        if trace.loses_its_key and version.file_name:
            program = programs.get(version.id)
            kept = program and trace.kept_as(program)
            changes = {"hash": kept.content_hash(), "file_name": kept.files[0].path} if kept else {"file_name": None}
            register.update("versions", version.id, **changes)
        if version.place and not version.is_playing:
            versions.retire_under(register, version, trace.new_name)


def _erase_from_text(register: Register, trace: _Trace) -> None:
    """From the run's log, and from the other students' feedback."""
    if not trace.names:
        return
    erase_from_log(register.paths.results, trace.entry.key or trace.entry.name, trace.names)
    team = {person.id for person in trace.entry.people}
    for path, person in register.query("SELECT path, person FROM feedback_pages"):
        with contextlib.suppress(FileNotFoundError):
            old = (page := Path(os.fsdecode(path))).read_bytes().decode(errors="surrogateescape")
            if (html := _without_names(old, trace, is_own=person in team)) != old:
                write_whole(page, html.encode(errors="surrogateescape"), mode=0o600)
    with register.transaction():
        for person in feedback.readers(register):
            if released := feedback.released_to(register, person):
                feedback.reword(register, person, _without_names(released.html, trace, is_own=person in team))


def _without_names(html: str, trace: _Trace, *, is_own: bool) -> str:
    """A rival's name always stands alone in its element. A team's own name also starts sentences about it."""
    new = str(escape(trace.new_name))
    for name in (re.escape(escape(each)) for each in trace.names):
        as_a_rival = rf'(?:(?<=class="name">)|(?<=<b>)){name}(?=<)'
        as_its_own = rf'(?:(?<=<p>)|(?<=class="card">)){name}(?= )'
        html = re.sub(f"{as_a_rival}|{as_its_own}" if is_own else as_a_rival, lambda _: new, html)
    return html


def _erase_what_follows(register: Register, person: Person, republish: Callable[[], object]) -> None:
    """All that Arena made from the results and the source."""
    paths = register.paths
    for page in register.column("SELECT path FROM feedback_pages WHERE person = ?", person.id):
        Path(os.fsdecode(page)).unlink(missing_ok=True)
    remove(paths.results / "builds")
    remove_abandoned_drafts(paths.results)
    with contextlib.suppress(NotRunYet), open_results(paths) as (store, schedule):
        write_standings_files(compute_standings(store, schedule), paths)
        if (paths.results / "site" / "index.html").exists():
            republish()


def _in_words(trace: _Trace) -> str:
    name = trace.entry.name
    if trace.is_shared:
        renamed = f", and is now named {trace.new_name}" * (trace.new_name != name)
        return f"{name} is also other people's work, so it stays{renamed}."
    if not trace.entry.versions:
        return ""
    return f"The source, logs and reports of {name} are gone. Its games stay, as those of {trace.neutral}."
