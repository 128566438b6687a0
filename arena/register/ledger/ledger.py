"""Reads the facts in order, and arranges them by person and by entry."""

from collections import defaultdict
from collections.abc import Iterable

from msgspec.structs import replace

from arena.intake.bots import name_key
from arena.register.ledger import facts
from arena.register.ledger.facts import AboutAPerson, Checked, Commented, Fact, HandIn, ListedBot
from arena.register.ledger.people import Entry, Person, Stay
from arena.register.ledger.work import Terms, Work, work_of


class Ledger:
    """Once it is built, threads may share it. Only a `Change` adds to one, and that has its own."""

    def __init__(self, known: Iterable[Fact] = ()) -> None:
        self.facts: list[Fact] = []
        self.everyone: dict[int, Person] = {}  # with senders, staff and those who were erased
        self.all_entries: dict[int, Entry] = {}  # with those that nobody is in now
        self.hand_ins: dict[int, HandIn] = {}
        self.checks: dict[int, list[Checked]] = defaultdict(list)  # by hand-in
        self.dates: dict[int, facts.Dated] = {}  # by hand-in
        self.listed_bots: tuple[ListedBot, ...] = ()
        self.class_order: tuple[int, ...] = ()
        self.class_comment: Commented | None = None
        self.has_class_list = False
        self.link_code: str | None = None  # None while the class has no open link
        self._token_owners: dict[str, Person] = {}
        self._entries_by_name: dict[str, list[Entry]] = defaultdict(list)
        self._work: dict[tuple[int, Terms], Work] = {}
        for fact in known:
            self.add(fact)

    def add(self, fact: Fact) -> None:
        self.facts.append(fact)
        if self._work:
            self._work = {}
        if isinstance(fact, HandIn):
            self.hand_ins[fact.id] = fact
            for sender in fact.senders:
                self.everyone[sender].hand_ins.append(fact)
        elif isinstance(fact, Checked):
            self.checks[fact.hand_in].append(fact)
        elif isinstance(fact, facts.Numbered):
            self.all_entries[fact.entry].numbered.append(fact)
        elif isinstance(fact, AboutAPerson):
            self._add_to_person(self.everyone[fact.person], fact)
        else:
            self._add_other(fact)

    def work(self, entry: Entry, terms: Terms) -> Work:
        """Work out the entry's versions, what plays and what is late, or remember it."""
        if (entry.id, terms) not in self._work:
            self._work[entry.id, terms] = work_of(entry, self.checks, terms)
        return self._work[entry.id, terms]

    def people(self) -> list[Person]:
        """List the class in its order, then those from a download, and then bots that came by their names alone.

        Open claims stand among those from a download. A claim that was rejected is nobody.
        """
        positions = {person: position for position, person in enumerate(self.class_order)}

        def place(person: Person) -> tuple[int, bool, str, int]:
            position = positions.get(person.id, len(positions))
            return position, person.is_nameless, person.name if person.is_nameless else "", person.id

        people = (person for person in self.everyone.values() if person.stays and not person.tie)
        people = (person for person in people if not (person.is_unconfirmed and person.is_dropped))
        return sorted((person for person in people if not person.is_erased), key=place)

    def entries(self) -> list[Entry]:
        """List the entries that somebody is in, in the order of the class."""
        return list(dict.fromkeys(person.entry for person in self.people()))

    def entry_named(self, name: str) -> Entry | None:
        """Find the entry with this name. One that somebody is in comes before one that they have left."""
        entries = self._entries_by_name.get(name_key(name), [])
        return max(entries, key=lambda entry: (bool(entry.people), bool(entry.numbered)), default=None)

    def entry_covering(self, name: str) -> Entry | None:
        """Find the entry that came under this name, and was given a neutral one in its place."""
        covered = (entry for entry in self.all_entries.values() if entry.covered_name and entry.people)
        return next((entry for entry in covered if name_key(entry.covered_name) == name_key(name)), None)

    def owners_of(self, sender: int) -> list[Person]:
        """Say who a sender is: the people to whom it is tied, or else itself."""
        person = self.everyone[sender]
        if not person.tie:
            return [person]
        return [self.everyone[owner] for owner in person.tie.people]

    def entry_of(self, hand_in: HandIn) -> Entry:
        """Find the entry that the first of its senders is in now."""
        return self.owners_of(hand_in.senders[0])[0].entry

    def holder_of(self, token_hash: str) -> Person | None:
        """Find whose token this is. That of somebody who was dropped works again if they come back."""
        invited = self._token_owners.get(token_hash)
        if not invited:
            return None
        holder = self.owners_of(invited.id)[0]
        return None if holder.is_dropped or holder.is_erased else holder

    def claim_with(self, token_hash: str) -> Person | None:
        """Find the claim that was given this token, also if it has been confirmed since."""
        invited = self._token_owners.get(token_hash)
        return invited if invited and invited.came_by_link else None

    def _add_to_person(self, person: Person, fact: AboutAPerson) -> None:
        match fact:
            case facts.Described():
                person.described = fact
            case facts.OnTheList():
                person.listed = fact
                self._note_the_class_list()
            case facts.TimeListed():
                person.time_listed = fact
            case facts.Placed():
                self._end_stay(person, fact)
                stay = Stay(person, self.all_entries[fact.entry], fact.time, fact.as_guest)
                person.stays.append(stay)
                stay.entry.stays.append(stay)
            case facts.Tied():
                self._tie(person, fact)
            case facts.Extended():
                person.extension = fact if fact.deadline else None
            case facts.Excused():
                person.excuse = None if fact.is_undone else fact
            case facts.Dropped():
                person.is_dropped = not fact.is_undone
            case facts.Overridden():
                person.override = None if fact.mark is None else fact
            case facts.Invited():
                person.token_hashes.append(fact.token_hash)
                self._token_owners[fact.token_hash] = person
            case facts.Delivered():
                self._end_other_tokens(person, fact.token_hash)
            case facts.VersionNamed():
                person.version_names.append(fact)
            case facts.FeedbackReleased():
                person.feedback = fact
            case facts.Erased():
                person.is_erased = True

    def _add_other(self, fact: Fact) -> None:
        match fact:
            case facts.Enrolled():
                self._enrol(fact)
            case facts.LinkSet():
                self.link_code = fact.code
            case facts.Opened():
                entry = Entry(fact.id, [fact])
                self.all_entries[entry.id] = entry
                self._entries_by_name[name_key(entry.name)].append(entry)
            case facts.Renamed():
                self._rename(self.all_entries[fact.entry], fact)
            case facts.Chosen():
                for person in fact.people:
                    self.everyone[person].choices.append(fact)
            case Commented(person=None):
                self.class_comment = fact if fact.text else None
            case Commented(person=int(person)):
                self.everyone[person].comment = fact if fact.text else None
            case facts.FirstUse():
                self.everyone[fact.person].first_uses.setdefault(fact.of, fact.time)
            case facts.Dated():
                self._date(fact)
            case facts.Ordered():
                self.class_order = fact.people
            case facts.BotsListed():
                self.listed_bots = fact.bots
            case facts.FeedbackTakenBack():
                for reader in self.everyone.values():
                    reader.feedback = None

    def _enrol(self, fact: facts.Enrolled) -> None:
        came_by_link = fact.role == "claim"
        role = "student" if came_by_link and not self.has_class_list else fact.role
        self.everyone[fact.id] = Person(fact.id, role, fact.time, came_by_link=came_by_link)

    def _note_the_class_list(self) -> None:
        """Nobody has vouched for those who joined before the first list, so they must be confirmed like the rest."""
        if self.has_class_list:
            return
        self.has_class_list = True
        for person in self.everyone.values():
            if person.came_by_link:
                person.role = "claim"

    def _date(self, fact: facts.Dated) -> None:
        self.dates[fact.hand_in] = fact
        undated = self.hand_ins[fact.hand_in]
        dated = replace(undated, arrived=fact.arrived, timing="at")
        self.hand_ins[dated.id] = dated
        for sender in dated.senders:
            hand_ins = self.everyone[sender].hand_ins
            hand_ins[hand_ins.index(undated)] = dated

    def _rename(self, entry: Entry, fact: facts.Renamed) -> None:
        self._entries_by_name[name_key(entry.name)].remove(entry)
        entry.namings.append(fact)
        self._entries_by_name[name_key(entry.name)].append(entry)

    def _tie(self, sender: Person, fact: facts.Tied) -> None:
        if sender.tie:
            for owner in self.owners_of(sender.id):
                owner.aliases.remove(sender)
        sender.tie = fact if fact.people else None
        sender.was_parted = not fact.people
        if sender.tie:
            self._end_stay(sender, fact)
            for owner in self.owners_of(sender.id):
                owner.aliases.append(sender)

    def _end_stay(self, person: Person, fact: Fact) -> None:
        if person.stays and person.stays[-1].until is None:
            person.stays[-1].until = fact.time

    def _end_other_tokens(self, person: Person, kept: str) -> None:
        for alias in person.selves:
            for token_hash in alias.token_hashes:
                if token_hash != kept:
                    del self._token_owners[token_hash]
            alias.token_hashes = [token_hash for token_hash in alias.token_hashes if token_hash == kept]
        person.has_token = True
