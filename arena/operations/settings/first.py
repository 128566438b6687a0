"""Tells a league that nobody has set up yet."""

from arena.lab.starters import is_as_laid_out
from arena.league import OpenLeague
from arena.register.ledger.facts import HandIn, SettingsChanged
from arena.register.opening import has_register


def awaits_set_up(league: OpenLeague) -> bool:
    """Say whether a class's league is still as it was laid out, with no work. Its games might soon be void."""
    if not is_as_laid_out(league.paths.file):
        return False
    facts = league.ledger().facts if has_register(league.paths) else []
    return not any(isinstance(fact, SettingsChanged | HandIn) for fact in facts)
