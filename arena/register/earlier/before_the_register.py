"""Pieces a class together as releases up to 1.1.0 kept it: in JSON files, in the results, and in the bots' folder."""

import contextlib
import os
from datetime import UTC, datetime
from pathlib import Path

from arena.config.paths import LeaguePaths
from arena.config.tournament import read_tournament
from arena.errors import ArenaError
from arena.intake.bots import clean_name, default_name, load_bot, name_key
from arena.register.earlier import json_files
from arena.register.earlier.json_files import OldEntrant, OldImportsFile, OldReport, OldStudent
from arena.register.earlier.records import Arrival, OldClass, OldEntry, OldPerson, OldUpload, OldVersion
from arena.register.folder.contents import SET_ASIDE, bots_in
from arena.register.ledger.lateness import timing_when_called_late
from arena.register.names import free_name
from arena.store.reader import Version

Played = dict[str, list[Version]]  # the versions in the results, by `name_key`


def read_before_the_register(paths: LeaguePaths, played: Played) -> OldClass:
    imports = json_files.read_imports(paths.results)
    reports = json_files.read_reports(paths.results)
    tokens = json_files.read_tokens(paths.results)
    reader = _Reader(paths, played)
    entrants = reader.add_people(imports)
    reader.add_versions(reports)
    reader.add_lateness(imports)
    for name, token_hash in tokens.items():
        reader.entry(name).people[0].tokens.append(token_hash)
    reader.add_reports(reports, entrants)
    files = [name for name in json_files.NAMES if os.path.lexists(paths.results / name)]
    return OldClass(list(reader.entries.values()), files_in_results=files)


class _Reader:
    def __init__(self, paths: LeaguePaths, played: Played) -> None:
        self._paths = paths
        self._played = played
        self.entries: dict[str, OldEntry] = {}  # by `name_key`
        self._finish_a_move()

    def entry(self, name: str, person: OldPerson | None = None) -> OldEntry:
        """Find the entry of this name, or make it."""
        if name_key(name) not in self.entries:
            person = person or OldPerson()
            person.id = len(self.entries) + 1
            self.entries[name_key(name)] = OldEntry(name, people=[person])
        return self.entries[name_key(name)]

    def add_people(self, imports: OldImportsFile) -> list[tuple[OldEntry, OldEntrant]]:
        """Returns each entry with its old record."""
        students = {_account_of(student): student for student in imports.class_list}
        positions = {account: position for position, account in enumerate(students)}
        known = {account for entrant in imports.entrants for account in entrant.known_as}
        unseen = [
            OldEntrant(name=row.name, email=row.email, bot=row.bot or row.name, status="invited", known_as=[account])
            for account, row in students.items()
            if account not in known
        ]
        entrants = []
        for number, entrant in enumerate([*imports.entrants, *unseen]):
            name = free_name(self._name_of(entrant), lambda candidate: name_key(candidate) in self.entries)
            listed_as = next((account for account in entrant.known_as if account.startswith("student ")), None)
            person = OldPerson(name=entrant.name, email=entrant.email)
            person.accounts = tuple(account for account in entrant.known_as if account != listed_as)
            if listed_as:
                student = students.get(listed_as)
                person.position = positions.get(listed_as, len(positions) + number)
                person.ids = student.ids if student else tuple(filter(None, [entrant.id]))
                person.listed_bot = name if student and student.bot == name else None
            entrants.append((self.entry(name, person), entrant))
        return entrants

    def add_versions(self, reports: list[OldReport]) -> None:
        """An entry's key is its name as it is spelt in the folder, since its games are stored under that."""
        playing = bots_in(self._paths.submitted)
        retired = [path for folder in self._paths.submitted.glob(f"{SET_ASIDE}/*") for path in bots_in(folder)]
        retired.sort(key=_time_modified)
        for path in [*playing, *reversed(retired)]:
            with contextlib.suppress(ArenaError):
                self._give_key(clean_name(default_name(path)))
        for path in [*retired, *playing]:
            with contextlib.suppress(ArenaError):  # It has been spoilt by hand, and stays where it is.
                self._add_version(path, reports)

    def add_lateness(self, imports: OldImportsFile) -> None:
        """What was late stays so, and nothing else becomes so."""
        deadline = read_tournament(self._paths).deadline if imports.submitted_late else None
        late = [(submitted, deadline) for submitted in imports.submitted_late]
        late += [(entrant.entered, None) for entrant in imports.entrants if entrant.entered and entrant.entered.late]
        for old, missed in late:
            entry = self.entries.get(name_key(old.bot))
            for version in entry.versions if entry else []:
                if version.hash == old.hash:
                    time = version.arrival.time
                    version.arrival = Arrival(time, timing_when_called_late(missed, time))

    def add_reports(self, reports: list[OldReport], entrants: list[tuple[OldEntry, OldEntrant]]) -> None:
        for report in reports:
            arrival = Arrival(datetime.fromisoformat(report.time), "unknown")
            verdict = "accepted" if report.accepted else "refused"
            upload = OldUpload("site", arrival, verdict, report.message, report.details)
            upload.address = report.id
            upload.hash = report.hash
            self.entry(report.bot).uploads.append(upload)
        for entry, entrant in entrants:
            was_mended = bool(entry.uploads) and entry.uploads[-1].verdict == "accepted"
            if entrant.status in ("refused", "unchecked") and not was_mended:
                arrival = Arrival(datetime.now(UTC), "late" if entrant.late else "unknown")
                entry.uploads.append(OldUpload("import", arrival, entrant.status, entrant.reason or ""))

    def _name_of(self, entrant: OldEntrant) -> str:
        """A class list may have given a new name, under which no version had passed yet."""
        in_folder = {name_key(default_name(path)) for path in bots_in(self._paths.submitted)}
        if entrant.entered and name_key(entrant.bot) not in in_folder and name_key(entrant.entered.bot) in in_folder:
            return entrant.entered.bot
        return entrant.bot

    def _give_key(self, name: str) -> None:
        entry = self.entry(name)
        if entry.key:
            return
        entry.name = entry.key = name
        for played in self._played.get(name_key(name), []):
            arrival = Arrival(datetime.fromisoformat(played.entered), "unknown")
            entry.versions.append(OldVersion(played.number, played.hash, arrival))

    def _add_version(self, path: Path, reports: list[OldReport]) -> None:
        bot = load_bot(path)
        entry = self.entry(bot.name)
        times = [_time_modified(path)]
        times += [
            datetime.fromisoformat(report.time)
            for report in reports
            if report.hash == bot.identity.hash and name_key(report.bot) == name_key(bot.name)
        ]
        version = next((version for version in entry.versions if version.hash == bot.identity.hash), None)
        if version is None:
            version = OldVersion(len(entry.versions) + 1, bot.identity.hash, Arrival(min(times), "unknown"))
            entry.versions.append(version)
        version.arrival = Arrival(min(version.arrival.time, *times), "unknown")
        version.place = path.relative_to(self._paths.submitted).as_posix()

    def _finish_a_move(self) -> None:
        """A version counted from when it lay in `.accepted`, and that release may have been killed just then."""
        folder = self._paths.submitted
        for new in bots_in(folder / ".accepted"):
            for old in bots_in(folder):
                if name_key(default_name(old)) == name_key(default_name(new)):
                    place = folder / SET_ASIDE / os.urandom(4).hex()
                    place.mkdir(parents=True)
                    old.rename(place / old.name)
            new.rename(folder / new.name)


def _account_of(student: OldStudent) -> str:
    """Those releases knew a student by the first detail that they had, without an id's leading zeros."""
    detail = next(iter(student.ids), None) or student.email or student.bot or student.name
    return f"student {detail.casefold().lstrip('0') or '0'}"


def _time_modified(path: Path) -> datetime:
    return datetime.fromtimestamp(int(path.lstat().st_mtime), UTC)
