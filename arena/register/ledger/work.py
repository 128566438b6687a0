"""An entry's work: its versions, which of them plays, how late each is, and what the facts leave open."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from arena.config.deadline import Deadline, read_time
from arena.register.ledger.facts import Checked, CheckOutcome, Chosen, HandIn
from arena.register.ledger.lateness import Allowance, happened
from arena.register.ledger.people import Entry
from arena.register.ledger.sharing import Deed, deeds_of


class Terms(NamedTuple):
    """What the tournament file says that bears on work."""

    deadline: Deadline | None = None
    settings: str = ""  # a digest of all that a check depends on
    late_per_day: float = 0  # the share of a mark that each late day costs


class Attempt(NamedTuple):
    """A hand-in, and what has come of it."""

    hand_in: HandIn
    check: Checked | None  # the one that counts
    state: CheckOutcome | Literal["waiting"]
    digest: str | None
    program: str | None

    @property
    def is_open(self) -> bool:
        return self.state in ("waiting", "unchecked")


class Version(NamedTuple):
    """Bytes that were accepted, however often they came."""

    number: int
    digest: str
    hash: str | None  # what the results know it by. It has none until a `Numbered` fact has fixed its number.
    program: str | None  # the hash under which it was checked
    arrival: HandIn  # the hand-in from which it counts
    days_late: int

    @property
    def is_late(self) -> bool:
        return self.days_late > 0


class Question(NamedTuple):
    """Something that the facts don't settle, and that would change a mark."""

    kind: Literal["unchecked", "undated", "late_with_extension"]
    hand_in: HandIn
    version: Version | None = None


@dataclass(frozen=True)
class Work:
    entry: Entry
    allowance: Allowance
    attempts: list[Attempt]  # what guests brought along, and then the team's own, each in the order of time
    versions: list[Version]  # by number
    chosen: Version | None  # what plays, or would if somebody of the entry were in the class
    because: Deed | None  # the hand-in or the choice that settled that
    questions: list[Question]  # on what plays
    timely: Version | None = None  # if any version is late: what would play without those

    @property
    def playing(self) -> Version | None:
        return self.chosen if self.entry.members else None

    def version_numbered(self, number: int) -> Version | None:
        return next((version for version in self.versions if version.number == number), None)

    def version_with(self, digest: str | None) -> Version | None:
        return next((version for version in self.versions if version.digest == digest), None)

    def attempt(self, hand_in: int) -> Attempt | None:
        return next((attempt for attempt in self.attempts if attempt.hand_in.id == hand_in), None)

    def is_shut_out(self, hand_in: HandIn) -> bool:
        return _is_shut_out(hand_in, self.allowance)

    def questions_on(self, graded: Version | None) -> list[Question]:
        """List all that holds back the mark for this version."""
        if graded and self.allowance.is_in_doubt(graded.arrival):
            return [*self.questions, Question("late_with_extension", graded.arrival, graded)]
        return self.questions


def work_of(entry: Entry, checks: Mapping[int, Sequence[Checked]], terms: Terms) -> Work:
    """Work out all that follows for an entry. `checks` go by their hand-ins' ids."""
    allowance = _allowance_of(entry, terms)
    teams_own, *brought = deeds_of(entry)
    attempts = {
        deed.id: attempt_of(deed, checks.get(deed.id, ()), terms)
        for deeds in (*reversed(brought), teams_own)
        for deed in deeds
        if isinstance(deed, HandIn)
    }
    course = _follow(teams_own, attempts, allowance)
    unchecked = course.unchecked
    for deeds in brought:
        if course.because is None:  # A guest's work plays only where the team has none.
            course = _follow(deeds, attempts, allowance)
            unchecked = course.unchecked + unchecked

    # What a guest brought along becomes a version only if it plays, or has been one here before.
    numbered = {fact.digest for fact in entry.numbered}
    own_ids = {deed.id for deed in teams_own}
    wanted = [
        attempt.digest
        for attempt in attempts.values()
        if attempt.state == "accepted" and (attempt.hand_in.id in own_ids or attempt.digest in numbered)
    ]
    wanted += [course.digest, course.undated and course.undated.digest]
    versions = _versions(entry, list(attempts.values()), wanted, allowance)
    chosen = versions.get(course.digest)

    if chosen:
        others = (attempt for attempt in attempts.values() if attempt.is_open and attempt not in unchecked)
        unchecked = [attempt for attempt in others if _may_redate(attempt, chosen, allowance)] + unchecked
    questions = [Question("unchecked", attempt.hand_in) for attempt in unchecked]
    if course.undated:
        questions.append(Question("undated", course.undated.hand_in, versions[course.undated.digest]))
    by_number = sorted(versions.values(), key=lambda version: version.number)
    timely = _last_timely([teams_own, *brought], attempts, allowance, versions)
    return Work(entry, allowance, list(attempts.values()), by_number, chosen, course.because, questions, timely)


def _last_timely(
    sources: list[list[Deed]], attempts: dict[int, Attempt], allowance: Allowance, versions: dict[str | None, Version]
) -> Version | None:
    """Follow the deeds again as if no late version had come."""
    late = {digest for digest, version in versions.items() if version.is_late}
    if not late:
        return None

    def is_timely(deed: Deed) -> bool:
        return (deed.digest if isinstance(deed, Chosen) else attempts[deed.id].digest) not in late

    for deeds in sources:
        course = _follow([deed for deed in deeds if is_timely(deed)], attempts, allowance)
        if course.because:
            return versions.get(course.digest)
    return None


def attempt_of(hand_in: HandIn, checks: Sequence[Checked], terms: Terms) -> Attempt:
    """Say how a hand-in stands. Once accepted, it stays so. A refusal holds only under the settings that gave it."""
    for check in checks:
        if check.outcome == "accepted":
            return Attempt(hand_in, check, "accepted", check.digest, check.program)
    unpacked = next((check for check in checks if check.digest), hand_in)
    for check in reversed(checks):
        if check.outcome == "refused" and check.settings in (None, terms.settings):
            return Attempt(hand_in, check, "refused", unpacked.digest, unpacked.program)
    if checks and checks[-1].outcome == "unchecked":
        return Attempt(hand_in, checks[-1], "unchecked", unpacked.digest, unpacked.program)
    return Attempt(hand_in, None, "waiting", unpacked.digest, unpacked.program)


def _allowance_of(entry: Entry, terms: Terms) -> Allowance:
    """A team shares its people's extensions and excuses while it lasts."""
    selves = [alias for stay in entry.present for alias in stay.person.selves]
    extensions = [
        read_time(alias.extension.deadline) for alias in selves if alias.extension and alias.extension.deadline
    ]
    excuses = [alias.excuse for alias in selves if alias.excuse]
    return Allowance(
        terms.deadline,
        extension=max(extensions, key=lambda deadline: deadline.end, default=None),
        excuse=max(excuses, key=lambda excuse: excuse.time, default=None),
        takes_late_work=terms.late_per_day > 0,
    )


@dataclass
class _Course:
    """How things stand after some of an entry's deeds."""

    unchecked: list[Attempt]  # those that could change what plays if they passed
    digest: str | None = None
    because: Deed | None = None
    undated: Attempt | None = None  # It may be newer than what plays, or older.

    def settle(self, deed: Deed, digest: str | None) -> None:
        self.digest = digest
        self.because = deed
        self.undated = None
        self.unchecked = []


def _follow(deeds: list[Deed], attempts: dict[int, Attempt], allowance: Allowance) -> _Course:
    """The last deed decides what plays, unless it is undated and may really have come before what plays."""
    course = _Course(unchecked=[])
    accepted = {attempt.digest for attempt in attempts.values() if attempt.state == "accepted"}
    dated: set[str | None] = set()  # the bytes that have come at a known time
    seen: set[str | None] = set()
    still_open: list[Attempt] = []
    own_attempts = [attempts[deed.id] for deed in deeds if isinstance(deed, HandIn)]
    for deed in deeds:
        if isinstance(deed, Chosen):
            if deed.digest is None or deed.digest in accepted:  # Otherwise the version has left with its author.
                course.settle(deed, deed.digest)
            continue
        attempt = attempts[deed.id]
        if attempt.state == "refused" or _is_shut_out(deed, allowance) or _is_an_old_copy(deed, own_attempts):
            continue
        if attempt.state == "accepted" and attempt.digest is None:  # An earlier release kept only its report.
            continue
        if attempt.is_open:
            still_open.append(attempt)
            if attempt.digest is None or attempt.digest != course.digest:
                course.unchecked.append(attempt)
            continue
        if _is_dated(deed):
            superseded = [one for one in still_open if one not in course.unchecked[-1:]]
            dated.add(attempt.digest)
            course.settle(deed, attempt.digest)
            if deed.source == "folder":  # These may yet show that it is an old copy.
                course.unchecked = [one for one in superseded if one.digest in (None, attempt.digest)]
        elif attempt.digest == course.digest or attempt.digest in dated:
            pass  # These bytes count from when they are known to have come.
        elif course.digest is None and attempt.digest in seen and not deed.sequence:
            pass  # An old download doesn't bring back a bot that was withdrawn.
        elif course.digest in dated or (attempt.digest in seen and not deed.sequence):
            course.undated = attempt
        else:
            course.settle(deed, attempt.digest)
            # Had these passed, they would have put this one in doubt.
            course.unchecked = [one for one in still_open if _is_dated(one.hand_in) or one.digest == attempt.digest]
        seen.add(attempt.digest)
    return course


def _is_dated(hand_in: HandIn) -> bool:
    """Whether its place among other work is known. What the organiser enters by hand counts as new."""
    return hand_in.source != "import" or hand_in.timing == "at"


def _is_an_old_copy(hand_in: HandIn, attempts: list[Attempt]) -> bool:
    """Whether bytes that were new when they were copied into the folder have turned out to have come before."""
    return hand_in.source == "folder" and any(
        other.digest == hand_in.digest
        and other.state == "accepted"
        and happened(other.hand_in) < hand_in.arrived
        and other.check is not None
        and other.check.id > hand_in.id
        for other in attempts
    )


def _may_redate(attempt: Attempt, version: Version, allowance: Allowance) -> bool:
    """Whether an upload that hasn't been unpacked would change a version's lateness, if it held the same bytes."""
    if attempt.digest is not None:
        return False
    arrival = _first_arrival([version.arrival, attempt.hand_in], allowance)
    return allowance.days_late(arrival) != version.days_late


def _is_shut_out(hand_in: HandIn, allowance: Allowance) -> bool:
    return hand_in.needs_extension and not allowance.takes_late_work and allowance.days_late(hand_in) > 0


def _versions(
    entry: Entry, attempts: list[Attempt], wanted: list[str | None], allowance: Allowance
) -> dict[str | None, Version]:
    """Give each of the `wanted` digests its version. One that has no number yet gets the next."""
    with_digest = defaultdict(list)
    for attempt in attempts:
        with_digest[attempt.digest].append(attempt)
    numbered = {fact.digest: fact for fact in entry.numbered}
    last_number = max((fact.number for fact in entry.numbered), default=0)
    versions: dict[str | None, Version] = {}
    for digest in wanted:
        if digest is None or digest in versions:
            continue
        fixed = numbered.get(digest)
        if not fixed:
            last_number += 1
        same_bytes = with_digest[digest]
        program = next(attempt.program for attempt in same_bytes if attempt.state == "accepted")
        arrival = _first_arrival([attempt.hand_in for attempt in same_bytes], allowance)
        number, content_hash = (fixed.number, fixed.hash) if fixed else (last_number, None)
        versions[digest] = Version(number, digest, content_hash, program, arrival, allowance.days_late(arrival))
    return versions


def _first_arrival(hand_ins: list[HandIn], allowance: Allowance) -> HandIn:
    """The same bytes count from their earliest arrival. A later one may show that one with no time was not late."""
    if len(hand_ins) == 1:
        return hand_ins[0]
    earliest = min(hand_ins, key=lambda hand_in: (happened(hand_in), hand_in.id))
    if allowance.days_late(earliest):
        vouched_for = (hand_in for hand_in in hand_ins if hand_in.timing in ("at", "on_time"))
        return next((hand_in for hand_in in vouched_for if not allowance.days_late(hand_in)), earliest)
    return earliest
