"""The one link for the class, and what happens when somebody comes through it."""

import hmac
import secrets
from typing import NamedTuple

from arena.course.people.claims import students_of
from arena.course.people.details import MAX_NAME, Details
from arena.course.people.senders import describe
from arena.league import OpenLeague
from arena.operations.entrant.access import Closed, Malformed, TooSoon
from arena.operations.invitations import Invitation, new_invitation
from arena.operations.outcome import Outcome, deciding
from arena.register import placing
from arena.register.ledger.facts import Delivered, LinkSet
from arena.register.ledger.ledger import Ledger
from arena.register.opening import has_register
from arena.register.spelling import letters
from arena.register.tokens import hash_of
from arena.text import is_unsafe

SPARE_CLAIMS = 100  # that may be open, beyond one for each student
MOST_WITHOUT_A_LIST = 500  # people who have joined, and haven't been rejected
_SECONDS_WHEN_FULL = 600


class Link(NamedTuple):
    code: str

    @property
    def path(self) -> str:
        """What follows the site's address."""
        return f"/join.html?code={self.code}"


class BadDetail(Malformed):
    """Something is wrong with the `name` or the `who` that was typed."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field


def present_link(league: OpenLeague) -> Link | None:
    """Give the link, unless there is none or it is closed."""
    code = league.ledger().link_code if has_register(league.paths) else None
    return Link(code) if code else None


def open_link(league: OpenLeague, *, replace: bool) -> tuple[Link, Outcome]:
    """Give the class's link, and make one if there is none. With `replace`, a new one takes the old one's place."""
    with deciding(league, "invite") as (change, outcome):
        code = change.ledger.link_code
        if code and replace:
            outcome.say("The earlier link no longer works. Those who have joined keep their tokens.")
        if replace or not code:
            code = secrets.token_hex(10)
            change.add(LinkSet(code=code))
        outcome.say("Whoever has the link can join, so put it where only your class can see it.")
        if not change.ledger.has_class_list:
            outcome.say("There is no class list, so each who joins is a new person, with nothing to confirm.")
    return Link(code), outcome


def close_link(league: OpenLeague) -> Outcome:
    """Let nobody else join."""
    with deciding(league, "invite") as (change, outcome):
        if change.ledger.link_code:
            change.add(LinkSet(code=None))
            outcome.say("The link is closed for good. Those who have joined keep their tokens.")
        else:
            outcome.say("The class has no open link, so nothing has changed.")
    return outcome


def require_code(league: OpenLeague, code: str) -> None:
    """Refuse a code that is not that of the open link."""
    link = present_link(league)
    if not link or not hmac.compare_digest(code.strip().encode(errors="replace"), link.code.encode()):
        raise Closed("This link is closed, or has been replaced or cut short. Ask your teacher for the class's link.")


def join(league: OpenLeague, code: str, name: str, who: str) -> Invitation:
    """Make a claim, with a bot's place and a token. It never looks for them on the list, so it can give nobody away."""
    require_code(league, code)  # A stranger must not get as far as the write lock.
    name = _tidy("name", name, "your name")
    who = _tidy("who", who, "your student id or email address")
    details = Details(name, email=who) if "@" in who else Details(name, ids=(who,))
    with league.recording("join") as change:
        require_code(league, code)
        if places_left(change.ledger) <= 0:
            message = "The link can take nobody else until your teacher makes room. Tell them, and then try again."
            raise TooSoon(message, _SECONDS_WHEN_FULL)
        person = placing.enrol(change, "claim")
        describe(change, person, details)
        placing.give_an_entry(change, person, None)
        invitation = new_invitation(change, person)
        change.add(Delivered(person=person.id, token_hash=hash_of(invitation.token)))
    return invitation


def most_places(ledger: Ledger) -> int:
    """Say how many claims may be open, or with no class list how many people may join."""
    return len(students_of(ledger)) + SPARE_CLAIMS if ledger.has_class_list else MOST_WITHOUT_A_LIST


def places_left(ledger: Ledger) -> int:
    """Say how many more can come through the link. Confirming or rejecting a claim frees its place."""
    taken = sum(person.came_by_link and not person.is_dropped for person in ledger.people())
    return most_places(ledger) - taken


def _tidy(field: str, typed: str, what: str) -> str:
    text = " ".join(typed.split())
    if len(text) > MAX_NAME:
        raise BadDetail(field, f"Give {what} in at most {MAX_NAME} characters.")
    if any(map(is_unsafe, text)):
        raise BadDetail(field, f"There is an invisible character in {what}. Type it anew, without pasting.")
    if not letters(text):
        raise BadDetail(field, f"Give {what}.")
    return text
