"""Records when each entrant first signed in and first tried a bot, so that staff can see who has not begun."""

from collections.abc import Mapping
from datetime import datetime

from arena.league import OpenLeague
from arena.register.ledger.facts import FirstUse, Use


def record_first_uses(league: OpenLeague, uses: Mapping[tuple[int, Use], datetime]) -> None:
    """Add those that the register doesn't have, in one transaction. Each goes by its person's id and its kind."""
    with league.recording("sign_in") as change:
        for (person_id, use), moment in uses.items():
            owner = change.person(person_id)
            if not owner.is_erased and owner.first_use(use) is None:
                change.add(FirstUse(person=person_id, of=use, time=moment))
