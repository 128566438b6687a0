"""Ties work that came before the class list to the students whom the list then names."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import get_args

from arena.course.people.details import Details
from arena.course.people.finding import details_of
from arena.course.people.matching import match_senders
from arena.course.people.sender import Sender, Site
from arena.intake.bots import name_key
from arena.register import placing
from arena.register.change import Change
from arena.register.ledger.facts import Described
from arena.register.ledger.ledger import Ledger
from arena.register.ledger.people import Person
from arena.register.spelling import first_name_first, is_blind
from arena.text import printable


def describe(change: Change, person: Person, details: Details) -> None:
    """Record somebody's name, ids, address and accounts, unless they are as before."""
    new = (printable(details.name), details.ids, details.email, tuple(sorted(set(details.accounts))))
    old = person.described
    if old is None or new != (old.name, old.ids, old.email, old.accounts):
        change.add(Described(person=person.id, name=new[0], ids=new[1], email=new[2], accounts=new[3]))


def own_details(person: Person) -> Details:
    """Give what was recorded under this very id, without the accounts that their senders lend them."""
    described = person.described
    return Details(described.name, described.ids, described.email, described.accounts) if described else Details("")


def class_for_matching(ledger: Ledger) -> dict[Person, Details]:
    """Give the details of those on the class list, with the bot and the team after which work may be named."""
    details = {}
    for person in ledger.people():
        if person.listed:
            entry = person.entry
            team = person.listed.team or (entry.name if len(entry.members) > 1 else None)
            details[person] = replace(details_of(person), bot=entry.name, team=None if person.is_dropped else team)
    return details


def tie_senders_to_rows(change: Change, people: Mapping[Details, Person]) -> Iterator[tuple[Person, str]]:
    """Tie each stand-in that fits a row of a list. Yields the student, and the name that the bot had."""
    for sender, person in [*_stand_ins_that_fit(change, people), *_blind_stand_ins(change.ledger, people)]:
        if not sender.tie and not person.is_dropped:
            bot = sender.entry.name
            placing.tie(change, sender, [person])
            yield person, bot
    _take_accounts_from_others(change, people)


def tie_waiting_groups(change: Change) -> None:
    """Tie the work of a group that came before the list to the team of that name."""
    senders = untied_senders(change.ledger)
    if senders:
        for sender, members in match_senders(list(senders), class_for_matching(change.ledger)).groups.items():
            placing.tie(change, senders[sender], members, lends_accounts=False)


def untied_senders(ledger: Ledger) -> dict[Sender, Person]:
    """Find the senders that stand for themselves, since no student has been given their work."""
    stand_ins = (person for person in ledger.people() if person.role == "sender" and not person.is_dropped)
    return {_as_sender(person): person for person in stand_ins}


def _stand_ins_that_fit(change: Change, people: Mapping[Details, Person]) -> list[tuple[Person, Person]]:
    senders = untied_senders(change.ledger)
    found = {}
    for sender, row in match_senders(list(senders), {row: row for row in people}).people.items():
        # Somebody who has other work from the same site is more likely a namesake.
        if all(_as_sender(alias).site != sender.site for alias in people[row].aliases if alias.role == "sender"):
            found[row] = senders[sender]
    nameless = _nameless_by_name(change.ledger)
    for row in sorted(people, key=lambda row: not row.bot):
        person = people[row]
        has_work = bool(person.stays) and bool(change.work(person.entry).versions)
        names = [name_key(name) for name in (row.bot, row.name, row.email, *row.ids) if name]
        stand_ins = [nameless[name] for name in names if name in nameless and nameless[name] not in found.values()]
        if stand_ins and row not in found and not has_work:
            found[row] = stand_ins[0]
    return [(stand_in, people[row]) for row, stand_in in found.items()]


def _nameless_by_name(ledger: Ledger) -> dict[str, Person]:
    """List the unknown authors outside the class, by the `name_key` of each name that may be theirs or their bot's."""
    found: dict[str, Person] = {}
    for person in ledger.people():
        entry = person.entry
        if person.is_nameless and not person.is_dropped and not any(mate.listed for mate in entry.people):
            found.setdefault(name_key(first_name_first(entry.covered_name or entry.name)), person)
            found[name_key(entry.name)] = person
    return found


def _blind_stand_ins(ledger: Ledger, people: Mapping[Details, Person]) -> list[tuple[Person, Person]]:
    """A worksheet without names has made people such as Participant 7. One with names says who they are."""
    owners = {account: person for row, person in people.items() for account in row.accounts}
    on_the_list = set(people.values())
    return [
        (person, owners[account])
        for person in ledger.people()
        if is_blind(person.name) and person not in on_the_list
        for account in person.accounts
        if account in owners
    ]


def _take_accounts_from_others(change: Change, people: Mapping[Details, Person]) -> None:
    """An account that the list gives to one person is nobody else's."""
    holders = defaultdict(list)
    for holder in change.ledger.everyone.values():
        for account in own_details(holder).accounts:
            holders[account].append(holder)
    for row, person in people.items():
        for account in row.accounts:
            for holder in holders[account]:
                if person not in change.ledger.owners_of(holder.id):
                    details = own_details(holder)
                    kept = [other for other in details.accounts if other != account]
                    if holder.role == "sender":  # Its next submission is still known by its name and number.
                        kept.append(Sender(holder.name, id=account.partition(" ")[2]).pin)
                    describe(change, holder, replace(details, accounts=tuple(kept)))


def _as_sender(person: Person) -> Sender:
    for site in get_args(Site):
        if site in person.site_ids:
            return Sender(person.name, site, person.site_ids[site], email=person.email)
    # Moodle numbers its groups as it does its participants, so a list may have taken a group's number away.
    is_moodles = any(hand_in.site == "moodle" for hand_in in person.hand_ins)
    return Sender(person.name, "moodle" if is_moodles else "")
