"""A grade for everyone in the class: a pure function of the ledger, the tournament file and the results."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from arena.config.marking import Scheme
from arena.contests.remedies import AddWorkToFinal
from arena.course.marks.class_roll import Row
from arena.course.marks.marks import Mark, work_out_mark
from arena.course.marks.results import Result
from arena.course.marks.verdicts import Beats
from arena.course.questions import in_words
from arena.course.remedies import UseVersion
from arena.events import Notice
from arena.intake.bots import name_key
from arena.register.ledger.facts import Chosen
from arena.register.ledger.lateness import happened
from arena.register.ledger.ledger import Ledger
from arena.register.ledger.people import Person
from arena.register.ledger.work import Attempt, Terms, Version, Work

Status = Literal["rated", "unrated", "refused", "missing"]


@dataclass(frozen=True)
class Grade:
    person: Person | None  # None for a bot that the tournament file lists
    bot: str
    status: Status
    work: Work | None
    version: Version | None  # the one that is graded
    result: Result | None
    days_late: int
    not_entered: Attempt | None  # the last thing that they handed in, if that didn't pass
    beats: dict[str, Beats]
    computed: Mark | None  # None without a scheme, and for work that is unrated
    questions: list[Notice]

    @property
    def name(self) -> str:
        return self.person.name if self.person else self.bot

    @property
    def id(self) -> str | None:
        return self.person.shown_id if self.person else None

    @property
    def late(self) -> bool:
        return self.days_late > 0

    @property
    def mark(self) -> float | None:
        """Arena never guesses: while there is a question, there is no mark."""
        return self.computed.points if self.computed and not self.questions else None

    @property
    def has_newer_work(self) -> bool:
        """Whether another version plays now than the one that has this result."""
        playing = self.work.playing if self.work else None
        return playing is not None and (self.result is None or self.version != playing)


class Marking(NamedTuple):
    """All that marks are worked out from, besides the ledger."""

    terms: Terms
    scheme: Scheme | None
    baselines: Mapping[str, float | None]
    results: Mapping[str, Result]  # by the `name_key` of each bot's key


class Grader:
    def __init__(self, ledger: Ledger, marking: Marking) -> None:
        self._ledger = ledger
        self._marking = marking
        digests = {
            (name_key(fact.key), fact.hash): fact.digest
            for entry in ledger.all_entries.values()
            for fact in entry.numbered
        }
        self._digests = {key: digests.get((key, result.bot.hash)) for key, result in marking.results.items()}
        self._in_a_final = {
            self._digests[key]: result for key, result in marking.results.items() if result.fixed_at is not None
        }

    def grade(self, row: Row) -> Grade:
        work = self._ledger.work(row.person.entry, self._marking.terms) if row.person else None
        version = result = None
        if row.listed and not row.listed.is_house:
            result = self._marking.results.get(name_key(row.listed.key))
        elif work and work.playing:
            version, result = self._graded(work, work.playing)
        last = work.attempts[-1] if work and work.attempts else None
        is_entered = last is None or (last.state == "accepted" and not (work and work.is_shut_out(last.hand_in)))
        not_entered = None if is_entered else last
        questions = self._questions(work, version, result) if work else []

        status: Status
        if result and result.row.rated:
            status = "rated"
        elif version or questions or (row.listed and not row.listed.is_house):
            status = "unrated"
        else:
            status = "refused" if not_entered and not not_entered.is_open else "missing"
        days_late = version.days_late if version else 0
        if work and not_entered and not version and status != "missing":
            days_late = work.allowance.days_late(not_entered.hand_in)

        scheme, baselines = self._marking.scheme, self._marking.baselines
        unplayed = Beats(verdict="undecided" if status == "unrated" else "no")
        beats = result.beats if result else dict.fromkeys(baselines, unplayed)
        computed = work_out_mark(scheme, baselines, result, days_late) if scheme and status != "unrated" else None
        return Grade(
            row.person, row.bot, status, work, version, result, days_late, not_entered, beats, computed, questions
        )

    def _graded(self, work: Work, playing: Version) -> tuple[Version, Result | None]:
        """Find the version that has a result. A result follows the work, also out of the entry in which it played."""
        key = name_key(work.entry.key or "")
        own_result = self._marking.results.get(key)
        own_version = work.version_with(self._digests[key]) if own_result else None
        if own_version == playing:
            return playing, own_result
        in_another_entry = self._played_elsewhere(playing)
        if in_another_entry:
            return playing, in_another_entry
        if own_version and own_result and own_result.fixed_at:
            return own_version, own_result
        for version in reversed(work.versions):
            in_another_entry = self._played_elsewhere(version)
            if in_another_entry:
                return version, in_another_entry
        return playing, None

    def _played_elsewhere(self, version: Version) -> Result | None:
        """Bytes that came only after a final took them from somebody else have not played in it."""
        result = self._in_a_final.get(version.digest)
        if result and result.fixed_at and version.arrival.time.replace(microsecond=0) <= result.fixed_at:
            return result
        return None

    def _questions(self, work: Work, version: Version | None, result: Result | None) -> list[Notice]:
        fixed_at = result.fixed_at if result else None
        questions = [
            in_words(work, question)
            for question in work.questions_on(version)
            # What came after a final began can't change its mark by passing a check.
            if question.kind != "unchecked" or not fixed_at or happened(question.hand_in) < fixed_at
        ]
        playing = work.playing
        if not (fixed_at and version and playing and work.because) or playing == version:
            return questions
        # Work that came after the final is simply not in it. Anything else says that it played the wrong version.
        if isinstance(work.because, Chosen) or happened(work.because) < fixed_at:
            name = work.entry.name
            sentence = f"The final played version {version.number} of {name}, but version {playing.number} counts."
            questions.append(Notice(sentence, (AddWorkToFinal(name), UseVersion(name, version.number))))
        return questions
