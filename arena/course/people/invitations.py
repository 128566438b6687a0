"""Hands out tokens, to one entrant or to a class."""

from collections.abc import Callable

from arena.config.tournament import Tournament
from arena.course.people.details import Details
from arena.course.people.sync import personal_names, sync_class
from arena.course.submit import refuse_name_among
from arena.errors import ArenaError
from arena.intake.listed import listed_bots
from arena.register import people, tokens, versions
from arena.register.folder import submittable_name
from arena.register.lineup import roll_call
from arena.register.opening import open_register
from arena.register.records import Person
from arena.register.register import Register
from arena.report.formats import csv_table
from arena.text import plural

Output = Callable[[str], None]


def invite_one(league: Tournament, name: str, hand_out: Output) -> list[str]:
    """`name` is a bot's, which may be new, or that of somebody in the class. Returns what to tell the organiser."""
    name = submittable_name(name)
    refuse_name_among(listed_bots(league), league, name)
    with open_register(league.paths) as register:
        with versions.changing(register, only=name):
            person = _invitee(register, name)
        had_one, bot = person.id in tokens.holders(register), register.entry(person.entry).name
        with tokens.issuing(register, [person]) as [token]:
            hand_out(token)
    whom = f"the author of {bot}" if person.is_nameless else f"{person}, the author of {bot}"
    notes = [f"Send this token to {whom}, with the site's address. It is not shown again."]
    return notes + [f"The earlier token for {person.name} no longer works."] * had_one


def _invitee(register: Register, name: str) -> Person:
    entry = register.entry_named(name)
    if entry and not entry.people and entry.role in ("entered", "erased"):
        raise ArenaError(f"{people.nobodys(register, entry)}; use another name")
    if not entry or len(entry.people) != 1:
        try:
            found = people.find(register, name, loosely=False)
        except people.NobodyFits:
            return versions.with_an_owner(register, entry, name).people[0]
        person = found.one_person()
    else:
        (person,) = entry.people
    if person.dropped:
        undo = register.paths.command("entrants drop", name)
        raise ArenaError(f"{person} was dropped from the class; to bring them back first: {undo} --undo")
    return person


def invite_class(league: Tournament, students: list[Details], hand_out: Output, *, new_only: bool) -> list[str]:
    """`hand_out` is given a CSV. Returns what to tell the organiser."""
    with open_register(league.paths) as register:
        with roll_call(register, league):
            synced = sync_class(register, students)
        holders, entries = tokens.holders(register), {entry.id: entry for entry in register.entries()}
        invited = [each for each in synced.people if not each.dropped and not (new_only and each.id in holders)]
        with tokens.issuing(register, invited) as issued:
            rows = [
                [each.name, each.shown_id, each.email, entries[each.entry].name, token]
                for each, token in zip(invited, issued, strict=True)
            ]
            hand_out(csv_table(["name", "id", "email", "bot", "token"], rows))
    notes = [*synced.changes, *synced.notes, *personal_names([entries[each.entry] for each in invited], "student")]
    if replaced := sum(each.id in holders for each in invited):
        notes.append(f"This replaced {plural(replaced, 'earlier token')}, which can no longer be used.")
    if not invited:
        return [*notes, "Everyone on the list has a token already."]
    return [*notes, "Send each student their token, with the site's address. The tokens are not shown again."]
