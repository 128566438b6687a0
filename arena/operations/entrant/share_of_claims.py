"""What all open claims may use between them. Whoever has the link can make many, so a share for each is no bound."""

from arena.jobs import queue
from arena.jobs.tasks import CheckHandIn, PlayTry
from arena.league import OpenLeague
from arena.operations.entrant.access import Closed, TooSoon
from arena.register.ledger.ledger import Ledger
from arena.register.ledger.people import Person

MOST_OPEN_TRIES = 40
MOST_OPEN_CHECKS = 200  # Beyond these, each claim can still have one.
QUOTAS = 4  # Their uploads together get the room of so many entries.
_SHARES_OF_CONNECTIONS = 8  # Together they count as so many people.


def require_a_turn_to_try(league: OpenLeague, person: Person) -> None:
    if not person.is_open_claim:
        return
    claims = {other.id for other in league.ledger().everyone.values() if other.is_open_claim}
    if sum(job.person in claims for job in queue.open_jobs(league.register, PlayTry)) >= MOST_OPEN_TRIES:
        raise TooSoon("Many newcomers' tries are waiting. Send yours again in a moment.", 10)


def require_a_turn_to_upload(league: OpenLeague, ledger: Ledger, person: Person) -> None:
    """One who has nothing waiting is always let through, so a script can't keep a real student from handing in."""
    if not person.is_open_claim:
        return
    waiting = [job for job in queue.open_jobs(league.register, CheckHandIn) if queue.turn_of(job, ledger).is_a_claims]
    if len(waiting) >= MOST_OPEN_CHECKS and any(job.person == person.id for job in waiting):
        raise TooSoon("Many newcomers' uploads are waiting, and so is your last. Send this once that is checked.", 30)


def require_room_to_upload(ledger: Ledger, person: Person, quota_megabytes: int) -> None:
    if not person.is_open_claim:
        return
    used = 0
    for claimant in ledger.everyone.values():
        for hand_in in claimant.hand_ins if claimant.is_open_claim else ():
            used += hand_in.size + sum(check.size for check in ledger.checks.get(hand_in.id, ()))
    if used > QUOTAS * quota_megabytes << 20:
        raise Closed(
            "The room for uploads from people who are not confirmed yet is full. Nothing has changed. "
            "Ask your teacher to confirm who you are, and then upload again."
        )


def share_of_connections(person: Person) -> int:
    """Give the number under which somebody's requests are counted. No person has a negative one."""
    return -1 - hash(person.enrolled) % _SHARES_OF_CONNECTIONS if person.is_open_claim else person.id
