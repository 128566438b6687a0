"""Starts the next assignment: a league with the same settings and people, and no work."""

import os
from pathlib import Path

from arena.config.next_file import text_of_next_file
from arena.config.paths import LeaguePaths
from arena.errors import ArenaError
from arena.files import creating, remove, write_durably
from arena.league import OpenLeague, open_league
from arena.league.related import relate
from arena.operations.outcome import Outcome
from arena.register import placing
from arena.register.change import Change
from arena.register.ledger import facts
from arena.register.ledger.ledger import Ledger
from arena.register.ledger.people import Entry, Person
from arena.register.opening import has_register
from arena.text import plural

# Moodle numbers its participants anew for each assignment, and a file's name is no lasting sign of its sender.
_ACCOUNTS_OF_ONE_ASSIGNMENT = ("moodle ", "file ")


def start_next(league: OpenLeague, new_file: Path, *, new_class: bool) -> Outcome:
    """Write the tournament file, and carry over people, teams, names and tokens. For a `new_class`, only the staff."""
    if new_file.suffix.lower() not in (".yaml", ".yml"):
        raise ArenaError(f"{new_file} is no name for a tournament file; end it in .yaml")
    if os.path.lexists(new_file):
        raise ArenaError(f"{new_file} already exists, so nothing was written; name a new file")
    text = text_of_next_file(league.tournament, new_file)
    ledger = league.ledger() if has_register(league.paths) else Ledger()
    staff = [person for person in ledger.everyone.values() if person.is_staff and not person.is_erased]
    entrants = [] if new_class else [person for person in ledger.people() if person.holds_a_token or person.described]
    if not league.is_preview:
        _lay_out(new_file, text, staff + entrants, league.paths)
        if staff or entrants:
            relate(league, LeaguePaths(new_file))
    outcome = Outcome()
    outcome.say(f"Wrote {new_file}, with the same settings and no deadline. Give it a deadline, and a name of its own.")
    if entrants:
        outcome.say(f"It has {plural(len(entrants), 'person', 'people')}, with their teams, bots' names and tokens.")
    return outcome


def _lay_out(new_file: Path, text: str, people: list[Person], origin: LeaguePaths) -> None:
    with creating(new_file) as [draft]:
        write_durably(draft, text.encode())
    paths = LeaguePaths(new_file)
    in_the_way = [folder for folder in (paths.results, paths.submitted) if os.path.lexists(folder)]
    try:
        if in_the_way:
            raise ArenaError(f"{in_the_way[0]} belongs to an earlier league of that name; name another file")
        with open_league(paths) as league, league.recording("next") as change:
            _carry_over(change, people)
            if people:
                relate(league, origin)
    except BaseException:
        remove(new_file)
        if not in_the_way:
            remove(paths.results)
        raise


def _carry_over(change: Change, people: list[Person]) -> None:
    entries: dict[Entry, int] = {}
    class_order = []
    for old in people:
        person = placing.enrol(change, "claim" if old.came_by_link else old.role).id
        if old.described:
            accounts = tuple(account for account in old.accounts if not account.startswith(_ACCOUNTS_OF_ONE_ASSIGNMENT))
            change.add(facts.Described(person=person, name=old.name, ids=old.ids, email=old.email, accounts=accounts))
        if old.listed:
            change.add(facts.OnTheList(person=person, bot=old.listed.bot, team=old.listed.team))
            class_order.append(person)
        if old.stays:
            if old.entry not in entries:
                origin = "neutral" if old.entry.name_origin == "cover" else old.entry.name_origin
                entries[old.entry] = change.add(facts.Opened(name=old.entry.name, origin=origin)).id
            change.add(facts.Placed(person=person, entry=entries[old.entry]))
        if old.was_parted:
            change.add(facts.Tied(person=person, people=()))
        if old.is_dropped:
            change.add(facts.Dropped(person=person))
        _carry_over_tokens(change, old, person)
    if class_order:
        change.add(facts.Ordered(people=tuple(class_order)))


def _carry_over_tokens(change: Change, old: Person, person: int) -> None:
    token_hashes = [token_hash for alias in old.selves for token_hash in alias.token_hashes]
    for position, token_hash in enumerate(token_hashes):
        change.add(facts.Invited(person=person, token_hash=token_hash))
        if position == 0 and old.holds_a_token:
            change.add(facts.Delivered(person=person, token_hash=token_hash))
