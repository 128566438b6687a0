"""Whom a try can be played against: the public house bots, and the entrant's own entered version."""

from arena.errors import NotABot
from arena.intake.bots import HOUSE, Bot, house_bots, load_bot, name_key
from arena.register.records import Entry
from arena.register.register import Register
from arena.register.versions import program_of
from arena.web.site.own_wheel import PUBLIC_HOUSE

ENTERED = "entered"
USUAL_RIVAL = f"{HOUSE}threshold"


def house_rivals() -> list[str]:
    return [f"{HOUSE}starter", *(HOUSE + name for name, path in house_bots().items() if path.name in PUBLIC_HOUSE)]


def rival_meant(sent: str, entry: Entry) -> str | None:
    """What was sent is only ever looked up, since `load_bot` would also take a path."""
    known = {name_key(entry.name): ENTERED, ENTERED: ENTERED, "": USUAL_RIVAL}
    known |= {spelling: each for each in house_rivals() for spelling in (each, each.removeprefix(HOUSE))}
    return known.get(name_key(sent[:100]))


def load_rival(register: Register, entry: Entry, against: str) -> Bot:
    if against != ENTERED:
        return load_bot(against)
    if not entry.playing or not (program := program_of(register, entry.playing)):
        raise NotABot("You have no entered version to play against")
    return Bot(f"version {entry.playing.number}", program, "Your entered version")
