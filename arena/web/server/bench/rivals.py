"""Whom a try can be played against: the public house bots, the entrant's entered version, and their try before."""

from arena.course.trying import ENTERED, PREVIOUS
from arena.intake.bots import HOUSE, house_bots, name_key
from arena.web.site.own_wheel import PUBLIC_HOUSE

USUAL_RIVAL = f"{HOUSE}threshold"


def house_rivals() -> list[str]:
    """List the house bots that anybody may play, which include the baselines that a class is marked against."""
    public = [name for name, path in house_bots().items() if path.name in PUBLIC_HOUSE]
    return [HOUSE + name for name in ["starter", "guide", *public]]


def rival_meant(sent: str, own_name: str) -> str | None:
    """Look up what was sent. It is never loaded as it stands, since `load_bot` would also take a path."""
    known = {name_key(own_name): ENTERED, ENTERED: ENTERED, PREVIOUS: PREVIOUS, "": USUAL_RIVAL}
    known |= {spelling: rival for rival in house_rivals() for spelling in (rival, rival.removeprefix(HOUSE))}
    return known.get(name_key(sent[:100]))
