"""Enrols a class before it has handed anything in."""

from collections.abc import Iterator

from arena.config.tournament import Tournament
from arena.entrants.bots import default_name, name_key
from arena.entrants.lineup import listed_bots
from arena.entrants.submitted import SubmittedBots
from arena.season.class_list import Student
from arena.season.import_record import Entrant, editing_record
from arena.season.importing.enrolment import enrol_class
from arena.text import listing, plural


def enrol_roster(league: Tournament, students: list[Student]) -> list[Entrant]:
    listed_names = [bot.name for bot in listed_bots(league)]
    with SubmittedBots(league.paths.submitted) as submitted:
        in_use = {name_key(default_name(path)) for path in submitted.paths()}
    with editing_record(league.paths.results) as record:
        return enrol_class(students, record, listed_names, in_use)


def notes_on_names(students: list[Student], entrants: list[Entrant]) -> Iterator[str]:
    personal = []
    for student, entrant in zip(students, entrants, strict=True):
        if entrant.bot != (wanted := student.bot or student.name):
            yield f"The bot of {student.name} (line {student.line}) is named '{entrant.bot}', and not '{wanted}'."
        details = [name_key(each) for each in (student.name, student.email, *student.ids) if each]
        if not (student.bot and entrant.bot.startswith(student.bot)) or name_key(student.bot) in details:
            personal.append(entrant.bot)
    if personal:
        yield (
            f"The site will show {plural(len(personal), 'bot')} under the student's own name, id or address: "
            f"{listing(personal, most=3)}. A `bot` column in the class list gives other names."
        )
