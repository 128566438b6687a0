"""Works out from the register who plays in a final."""

from collections.abc import Sequence

from msgspec.structs import replace

from arena.config.tournament import Tournament
from arena.contests.final.draw import Field
from arena.contests.remedies import AddWorkToFinal
from arena.course.marks.class_roll import baselines_in, graded_rows
from arena.errors import ArenaError
from arena.events import Listener, Notice
from arena.intake.bots import Bot, name_key
from arena.referee.block import Conditions
from arena.register import people, uploads
from arena.register.lineup import load_lineup
from arena.register.register import Register
from arena.schedule.schedule import empty_schedule
from arena.store.labels import read_labels
from arena.text import listing


def field_of_final(tournament: Tournament, register: Register, beat: Sequence[str], listener: Listener) -> Field:
    """Take the league as it is now. `beat` names more baselines than the marking scheme has."""
    lineup = load_lineup(tournament)
    # Baselines are looked up in a schedule, of which only the bots matter.
    no_dice = Conditions("", tournament.rules, tournament.limits, sandboxed=True)
    schedule = replace(empty_schedule(tournament, no_dice, "secret"), bots=tuple(bot.identity for bot in lineup))
    baselines = list(baselines_in(schedule, tournament, beat, read_labels(tournament.paths.results)))
    playing = {name_key(bot.name) for bot in lineup}
    rows = graded_rows(register, register.entries(), playing, baselines)
    graded = [entry.name for entry, _ in rows if name_key(entry.name) in playing]
    unchecked = sorted({register.entry(upload.entry).name for upload in uploads.queue(register)})
    if unchecked:
        warning = f"Warning: uploads of {listing(unchecked)} await their check, so they are left out."
        listener(Notice(warning, (AddWorkToFinal(),)))
    return Field(lineup, baselines, graded)


def latecomers(tournament: Tournament, register: Register, whose: Sequence[str]) -> list[Bot]:
    """Find the bots that play for these people now."""
    if not whose:
        return []
    lineup = {name_key(bot.name): bot for bot in load_lineup(tournament)}
    entries = [people.find(register, who).entry for who in whose]
    for entry in entries:
        if name_key(entry.name) not in lineup or entry.role == "house":
            raise ArenaError(f"{entry.name} has no work of an entrant's in the league; submit it first")
    return [lineup[name_key(entry.name)] for entry in entries]
