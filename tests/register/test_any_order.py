"""Any order of a term's events, with kills and full disks in between, leaves every person with exactly one row,
graded on the work that they last had accepted.

Each event is stated twice: as the real command, and as a change to a plain model. One that meets trouble must have
happened wholly or not at all. Only the check of a bot is a stand-in, which passes all but the broken work.
"""

import copy
import datetime
import io
import os
import resource
import shutil
import signal
import sqlite3
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from arena.cli import main
from arena.config.paths import LeaguePaths
from arena.config.tournament import read_tournament
from arena.course import submit
from arena.course.marks.grades import compute_grades
from arena.intake.check.check import CheckResult
from arena.referee.records import Incident, Notes
from arena.register import uploads
from arena.register.opening import open_register
from arena.store.reader import open_results
from arena.web.server.checks import Checks
from arena.web.server.uploads import Uploads
from tests.commands import command, write
from tests.register.helpers import DEADLINE, LATER, Course, work
from tests.support import LeagueFolder, bot_of_token

BROKEN = 0
ON_TIME, IN_AN_EXTENSION, LATE = "2020-03-01 12:00 UTC", "2020-03-04 12:00 UTC", "2020-03-09 12:00 UTC"
NAMES = ["Ash", "Birch", "Cedar", "Elm", "Fir"]
CHANGES = "os.mkdir", "os.rename", "os.rmdir", "os.remove"

someone, works, times = st.integers(0, 5), st.integers(0, 3), st.sampled_from([ON_TIME, IN_AN_EXTENSION, LATE])
troubles = st.one_of(
    st.none(),
    st.tuples(st.just("kill"), st.integers(0, 24)),
    st.tuples(st.just("full"), st.sampled_from([0, 600, 5000, 13_000, 30_000, 50_000, 70_000])),
)


@dataclass(eq=False)
class Bot:
    name: str
    arrivals: dict = field(default_factory=dict)  # of each work, in the order of its versions; None once excused
    playing: int | None = None
    comeback: int | None = None
    is_extended: bool = False

    def is_late(self, time):
        return time == LATE or (time == IN_AN_EXTENSION and not self.is_extended)

    def accept(self, mark, time, *, corrects=False):
        known = mark in self.arrivals
        if (
            not known
            or (corrects and self.arrivals[mark])
            or (self.is_late(self.arrivals[mark]) and not self.is_late(time))
        ):
            self.arrivals[mark] = time


@dataclass
class Student:
    bot: Bot
    dropped: bool = False
    imported: tuple | None = None


@dataclass
class Waiting:
    bot: Bot
    sender: int
    mark: int
    time: str
    overtaken: bool = False


@dataclass
class Model:
    students: dict = field(default_factory=dict)  # by id
    queue: list = field(default_factory=list)

    def members(self, bot):
        return [each for each in self.students.values() if each.bot is bot and not each.dropped]

    def play(self, bot, mark):
        bot.playing = mark
        for waiting in self.queue:
            waiting.overtaken |= waiting.bot is bot

    def rows(self):
        rows = {
            str(number): (
                bot.name,
                bot.playing and work(bot.playing),
                bool(bot.playing) and bot.is_late(bot.arrivals[bot.playing]),
            )
            for number, student in self.students.items()
            if not student.dropped
            for bot in [student.bot]
        }
        return rows, len(self.queue)


def quick_check(bot, league, **_):
    notes = Notes(0, 0, incidents=[Incident(0, "start", "it exited", "", "", "", 1)])
    is_broken = work(BROKEN).encode() == bot.program.files[0].data
    return CheckResult(bot, bot.program, league.limits, notes, step_failed="starting" if is_broken else None)


def in_trouble(action, kind, amount):
    """Runs it in a child that is killed before its Nth change to a file or a row, or whose files can't grow."""
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 0

    def step():
        nonlocal amount
        if (amount := amount - 1) < 0:
            os.kill(os.getpid(), signal.SIGKILL)

    def connect(*arguments, real=sqlite3.connect, **options):
        connection = real(*arguments, **options)
        connection.set_trace_callback(lambda sql: sql.startswith(("INSERT", "DELETE", "COMMIT", "VACUUM")) and step())
        return connection

    try:
        sys.dont_write_bytecode = True
        sys.stdout = sys.stderr = io.TextIOWrapper(io.BytesIO())
        if kind == "kill":
            sys.addaudithook(lambda event, _: event in CHANGES and step())
            sqlite3.connect = connect
        else:
            resource.setrlimit(resource.RLIMIT_FSIZE, (amount, amount))
        action()
        os._exit(0)
    finally:
        os._exit(1)


class Term(RuleBasedStateMachine):
    template: Path

    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp(dir=self.template.parent))
        self.course = Course(LeagueFolder(self.folder / "league"))
        shutil.copytree(self.template, self.course.league.root, dirs_exist_ok=True)
        self.paths, self.made, self.tokens = LeaguePaths(self.course.file), 3, dict(self.first_tokens)
        self.model = Model({number: Student(Bot(f"Bot {number}")) for number in (1, 2, 3)})

    def observe(self):
        with open_results(self.paths) as (store, schedule), open_register(self.paths) as register:
            grades = compute_grades(read_tournament(self.paths), register, store, schedule, []).rows
            waiting, playing = len(uploads.queue(register)), self.course.playing()
            played = {
                bot.name: store.program(bot.hash).files[0].data.decode()
                for bot in schedule.bots
                if store.has_source(bot.hash)
            }
        assert len({grade.id for grade in grades}) == len(grades)
        assert set(playing) <= {f"{grade.bot}.py" for grade in grades}
        for grade in grades:
            assert not grade.result or played[grade.result.bot.name] == playing[f"{grade.bot}.py"]
        self.statuses = {grade.id: grade.status for grade in grades}
        rows = {
            each.id: (each.bot, source := playing.get(f"{each.bot}.py"), bool(source) and each.late) for each in grades
        }
        return rows, waiting

    def happen(self, action, change, trouble, *, again=False):
        """`action` is a function or a command's words. If trouble stops it, it is repeated, as a user would do.

        With `again` it may have been stopped half way.
        """
        if isinstance(action, list):
            words, action = list(map(str, action)), lambda: main(words, standalone_mode=False)
        is_done = bool(trouble) and in_trouble(action, *trouble)
        if trouble and not is_done and not again:
            change(after := copy.deepcopy(self.model))
            seen = self.observe()
            assert seen in (self.model.rows(), after.rows())
            is_done = seen != self.model.rows()
        if not is_done:
            handler = signal.getsignal(signal.SIGTERM)
            try:
                action()
            except SystemExit as stop:
                assert trouble or stop.code == 1
            finally:
                signal.signal(signal.SIGTERM, handler)
        change(self.model)

    def pick(self, index, dropped=False):
        numbers = [number for number, each in self.model.students.items() if each.dropped == dropped]
        return numbers[index % len(numbers)]

    def entrants(self, verb, *arguments):
        return ["entrants", verb, self.course.file, *arguments]

    anyone_in = precondition(lambda self: any(not each.dropped for each in self.model.students.values()))

    @invariant()
    def everyone_has_one_row_with_their_last_accepted_work(self):
        assert self.observe() == self.model.rows()
        for number, token in self.tokens.items():
            student = self.model.students.get(int(number))
            assert bot_of_token(self.course.file, token) == (
                student.bot.name if student and not student.dropped else None
            )

    @anyone_in
    @rule(who=someone, mark=works, time=times, trouble=troubles)
    def submit(self, who, mark, time, trouble):
        def change(model):
            if mark != BROKEN:
                (bot := model.students[number].bot).accept(mark, time, corrects=True)
                model.play(bot, mark)

        number, bot = self.pick(who), write(self.folder / "bot.py", work(mark))
        name = self.model.students[number].bot.name
        self.happen(["submit", bot, "--to", self.course.file, "--name", name, "--at", time], change, trouble)

    @anyone_in
    @rule(who=someone, mark=works, is_late=st.booleans(), trouble=troubles)
    def import_(self, who, mark, is_late, trouble):
        def change(model):
            if mark != BROKEN:
                (student := model.students[number]).bot.accept(mark, LATE if is_late else ON_TIME)
                if student.imported != (student.bot, mark):
                    student.imported = student.bot, mark
                    model.play(student.bot, mark)

        number, download = self.pick(who), Path(tempfile.mkdtemp(dir=self.folder))
        write(download / f"x{number}_{'LATE_' * is_late}{number}_51_bot.py", work(mark))
        self.happen(["import", download, "--to", self.course.file, "--late", "-j", 1], change, trouble)

    @precondition(
        lambda self: len(self.model.queue) < 3 and any(not each.dropped for each in self.model.students.values())
    )
    @rule(who=someone, mark=works, trouble=troubles)
    def upload(self, who, mark, trouble):
        number = self.pick(who)
        time = IN_AN_EXTENSION if self.model.students[number].bot.is_extended else ON_TIME
        # They are minutes apart, for the limit on their rate.
        moment = datetime.datetime.fromisoformat(f"{time[:10]}T00:00Z") + datetime.timedelta(
            minutes=5 * self.next_number()
        )

        def receive():
            with open_register(self.paths) as register:
                (person,) = [each for each in register.people() if each.shown_id == str(number)]
            source = work(mark).encode()
            Uploads(self.paths, 1).receive(person, [uploads.SentFile("a.py", len(source), io.BytesIO(source))], moment)

        self.happen(
            receive, lambda model: model.queue.append(Waiting(model.students[number].bot, number, mark, time)), trouble
        )

    @precondition(lambda self: self.model.queue)
    @rule(trouble=troubles)
    def check_the_oldest_upload(self, trouble):
        def check():
            with open_register(self.paths) as register:
                Checks(self.paths, lambda: None, lambda: None).check(register, uploads.queue(register)[0], lambda: None)

        def change(model):
            if (done := model.queue.pop(0)).mark != BROKEN:
                done.bot.accept(done.mark, done.time)
                if not done.overtaken:
                    setattr(done.bot, "playing" if model.members(done.bot) else "comeback", done.mark)

        self.happen(check, change, trouble)

    # Left to chance, these two orders are too rare for a short run to meet.
    @anyone_in
    @rule(who=someone, first=st.integers(1, 3), trouble=troubles)
    def submit_while_an_upload_waits(self, who, first, trouble):
        self.upload(who, first, None)
        self.submit(who, first % 3 + 1, ON_TIME, trouble)
        while self.model.queue:
            self.check_the_oldest_upload(None)

    @anyone_in
    @rule(who=someone, mark=st.integers(1, 3), trouble=troubles)
    def extend_after_the_work_came(self, who, mark, trouble):
        self.submit(who, mark, IN_AN_EXTENSION, None)
        self.extend(who, trouble)

    @anyone_in
    @rule(who=someone, name=st.sampled_from(NAMES), trouble=troubles)
    def rename(self, who, name, trouble):
        number = self.pick(who)
        with open_register(self.paths) as register:
            if register.entry_named(name):
                return
        self.happen(
            self.entrants("rename", number, name),
            lambda model: setattr(model.students[number].bot, "name", name),
            trouble,
        )

    @anyone_in
    @rule(who=someone, trouble=troubles)
    def correct_the_list_and_add_a_newcomer(self, who, trouble):
        def change(model):
            model.students[number].bot.name = f"Listed {new}"
            model.students[new] = Student(Bot(f"Bot {new}"))

        number, new = self.pick(who), self.next_number()
        roster = self.course.roster(f"name,id,bot\nx{number},{number},Listed {new}\nx{new},{new},Bot {new}\n")
        self.happen(self.entrants("sync", roster), change, trouble)

    def next_number(self):
        self.made += 1
        return self.made

    @anyone_in
    @rule(first=someone, second=someone, trouble=troubles)
    def team(self, first, second, trouble):
        def change(model):
            team, own = model.students[host].bot, model.students[guest].bot
            if team is own:
                return
            is_alone = [each.bot for each in model.students.values() if each.bot is own] == [own]
            extended = team.is_extended or (is_alone and own.is_extended)
            if is_alone and own.arrivals and not team.arrivals:
                own.name, team, own = team.name, own, team
                movers = [each for each in model.students.values() if each.bot is own]
            else:
                movers = [model.students[guest]]
                for waiting in model.queue:
                    waiting.overtaken |= waiting.sender == guest and bool(team.arrivals)
            team.is_extended = extended
            for each in movers:
                each.bot = team
            is_gone = not own.arrivals and all(each.bot is not own for each in model.students.values())
            for waiting in model.queue:
                if waiting.bot is own and (is_gone or waiting.sender == guest):
                    waiting.bot = team
            if not model.members(own):
                own.comeback, own.playing = own.playing, None

        host, guest = self.pick(first), self.pick(second)
        self.happen(self.entrants("team", host, guest), change, trouble)

    @anyone_in
    @rule(who=someone, trouble=troubles)
    def extend(self, who, trouble):
        number = self.pick(who)
        self.happen(
            self.entrants("extend", number, LATER),
            lambda model: setattr(model.students[number].bot, "is_extended", True),
            trouble,
        )

    @anyone_in
    @rule(who=someone, trouble=troubles)
    def excuse(self, who, trouble):
        def change(model):
            bot = model.students[number].bot
            bot.arrivals = dict.fromkeys(bot.arrivals)
            for waiting in model.queue:
                waiting.time = None if waiting.bot is bot else waiting.time

        number = self.pick(who)
        self.happen(self.entrants("excuse", number), change, trouble)

    @anyone_in
    @rule(who=someone, which=someone, trouble=troubles)
    def use(self, who, which, trouble):
        if marks := list(self.model.students[number := self.pick(who)].bot.arrivals):
            which %= len(marks)
            self.happen(
                self.entrants("use", number, which + 1),
                lambda model: model.play(model.students[number].bot, marks[which]),
                trouble,
            )

    @anyone_in
    @rule(who=someone, trouble=troubles)
    def withdraw(self, who, trouble):
        if (bot := self.model.students[number := self.pick(who)].bot).playing:
            self.happen(
                ["withdraw", self.course.file, bot.name],
                lambda model: model.play(model.students[number].bot, None),
                trouble,
            )

    @anyone_in
    @rule(who=someone, trouble=troubles)
    def drop(self, who, trouble):
        number = self.pick(who)
        self.happen(self.entrants("drop", number), lambda model: drop(model, number), trouble)

    @precondition(lambda self: any(each.dropped for each in self.model.students.values()))
    @rule(who=someone, trouble=troubles)
    def come_back(self, who, trouble):
        def change(model):
            if not model.members(bot := model.students[number].bot):
                bot.playing = bot.comeback
            model.students[number].dropped = False

        number = self.pick(who, dropped=True)
        self.happen(self.entrants("drop", number, "--undo"), change, trouble)

    @precondition(lambda self: not self.model.queue and any(not each.dropped for each in self.model.students.values()))
    @rule(who=someone, trouble=troubles)
    def erase(self, who, trouble):
        def change(model):
            drop(model, number)
            del model.students[number]

        number = self.pick(who)
        self.happen(self.entrants("erase", number, "--yes"), change, trouble, again=True)

    @rule()
    def run(self):
        self.course.run()
        rows, _ = self.observe()
        assert {number for number, status in self.statuses.items() if status == "rated"} == {
            number for number, row in rows.items() if row[1]
        }

    def teardown(self):
        if sys.exception() is None:
            self.run()
            command("verify", self.course.file)
        shutil.rmtree(self.folder)


def drop(model, number):
    (student := model.students[number]).dropped = True
    if not model.members(student.bot):
        student.bot.comeback, student.bot.playing = student.bot.playing, None


def test_any_order_of_events_leaves_each_person_one_row_with_their_last_accepted_work(course, monkeypatch):
    course.set(deadline=DEADLINE, games=2)
    Term.first_tokens = course.invite("name,id,bot\nx1,1,Bot 1\nx2,2,Bot 2\nx3,3,Bot 3\n")
    course.run()
    Term.template = course.league.root
    monkeypatch.setattr(submit, "check_bot", quick_check)
    terms = int(os.environ.get("ARENA_TEST_TERMS", 12))
    options = {"deadline": None, "database": None, "derandomize": True, "suppress_health_check": list(HealthCheck)}
    run_state_machine_as_test(Term, settings=settings(max_examples=terms, stateful_step_count=30, **options))
