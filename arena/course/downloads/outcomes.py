"""Says what became of each submission of a download."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from arena.course.downloads.enrolment import Unmatched
from arena.course.downloads.recording import RecordedDownload, RecordedSubmission
from arena.course.people.sender import Sender, Site
from arena.course.people.sync import notes_on_personal_names
from arena.course.questions import in_words
from arena.course.remedies import UseVersion
from arena.events import Notice
from arena.league import OpenLeague
from arena.register.attachments import report_of
from arena.register.ledger.people import Person
from arena.register.ledger.work import Attempt, Version, Work
from arena.text import listing, plural

Result = Literal["joined", "replaced", "unchanged", "kept", "withdrawn", "refused", "unchecked"]
_WITHDRAWN = "The organiser withdrew this bot, and it hasn't changed since."
_DROPPED = "The organiser has dropped this student from the class."
_NOT_CHECKED_YET = "It has not been checked yet."
_COUNTED_AS = {
    "joined": "joined",
    "replaced": "replaced an earlier version",
    "unchanged": "unchanged",
    "kept": "kept without playing",
    "withdrawn": "withdrawn earlier",
    "refused": "refused",
    "unchecked": "not checked",
}
_SITES = {
    "canvas": "Canvas",
    "moodle": "Moodle",
    "blackboard": "Blackboard",
    "brightspace": "Brightspace",
    "gradescope": "Gradescope",
    "github": "GitHub Classroom",
}


class Imported(NamedTuple):
    sender: Sender
    person: Person
    work: Work  # as it is afterwards
    version: Version | None
    result: Result
    late: bool
    reason: str | None = None  # for the entrant, if it doesn't play
    problem: str | None = None  # what the organiser must put right, if it is unchecked

    @property
    def accepted(self) -> bool:
        return self.result in ("joined", "replaced", "unchanged", "kept")


@dataclass
class ImportReport:
    site: Site
    outcomes: list[Imported]
    unmatched: list[Unmatched]
    missing: list[Person]  # students whose entry has had nothing handed in, by any way
    notes: list[Notice]  # on how the download was read
    warnings: list[Notice]  # on what the organiser should see to

    def how_it_was_read(self) -> str:
        source = f"a download from {_SITES[self.site]}" if self.site else "one file or folder for each entrant"
        return f"This was read as {source}."

    def in_sum(self) -> str:
        counts = Counter[str](outcome.result for outcome in self.outcomes)
        totals = [f"{counts[result]:,} {words}" for result, words in _COUNTED_AS.items() if counts[result]]
        return f"{plural(len(self.outcomes), 'submission')}: {listing(totals)}."


def report_on_import(league: OpenLeague, recorded: RecordedDownload, problems: dict[int, str]) -> ImportReport:
    """`problems` say, by a hand-in's id, what kept it from being checked."""
    ledger = league.ledger()
    outcomes = [_outcome(league, recorded, submission, problems) for submission in recorded.submissions]
    students = [person for person in ledger.people() if person.listed and not person.is_dropped]
    missing = [person for person in students if not ledger.work(person.entry, league.terms).attempts]
    works = list({outcome.work.entry: outcome.work for outcome in outcomes}.values())
    warnings = [in_words(work, question) for work in works for question in work.questions if question.kind == "undated"]
    warnings += _teams_that_differ(outcomes)
    warnings += notes_on_personal_names([work.entry for work in works if work.playing], "entrant")
    return ImportReport(recorded.site, outcomes, recorded.unmatched, missing, recorded.notes, warnings)


def _outcome(
    league: OpenLeague, recorded: RecordedDownload, submission: RecordedSubmission, problems: dict[int, str]
) -> Imported:
    person = league.ledger().owners_of(submission.person)[0]
    work = league.work(person.entry)
    played_before = recorded.played_before.get(person.id)
    playing = work.playing.digest if work.playing else None
    attempts = [attempt for attempt in work.attempts if attempt.hand_in.id in submission.hand_ins]
    latest = next(attempt for attempt in attempts if attempt.hand_in.id == submission.latest)
    # An earlier attempt that has just begun to play says more than a later one that was refused.
    attempt = latest
    if latest.state == "refused" and playing and playing != played_before:
        attempt = next((earlier for earlier in attempts if earlier.digest == playing), latest)
    version = work.version_with(attempt.digest) if attempt.state == "accepted" else None
    is_late = version.is_late if version else work.allowance.days_late(attempt.hand_in) > 0

    def outcome(result: Result, reason: str | None = None) -> Imported:
        problem = problems.get(attempt.hand_in.id) if result == "unchecked" else None
        return Imported(submission.sender, person, work, version, result, is_late, reason, problem)

    if not work.entry.members:
        return outcome("withdrawn", _DROPPED)
    if attempt.state != "accepted":
        return outcome("unchecked" if attempt.is_open else "refused", _reason(league, attempt))
    if playing is None:
        return outcome("withdrawn", _WITHDRAWN)
    if attempt.digest == playing != played_before:
        refusal = None if attempt is latest else f"A later attempt was refused. {_reason(league, latest)}"
        return outcome("replaced" if played_before else "joined", refusal)
    if attempt.digest == playing or attempt.hand_in.id in recorded.accepted_before:
        return outcome("unchanged")
    return outcome("kept", "It passed, and is kept. Another version plays.")


def _reason(league: OpenLeague, attempt: Attempt) -> str:
    if attempt.check is None:
        return _NOT_CHECKED_YET
    report = report_of(league.register, attempt.check)
    return report.details or report.message


def _teams_that_differ(outcomes: list[Imported]) -> Iterator[Notice]:
    teams = defaultdict(list)
    for outcome in outcomes:
        if outcome.version:
            teams[outcome.work.entry].append(outcome)
    for entry, team in teams.items():
        authors = {outcome.version.number: outcome.person for outcome in team if outcome.version}
        playing = team[0].work.playing
        if len(authors) > 1 and playing:
            which = listing([f"version {number} is from {person}" for number, person in sorted(authors.items())])
            sentence = f"The team of {entry.name} handed in different bots: {which}. Version {playing.number} plays."
            others = [number for number in sorted(authors) if number != playing.number]
            yield Notice(sentence, tuple(UseVersion(entry.name, number) for number in others))
