"""The teachers and assistants of a league. They are in no class list, rank or gradebook."""

import contextlib
from typing import Literal

from arena.course.people.details import Details
from arena.course.people.senders import describe
from arena.errors import ArenaError
from arena.league import OpenLeague, open_league
from arena.league.related import related_leagues
from arena.operations.invitations import Invitations, new_invitation
from arena.operations.outcome import Outcome, deciding
from arena.register import placing
from arena.register.change import Change
from arena.register.ledger.facts import Dropped, Invited
from arena.register.ledger.ledger import Ledger
from arena.register.ledger.people import Person, names_of
from arena.register.opening import has_register
from arena.text import listing, printable

StaffRole = Literal["teacher", "assistant"]
LONGEST_NAME = 100
_WITH_AN_ARTICLE = {"teacher": "a teacher", "assistant": "an assistant"}


def list_staff(league: OpenLeague) -> list[Person]:
    """List those who are on the staff now, in the order in which they came."""
    return _staff_of(league.ledger()) if has_register(league.paths) else []


def has_teacher(league: OpenLeague) -> bool:
    """Say whether anybody has been given a teacher's token, and is still on the staff."""
    return any(person.role == "teacher" and person.has_token for person in list_staff(league))


def invite_staff(league: OpenLeague, name: str, role: StaffRole, *, replace: bool) -> Invitations:
    """Make a token for a teacher or an assistant. With `replace`, they may be on the staff already, in either role."""
    name = _tidy_name(name)
    with deciding(league, "invite") as (change, outcome):
        person = _named(change.ledger, name)
        if person and not replace:
            raise ArenaError(
                f"{person} is {_WITH_AN_ARTICLE[person.role]} already; for a namesake, add something to the name"
            )
        outcome.say(f"Send this token to {name}, who is {_WITH_AN_ARTICLE[role]}. It is not shown again.")
        if person:
            outcome.say(f"The earlier token for {person} no longer works.")
        if person and person.role != role:
            _take_off_the_staff(change, person)
            person = None
        invitation = new_invitation(change, person or _add(change, name, role))
    return Invitations([invitation], outcome.notices)


def appoint_first_teacher(league: OpenLeague, name: str) -> Invitations:
    """Make a teacher's token, unless the league has a teacher."""
    if has_teacher(league):
        raise ArenaError("this league has a teacher already, who can give you a token")
    return invite_staff(league, name, "teacher", replace=True)


def remove_staff(league: OpenLeague, name: str) -> Outcome:
    """End somebody's token. What they decided stays, under their name."""
    with deciding(league, "invite") as (change, outcome):
        person = member_called(change.ledger, name)
        _take_off_the_staff(change, person)
        outcome.say(f"{person} is no longer on the staff, and their token is refused.")
        holders = _given_tokens_by(change.ledger, person)
        if holders:
            outcome.say(
                f"They have seen the tokens that they made for {names_of(holders)}, and those still work. "
                "Give new ones if they may have kept a copy."
            )
    _mention_other_leagues(outcome, league, person)
    return outcome


def member_called(ledger: Ledger, name: str) -> Person:
    """Find somebody who is on the staff now, or refuse."""
    person = _named(ledger, _tidy_name(name))
    if person is None:
        names = listing([other.name for other in _staff_of(ledger)]) or "nobody"
        raise ArenaError(f"nobody on the staff is called '{name}'; it has {names}")
    return person


def ever_called(ledger: Ledger, name: str) -> list[Person]:
    """List the present and former staff with this name. Whoever came back, or changed their role, is there twice."""
    wanted = " ".join(name.split()).casefold()
    staff = [person for person in ledger.everyone.values() if person.is_staff and not person.is_erased]
    return [person for person in staff if person.name.casefold() == wanted]


def _given_tokens_by(ledger: Ledger, maker: Person) -> list[Person]:
    """List those who have a working token that this member of staff made, in any role that they have had."""
    ids = {person.id for person in ever_called(ledger, maker.name)}
    made = [fact.token_hash for fact in ledger.facts if isinstance(fact, Invited) and fact.by in ids]
    holders = dict.fromkeys(filter(None, map(ledger.holder_of, made)))
    return sorted(holders, key=lambda holder: not holder.is_staff)


def _mention_other_leagues(outcome: Outcome, league: OpenLeague, person: Person) -> None:
    """Each assignment has its own staff, and a token that was carried over to one goes on working there."""
    for paths in related_leagues(league):
        with contextlib.suppress(ArenaError), open_league(paths) as other:
            if has_register(paths) and _named(other.ledger(), person.name):
                outcome.say(
                    f"They are still on the staff of {paths.file.name}, another assignment. Remove them there too."
                )


def _staff_of(ledger: Ledger) -> list[Person]:
    return [person for person in ledger.everyone.values() if person.is_staff and not person.is_dropped]


def _named(ledger: Ledger, name: str) -> Person | None:
    return next((person for person in _staff_of(ledger) if person.name.casefold() == name.casefold()), None)


def _tidy_name(name: str) -> str:
    name = printable(" ".join(name.split()))
    if not name:
        raise ArenaError("give a name, which the log will show beside each decision")
    if len(name) > LONGEST_NAME:
        raise ArenaError(f"a name can have at most {LONGEST_NAME} characters")
    return name


def _add(change: Change, name: str, role: StaffRole) -> Person:
    person = placing.enrol(change, role)
    describe(change, person, Details(name))
    return person


def _take_off_the_staff(change: Change, person: Person) -> None:
    """Another teacher must have been handed their token. With none, the link for the first teacher would work again."""
    teachers = [other for other in _staff_of(change.ledger) if other.role == "teacher" and other.has_token]
    if teachers == [person]:
        raise ArenaError(f"{person} is the only teacher; invite another first")
    change.add(Dropped(person=person.id))
