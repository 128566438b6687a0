"""Says how far each student has come, and what their bots have achieved. Neither waits for a write lock.

The two are read apart, because rating a large league takes far longer than reading its register.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple

from arena.course.marks.memory import Memory
from arena.course.marks.verdicts import Beats
from arena.course.questions import in_words
from arena.errors import ArenaError
from arena.events import Notice
from arena.jobs import queue
from arena.jobs.tasks import ImportDownload
from arena.league import OpenLeague
from arena.league.watch import state_of
from arena.operations.marking import grades
from arena.register.ledger.facts import FirstUse
from arena.register.ledger.lateness import happened
from arena.register.ledger.people import Person
from arena.register.ledger.work import Work
from arena.store.formats import RESULTS
from arena.store.reader import NotRunYet

# "unchecked" work waits for its check, or couldn't have one. Work that is "not_playing" passed, but was withdrawn or
# needs an extension.
Stage = Literal[
    "never_signed_in", "signed_in", "only_tried", "refused", "unchecked", "not_playing", "handed_in", "dropped"
]


class Achievement(NamedTuple):
    beats: Mapping[str, Beats]  # by baseline. It is empty unless a bot of theirs has been rated.
    mark: float | None
    questions: list[Notice]


@dataclass(frozen=True)
class Achievements:
    by_person: Mapping[int, Achievement] = field(default_factory=dict)
    baselines: list[str] = field(default_factory=list)
    final: int | None = None  # None if they are of the league as it stands
    problem: Notice | None = None  # what keeps them from being worked out


@dataclass(frozen=True)
class Student:
    person: Person
    work: Work
    stage: Stage
    signed_in: datetime | None  # Each of these three is the first time.
    tried: datetime | None
    handed_in: datetime | None  # None unless a bot of theirs plays
    achievement: Achievement

    @property
    def last_hand_in(self) -> datetime | None:
        return happened(self.work.attempts[-1].hand_in) if self.work.attempts else None

    @property
    def was_refused(self) -> bool:
        """Whether the last thing that they handed in was refused. An earlier version may still play."""
        return bool(self.work.attempts) and self.work.attempts[-1].state == "refused"

    @property
    def needs_extension(self) -> bool:
        """Whether the last thing that they handed in came after the site had closed."""
        return bool(self.work.attempts) and self.work.is_shut_out(self.work.attempts[-1].hand_in)

    @property
    def is_late(self) -> bool:
        """Whether what plays is late. If nothing plays, the last thing that they handed in decides."""
        if self.work.playing:
            return self.work.playing.is_late
        return bool(self.work.attempts) and self.work.allowance.days_late(self.work.attempts[-1].hand_in) > 0


class Progress(NamedTuple):
    students: list[Student]  # in the order of the class, with those who were dropped
    open_claims: int

    @property
    def in_the_class(self) -> list[Student]:
        return [student for student in self.students if student.stage != "dropped"]


def read_progress(league: OpenLeague, achievements: Achievements) -> Progress:
    """Say where everybody is now. A claim is no student until it is confirmed."""
    ledger = league.ledger()
    students = []
    for person in ledger.people():
        work = ledger.work(person.entry, league.terms)
        is_gone = person.entry.is_nobodys and not work.playing
        if person.role != "claim" and not is_gone:
            students.append(_student(person, work, achievements))
    claims = [person for person in ledger.everyone.values() if person.role == "claim" and not person.tie]
    return Progress(students, sum(not claim.is_dropped and not claim.is_erased for claim in claims))


def read_achievements(league: OpenLeague, memory: Memory) -> Achievements:
    """Give the verdicts, marks and questions of the latest final, or else of the league as it stands."""
    try:
        found = grades(league, memory=memory)
    except NotRunYet:
        return Achievements()
    except ArenaError as error:
        return Achievements(problem=Notice(str(error), error.remedies))
    by_person = {
        grade.person.id: Achievement(grade.beats if grade.status == "rated" else {}, grade.mark, grade.questions)
        for grade in found.rows
        if grade.person
    }
    return Achievements(by_person, found.baselines, found.final.number if found.final else None)


def revision_of_achievements(league: OpenLeague) -> object:
    """Give a value that is another whenever `read_achievements` may give something else. This is quick."""
    last_fact = next((fact for fact in reversed(league.ledger().facts) if not isinstance(fact, FirstUse)), None)
    files = [league.paths.file, league.paths.results / RESULTS.file_name]
    states = [state_of(file) for file in files]
    is_importing = bool(queue.open_jobs(league.register, ImportDownload))
    return last_fact, states, is_importing


def _student(person: Person, work: Work, achievements: Achievements) -> Student:
    tried = person.first_use("try")
    # An upload shows a sign-in too, also one from before the register kept those.
    uploads = [hand_in.arrived for alias in person.selves for hand_in in alias.hand_ins if hand_in.source == "site"]
    signed_in = min(filter(None, [person.first_use("token"), tried, *uploads]), default=None)
    handed_in = min(happened(version.arrival) for version in work.versions) if work.playing else None
    achievement = achievements.by_person.get(person.id)
    if person.is_dropped:
        achievement = Achievement({}, None, [])
    elif achievement is None:
        questions = [in_words(work, question) for question in work.questions_on(work.playing)]
        achievement = Achievement({}, person.own_mark.mark if person.own_mark else None, questions)
    stage = _stage_of(person, work, has_signed_in=bool(signed_in), has_tried=bool(tried))
    return Student(person, work, stage, signed_in, tried, handed_in, achievement)


def _stage_of(person: Person, work: Work, *, has_signed_in: bool, has_tried: bool) -> Stage:
    """Give the furthest stage that they have reached. A team's work counts for all of its people."""
    if person.is_dropped:
        return "dropped"
    if work.playing:
        return "handed_in"
    if work.attempts:
        last = work.attempts[-1]
        if last.is_open:
            return "unchecked"
        return "refused" if last.state == "refused" else "not_playing"
    if has_tried:
        return "only_tried"
    return "signed_in" if has_signed_in else "never_signed_in"
