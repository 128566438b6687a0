"""Who is in a league, and its log, in each format."""

import json
from typing import Any

from arena.course.record import LogEvent
from arena.operations.overview import Entrant
from arena.register.ledger.people import Person
from arena.register.ledger.work import Version, Work
from arena.report.columns import Column, as_csv, as_json_rows, as_text
from arena.text import timestamp, to_the_minute


def render_entrants(rows: list[Entrant], style: str) -> str:
    if style == "json":
        works = {row.work.entry: row.work for row in rows}
        return json.dumps({"entries": [_entry_as_json(work) for work in works.values()]})
    return as_csv(_FOR_A_SHEET, rows) if style == "csv" else as_text(_FOR_A_READER, rows)


def render_log(events: list[LogEvent], style: str) -> str:
    if style == "json":
        return json.dumps({"events": as_json_rows(_LOG, events)})
    return as_csv(_LOG, events) if style == "csv" else as_text(_LOG, events)


def _arrived(version: Version | None) -> str | None:
    return timestamp(version.arrival.arrived) if version else None


def _extension(work: Work) -> str | None:
    extension = work.allowance.extension
    return extension.words if extension else None


def _entry_as_json(work: Work) -> dict[str, Any]:
    entry = work.entry
    playing = work.playing
    versions = [
        {"number": version.number, "arrived": _arrived(version), "late": version.is_late, "playing": version is playing}
        for version in work.versions
    ]
    described: dict[str, Any] = {
        "bot": entry.name,
        "people": [_person_as_json(person) for person in entry.members or entry.people],
        "deadline": _extension(work),
        "dropped": entry.is_dropped,
        "versions": versions,
        "dropped_people": [_person_as_json(person) for person in entry.people if person.is_dropped],
    }
    if all(person.is_unconfirmed for person in entry.people):
        described["unconfirmed"] = True
    return described


def _person_as_json(person: Person) -> dict[str, str | None]:
    return {"name": person.name, "id": person.shown_id, "email": person.email}


def _playing_in_words(row: Entrant) -> str:
    playing = row.work.playing
    return f"version {playing.number} of {len(row.work.versions)}" if playing else "-"


def _arrival_in_words(row: Entrant) -> str:
    arrived = _arrived(row.work.playing)
    return to_the_minute(arrived) if arrived else ""


def _notes(row: Entrant) -> str:
    person, work = row
    playing = work.playing
    notes = []
    if person.is_open_claim:
        notes.append("unconfirmed claim")
    if person.is_dropped:
        notes.append("dropped")
    elif not playing and any(not work.is_shut_out(version.arrival) for version in work.versions):
        notes.append("withdrawn")
    if playing and playing.is_late:
        notes.append("late")
    if playing and work.allowance.excuses(playing.arrival):
        notes.append("excused")
    if _extension(work):
        notes.append(f"until {_extension(work)}")
    if work.attempts:
        last = work.attempts[-1]
        if last.state == "refused":
            notes.append("last upload refused")
        elif work.is_shut_out(last.hand_in):
            notes.append("last upload needs an extension")
        elif last.is_open:
            notes.append("last upload not checked")
    return ", ".join(notes)


_FOR_A_SHEET: list[Column[Entrant]] = [
    Column("bot", value=lambda row: row.work.entry.name),
    Column("name", value=lambda row: row.person.name),
    Column("id", value=lambda row: row.person.shown_id),
    Column("email", value=lambda row: row.person.email),
    Column("dropped", value=lambda row: row.person.is_dropped),
    Column("deadline", value=lambda row: _extension(row.work)),
    Column("versions", value=lambda row: len(row.work.versions)),
    Column("playing", value=lambda row: row.work.playing and row.work.playing.number),
    Column("arrived", value=lambda row: _arrived(row.work.playing)),
    Column("late", value=lambda row: row.work.playing and row.work.playing.is_late),
    Column("unconfirmed", value=lambda row: row.person.is_unconfirmed),
]
_FOR_A_READER: list[Column[Entrant]] = [
    Column(heading="Bot", value=lambda row: row.work.entry.name),
    Column(heading="Name", value=lambda row: None if row.person.is_nameless else row.person.name),
    Column(heading="Id", value=lambda row: row.person.shown_id),
    Column(heading="Playing", text=_playing_in_words),
    Column(heading="Arrived (UTC)", text=_arrival_in_words),
    Column(heading="Notes", text=_notes),
]
_LOG: list[Column[LogEvent]] = [
    Column(
        "time",
        "Time (UTC)",
        value=lambda event: timestamp(event.time),
        text=lambda event: f"{event.time:%Y-%m-%d %H:%M:%S}",
    ),
    Column("by", "By"),
    Column("kind", "Kind"),
    Column("who", "Who"),
    Column("text", "What", text=lambda event: " ".join(event.text.split())),
]
