"""A class that is run through the real operations, at whatever time its test says."""

import contextlib
import re
import shutil
import tempfile
from datetime import UTC, timedelta
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

from arena.config.deadline import Deadline, read_time
from arena.config.marking import Scheme
from arena.config.paths import LeaguePaths
from arena.course import checking
from arena.course.marks.class_roll import graded_rows
from arena.course.marks.grades import Grader, Marking
from arena.course.marks.results import Place, Result
from arena.course.people.details import Details
from arena.course.people.finding import find
from arena.errors import MachineNotReady
from arena.files import remove
from arena.intake.bots import load_bot, name_key
from arena.intake.check.check import CheckResult
from arena.jobs import queue
from arena.jobs.checks import finish_checks
from arena.jobs.tasks import Means
from arena.league import conditions, open_league
from arena.operations import importing, people, submitting, work
from arena.operations.entrant.uploads import QUOTA_MEGABYTES, upload
from arena.operations.source import files_of_hand_in
from arena.referee.block import Identity
from arena.referee.records import Incident, Notes
from arena.register import change
from arena.register.storage.files import SentFile
from arena.store.history import PastRow
from tests.commands import sdk_bot
from tests.support import LeagueFolder

STUDENTS = {"Ann": 101, "Bo": 102, "Cy": 103, "Di": 104}  # with their ids at Canvas
PACKAGE = "filelock"
SCHEME = Scheme(beat={}, rank=1000, late_per_day=0.1)
_FIRST_LINES = {"broken": "raise SystemExit(1)", "package": f"import {PACKAGE}"}


def number_of(name):
    """A work is named by its kind and a number, as in "sound 3", "broken 4", "package 5" or "runtime 6"."""
    return int(name.split()[1])


def files_of(name):
    """Every third work has two files."""
    source = sdk_bot(before=f"{_FIRST_LINES.get(name.split()[0], '')}  # <{name}>").encode()
    if number_of(name) % 3:
        return {"main.py": source}
    return {"main.py": source, "table.json": b"[]"}


def work_in(contents):
    return re.search(r"# <(.+)>", b"".join(contents).decode())[1]


def write_work(name, stem):
    """Write it as a file or a folder, and return its path."""
    files = files_of(name)
    if len(files) == 1:
        path = stem.with_name(f"{stem.name}.py")
        path.write_bytes(files["main.py"])
        return path
    stem.mkdir()
    for file_name, data in files.items():
        (stem / file_name).write_bytes(data)
    return stem


def in_words(time):
    return f"{time:%Y-%m-%d %H:%M} {time.tzinfo}"


def ignore(event):
    pass


class Machine:
    """Stands in for the clock, and for the check of a bot."""

    def __init__(self, monkeypatch, *, really_checks):
        self.time = None
        self.has_runtime = False
        monkeypatch.setattr(change, "datetime", SimpleNamespace(now=self.now))
        monkeypatch.setattr(Deadline, "has_passed", property(lambda deadline: self.time >= deadline.end))
        if not really_checks:
            monkeypatch.setattr(checking, "check_bot", self.check_bot)
            for module in checking, conditions:
                monkeypatch.setattr(module, "runtimes_digest", lambda tournament: str(self.has_runtime))
            for module in importing, submitting:
                monkeypatch.setattr(module, "prepare_play", lambda *arguments, **options: None)

    def now(self, zone):
        self.time = self.time.astimezone(zone) + timedelta(microseconds=1)
        return self.time

    def check_bot(self, bot, tournament, **options):
        kind = work_in(file.data for file in bot.program.files).split()[0]
        if kind == "runtime" and not self.has_runtime:
            raise MachineNotReady("its runtime is not installed", "a runtime")
        fails = kind == "broken" or (kind == "package" and not tournament.packages)
        notes = Notes(0, 0, incidents=[Incident(0, "start", "it exited", "", "", "", 1)])
        return CheckResult(bot, bot.program, tournament.limits, notes, step_failed="starting" if fails else None)


class Seen(NamedTuple):
    """How a student stands."""

    team: set[str]
    plays: str | None
    in_the_folder: str | None
    days_late: int
    has_question: bool
    mark: float | None
    comments: set[str]


class Course:
    """Each method opens the league anew, as a command does."""

    def __init__(self, folder, machine, deadline):
        self.folder = folder
        self.machine = machine
        self.file = LeagueFolder(folder / "course").file
        self.deadline = deadline
        self.packages = []
        machine.has_runtime = False
        self._write_the_file()
        class_list = [
            Details(name, accounts=(f"canvas {number}", f"username {name.lower()}"), bot=f"Bot {number}")
            for name, number in STUDENTS.items()
        ]
        self.do(people.sync, class_list)

    def open(self):
        return open_league(LeaguePaths(self.file))

    def do(self, operation, *arguments):
        with self.open() as league:
            operation(league, *arguments)

    def upload(self, student, name):
        files = [SentFile.of(file_name, data) for file_name, data in files_of(name).items()]
        with self.open() as league:
            upload(league, find(league.ledger(), student).one_person().id, files, change.now(), QUOTA_MEGABYTES)

    def submit(self, student, name, at=None, late=False):
        bot = load_bot(write_work(name, self._new_folder() / "mail"), student)
        time = read_time(f"{at.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC") if at else None
        with self.open() as league, contextlib.suppress(MachineNotReady):
            submitting.submit(league, bot, Means(), ignore, at=time, late=late)

    def import_(self, files, credits=()):
        download = self._new_folder()
        for path, data in files.items():
            (download / path).parent.mkdir(exist_ok=True)
            (download / path).write_bytes(data)
        late = self.machine.time >= self.deadline + timedelta(minutes=1)
        self.do(
            importing.import_download,
            importing.ImportRequest(download, credits=credits, undated="late" if late else "unknown"),
            Means(),
            ignore,
        )

    def copy_in(self, student, name):
        with self.open() as league:
            stem = league.paths.submitted / find(league.ledger(), student).entry.name
            stem.parent.mkdir(parents=True, exist_ok=True)
            for path in self._in_the_folder(league, stem.name):
                remove(path)
            write_work(name, stem)
            assert league.look_in_the_folder() == []

    def version_number(self, student, name):
        with self.open() as league:
            for version in league.work(find(league.ledger(), student).entry).versions:
                if work_in(file.data for file in league.program_of(version).files) == name:
                    return version.number
        return None

    def use(self, student, name):
        self.do(work.use, student, self.version_number(student, name))

    def check_all(self):
        self.do(finish_checks, Means(), ignore)

    def check_one(self, random):
        """Finish any one of the checks that are due, as a server with several cores may."""
        with self.open() as league, contextlib.suppress(MachineNotReady):
            queue.add_due_checks(league)
            jobs = list(queue.open_checks(league.register).values())
            if jobs:
                claim = queue.Claim(league.paths, random.choice(jobs))
                assert claim.take()
                queue.do_claimed(league, claim, Means(), ignore)

    def move_deadline(self, deadline):
        self.deadline = deadline
        self._write_the_file()
        with self.open() as league, league.changing("run"):  # The folder follows with the next change.
            pass

    def add_package(self):
        self.packages = [PACKAGE]
        self._write_the_file()

    def install_runtime(self):
        self.machine.has_runtime = True

    def copy_from_a_stick(self):
        """Go on in a copy of the whole course, in which every file is new and has its run bits set."""
        old = self.file.parent.parent
        new = shutil.copytree(old, self._new_folder() / "course", copy_function=shutil.copyfile)
        for path in new.rglob("*"):
            path.chmod(0o755)
        shutil.rmtree(old)
        self.file = new / self.file.relative_to(old)
        with self.open() as league:
            assert league.look_in_the_folder() == []

    def see(self):
        """Grade the class, as if each work had earned as many points as its number."""
        with self.open() as league:
            ledger = league.ledger()
            results = {}
            playing = {}
            for entry in ledger.entries():
                version = league.work(entry).playing
                if version:
                    playing[entry] = work_in(file.data for file in league.program_of(version).files)
                    results[name_key(entry.key)] = _made_up_result(entry.key, version.hash, number_of(playing[entry]))
            grader = Grader(ledger, Marking(league.terms, SCHEME, {}, results))
            seen = {}
            for row in graded_rows(ledger, league.terms, [], []):
                grade = grader.grade(row)
                entry = row.person.entry
                paths = self._in_the_folder(league, entry.name)
                contents = [file.read_bytes() for path in paths for file in (path, *path.glob("*")) if file.is_file()]
                assert grade.name not in seen
                seen[grade.name] = Seen(
                    team={person.name for person in entry.people},
                    plays=playing.get(entry),
                    in_the_folder=work_in(contents) if contents else None,
                    days_late=grade.days_late if grade.version else 0,
                    has_question=bool(grade.questions),
                    mark=grade.mark,
                    comments={comment.text for comment in row.person.comments()},
                )
        return seen

    def reachable(self, student):
        """Fetch the bytes of each of their hand-ins, and give the works, and the times at which they were sent."""
        works = set()
        times = set()
        with self.open() as league:
            for attempt in league.work(find(league.ledger(), student).entry).attempts:
                hand_in = attempt.hand_in
                contents = sorted(file.data for file in files_of_hand_in(league, student, hand_in.id))
                name = work_in(contents)
                assert contents == sorted(files_of(name).values())
                works.add(name)
                if hand_in.timing == "at" and hand_in.source != "folder":
                    times.add((name, hand_in.arrived.replace(microsecond=0)))
        return works, times

    def _write_the_file(self):
        self.file.write_text(f"bots: []\ndeadline: {in_words(self.deadline)}\npackages: {self.packages}\n")

    def _new_folder(self):
        return Path(tempfile.mkdtemp(dir=self.folder))

    def _in_the_folder(self, league, bot_name):
        return [path for path in league.paths.submitted.glob("*") if path.stem == bot_name]


def _made_up_result(key, content_hash, points):
    row = PastRow(rank=1, name=key, elo=0, low=0, high=0, games=100, wins=0, faults=0, rated=True, hash=content_hash)
    place = Place(rank=1, below=points, level=0, others=SCHEME.rank)
    return Result(Identity(key, content_hash), None, row, place, (0, 100), {})
