"""Gives each sender of a download its place in the register, and ties it to the student whom it fits."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple, cast, get_args

from arena.course.downloads.download import Submission
from arena.course.people.details import Details, with_accounts
from arena.course.people.finding import find, handle_of
from arena.course.people.matching import SenderMatches, match_senders
from arena.course.people.sender import Sender, Site
from arena.course.people.senders import class_for_matching, describe, own_details
from arena.course.remedies import JoinTeam
from arena.errors import ArenaError
from arena.events import Notice
from arena.intake.bots import name_key
from arena.register import placing
from arena.register.change import Change
from arena.register.ledger.people import Person
from arena.text import listing, printable

_ONCE_NAMED = {
    "canvas": "Once Canvas shows the names, download and import again",
    "moodle": "Once Moodle shows the names, give its grading worksheet as the class list",
}


class Unmatched(NamedTuple):
    """A submission that fits nobody on the class list."""

    sender: Sender
    reason: str
    handle: str  # what tells it from the others of the download


class Enrolment(NamedTuple):
    senders: dict[Sender, Person]
    unmatched: list[Unmatched]
    notes: list[Notice]


def enrol(change: Change, submissions: list[Submission], credits: Sequence[tuple[str, str]] = ()) -> Enrolment:
    """`credits` are the organiser's word: a submission's name or id, and somebody whose work it is."""
    return _Enroller(change, submissions).run(credits)


def credit(change: Change, person: Person, owners: list[Person]) -> list[Notice]:
    """Say whose work a sender's is, after its download was imported. Several owners become a team."""
    site = next((site for site in get_args(Site) if site in person.site_ids), "")
    sender = Sender(person.name, cast(Site, site), person.site_ids.get(site))
    return _Enroller(change, []).credit_afterwards(sender, person, owners)


class _Enroller:
    def __init__(self, change: Change, submissions: list[Submission]) -> None:
        self._change = change
        self._ledger = change.ledger
        self._submissions = submissions
        everyone = [sender for one in submissions for sender in (one.sender, *one.latest.mates)]
        self._senders = list(dict.fromkeys(everyone))
        self._notes: list[Notice] = []
        self._holders: dict[str, list[Person]] = defaultdict(list)  # by account, the newest first
        for person in reversed(self._ledger.everyone.values()):
            for account in own_details(person).accounts:
                self._holders[account].append(person)

    def run(self, credits: Sequence[tuple[str, str]]) -> Enrolment:
        known = self._known_senders()
        credited = self._credited(credits)
        for sender in self._senders:
            pinned = [person for person in self._holders[sender.pin] if person.listed and not person.tie]
            if pinned and sender not in credited and sender not in known:  # An earlier release kept a credit so.
                credited[sender] = pinned[:1]
        open_to_a_match = [sender for sender in self._senders if sender not in credited]
        open_to_a_match = [sender for sender in open_to_a_match if not _is_firm(known.get(sender))]
        students = class_for_matching(self._ledger)
        matches = match_senders(open_to_a_match, students) if students else SenderMatches()

        people = {}
        for sender in self._senders:
            people[sender] = person = self._record(sender, known.get(sender), matches.groups.get(sender))
            if sender in credited:
                self._credit(sender, person, credited[sender])
            elif sender in matches.people:
                self._tie(person, [matches.people[sender]], lends_accounts=True)
                self._mention_a_strange_name(sender, matches.people[sender])
            elif sender in matches.groups:
                self._tie(person, matches.groups[sender], lends_accounts=False)
            elif not person.tie and not person.stays:
                self._give_an_entry(sender, person)
        for submission in self._submissions:
            self._form_team([people[sender] for sender in (submission.sender, *submission.latest.mates)])
        self._mention_anonymous_work(people)
        placing.cover_personal_names(self._change)
        unmatched = [
            Unmatched(sender, reason, self._handle(sender))
            for sender, reason in matches.unmatched.items()
            if not self._owner(people[sender]).listed
        ]
        return Enrolment(people, unmatched, self._notes)

    def credit_afterwards(self, sender: Sender, person: Person, owners: list[Person]) -> list[Notice]:
        self._credit(sender, person, owners)
        placing.cover_personal_names(self._change)
        return self._notes

    def _owner(self, sender: Person) -> Person:
        return self._ledger.owners_of(sender.id)[0]

    def _known_senders(self) -> dict[Sender, Person]:
        """Find the senders that an earlier import has met."""
        earlier_accounts = {one.sender: one.earlier_accounts for one in self._submissions}
        known = {}
        for sender in self._senders:
            by_account = self._holders[sender.account]
            if sender.site == "moodle":  # It numbers its groups as it does its participants.
                by_account = [person for person in by_account if sender.may_be(person.name)]
            by_files = [person for account in earlier_accounts.get(sender, []) for person in self._holders[account]]
            candidates = [*self._holders[sender.pin], *by_account, *by_files]
            person = next((person for person in candidates if person.role == "sender"), None)
            if person:
                known[sender] = person
        return known | self._namesakes(known)

    def _namesakes(self, known: dict[Sender, Person]) -> dict[Sender, Person]:
        """A name alone will do if only one has it on either side, and no ids say that they are two people."""
        senders = [sender for sender in self._senders if sender not in known]
        taken = set(known.values())
        free = [person for person in self._ledger.people() if person.role == "sender" and person not in taken]
        names_now = Counter(name_key(sender.name) for sender in senders)
        names_before = Counter(name_key(person.name) for person in free)
        by_name = {name_key(person.name): person for person in free}
        by_name = {name: person for name, person in by_name.items() if names_now[name] == names_before[name] == 1}
        is_new_assignment = not known and len(by_name) > 1  # Moodle numbers its participants anew for each one.
        found = {}
        for sender in senders:
            person = by_name.get(name_key(sender.name))
            if person and (sender.site not in person.site_ids or (sender.site == "moodle" and is_new_assignment)):
                found[sender] = person
        return found

    def _record(self, sender: Sender, known: Person | None, team: list[Person] | None) -> Person:
        """Find or make the sender, with all that this download says of it."""
        if known and known.tie and team and set(known.tie.people) != {member.id for member in team}:
            known = None  # The group has other members now. What it handed in before stays with those of that time.
        person = known or placing.enrol(self._change, "sender")
        accounts = [sender.account, sender.pin]
        if sender.is_anonymous:
            accounts += next((one.upload_accounts for one in self._submissions if one.sender == sender), [])
        before = own_details(person)
        name = sender.shown_name if sender.id or not before.name else before.name
        email = printable(sender.email) if sender.email else before.email
        describe(self._change, person, Details(name, before.ids, email, with_accounts(before.accounts, accounts)))
        return person

    def _credited(self, credits: Sequence[tuple[str, str]]) -> dict[Sender, list[Person]]:
        credited = defaultdict(list)
        for name, who in credits:
            called = self._called(name)
            if len(called) != 1:
                known = listing([str(sender) for sender in called or self._senders])
                problem = "several submissions; give the id of one" if called else "no submission; there are"
                raise ArenaError(f"the credit for '{name}' fits {problem}: {known}")
            found = find(self._ledger, who)
            found.refuse_a_claim()
            credited[called[0]].append((found.members or found.people)[0])
        return dict(credited)

    def _credit(self, sender: Sender, person: Person, owners: list[Person]) -> None:
        owners = list(dict.fromkeys(self._owner(owner) for owner in owners))
        if person in owners:
            raise ArenaError(f"{sender} can't be credited to itself; name the student whose work it is")
        first, *mates = owners
        for mate in mates:
            self._join(mate, first)
        is_own_id = not mates and (sender.site != "moodle" or sender.may_be(first.name))
        self._tie(person, owners, lends_accounts=is_own_id, is_firm=True)

    def _tie(self, sender: Person, owners: list[Person], *, lends_accounts: bool, is_firm: bool = False) -> None:
        before = self._ledger.owners_of(sender.id)
        if set(before) == set(owners) and (_is_firm(sender) or not is_firm):
            return
        if sender.hand_ins and set(before) != set(owners):
            whom = listing([str(owner) for owner in owners])
            earlier = f", and not from {listing([str(owner) for owner in before])}" if sender.tie else ""
            self._notes.append(Notice(f"What {sender} handed in is from {whom}{earlier}."))
        placing.tie(self._change, sender, owners, lends_accounts=lends_accounts, is_firm=is_firm)

    def _give_an_entry(self, sender: Sender, person: Person) -> None:
        """A bot that came by this name alone is the sender's. A file names a bot only with no site or class list."""
        namesake = self._ledger.entry_named(sender.name) or self._ledger.entry_covering(sender.name)
        if namesake and [author.is_nameless for author in namesake.people] == [True]:
            placing.tie(self._change, namesake.people[0], [person])
            return
        if sender.site or self._ledger.class_order:
            placing.give_an_entry(self._change, person, None)
            return
        entry = placing.give_an_entry(self._change, person, sender.shown_name, "borrowed")
        if namesake and entry.name != sender.shown_name:
            self._notes.append(Notice(f"The name '{namesake.name}' was taken, so {sender} plays as '{entry.name}'."))

    def _form_team(self, senders: list[Person]) -> None:
        """Those who handed in together become a team. One that the organiser made or split stays as it is."""
        owners = [self._owner(sender) for sender in senders]
        first, *mates = [owner for owner in owners if not owner.is_dropped] or owners[:1]
        for mate in mates:
            were_together = {stay.entry for stay in mate.stays} & {stay.entry for stay in first.stays}
            if mate.entry is not first.entry and (were_together or len(mate.entry.members) > 1):
                sentence = f"{mate} handed in with {first.entry.name}, but isn't in that team."
                self._notes.append(Notice(sentence, (JoinTeam(first.entry.name, handle_of(mate)),)))
            else:
                self._join(mate, first)

    def _join(self, person: Person, host: Person) -> None:
        if person.entry is not host.entry:
            team = placing.join(self._change, person, host.entry, as_guest=False)
            self._notes.append(Notice(f"{person} has joined the team of {team.name}."))

    def _mention_a_strange_name(self, sender: Sender, person: Person) -> None:
        """It may be a group's, whose other members would count as missing."""
        is_alone = len(person.entry.members) == 1 and not (person.listed and person.listed.team)
        is_strange = not (sender.is_anonymous or sender.may_be(person.name))
        if sender.site in ("canvas", "moodle") and is_alone and is_strange:
            sentence = f"{sender} is credited to {person} by its id alone. It may be a group's."
            self._notes.append(Notice(sentence, (JoinTeam(handle_of(person)),)))

    def _mention_anonymous_work(self, people: dict[Sender, Person]) -> None:
        unnamed = [sender for sender, person in people.items() if self._owner(person).name == sender.name]
        for site in sorted({sender.site for sender in unnamed if sender.is_anonymous}):
            sentence = f"Some of the work is anonymous. {_ONCE_NAMED[site]}, and each bot goes to its author."
            self._notes.append(Notice(sentence))

    def _called(self, name: str) -> list[Sender]:
        by_id = [sender for sender in self._senders if name == sender.id]
        return by_id or [sender for sender in self._senders if name == sender.shown_name]

    def _handle(self, sender: Sender) -> str:
        is_unique = len(self._called(sender.shown_name)) == 1
        return sender.shown_name if is_unique else sender.id or sender.shown_name


def _is_firm(sender: Person | None) -> bool:
    return bool(sender and sender.tie and sender.tie.is_firm)
