"""Reads who is in a league, and the record of how that came about. Neither waits for a write lock."""

from typing import NamedTuple

from arena.course.people.claims import notes_on_claims
from arena.course.people.finding import NobodyFits, Who, find
from arena.course.questions import in_words
from arena.course.record import LogEvent, log_of
from arena.events import Notice
from arena.intake.bots import name_key
from arena.league import OpenLeague
from arena.register.ledger.people import Person
from arena.register.ledger.work import Work
from arena.register.opening import has_register
from arena.text import listing


class Entrant(NamedTuple):
    person: Person
    work: Work


class Entrants(NamedTuple):
    rows: list[Entrant]  # in the order of the class
    warnings: list[Notice]  # what holds a mark back, or may not be as the teacher meant


def list_entrants(league: OpenLeague) -> Entrants:
    """Say who is in, with what, and since when."""
    warnings = [Notice(str(problem)) for problem in league.look_in_the_folder()]
    ledger = league.ledger()
    rows = [Entrant(person, ledger.work(person.entry, league.terms)) for person in ledger.people()]
    works = [ledger.work(entry, league.terms) for entry in ledger.entries() if entry.members]
    warnings += [in_words(work, question) for work in works for question in work.questions_on(work.playing)]
    warnings += notes_on_claims(ledger, league.terms)
    outrun = [work.entry.name for work in works if _has_a_needless_extension(work)]
    if outrun:
        sentence = f"These have a deadline of their own that is before the league's, which counts: {listing(outrun)}."
        warnings.append(Notice(sentence))
    return Entrants(rows, warnings + league.notes_on_the_folder())


def read_log(league: OpenLeague, who: Who | None = None) -> list[LogEvent]:
    """List every hand-in and decision, or those that bear on somebody, the oldest first."""
    league.look_in_the_folder()
    ledger = league.ledger()
    return log_of(ledger, league.terms, None if who is None else find(ledger, who).people)


def bot_meant(league: OpenLeague, who: str) -> str:
    """Give the name of a person's bot. Any other text is given back, since it may be a bot's own name."""
    if not has_register(league.paths):
        return who
    ledger = league.ledger()
    if name_key(who) in league.labels().keys or ledger.entry_named(who):
        return who
    try:
        return find(ledger, who).entry.name
    except NobodyFits:
        return who


def _has_a_needless_extension(work: Work) -> bool:
    extension = work.allowance.extension
    deadline = work.allowance.league_deadline
    return extension is not None and deadline is not None and extension.end < deadline.end
