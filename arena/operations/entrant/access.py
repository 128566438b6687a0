"""Who is asking, and why they may be turned away."""

import math
from collections.abc import Sequence
from datetime import datetime, timedelta

from arena.errors import ArenaError
from arena.league import OpenLeague
from arena.register.ledger.ledger import Ledger
from arena.register.ledger.people import Person
from arena.register.opening import has_register
from arena.register.tokens import hash_of
from arena.store.reader import last_setup


class TurnedAway(ArenaError):
    """The message is for the entrant. That of any other error may name the organiser's files."""


class NotSignedIn(TurnedAway):
    def __init__(self) -> None:
        super().__init__("That token is no longer valid.")


class Closed(TurnedAway):
    pass


class NotThere(TurnedAway):
    pass


class Malformed(TurnedAway):
    pass


class Overtaken(TurnedAway):
    def __init__(self) -> None:
        super().__init__(
            "Another version was handed in just before yours, so yours was not. Look at it, and enter again."
        )


class TooSoon(TurnedAway):
    def __init__(self, message: str, seconds: int) -> None:
        super().__init__(message)
        self.seconds = seconds


def holder_of(league: OpenLeague, token: str) -> Person | None:
    if not token or not has_register(league.paths):
        return None
    return league.ledger().holder_of(hash_of(token))


def asker(ledger: Ledger, person_id: int) -> Person:
    """Find them as they are now, since they may have been dropped after they showed their token."""
    person = ledger.owners_of(person_id)[0]
    if person.is_dropped or person.is_erased:
        raise NotSignedIn
    return person


def claim_asking(ledger: Ledger, person_id: int) -> Person | None:
    """Give the claim, if this id is one's. What it writes is kept under that id, so that an undo can part it."""
    person = ledger.everyone[person_id]
    return person if person.came_by_link else None


def why_closed(league: OpenLeague) -> str | None:
    """Say, for the public, why a league takes no strangers' bots. A plain run of it would also count other games."""
    last_run = last_setup(league.paths.results)
    if has_fixed_seed(league):
        return "the league has a fixed seed, so a bot could compute the dice"
    if last_run and not last_run.conditions.sandboxed:
        return "the league was last played without the sandbox"
    return None


def has_fixed_seed(league: OpenLeague) -> bool:
    """Whether its file gives one, or its last run did."""
    last_run = last_setup(league.paths.results)
    return bool(league.tournament.seed or (last_run and last_run.seed_source == "fixed"))


def seconds_to_wait(earlier: Sequence[datetime], moment: datetime, most: int, window: timedelta) -> int:
    """Say how long it is until fewer than `most` of the earlier moments lie within the window."""
    recent = sorted(time for time in earlier if time > moment - window)
    if len(recent) < most:
        return 0
    return math.ceil((recent[-most] + window - moment).total_seconds())
