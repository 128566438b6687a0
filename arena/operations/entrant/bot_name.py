"""Lets an entrant choose their bot's public name."""

from datetime import datetime

from arena.config.tournament import Tournament
from arena.errors import ArenaError
from arena.intake.bots import house_bots_and_starter, name_key
from arena.league import OpenLeague
from arena.operations.entrant.access import Closed, Malformed, asker
from arena.operations.outcome import deciding
from arena.register import placing
from arena.register.change import Change
from arena.register.ledger.facts import Renamed
from arena.register.ledger.ledger import Ledger
from arena.register.ledger.people import Entry, Person
from arena.register.ledger.work import Work
from arena.register.names import is_taken, submittable_name

MOST_RENAMES = 10  # for each person, since every name is kept for good, and the old ones still lead to the bot


def rename_own_bot(league: OpenLeague, person_id: int, name: str, moment: datetime) -> str:
    """Give the bot of this person, or of their team, a new name. Returns the name as it is kept."""
    try:
        name = submittable_name(" ".join(name.split()))
    except ArenaError as problem:
        raise Malformed(f"Choose another name: {problem}.") from None
    with deciding(league, "rename") as (change, _):
        person = asker(change.ledger, person_id)
        entry = person.entry
        if name == entry.name:
            return name
        reason = why_name_is_fixed(change.ledger, change.work(entry), person, moment)
        if reason:
            raise Closed(f"Your bot's name can't be changed here: {reason}. The organiser can still change it.")
        if name_key(name) != name_key(entry.name) and _is_spoken_for(change, league.tournament, name, entry):
            raise Malformed(f"The name '{name}' is not available. Choose another.")
        placing.rename(change, entry, name)
    return name


def why_name_is_fixed(ledger: Ledger, work: Work, person: Person, moment: datetime) -> str | None:
    """Say why this person can't rename their bot now, if they can't."""
    if person.is_open_claim:  # Which names are refused would tell it who is on the class list.
        return "your teacher has yet to confirm who you are"
    deadline = work.allowance.deadline
    if deadline and moment >= deadline.end:
        return f"the deadline was {deadline.words}"
    if any(name_key(bot.name) == name_key(work.entry.name) for bot in ledger.listed_bots):
        return "the organiser has listed the bot under this name"
    own_ids = {alias.id for alias in person.selves}
    renames = [fact for fact in ledger.facts if isinstance(fact, Renamed) and fact.by in own_ids]
    if len(renames) >= MOST_RENAMES:
        return f"you have changed it {MOST_RENAMES} times"
    return None


def _is_spoken_for(change: Change, tournament: Tournament, name: str, own: Entry) -> bool:
    """Whether the name means somebody else, whose work, links or place as a baseline it could then draw to itself."""
    ledger = change.ledger
    if is_taken(ledger, name) or change.personal_names.called(name).difference(own.people):
        return True
    reserved = [*house_bots_and_starter(), *(tournament.marks.beat if tournament.marks else ())]
    for entry in ledger.all_entries.values():
        if entry is not own:
            reserved += entry.former_names
    for person in ledger.people():
        if person.listed and person.entry is not own:
            reserved += filter(None, [person.listed.bot, person.listed.team])
    return name_key(name) in map(name_key, reserved)
