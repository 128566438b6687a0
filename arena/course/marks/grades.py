"""A grade for everyone in the class: a pure function of the ledger, the tournament file and the results."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from arena.config.marking import Scheme
from arena.contests.remedies import AddWorkToFinal, FinishTheFinal
from arena.course.marks.class_roll import Row
from arena.course.marks.marks import Mark, work_out_mark
from arena.course.marks.results import Result
from arena.course.marks.verdicts import Beats
from arena.course.people.claims import questions_from_claims
from arena.course.people.unclear_work import questions_from_imports
from arena.course.questions import in_words
from arena.course.remedies import UseVersion
from arena.events import Notice
from arena.intake.bots import name_key
from arena.register.ledger.facts import Chosen, Overridden
from arena.register.ledger.lateness import happened
from arena.register.ledger.ledger import Ledger
from arena.register.ledger.people import Person
from arena.register.ledger.work import Attempt, Terms, Version, Work

Status = Literal["rated", "unrated", "refused", "missing"]


class PassedOver(NamedTuple):
    """Of a late version and the last timely one, that which earned less."""

    version: Version
    mark: Mark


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
    passed_over: PassedOver | None = None
    timely_to_play: Version | None = None  # The graded version is late, and this one has no result to set beside it.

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
    def override(self) -> Overridden | None:
        return self.person.own_mark if self.person else None

    @property
    def mark(self) -> float | None:
        """The teacher's own mark comes first. Arena never guesses: while there is a question, it gives none."""
        if self.override:
            return self.override.mark
        return self.computed.points if self.computed and not self.questions else None

    @property
    def has_newer_work(self) -> bool:
        """Whether the version that plays now has no result."""
        playing = self.work.playing if self.work else None
        with_results = [self.version, self.passed_over.version if self.passed_over else None]
        return playing is not None and (self.result is None or playing not in with_results)


class Marking(NamedTuple):
    """All that marks are worked out from, besides the ledger."""

    terms: Terms
    scheme: Scheme | None
    baselines: Mapping[str, float | None]
    results: Mapping[str, Result]  # each bot's latest, by the `name_key` of its key
    other_results: Sequence[Result] = ()  # of its other versions that have played in the same final


class Grader:
    def __init__(self, ledger: Ledger, marking: Marking) -> None:
        self._ledger = ledger
        self._marking = marking
        self._from_claims = questions_from_claims(ledger, marking.terms)
        self._from_imports = questions_from_imports(ledger, marking.terms)
        self._digests = {
            (name_key(fact.key), fact.hash): fact.digest
            for entry in ledger.all_entries.values()
            for fact in entry.numbered
        }
        results = [*marking.other_results, *marking.results.values()]
        self._by_entry = {(name_key(result.bot.key), self._digest_of(result)): result for result in results}
        self._in_a_final = {self._digest_of(result): result for result in results if result.fixed_at}

    def grade(self, row: Row) -> Grade:
        work = self._ledger.work(row.person.entry, self._marking.terms) if row.person else None
        is_listed = row.listed is not None and not row.listed.is_house
        version = result = passed_over = timely_to_play = None
        if row.listed and is_listed:
            result = self._marking.results.get(name_key(row.listed.key))
        elif work and work.playing:
            version, result = self._graded(work, work.playing)
        questions = self._questions(work, version, result) if work else []
        if work:
            questions += self._from_claims.get(work.entry, [])
            questions += self._from_imports.get(work.entry, [])

        if work and work.timely and version and version.is_late and result and result.row.rated:
            timely_result = self._result_of(work, work.timely)
            if timely_result:
                version, result, passed_over = self._better(version, result, work.timely, timely_result)
            elif result.fixed_at and result.bot.name not in self._marking.baselines:
                timely_to_play = work.timely
                questions += self._ask_for_the_timely_version(work, work.timely, result)

        not_entered = _last_if_not_entered(work) if work else None
        status: Status
        if result and result.row.rated:
            status = "rated"
        elif version or questions or is_listed:
            status = "unrated"
        else:
            status = "refused" if not_entered and not not_entered.is_open else "missing"
        days_late = version.days_late if version else 0
        if work and not_entered and not version and status != "missing":
            days_late = work.allowance.days_late(not_entered.hand_in)

        unplayed = Beats(verdict="undecided" if status == "unrated" else "no")
        return Grade(
            person=row.person,
            bot=row.bot,
            status=status,
            work=work,
            version=version,
            result=result,
            days_late=days_late,
            not_entered=not_entered,
            beats=result.beats if result else dict.fromkeys(self._marking.baselines, unplayed),
            computed=None if status == "unrated" else self._mark(result, days_late),
            questions=questions,
            passed_over=passed_over,
            timely_to_play=timely_to_play,
        )

    def _mark(self, result: Result | None, days_late: int) -> Mark | None:
        scheme = self._marking.scheme
        return work_out_mark(scheme, self._marking.baselines, result, days_late) if scheme else None

    def _digest_of(self, result: Result) -> str | None:
        return self._digests.get((name_key(result.bot.key), result.bot.hash))

    def _graded(self, work: Work, playing: Version) -> tuple[Version, Result | None]:
        """Find the version that plays, or else the last that a final has played, with its result."""
        result = self._result_of(work, playing)
        if result:
            return playing, result
        latest = self._marking.results.get(name_key(work.entry.key or ""))
        in_the_final = work.version_with(self._digest_of(latest)) if latest and latest.fixed_at else None
        if in_the_final:
            return in_the_final, latest
        for version in reversed(work.versions):
            result = self._result_of(work, version)
            if result and result.fixed_at:
                return version, result
        return playing, None

    def _result_of(self, work: Work, version: Version) -> Result | None:
        """A result follows the work out of the entry in which it played. It doesn't reach a copy that came later."""
        own = self._by_entry.get((name_key(work.entry.key or ""), version.digest))
        if own:
            return own
        elsewhere = self._in_a_final.get(version.digest)
        if elsewhere and elsewhere.fixed_at and version.arrival.time.replace(microsecond=0) <= elsewhere.fixed_at:
            return elsewhere
        return None

    def _better(
        self, late: Version, late_result: Result, timely: Version, timely_result: Result
    ) -> tuple[Version, Result, PassedOver | None]:
        """Late work never costs what timely work had earned."""
        late_mark = self._mark(late_result, late.days_late)
        timely_mark = self._mark(timely_result, 0)
        if late_mark is None or timely_mark is None or not timely_result.row.rated:
            return late, late_result, None
        if late_mark.points > timely_mark.points:
            return late, late_result, PassedOver(timely, timely_mark)
        return timely, timely_result, PassedOver(late, late_mark)

    def _ask_for_the_timely_version(self, work: Work, timely: Version, late_result: Result) -> list[Notice]:
        if late_result.part and not late_result.part.plays_timely_versions:
            return []
        sentence = (
            f"The final has played a late version of {work.entry.name}, but not version {timely.number}, "
            "which was on time and may earn more."
        )
        return [Notice(sentence, (FinishTheFinal(),))]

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


def _last_if_not_entered(work: Work) -> Attempt | None:
    if not work.attempts:
        return None
    last = work.attempts[-1]
    is_entered = last.state == "accepted" and not work.is_shut_out(last.hand_in)
    return None if is_entered else last
