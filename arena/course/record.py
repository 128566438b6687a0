"""Tells the ledger's hand-ins and decisions in words, as the log and a student's feedback show them."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from arena.register.ledger import facts
from arena.register.ledger.facts import Decision, HandIn
from arena.register.ledger.lateness import happened
from arena.register.ledger.ledger import Ledger
from arena.register.ledger.people import Entry, Person
from arena.register.ledger.work import Terms, Work
from arena.text import listing, plural

WAYS = {"site": "on the site", "hand": "by hand", "import": "in a download", "folder": "as a copy into the folder"}
_STATES = {"waiting": "It waits for its check", "unchecked": "It couldn't be checked", "refused": "It was refused"}


class LogEvent(NamedTuple):
    time: datetime
    by: str
    kind: str  # "hand_in", or the name of the operation
    who: str
    text: str


def log_of(ledger: Ledger, terms: Terms, people: list[Person] | None = None) -> list[LogEvent]:
    """List every hand-in and decision, or those that bear on these people, the oldest first."""
    teller = _Teller(ledger, terms)
    events = []
    told: tuple[list[Person], str] | None
    for fact in ledger.facts:
        if isinstance(fact, HandIn):
            fact = ledger.hand_ins[fact.id]  # It may have been dated since.
            told = teller.hand_in(fact)
        elif isinstance(fact, Decision):
            told = teller.decision(fact)
        else:
            continue
        if told and (people is None or teller.bears_on(fact, told[0], people)):
            events.append((fact.id, teller.event(fact, *told)))
    return [event for _, event in sorted(events, key=lambda pair: (pair[1].time, pair[0]))]


def maker_of(decision: Decision, ledger: Ledger) -> str:
    return decision.by if isinstance(decision.by, str) else _name_of(ledger.owners_of(decision.by)[0])


def arrival_in_words(work: Work, hand_in: HandIn) -> str:
    """Say how late a hand-in is, and on whose word."""
    days = work.allowance.days_late(hand_in)
    if days:
        return f"{plural(days, 'day')} late" if hand_in.timing == "at" else "late, by an unknown time"
    if work.allowance._replace(excuse=None).days_late(hand_in):
        return "late, and excused"
    return "on time" if hand_in.timing in ("at", "on_time") else "of unknown time, and not counted as late"


class _Teller:
    """It is told each fact in turn, so that it knows what a bot was called at the time."""

    def __init__(self, ledger: Ledger, terms: Terms) -> None:
        self._ledger = ledger
        self._terms = terms
        self._bots_names: dict[int, str] = {}
        self._described: set[int] = set()
        self._entries: dict[int, int] = {}  # by person

    def event(self, fact: HandIn | Decision, people: list[Person], text: str) -> LogEvent:
        who = listing([_name_of(person) for person in people]) or "the class"
        if isinstance(fact, HandIn):
            by = _name_of(people[0]) if fact.source == "site" else "organiser"
            return LogEvent(happened(fact), by, "hand_in", who, text)
        by = maker_of(fact, self._ledger)
        return LogEvent(fact.time, by, fact.command, who, f"{text} Reason: {fact.reason}" if fact.reason else text)

    def bears_on(self, fact: HandIn | Decision, subjects: list[Person], people: list[Person]) -> bool:
        if not subjects or set(subjects) & set(people):
            return True
        if isinstance(fact, HandIn):
            return any(self._work(person.entry).attempt(fact.id) for person in people)
        is_shared = isinstance(fact, facts.Extended | facts.Excused | facts.Chosen | facts.Placed | facts.Renamed)
        mates = {stay.person for person in people for stay in person.entry.stays}
        return is_shared and not mates.isdisjoint(subjects)

    def hand_in(self, hand_in: HandIn) -> tuple[list[Person], str]:
        work = self._work(self._ledger.entry_of(hand_in))
        attempt = work.attempt(hand_in.id)
        assert attempt
        version = work.version_with(attempt.digest) if attempt.state == "accepted" else None
        if version:
            outcome = f"It is version {version.number} of {work.entry.name}"
            outcome += ", which plays" if version == work.playing else ""
        else:
            outcome = _STATES.get(attempt.state, "It passed, and gives way to the team's work")
        arrival = arrival_in_words(work, hand_in)
        return self._owners(*hand_in.senders), f"Hand-in {hand_in.id}, {WAYS[hand_in.source]}, {arrival}. {outcome}."

    def decision(self, fact: Decision) -> tuple[list[Person], str] | None:
        """Returns None for a fact that is only a part of a decision which another one tells."""
        match fact:
            case facts.Opened():
                self._bots_names[fact.id] = fact.name
            case facts.Renamed():
                old_name = self._bots_names[fact.entry]
                self._bots_names[fact.entry] = fact.name
                people = [person for person, entry in self._entries.items() if entry == fact.entry]
                return self._owners(*people), f"The bot {old_name} was renamed {fact.name}."
            case facts.Chosen():
                return self._owners(*fact.people), self._choice(fact)
            case facts.Commented():
                readers = self._owners(fact.person) if fact.person else []
                return readers, f"Comment: {fact.text}" if fact.text else "The comment was removed."
            case facts.FeedbackFiled(person=int(reader)):
                return self._owners(reader), "Their feedback was written to a file."
            case facts.Dated():
                senders = self._owners(*self._ledger.hand_ins[fact.hand_in].senders)
                clock = f"{fact.clock:%Y-%m-%d %H:%M}"
                return senders, f"Moodle's worksheet says that hand-in {fact.hand_in} came at {clock}."
            case facts.FeedbackTakenBack():
                return [], "The released feedback was taken back."
            case facts.AboutAPerson():
                text = next(self._about_a_person(fact), None)
                return (self._owners(fact.person), text) if text else None
        return None

    def _about_a_person(self, fact: facts.AboutAPerson) -> Iterator[str]:
        person = self._ledger.everyone[fact.person]
        match fact:
            case facts.Described():
                is_correction = fact.person in self._described
                self._described.add(fact.person)
                details = ", ".join([fact.name, *fact.ids, *filter(None, [fact.email])])
                if is_correction and person.role != "sender":
                    yield f"Their details are now {details}."
            case facts.Placed():
                was_in = self._entries.get(fact.person)
                self._entries[fact.person] = fact.entry
                bot = self._bots_names[fact.entry]
                if was_in is None:
                    yield f"Added, with the bot {bot}."
                elif was_in != fact.entry:
                    yield f"Moved from the bot {self._bots_names[was_in]} to {bot}."
            case facts.Tied() if fact.people:
                self._entries.pop(fact.person, None)
                if person.name:
                    yield f"What came under the name {person.name} is theirs."
            case facts.Tied():
                yield "Parted from the student whom they were taken for."
            case facts.Extended():
                yield f"Their deadline is {fact.deadline}." if fact.deadline else "Their extension was taken back."
            case facts.Excused():
                yield "No longer excused." if fact.is_undone else "All that they had handed in counts as on time."
            case facts.Dropped():
                yield "Brought back into the class." if fact.is_undone else "Dropped from the class."
            case facts.Overridden():
                yield "The teacher's mark was taken back." if fact.mark is None else f"Marked {fact.mark:g}."
            case facts.Delivered():
                yield "Given a new token."
            case facts.VersionNamed():
                yield f"A version was named {fact.name}." if fact.name else "A version's name was removed."
            case facts.MarkExported(cell=None):
                yield "A gradebook was filled, and their cell was left as it was."
            case facts.MarkExported():
                yield f"Their mark was written into a gradebook, as {fact.cell:g}."
            case facts.FeedbackReleased():
                yield "Their feedback was released."
            case facts.Erased() if person.stays:
                yield "Erased."

    def _choice(self, fact: facts.Chosen) -> str:
        if fact.digest is None:
            return "The bot was withdrawn."
        version = self._work(self._owners(*fact.people)[0].entry).version_with(fact.digest)
        return f"Version {version.number} was chosen to play." if version else "A version was chosen to play."

    def _owners(self, *senders: int) -> list[Person]:
        return list(dict.fromkeys(owner for sender in senders for owner in self._ledger.owners_of(sender)))

    def _work(self, entry: Entry) -> Work:
        return self._ledger.work(entry, self._terms)


def _name_of(person: Person) -> str:
    return "somebody who was erased" if person.is_erased else str(person)
