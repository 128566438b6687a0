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
    fact: int  # its id


def log_of(ledger: Ledger, terms: Terms, people: list[Person] | None = None) -> list[LogEvent]:
    """List every hand-in and decision, or those that bear on these people, the oldest first."""
    teller = _Teller(ledger, terms)
    hand_ins = None if people is None else _hand_ins_bearing_on(people, ledger, terms)
    events = []
    told: tuple[list[Person], str] | None
    for fact in ledger.facts:
        if isinstance(fact, HandIn):
            if hand_ins is not None and fact.id not in hand_ins:
                continue
            fact = ledger.hand_ins[fact.id]  # It may have been dated since.
            told = teller.hand_in(fact)
        elif isinstance(fact, facts.JobOrdered) and people is not None:
            continue  # A student's feedback mustn't tell of an audit or a backup.
        elif isinstance(fact, Decision):
            told = teller.decision(fact)
        else:
            continue
        if told and (people is None or isinstance(fact, HandIn) or teller.bears_on(fact, told[0], people)):
            events.append(teller.event(fact, *told))
    return sorted(events, key=lambda event: (event.time, event.fact))


def maker_of(decision: Decision, ledger: Ledger) -> str:
    return _name_of_maker(decision.by, ledger)


def setting_in_words(change: facts.SettingChange) -> str:
    return f"{change.label}: from {change.old or 'none'} to {change.new or 'none'}."


def arrival_in_words(work: Work, hand_in: HandIn) -> str:
    """Say how late a hand-in is, and on whose word."""
    days = work.allowance.days_late(hand_in)
    if days:
        return f"{plural(days, 'day')} late" if hand_in.timing == "at" else "late, by an unknown time"
    if work.allowance._replace(excuse=None).days_late(hand_in):
        return "late, and excused"
    return "on time" if hand_in.timing in ("at", "on_time") else "of unknown time, and not counted as late"


def _hand_ins_bearing_on(people: list[Person], ledger: Ledger, terms: Terms) -> set[int]:
    """Give the ids of what they have sent, and of what their teams have."""
    sent = {hand_in.id for person in people for alias in person.selves for hand_in in alias.hand_ins}
    works = [ledger.work(person.entry, terms) for person in people]
    return sent | {attempt.hand_in.id for work in works for attempt in work.attempts}


class _Teller:
    """It is told each fact in turn, so that it knows what a bot was called at the time."""

    def __init__(self, ledger: Ledger, terms: Terms) -> None:
        self._ledger = ledger
        self._terms = terms
        self._bots_names: dict[int, str] = {}
        self._described: set[int] = set()
        self._entries: dict[int, int] = {}  # by person
        self._confirmed_as: dict[int, tuple[int, ...]] = {}  # by claim

    def event(self, fact: HandIn | Decision, people: list[Person], text: str) -> LogEvent:
        who = listing([_name_of(person) for person in people]) or "the class"
        if isinstance(fact, HandIn):
            by = _name_of(people[0]) if fact.source == "site" else _name_of_maker(fact.entered_by, self._ledger)
            return LogEvent(happened(fact), by, "hand_in", who, text, fact.id)
        by = maker_of(fact, self._ledger)
        if fact.reason:
            text = f"{text} Reason: {fact.reason}"
        return LogEvent(fact.time, by, fact.command, who, text, fact.id)

    def bears_on(self, fact: Decision, subjects: list[Person], people: list[Person]) -> bool:
        if isinstance(fact, facts.LinkSet):
            return False
        if not subjects or set(subjects) & set(people):
            return True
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
            case facts.SettingsChanged():
                return [], " ".join(map(setting_in_words, fact.changes)) or "The settings were accepted as they were."
            case facts.JobOrdered():
                return [], f"The {fact.kind} was {'stopped' if fact.is_undone else 'started'}."
            case facts.FeedbackTakenBack():
                return [], "The released feedback was taken back."
            case facts.LinkSet():
                return [], "A new link was made for the class." if fact.code else "The class's link was closed."
            case facts.Tied() if self._ledger.everyone[fact.person].came_by_link:
                return self._confirmation(fact)
            case facts.AboutAPerson():
                text = next(self._about_a_person(fact), None)
                return (self._owners(fact.person), text) if text else None
        return None

    def _confirmation(self, fact: facts.Tied) -> tuple[list[Person], str]:
        """It stays in the student's log after an undo."""
        students = self._owners(*(fact.people or self._confirmed_as.get(fact.person, (fact.person,))))
        self._confirmed_as[fact.person] = fact.people
        self._entries.pop(fact.person, None)
        claim = f"The claim that came with the bot {self._ledger.everyone[fact.person].entry.first_name}"
        if fact.people:
            return students, f"{claim} was confirmed as theirs."
        return students, f"{claim} was parted from them, with its work."

    def _about_a_person(self, fact: facts.AboutAPerson) -> Iterator[str]:
        person = self._ledger.everyone[fact.person]
        match fact:
            case facts.Described() if person.is_staff:
                yield f"Joined the staff as {'a teacher' if person.role == 'teacher' else 'an assistant'}."
            case facts.Dropped() if person.is_staff:
                yield "Taken off the staff."
            case facts.Described() if person.came_by_link:
                yield f"Joined through the class's link, as {person}."
            case facts.Delivered() if person.came_by_link and fact.command == "join":
                return
            case facts.Dropped() if person.role == "claim":
                yield "Their claim is no longer rejected." if fact.is_undone else "Their claim was rejected."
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


def _name_of_maker(maker: facts.Maker, ledger: Ledger) -> str:
    return maker if isinstance(maker, str) else _name_of(ledger.owners_of(maker)[0])


def _name_of(person: Person) -> str:
    if person.is_erased:
        return "somebody who was erased"
    return f"{person}, unconfirmed" if person.is_unconfirmed else str(person)
