"""Who is in, with what, since when."""

import json
from collections.abc import Iterator
from typing import Any

from arena.config.tournament import Tournament
from arena.register import uploads
from arena.register.records import Entry, Person
from arena.register.register import Register
from arena.report.formats import csv_table, text_table
from arena.text import listing, to_the_minute

_COLUMNS = ("bot", "name", "id", "email", "dropped", "deadline", "versions", "playing", "arrived", "late")


def in_class_order(entries: list[Entry]) -> list[tuple[Entry, Person]]:
    """Those on the class list, then those from a download, and then bots that came by their names alone."""

    def place(pair: tuple[Entry, Person]) -> tuple[bool, int, bool, str, int]:
        person = pair[1]
        return (
            person.position is None,
            person.position or 0,
            person.is_nameless,
            person.name * person.is_nameless,
            person.id,
        )

    return sorted(((entry, person) for entry in entries for person in entry.people), key=place)


def render_entrants(register: Register, league: Tournament, style: str) -> str:
    pairs = in_class_order(register.entries())
    if style == "json":
        entries = {entry.id: entry for entry, _ in pairs}
        return json.dumps({"entries": [_as_json(entry, league) for entry in entries.values()]})
    if style == "csv":
        return csv_table(_COLUMNS, [_as_row(entry, person, league) for entry, person in pairs])
    if not pairs:
        return f"Nobody has entered yet. To add a class: {league.paths.command('entrants sync', 'class.csv')}"
    rows = [_as_text(register, entry, person, league) for entry, person in pairs]
    return text_table(["Bot", "Name", "Id", "Playing", "Arrived (UTC)", "Notes"], rows, "llllll")


def warnings(register: Register, league: Tournament) -> Iterator[str]:
    """What would make a grade wrong if nobody saw to it."""
    entries = {entry.id: entry for entry in register.entries() if entry.members}
    waiting = {
        entries[each.entry].name for each in uploads.queue(register) if each.entry in entries and not each.overtaken
    }
    if waiting:
        yield (
            f"Uploads have not been checked yet for {listing(sorted(waiting))}. "
            f"The server checks them, and logs what is in the way: {league.paths.command('serve')}"
        )
    end = league.deadline and league.deadline.end
    if early := [each.name for each in entries.values() if each.deadline and end and each.deadline.end < end]:
        yield f"These have a deadline of their own that is before the league's: {listing(early)}."


def _as_json(entry: Entry, league: Tournament) -> dict[str, Any]:
    def described(people: list[Person]) -> list[dict[str, str | None]]:
        return [{"name": each.name, "id": each.shown_id, "email": each.email} for each in people]

    return {
        "bot": entry.name,
        "people": described(entry.members or entry.people),
        "deadline": entry.deadline and entry.deadline.words,
        "dropped": entry.is_dropped,
        "versions": [
            {
                "number": each.number,
                "arrived": each.arrival.time,
                "late": entry.is_late(each.arrival, league.deadline),
                "playing": each.is_playing,
            }
            for each in entry.versions
        ],
        "dropped_people": described([person for person in entry.people if person.dropped]),
    }


def _as_row(entry: Entry, person: Person, league: Tournament) -> list[object]:
    who = [entry.name, person.name, person.shown_id, person.email, person.dropped]
    playing = entry.playing
    work = [playing.number, playing.arrival.time, entry.is_late(playing.arrival, league.deadline)] if playing else []
    return [*who, entry.deadline and entry.deadline.words, len(entry.versions), *(work or [None] * 3)]


def _as_text(register: Register, entry: Entry, person: Person, league: Tournament) -> list[str]:
    playing, last = entry.playing, register.last_upload(entry)
    notes = {
        "dropped": person.dropped,
        "withdrawn": entry.versions and not playing and not person.dropped,
        "late": playing and entry.is_late(playing.arrival, league.deadline),
        "excused": playing and playing.arrival.excused,
        f"until {entry.deadline and entry.deadline.words}": entry.deadline,
        "last upload refused": last and last.verdict == "refused",
        "last upload not checked": last and last.is_open,
    }
    return [
        entry.name,
        "" if person.is_nameless else person.name,
        person.shown_id or "",
        f"version {playing.number} of {len(entry.versions)}" if playing else "-",
        to_the_minute(playing.arrival.time) if playing else "",
        ", ".join(note for note, holds in notes.items() if holds),
    ]
