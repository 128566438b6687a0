"""Works out from the ledger who plays in a final."""

from collections.abc import Sequence

from arena.contests.final.draw import Field
from arena.course.marks.class_roll import baselines_in, graded_rows
from arena.course.people.finding import find
from arena.course.questions import in_words
from arena.errors import ArenaError
from arena.events import Listener, Notice
from arena.intake.bots import Bot, name_key
from arena.league import OpenLeague
from arena.league.lineup import load_lineup


def field_of_final(league: OpenLeague, beat: Sequence[str], listener: Listener) -> Field:
    """Take the league as it is now. `beat` names more baselines than the marking scheme has."""
    lineup = load_lineup(league)
    ledger = league.ledger()
    baselines = list(baselines_in([bot.name for bot in lineup], league.tournament, beat, league.labels()))
    playing = {name_key(bot.name) for bot in lineup}
    rows = [
        row for row in graded_rows(ledger, league.terms, ledger.listed_bots, baselines) if name_key(row.bot) in playing
    ]
    for entry in ledger.entries():
        work = ledger.work(entry, league.terms)
        for question in work.questions if entry.members else ():
            note = in_words(work, question)
            listener(Notice(f"Warning: {note.message} Its mark will be held back.", note.remedies))
    for note in league.notes_on_the_folder():
        listener(note)
    return Field(lineup, baselines, [row.bot for row in rows], [row.bot for row in rows if row.is_ranked])


def unranked_bots(league: OpenLeague) -> list[str]:
    """Name the bots that get a grade, but take no place in the class."""
    ledger = league.ledger()
    return [row.bot for row in graded_rows(ledger, league.terms, ledger.listed_bots, ()) if not row.is_ranked]


def latecomers(league: OpenLeague, whose: Sequence[str]) -> list[Bot]:
    """Find the bots that play for these people now."""
    if not whose:
        return []
    lineup = {name_key(bot.name): bot for bot in load_lineup(league)}
    ledger = league.ledger()
    entrants_listed = {name_key(bot.name) for bot in ledger.listed_bots if not bot.is_house}
    bots = []
    for who in whose:
        name = who if name_key(who) in entrants_listed else find(ledger, who).entry.name
        if name_key(name) not in lineup:
            raise ArenaError(f"{name} has no work of an entrant's in the league; submit it first")
        bots.append(lineup[name_key(name)])
    return bots
