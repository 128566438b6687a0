"""Whom a try can be played against: the public house bots, and the entrant's own entered version."""

from arena.course.trying import ENTERED
from arena.intake.bots import HOUSE, house_bots, name_key
from arena.web.site.own_wheel import PUBLIC_HOUSE

USUAL_RIVAL = f"{HOUSE}threshold"


def house_rivals() -> list[str]:
    return [f"{HOUSE}starter", *(HOUSE + name for name, path in house_bots().items() if path.name in PUBLIC_HOUSE)]


def rival_meant(sent: str, own_name: str) -> str | None:
    """What was sent is only ever looked up, since `load_bot` would also take a path."""
    known = {name_key(own_name): ENTERED, ENTERED: ENTERED, "": USUAL_RIVAL}
    known |= {spelling: each for each in house_rivals() for spelling in (each, each.removeprefix(HOUSE))}
    return known.get(name_key(sent[:100]))
