"""Random terms give each student what `model` says, in whatever order Arena learns the facts.

Each move is stated twice: as a change to the model, and as a step through the real operations. The two are compared
after every step. The same steps are then taken in another order, and must end alike. A failure prints its term.
Set ARENA_TEST_TERMS to try more terms.
"""

import os
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from random import Random
from typing import NamedTuple
from zoneinfo import ZoneInfo

import pytest

from arena.config.deadline import read_time
from arena.operations import people, work
from tests.register.course_on_a_clock import (
    SCHEME,
    STUDENTS,
    Course,
    Machine,
    Seen,
    files_of,
    in_words,
    number_of,
    work_in,
)
from tests.register.model import Choice, HandIn, Model, days_after

TERMS = int(os.environ.get("ARENA_TEST_TERMS", 24))
STEPS_A_TERM = 50
# The clocks change in the night after each.
DEADLINES = [
    datetime(2026, 10, 24, 23, 59, tzinfo=ZoneInfo("Europe/Oslo")),
    datetime(2027, 3, 13, 23, 59, tzinfo=ZoneInfo("America/New_York")),
]
SITES = ["dated", "canvas", "plain"]
KINDS_OF_WORK = {"sound": 7, "broken": 1, "package": 1.5, "runtime": 1}
MOVES = {
    "upload": 14,
    "download": 14,
    "download_again": 2,
    "submit": 3,
    "submit_with_its_time": 4,
    "copy_in": 3,
    "credit_unmatched_work": 1,
    "check": 9,
    "join": 6,
    "leave": 5,
    "extend": 5,
    "take_back_extension": 1,
    "excuse": 1.5,
    "take_back_excuse": 1,
    "comment": 2,
    "remove_comment": 1,
    "use": 3,
    "withdraw": 1.5,
    "drop": 1.5,
    "bring_back": 3,
    "move_deadline": 2,
    "add_package": 1.5,
    "install_runtime": 1.5,
    "copy_from_a_stick": 2,
}


class Disagreement(AssertionError):
    pass


class Step(NamedTuple):
    time: datetime
    words: str
    action: Callable
    parts: list[Callable]  # These do the same, in any order.
    can_wait: bool  # Its work has a time of its own, so Arena may learn of it later.
    is_possible: Callable | None  # The teacher can't take it before Arena has the work that it is about.
    settled: tuple | None = None  # how everybody stood, and what they could reach, if it did all checks


class Term:
    """Makes up a term, move by move. A move that doesn't fit the class as it is does nothing."""

    def __init__(self, seed, folder, machine):
        self.random = Random(seed)
        self.machine = machine
        self.kinds_of_work = KINDS_OF_WORK
        self.site = SITES[seed % len(SITES)]
        self.first_deadline = DEADLINES[seed % len(DEADLINES)]
        self.zone = self.first_deadline.tzinfo
        self.start = self.first_deadline.astimezone(UTC) - timedelta(days=self.random.choice([2, 4]))
        self.now = machine.time = self.start
        self.times_taken = set()
        self.works = []
        self.downloads = []
        self.steps = []
        self.model = Model(self.first_deadline, [(self.start, {student: (student,) for student in STUDENTS})])
        self.course = Course(folder, machine, self.first_deadline)

    def play(self, steps):
        while len(self.steps) < steps:
            (move,) = self.random.choices(list(MOVES), list(MOVES.values()))
            self.make(move, self.random.choice(sorted(STUDENTS.keys() - self.model.dropped)))
        self.end()

    def make(self, move, student):
        count = len(self.steps)
        before = self.now
        self.now = self.time_between(self.now, self.now + timedelta(hours=7))
        getattr(self, move)(student)
        if len(self.steps) == count:
            self.now = before

    def end(self):
        self.now += timedelta(minutes=1)
        for student in sorted(self.model.dropped):
            self.bring_back(student)
        self.check(None)

    def take(self, words, action, *, parts=(), can_wait=False, is_possible=None):
        """Take a step for which the model has been changed, and compare the two."""
        print(f"{self.now.astimezone(self.zone):%d %H:%M:%S} {words}")
        self.machine.time = max(self.machine.time, self.now)
        action(self.course)
        self.steps.append(Step(self.now, words, action, list(parts) or [action], can_wait, is_possible))
        seen = self.course.see()
        expected = {student: self.expect(student, seen) for student in STUDENTS.keys() - self.model.dropped}
        require_same(seen, expected)
        return seen

    def expect(self, student, seen):
        team = self.model.team(student)
        plays, days_late, _ = self.model.standing(team)
        asks = self.model.must_ask(team) or (self.model.may_ask(team) and seen[student].has_question)
        points = number_of(plays) * max(0, 1 - SCHEME.late_per_day * days_late) if plays else 0
        mark = None if asks else round(points, 2)
        return Seen(set(team), plays, plays, days_late, asks, mark, self.model.comments_for(student))

    def expect_reachable(self, student):
        kept = self.model.held_by(self.model.team(student), self.model.hand_ins)
        times = {(one.work, one.time) for one in kept if one.has_time and one.way != "folder"}
        return {one.work for one in kept}, times

    def time_between(self, first, last):
        """Pick a new time, and often one close to the end of a day. None is in an hour that a clock may repeat."""
        while True:
            time = first + timedelta(seconds=self.random.randint(2, int((last - first).total_seconds()) + 7200))
            midnight = time.astimezone(self.zone).replace(hour=0, minute=0, second=0).astimezone(UTC)
            close = midnight + timedelta(seconds=self.random.choice([-1800, -30, -2, 0, 1800]))
            if first < close and self.random.random() < 0.7:
                time = close
            if time not in self.times_taken and time.astimezone(self.zone).hour not in (1, 2):
                self.times_taken |= {time + timedelta(seconds=seconds) for seconds in (-1, 0, 1)}
                return time

    def time_gone_by(self):
        first = max(self.start, self.now - timedelta(days=2))
        time = self.time_between(first, self.now)
        return time if time < self.now else None

    def some_deadline(self):
        return self.first_deadline + timedelta(days=self.random.randint(-1, 4))

    def is_past(self, deadline):
        return days_after(deadline, self.now) > 0

    def new_work(self):
        (kind,) = self.random.choices(list(self.kinds_of_work), list(self.kinds_of_work.values()))
        self.works.append(f"{kind} {len(self.works) + 1}")
        return self.works[-1]

    def some_work(self, student):
        """Mostly new bytes, often some that the team has handed in before, and now and then anybody's."""
        own = [one.work for one in self.model.held_by(self.model.team(student), self.model.hand_ins)]
        roll = self.random.random()
        if own and roll < 0.3:
            return self.random.choice(own[-3:])
        if self.works and roll < 0.35:
            return self.random.choice(self.works)
        return self.new_work()

    def hand_in(self, student, name, way, time=None, **details):
        hand_in = HandIn(time or self.now, frozenset([student]), name, way, **details)
        self.model.hand_ins.append(hand_in)
        if way == "site":
            self.model.unread.add(hand_in)
        else:
            self.note_check(hand_in)

    def note_check(self, hand_in):
        kind = hand_in.work.split()[0]
        if kind != "runtime" or self.machine.has_runtime:
            fails = kind == "broken" or (kind == "package" and not self.course.packages)
            self.model.passes.setdefault(hand_in, not fails)
            self.model.unread.discard(hand_in)

    def set_teams(self, *changed):
        teams = self.model.teams[-1][1] | {student: team for team in changed for student in team}
        self.model.teams.append((self.now, teams))

    def decide(self, operation, *arguments, **options):
        words = " ".join([operation.__name__, *(str(getattr(argument, "words", argument)) for argument in arguments)])
        self.take(words, lambda course: course.do(operation, *arguments), **options)

    # The moves.

    def upload(self, student):
        name = self.some_work(student)
        self.hand_in(student, name, "site", came_late=self.is_past(self.model.deadline_of(self.model.team(student))))
        self.take(f"upload {student} {name}", lambda course: course.upload(student, name))

    def submit(self, student):
        name = self.some_work(student)
        late = self.is_past(self.model.deadline_of(self.model.team(student)))
        self.hand_in(student, name, "hand", has_time=not late, came_late=late)
        self.take(f"submit {student} {name}, late: {late}", lambda course: course.submit(student, name, late=late))

    def submit_with_its_time(self, student):
        time = self.time_gone_by()
        if time:
            name = self.some_work(student)
            self.hand_in(student, name, "hand", time)
            words = f"submit {student} {name}, of {time.astimezone(self.zone):%d %H:%M:%S}"
            self.take(words, lambda course: course.submit(student, name, at=time), can_wait=True)

    def copy_in(self, student):
        """Only new bytes are a hand-in. A copy is the whole team's, and needs no check."""
        team = self.model.team(student)
        old = [one.work for one in self.model.held_by(team, self.model.hand_ins) if self.model.passes.get(one)]
        if old and self.random.random() < 0.3:
            name = self.random.choice(old)
            self.take(
                f"copy in {student} {name}, again",
                lambda course: course.copy_in(student, name),
                # Were the bytes new to Arena, the copy would make them every team-mate's for good.
                is_possible=lambda course: len(team) == 1 or course.version_number(student, name),
            )
            return
        name = self.new_work()
        hand_in = HandIn(self.now, frozenset(team), name, "folder")
        self.model.hand_ins.append(hand_in)
        self.model.passes[hand_in] = True
        self.take(f"copy in {student} {name}", lambda course: course.copy_in(student, name))

    def download(self, student):
        others = sorted(STUDENTS.keys() - self.model.dropped - set(self.model.team(student)))
        senders = [student, *self.random.sample(others, min(len(others), self.random.randint(0, 1)))]
        files_from = {"dated": self.from_blackboard, "canvas": self.from_canvas, "plain": self.from_a_folder}[self.site]
        pieces = [piece for sender in senders for piece in files_from(sender)]
        if not pieces:
            return
        # Canvas's download has only a student's last attempt, so an earlier one comes in a download of its own.
        downloads = pieces if self.site == "canvas" else [{path: data for one in pieces for path, data in one.items()}]
        self.downloads += downloads
        works = [f"{min(files)} {work_in(files.values())}" for files in pieces]
        self.take(
            f"import {', '.join(works)}",
            lambda course: [course.import_(files) for files in downloads],
            parts=[lambda course, files=files: course.import_(files) for files in pieces],
            can_wait=self.site == "dated",
        )

    def from_blackboard(self, student):
        for time in filter(None, [self.time_gone_by() for _ in range(self.random.randint(1, 3))]):
            name = self.some_work(student)
            self.hand_in(student, name, "dated", time)
            head = f"HW_{student.lower()}_attempt_{time.astimezone(self.zone):%Y-%m-%d-%H-%M-%S}"
            yield {f"{head}_{file_name}": data for file_name, data in files_of(name).items()}

    def from_canvas(self, student):
        earlier = self.imported_from(student)
        late = self.is_past(self.first_deadline) and self.random.random() < 0.6
        late = late or any(one.came_late for one in earlier)
        for _ in range(self.random.choice([1, 1, 2])):
            name = self.some_work(student)
            if earlier and (earlier[-1].way, earlier[-1].work) == ("plain", name):
                name = self.new_work()  # Nothing would tell it from that very hand-in.
            time = self.now + timedelta(microseconds=len(self.model.hand_ins))
            self.hand_in(student, name, "canvas", time, has_time=False, came_late=late)
            head = f"{student.lower()}_{'LATE_' if late else ''}{STUDENTS[student]}_{5000 + len(self.model.hand_ins)}"
            yield {f"{head}_{file_name}": data for file_name, data in files_of(name).items()}

    def from_a_folder(self, student):
        """The same files as in their last download are that hand-in still."""
        name = self.some_work(student)
        earlier = self.imported_from(student)
        if earlier and earlier[-1].work == name:
            self.note_check(earlier[-1])
        else:
            self.hand_in(student, name, "plain", has_time=False, came_late=self.is_past(self.model.deadline))
        yield named_files(student, name)

    def imported_from(self, student):
        return [one for one in self.model.hand_ins if one.is_undated and student in one.senders]

    def download_again(self, student):
        """A download with times or numbers says nothing new the second time."""
        if self.downloads and self.site != "plain":
            files = self.random.choice(self.downloads)
            self.check(student, f"import {min(files)} again, and ", lambda course: course.import_(files))

    def credit_unmatched_work(self, student):
        name = self.new_work()
        stranger = f"stranger{number_of(name)}"
        files = named_files(stranger, name)
        self.hand_in(student, name, "plain", has_time=False, came_late=self.is_past(self.model.deadline))
        self.model.comments[student] = f"Who sent {name}?"

        def action(course):
            course.do(people.comment, student, None)
            course.import_(files)
            course.do(people.comment, stranger, f"Who sent {name}?")
            course.import_(files, credits=[(stranger, student)])

        self.take(f"import {name}, comment on it, and credit it to {student}", action)

    def check(self, student, words_before="", before=None):
        for hand_in in self.model.hand_ins:
            self.note_check(hand_in)

        def action(course):
            if before:
                before(course)
            course.check_all()

        seen = self.take(f"{words_before}check", action)
        reachable = {student: self.course.reachable(student) for student in STUDENTS}
        require_same(reachable, {student: self.expect_reachable(student) for student in STUDENTS})
        self.steps[-1] = self.steps[-1]._replace(settled=(seen, reachable))

    def join(self, guest):
        hosts = sorted(STUDENTS.keys() - self.model.dropped - set(self.model.team(guest)))
        if hosts:
            host = self.random.choice(hosts)
            left = tuple(mate for mate in self.model.team(guest) if mate != guest)
            self.set_teams(left, (*self.model.team(host), guest))
            self.decide(people.form_team, host, [guest])

    def leave(self, student):
        left = tuple(mate for mate in self.model.team(student) if mate != student)
        if left:
            self.set_teams(left, (student,))
            self.decide(people.leave_team, [student])

    def extend(self, student):
        self.model.extensions[student] = self.some_deadline()
        self.decide(work.extend, student, read_time(in_words(self.model.extensions[student])))

    def take_back_extension(self, student):
        if self.model.extensions.pop(student, None):
            self.decide(work.extend, student, None)

    def excuse(self, student):
        self.model.excuses[student] = self.now
        self.decide(work.excuse, student)

    def take_back_excuse(self, student):
        if self.model.excuses.pop(student, None):
            self.decide(work.take_back_excuse, student)

    def comment(self, student):
        self.model.comments[student] = f"Comment {len(self.steps)}."
        self.decide(people.comment, student, self.model.comments[student])

    def remove_comment(self, student):
        if self.model.comments.pop(student, None):
            self.decide(people.comment, student, None)

    def use(self, student):
        team = self.model.team(student)
        versions = [one.work for one in self.model.held_by(team[:1], self.model.hand_ins) if self.model.passes.get(one)]
        if versions:
            name = self.random.choice(versions)
            self.model.choices.append(Choice(self.now, frozenset(team), name))
            self.take(
                f"use {student} {name}",
                lambda course: course.use(student, name),
                is_possible=lambda course: course.version_number(student, name),
            )

    def withdraw(self, student):
        team = self.model.team(student)
        if self.model.standing(team).plays:
            self.model.choices.append(Choice(self.now, frozenset(team), None))
            self.decide(work.withdraw, student, is_possible=lambda course: course.see()[student].plays)

    def drop(self, student):
        if len(self.model.dropped) < 2:
            self.model.dropped.add(student)
            self.decide(people.drop, student, is_possible=lambda course: False)

    def bring_back(self, _):
        """No check is due for somebody who is out of the class, so theirs are done now."""
        if self.model.dropped:
            student = min(self.model.dropped)
            self.model.dropped.remove(student)
            self.check(student, f"bring back {student}, and ", lambda course: course.do(people.bring_back, student))

    def move_deadline(self, _):
        deadline = self.model.deadline = self.some_deadline()
        self.take(f"move the deadline to {in_words(deadline)}", lambda course: course.move_deadline(deadline))

    def add_package(self, _):
        if not self.course.packages:
            self.model.passes = {hand_in: True for hand_in, passed in self.model.passes.items() if passed}
            self.take("add the package", Course.add_package)

    def install_runtime(self, _):
        if not self.machine.has_runtime:
            self.take("install the runtime", Course.install_runtime)

    def copy_from_a_stick(self, _):
        self.take("copy the course from a stick", Course.copy_from_a_stick)


def named_files(stem, name):
    files = files_of(name)
    if len(files) == 1:
        return {f"{stem}.py": files["main.py"]}
    return {f"{stem}/{file_name}": data for file_name, data in files.items()}


def require_same(seen, expected):
    for student in sorted(seen.keys() | expected.keys()):
        if seen.get(student) != expected.get(student):
            raise Disagreement(f"{student} has\n{seen.get(student)}\nbut should have\n{expected.get(student)}")


def replay_in_another_order(term, folder):
    """Split the imports, let dated work wait, and finish the checks at other times and in any order."""
    print("\nIn another order:")
    random = term.random
    machine = term.machine
    machine.time = term.start
    course = Course(folder, machine, term.first_deadline)
    waiting = []

    def catch_up():
        random.shuffle(waiting)
        while waiting:
            step, part = waiting.pop()
            print(f"(only now, a part of: {step.words})")
            part(course)
        for _ in range(3):
            course.check_one(random)
        course.check_all()

    for step in term.steps:
        machine.time = max(machine.time, step.time)
        if step.is_possible and not step.is_possible(course):
            catch_up()
        is_compared = step.settled and (step is term.steps[-1] or random.random() < 0.4)
        if step.words == "check" and not is_compared:
            course.check_one(random)
            continue
        print(f"{step.time.astimezone(term.zone):%d %H:%M:%S} {step.words}")
        for part in random.sample(step.parts, len(step.parts)):
            if step.can_wait and random.random() < 0.7:
                waiting.append((step, part))
            else:
                part(course)
        if is_compared:
            catch_up()
            seen, reachable = step.settled
            require_same(course.see(), seen)
            require_same({student: course.reachable(student) for student in STUDENTS}, reachable)


@pytest.fixture
def machine(monkeypatch):
    return Machine(monkeypatch, really_checks=False)


@pytest.fixture
def course(tmp_path, machine):
    """A class whose deadline is some days away."""
    machine.time = DEADLINES[0] - timedelta(days=3)
    return Course(tmp_path, machine, DEADLINES[0])


@pytest.mark.parametrize("seed", range(TERMS))
def test_a_term_gives_what_the_model_says_in_any_order(seed, tmp_path, machine):
    term = Term(seed, tmp_path / "first", machine)
    term.play(STEPS_A_TERM)
    replay_in_another_order(term, tmp_path / "second")


def test_the_real_check_gives_the_same(tmp_path, monkeypatch):
    term = Term(0, tmp_path / "first", Machine(monkeypatch, really_checks=True))
    for move, student, kind in [
        ("upload", "Ann", "sound"),
        ("submit", "Bo", "broken"),
        ("upload", "Cy", "package"),
        ("download", "Di", "sound"),
        ("check", "Ann", "sound"),
        ("join", "Bo", "sound"),
        ("add_package", "Ann", "sound"),
        ("copy_from_a_stick", "Ann", "sound"),
    ]:
        term.kinds_of_work = {kind: 1}
        term.make(move, student)
    term.end()
    assert term.course.see()["Cy"].plays.startswith("package")


# Chance meets these too seldom.


def test_work_that_is_submitted_again_after_a_withdrawal_plays_once_it_can_be_checked(course):
    course.submit("Ann", "runtime 1")
    course.do(work.withdraw, "Ann")
    course.submit("Ann", "runtime 1")
    course.install_runtime()
    course.check_all()
    assert course.see()["Ann"].plays == "runtime 1"


def test_a_return_on_canvas_to_bytes_that_once_came_with_no_number_counts(course):
    course.import_(named_files("Ann", "sound 1"))
    course.import_(named_files("ann_101_5001_bot", "sound 2"))
    course.import_(named_files("ann_101_5002_bot", "sound 1"))
    assert course.see()["Ann"].plays == "sound 1"


def test_a_copy_is_in_question_while_unchecked_work_may_show_that_its_bytes_are_old(course):
    course.upload("Ann", "sound 1")
    course.submit("Ann", "sound 2")
    course.copy_in("Ann", "sound 1")
    assert course.see()["Ann"].mark is None
    course.check_all()
    assert course.see()["Ann"].mark == 2


def test_an_old_download_does_not_bring_back_a_withdrawn_bot(course):
    course.import_(named_files("Ann", "sound 1"))
    course.import_(named_files("Ann", "sound 2"))
    course.do(work.withdraw, "Ann")
    course.import_(named_files("Ann", "sound 1"))
    assert course.see()["Ann"].plays is None
