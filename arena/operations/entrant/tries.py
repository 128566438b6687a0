"""Takes an entrant's tries, and reads their results. A try enters nothing."""

import secrets
from datetime import timedelta
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from arena.jobs import queue
from arena.jobs.tasks import PlayTry
from arena.lab.tries.result import TryResult
from arena.league import OpenLeague
from arena.operations.entrant.access import NotThere, TooSoon, asker, seconds_to_wait
from arena.operations.entrant.share_of_claims import require_a_turn_to_try
from arena.program import File
from arena.register.change import now
from arena.register.ledger.people import Person
from arena.register.storage.jobs import NOTHING, Job
from arena.text import duration, plural

MOST_OPEN = 5  # for each person
_WINDOW = timedelta(hours=1)  # of the quota
_RESULTS_KEPT = 10  # for each person


class Try(NamedTuple):
    job: Job
    result: TryResult | None  # None while it waits, or is being played


def send_try(league: OpenLeague, person_id: int, files: list[File], against: str, quota: int) -> Job:
    """Queue a try, unless the person has had their `quota` in the last hour."""
    person = asker(league.ledger(), person_id)
    with league.register.transaction():
        earlier = _tries_of(league, person)
        seconds = seconds_to_wait([job.added for job in earlier], now(), quota, _WINDOW)
        if seconds:
            limit = f"You get {plural(quota, 'try', 'tries')} in an hour."
            raise TooSoon(f"{limit} The next is in {duration(seconds)}.", seconds)
        if sum(job.is_open for job in earlier) >= MOST_OPEN:
            raise TooSoon(f"{MOST_OPEN} of your tries are still waiting. Let one end.", 5)
        require_a_turn_to_try(league, person)
        _forget(league, earlier[: 1 - _RESULTS_KEPT])
        return queue.add(
            league.register, PlayTry(against), person=person.id, address=secrets.token_hex(16), files=files
        )


def tries_left(league: OpenLeague, person: Person, quota: int) -> int:
    recent = [job for job in _tries_of(league, person) if job.added > now() - _WINDOW]
    return max(0, quota - len(recent))


def last_try(league: OpenLeague, person: Person) -> Job | None:
    return next(reversed(_tries_of(league, person)), None)


def kept_tries(league: OpenLeague, person: Person) -> list[Try]:
    """List their tries that wait or still have their results, the newest first."""
    jobs = reversed(_tries_of(league, person))
    tries = [Try(job, msgspec.json.decode(job.outcome, type=TryResult | None)) for job in jobs]
    return [found for found in tries if found.job.is_open or found.result]


def try_at(league: OpenLeague, person_id: int, address: str) -> Try:
    """Find a try of theirs, or of a team-mate's."""
    team = asker(league.ledger(), person_id).entry.people
    for job in [job for mate in team for job in _tries_of(league, mate) if job.address == address]:
        result = msgspec.json.decode(job.outcome, type=TryResult | None)
        if job.is_open or result:
            return Try(job, result)
    raise NotThere("You have no try at that address. Only your latest tries are kept.")


def _tries_of(league: OpenLeague, person: Person) -> list[Job]:
    jobs = [job for alias in person.selves for job in league.register.jobs.of_person(alias.id) if job.address]
    return sorted(jobs, key=lambda job: job.id)


def _forget(league: OpenLeague, older: list[Job]) -> None:
    """Drop their results. Each is remembered while it counts against the quota."""
    for job in older:
        if job.is_open:
            continue
        if job.added <= now() - _WINDOW:
            league.register.jobs.remove(job)
        elif bytes(job.outcome) != bytes(NOTHING):
            league.register.jobs.update(replace(job, outcome=NOTHING))
