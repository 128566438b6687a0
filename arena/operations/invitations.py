"""Makes tokens, for one entrant or for a class.

A new token works at once. The one that it replaces ends only with `confirm_delivery`, so a full disk or a closed pipe
can't leave somebody with none.
"""

import contextlib
from typing import NamedTuple

from arena.course.checking import refuse_name_among
from arena.course.people.claims import students_of
from arena.course.people.details import Details
from arena.course.people.finding import Who, find, meant_by, person_for
from arena.course.people.sync import notes_on_personal_names, sync_class
from arena.course.remedies import ReplaceTokens
from arena.errors import ArenaError
from arena.events import Notice
from arena.intake.listed import listed_bots
from arena.league import OpenLeague
from arena.operations.outcome import Outcome, deciding
from arena.register.change import Change
from arena.register.ledger.facts import Delivered, Invited
from arena.register.ledger.people import Person
from arena.register.names import submittable_name
from arena.register.tokens import hash_of, new_token
from arena.report.formats import csv_table
from arena.text import plural


class Invitation(NamedTuple):
    person: Person
    token: str


class Invitations(NamedTuple):
    made: list[Invitation]
    notices: list[Notice]


def invite_one(league: OpenLeague, who: Who, *, add: bool = False) -> Invitations:
    """Make a token for somebody in the class, or for the author of a bot. See `person_for` on `add`."""
    if isinstance(who, str) and not league.paths.results.exists():  # A refused name must start no results.
        listed = []
        with contextlib.suppress(ArenaError):  # A listed bot's file may not be there yet.
            listed = list(listed_bots(league.tournament))
        refuse_name_among(listed, league.tournament, submittable_name(who))
    with deciding(league, "invite") as (change, outcome):
        found = person_for(change, who, add=add) if isinstance(who, str) else find(change.ledger, who)
        found.require_in_the_class()
        person = found.one_person()
        bot = person.entry.name
        whom = f"the author of {bot}" if person.name == bot and person.is_nameless else f"{person}, the author of {bot}"
        outcome.say(f"Send this token to {whom}, with the site's address. It is not shown again.")
        if person.holds_a_token:
            outcome.say(f"The earlier token for {person.name} no longer works.")
        invitation = new_invitation(change, person)
    return Invitations([invitation], outcome.notices)


def invite_guest(league: OpenLeague, bot: str) -> Invitations:
    """Make a token for a new bot of nobody in the class. It never replaces somebody's."""
    found = meant_by(league.ledger(), bot)
    if found:
        raise ArenaError(f"'{bot}' already means {found.entry.whose()}; choose another name")
    return invite_one(league, bot, add=True)


def invite_class(league: OpenLeague, class_list: list[Details], *, replace: bool) -> Invitations:
    """Add a class list's people, and make a token for each who has none, or with `replace` for all."""
    with deciding(league, "invite") as (change, outcome):
        synced = sync_class(change, class_list)
        outcome.notices += synced.changes + synced.notes
        made = _invite_students(change, outcome, synced.people, replace=replace)
    return Invitations(made, outcome.notices)


def invite_listed(league: OpenLeague, *, replace: bool) -> Invitations:
    """Make a token for each student who is in the class already and has none, or with `replace` for all."""
    with deciding(league, "invite") as (change, outcome):
        students = students_of(change.ledger)
        if not students:
            raise ArenaError("the class has no students yet; give it a class list first")
        made = _invite_students(change, outcome, students, replace=replace)
    return Invitations(made, outcome.notices)


def mail_merge(invitations: Invitations) -> str:
    """Give the tokens as CSV, with a row for each person."""
    rows = [
        [person.name, person.shown_id, person.email, person.entry.name, token] for person, token in invitations.made
    ]
    return csv_table(["name", "id", "email", "bot", "token"], rows)


def confirm_delivery(league: OpenLeague, invitations: Invitations) -> None:
    """Record that the tokens have been handed out, which ends their holders' earlier ones."""
    with league.recording("invite") as change:
        for person, token in invitations.made:
            holder = change.ledger.everyone[person.id]
            if hash_of(token) in holder.token_hashes:  # Otherwise it has been replaced, or they were erased.
                change.add(Delivered(person=change.person(person.id).id, token_hash=hash_of(token)))


def new_invitation(change: Change, person: Person) -> Invitation:
    """Make a token for somebody. Their earlier ones work until `confirm_delivery`."""
    token = new_token()
    change.add(Invited(person=person.id, token_hash=hash_of(token)))
    return Invitation(person, token)


def _invite_students(change: Change, outcome: Outcome, students: list[Person], *, replace: bool) -> list[Invitation]:
    in_the_class = [person for person in students if not person.is_dropped]
    invited = [person for person in in_the_class if replace or not person.holds_a_token]
    outcome.notices += notes_on_personal_names([person.entry for person in invited], "student")
    replaced = sum(person.holds_a_token for person in invited)
    if replaced:
        outcome.say(f"This replaced {plural(replaced, 'earlier token')}, which can no longer be used.")
    if invited:
        outcome.say("Send each student their token, with the site's address. The tokens are not shown again.")
    else:
        outcome.say("Everyone on the list has a token already.", ReplaceTokens())
    if invited and len(invited) < len(in_the_class):
        others = plural(len(in_the_class) - len(invited), "student")
        outcome.say(f"The tokens that {others} already had still work, and are not shown.", ReplaceTokens())
    return [new_invitation(change, person) for person in invited]
