"""Turns what people have done in the folder by hand into facts."""

from pathlib import Path
from typing import NamedTuple

from arena.errors import ArenaError
from arena.intake.bots import default_name, load_bot, name_key
from arena.program import Program
from arena.register import placing
from arena.register.change import Change, now
from arena.register.folder.contents import Seen, last_seen, remember
from arena.register.ledger.facts import Checked, Chosen, HandIn, Opened, Placed
from arena.register.ledger.people import Entry
from arena.register.programs import as_kept, digest_of
from arena.register.storage.files import SentFile


class Sighting(NamedTuple):
    """A bot in the folder that is not as Arena last saw it."""

    path: Path
    signature: str
    name: str
    program: Program


def read_changed(
    folder: Path, present: dict[str, str], seen: dict[str, Seen]
) -> tuple[list[Sighting], list[ArenaError]]:
    """Read the bots whose signatures are new. Returns them, and why each of the rest is no bot."""
    sightings: dict[str, Sighting] = {}
    problems = []
    for file_name, signature in present.items():
        if file_name in seen and seen[file_name].signature == signature:
            continue
        try:
            bot = load_bot(folder / file_name)
            program = as_kept(bot.program, bot.origin)
        except ArenaError as problem:
            problems.append(problem)
            continue
        namesake = sightings.pop(name_key(bot.name), None)
        if namesake:
            problems.append(
                ArenaError(f"two bots are named '{bot.name}': {namesake.path} and {bot.origin}; remove one")
            )
        else:
            sightings[name_key(bot.name)] = Sighting(folder / file_name, signature, bot.name, program)
    return list(sightings.values()), problems


def take_in(change: Change, present: dict[str, str], sightings: list[Sighting]) -> None:
    """Record new bytes as hand-ins, and withdraw the bots of nobody that have been removed."""
    seen = last_seen(change.register)
    for sighting in sightings:
        digest = digest_of(sighting.program)
        before = seen.get(sighting.path.name)
        if before is None or before.digest != digest:
            _hand_in_if_new(change, sighting, digest)
        seen[sighting.path.name] = Seen(sighting.signature, digest)
    names_present = {name_key(default_name(sighting.path)) for sighting in sightings}
    for file_name in seen.keys() - present.keys():
        _withdraw_if_nobodys(change, file_name, seen.pop(file_name).digest, names_present)
    remember(change.register, seen)


def _hand_in_if_new(change: Change, sighting: Sighting, digest: str) -> None:
    entry = _entry_for(change, sighting.name)
    work = change.work(entry)
    if work.chosen and work.chosen.digest == digest:
        return
    if not entry.is_nobodys and any(attempt.digest == digest for attempt in work.attempts):
        return  # It is from an older copy of the folder. Only a command brings a student's earlier version back.

    files = change.register.files
    bytes_before = files.bytes_added
    kept = [files.keep(SentFile.of(sighting.path.name, sighting.path.read_bytes()))] if sighting.path.is_file() else []
    program = files.keep_program(sighting.program, came_in=kept)
    hand_in = HandIn(
        senders=tuple(person.id for person in entry.people),
        source="folder",
        arrived=now(),
        timing="at",
        size=files.bytes_added - bytes_before,
        digest=digest,
        program=program,
    )
    hand_in = change.add_hand_in(hand_in, kept)
    check = change.add(Checked(hand_in=hand_in.id, outcome="accepted", digest=digest, program=program))
    change.attach_report(check, "It was copied into the folder of submitted bots, so it plays without a check.")


def _entry_for(change: Change, name: str) -> Entry:
    """Find the bot or the one person that a file is named after. Otherwise it is a new bot, of nobody."""
    ledger = change.ledger
    entry = ledger.entry_named(name)
    if entry and not entry.people:
        entry = _entry_moved_to(change, entry)
    if entry:
        return entry
    called = [person for person in change.personal_names.called(name) if person.stays and not person.is_erased]
    entry = called[0].entry if len(called) == 1 else ledger.entry_covering(name)
    if entry:
        return entry
    entry = ledger.all_entries[change.add(Opened(name=name, origin="borrowed")).id]
    change.add(Placed(person=placing.enrol(change, "nameless").id, entry=entry.id))
    if change.personal_names.says_who(name):
        placing.cover(change, entry)
    return entry


def _entry_moved_to(change: Change, left: Entry) -> Entry | None:
    """Work that comes under a bot's name after its author has joined a team is still that author's."""
    for stay in reversed(left.stays):
        owner = change.person(stay.person.id)
        if not owner.is_erased:
            return owner.entry
    return None


def _withdraw_if_nobodys(change: Change, file_name: str, digest: str, names_present: set[str]) -> None:
    # A folder that is gone can't be told from a file, so its name is tried both with and without a suffix.
    for name in file_name, default_name(Path(file_name)):
        entry = change.ledger.entry_named(name)
        if entry is None or not entry.is_nobodys or name_key(name) in names_present:
            continue
        playing = change.work(entry).playing
        if playing and playing.digest == digest:
            change.add(Chosen(people=tuple(person.id for person in entry.people), digest=None))
            return
