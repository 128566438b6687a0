"""Takes an entrant's tries, and reads their results and their code. A try enters nothing."""

import secrets
from collections.abc import Sequence
from datetime import timedelta

from arena.course.trying import ENTERED, PREVIOUS
from arena.jobs import queue
from arena.jobs.kept_tries import Try, tries_of
from arena.jobs.tasks import PlayTry
from arena.lab.tries.result import MOST_LOOKS, LostGame
from arena.league import OpenLeague
from arena.operations.entrant.access import NotThere, TooSoon, TurnedAway, asker, seconds_to_wait
from arena.operations.entrant.share_of_claims import require_a_turn_to_try
from arena.program import File
from arena.register.change import now
from arena.register.ledger.people import Person
from arena.register.storage.jobs import NOTHING, Job
from arena.text import duration, plural

MOST_OPEN = 5  # for each person
TRIES_KEPT = 20  # for each person
MOST_KILOBYTES_KEPT = 500  # of a try's code, as of a draft
_WINDOW = timedelta(hours=1)  # of the quota
_NOT_THERE = f"You have no try at that address. Only your last {TRIES_KEPT} tries are kept."


def send_try(league: OpenLeague, person_id: int, files: list[File], against: str, quota: int) -> Job:
    """Queue a try, unless the person has had their `quota` in the last hour."""
    person = asker(league.ledger(), person_id)
    if against == ENTERED and not league.work(person.entry).playing:
        raise TurnedAway("You have no entered version to play against.")
    size = sum(len(file.path) + len(file.data) for file in files)
    with league.register.transaction():
        earlier = tries_of(league.register, person)
        if against == PREVIOUS and not any(kept.job.is_open or kept.can_be_played for kept in reversed(earlier)):
            raise TurnedAway("You have no earlier try to play against. It must have passed its check.")
        number = 1 + max((kept.task.number for kept in earlier), default=0)
        task = PlayTry(against, number, keeps_code=size <= MOST_KILOBYTES_KEPT << 10)
        return _add(league, person, task, quota, files)


def play_more(league: OpenLeague, person_id: int, address: str, quota: int) -> Job:
    """Queue more games for a try of their own. That counts against the `quota` as a try does."""
    person = asker(league.ledger(), person_id)
    with league.register.transaction():
        kept = _own_try(league, person, address)
        result = kept.result
        if not result or not kept.can_be_played:
            raise TurnedAway("Games can be added only to a try that has played some, and whose code is kept.")
        if not result.can_play_more:
            raise TurnedAway(f"Games can be added to a try {MOST_LOOKS - 1} times. Make a new try.")
        return _add(league, person, PlayTry(kept.task.against, kept.task.number, adds_to=address), quota)


def tries_left(league: OpenLeague, person: Person, quota: int) -> int:
    recent = [kept for kept in tries_of(league.register, person) if kept.job.added > now() - _WINDOW]
    return max(0, quota - len(recent))


def last_try(league: OpenLeague, person: Person) -> Job | None:
    """Find their newest try, or the request for more games that is still under way."""
    shown = [kept.job for kept in tries_of(league.register, person) if kept.job.is_open or not kept.task.adds_to]
    return shown[-1] if shown else None


def kept_tries(league: OpenLeague, person: Person) -> list[Try]:
    """List their tries that wait or still have their results, the newest first."""
    return [kept for kept in reversed(tries_of(league.register, person)) if _is_kept(kept) and not kept.task.adds_to]


def try_at(league: OpenLeague, person_id: int, address: str) -> Try:
    """Find a try of theirs, or of a team-mate's. A request for more games that has been met leads to its try."""
    for mate in asker(league.ledger(), person_id).entry.people:
        for kept in tries_of(league.register, mate):
            if kept.job.address != address or not _is_kept(kept):
                continue
            if kept.task.adds_to and kept.result and kept.result.status == 200:
                return try_at(league, person_id, kept.task.adds_to)
            return kept
    raise NotThere(_NOT_THERE)


def code_of(league: OpenLeague, person_id: int, address: str) -> list[File]:
    """Give the files of a try as they were sent. Like a draft, they are not for team-mates."""
    kept = _own_try(league, asker(league.ledger(), person_id), address)
    if not kept.task.keeps_code:
        raise NotThere("That try's code is not kept.")
    return league.register.jobs.files_of(kept.job)


def lost_game(league: OpenLeague, person_id: int, game_id: str) -> tuple[Try, LostGame]:
    """Find a game that a try of theirs, or of a team-mate's, lost."""
    for mate in asker(league.ledger(), person_id).entry.people:
        for kept in kept_tries(league, mate):
            result = kept.result
            for game in result.lost if result else []:
                if game.id == game_id:
                    return kept, game
    raise NotThere(f"None of your last {TRIES_KEPT} tries has that game.")


def _is_kept(kept: Try) -> bool:
    return kept.job.is_open or bytes(kept.job.outcome) != bytes(NOTHING)


def _own_try(league: OpenLeague, person: Person, address: str) -> Try:
    for kept in kept_tries(league, person):
        if kept.job.address == address:
            return kept
    raise NotThere(_NOT_THERE)


def _add(league: OpenLeague, person: Person, task: PlayTry, quota: int, files: Sequence[File] = ()) -> Job:
    """Queue the task if the person's limits allow it, and forget what is then too old."""
    earlier = [kept.job for kept in tries_of(league.register, person)]
    seconds = seconds_to_wait([job.added for job in earlier], now(), quota, _WINDOW)
    if seconds:
        limit = f"You get {plural(quota, 'try', 'tries')} in an hour."
        raise TooSoon(f"{limit} The next is in {duration(seconds)}.", seconds)
    if sum(job.is_open for job in earlier) >= MOST_OPEN:
        raise TooSoon(f"{MOST_OPEN} of your tries are still waiting. Let one end.", 5)
    require_a_turn_to_try(league, person)
    job = queue.add(league.register, task, person=person.id, address=secrets.token_hex(16), files=files)
    _forget_the_oldest(league, person)
    return job


def _forget_the_oldest(league: OpenLeague, person: Person) -> None:
    """Drop the code and the results of all but the latest tries. A job stays while it counts against the quota."""
    latest = {kept.job.address for kept in kept_tries(league, person)[:TRIES_KEPT]}
    for kept in tries_of(league.register, person):
        job = kept.job
        if job.is_open or job.address in latest:
            continue
        if job.added <= now() - _WINDOW:
            league.register.jobs.remove(job)
        elif _is_kept(kept) and kept.task.adds_to not in latest:
            league.register.jobs.close(job, None)
