"""Writes an earlier release's class as facts from which the same versions play, as late as they were."""

import contextlib
import os
from pathlib import Path

import msgspec
from msgspec.structs import replace

from arena.config.paths import LeaguePaths
from arena.database import Database
from arena.register.change import Change, now
from arena.register.drafts import note_name
from arena.register.earlier import json_files
from arena.register.earlier.before_the_register import read_before_the_register
from arena.register.earlier.format_2 import read_format_2
from arena.register.earlier.old_feedback import add_feedback
from arena.register.earlier.old_tries import as_kept_today
from arena.register.earlier.old_work import OldPrograms, WorkWriter
from arena.register.earlier.records import OldClass, OldEntry, OldPerson
from arena.register.folder.contents import SET_ASIDE, remember
from arena.register.ledger import facts
from arena.register.ledger.facts import LONG_AGO, BotsListed, ListedBot
from arena.register.ledger.people import Entry, Person
from arena.register.ledger.work import Terms, Work
from arena.register.opening import RegisterMissing
from arena.register.storage.jobs import NOTHING, Job
from arena.register.storage.register import Register
from arena.store.reader import Store, has_results

# Earlier releases didn't note when a team was made, so it counts as one for all the work that it has.
_BEFORE_ALL_WORK = LONG_AGO.replace(day=2)


def read_earlier_class(paths: LeaguePaths, old_register: Database | None) -> OldClass:
    """Read whatever an earlier release kept, which for a new league is nothing."""
    if old_register:
        return read_format_2(old_register, paths.submitted)
    if has_results(paths.results):
        with Store(paths.results) as store:
            if store.register_id() or store.finals():
                raise RegisterMissing(paths, "is missing")
            return read_before_the_register(paths, store.versions())
    if any(os.path.lexists(paths.results / name) for name in json_files.NAMES):
        return read_before_the_register(paths, {})
    return OldClass()


def migrate(old: OldClass, register: Register, paths: LeaguePaths) -> dict[str, list[str]]:
    """Fill a new register. Returns the files that it makes needless, in the results and in the bots' folder."""
    change = Change(register, Terms(), command="upgrade", by="arena")
    people = _add_people(change, old)
    entries = [(old_entry, _add_entry(change, old_entry)) for old_entry in old.entries if _is_worth_keeping(old_entry)]
    # Whoever has joined a team left their own entry first.
    entries.sort(key=lambda pair: bool(pair[0].people))
    for old_entry, entry in entries:
        _place_people(change, old_entry, entry, people)
    with contextlib.ExitStack() as stack:
        store = stack.enter_context(Store(paths.results)) if has_results(paths.results) else None
        writer = WorkWriter(change, people, OldPrograms(paths.submitted, store))
        for old_entry, entry in entries:
            writer.add_work(old_entry, entry)
    for old_entry, _ in entries:
        for old_person in old_entry.people:
            _add_belongings(change, old_person, people[old_person.id], writer.old_upload_ids)
            add_feedback(change, old_entry, old_person, people[old_person.id], paths)
    listed = [entry for entry in old.entries if entry.role in ("listed", "house")]
    if listed:
        change.add(
            BotsListed(bots=tuple(ListedBot(bot.name, bot.key or bot.name, bot.role == "house") for bot in listed))
        )
    if old.comment:
        change.add(facts.Commented(person=None, text=old.comment))
    change.save()
    remember(register, writer.seen_in_folder)
    return {"results": old.files_in_results, "submitted": _needless_folders(paths.submitted, writer.kept_whole)}


def _everyone(old: OldClass) -> list[OldPerson]:
    return sorted((person for entry in old.entries for person in entry.people), key=lambda person: person.id)


def _add_people(change: Change, old: OldClass) -> dict[int, Person]:
    """Returns them by their old ids."""
    people = {}
    for person in _everyone(old):
        role: facts.Role = "student"
        if person.position is None:
            role = "nameless" if person.name is None else "sender"
        new_id = change.add(facts.Enrolled(role=role)).id
        people[person.id] = change.ledger.everyone[new_id]
        if person.name is not None:
            details = facts.Described(person=new_id, name=person.name, ids=person.ids, email=person.email)
            change.add(replace(details, accounts=person.accounts))
        if person.position is not None:
            listed = facts.OnTheList(person=new_id, bot=person.listed_bot, team=person.listed_team)
            change.add(replace(listed, deadline=person.listed_deadline))
        if person.is_dropped:
            change.add(facts.Dropped(person=new_id))
    students = [person for person in _everyone(old) if person.position is not None]
    students.sort(key=lambda person: person.position or 0)
    if students:
        change.add(facts.Ordered(people=tuple(people[person.id].id for person in students)))
    return people


def _is_worth_keeping(old: OldEntry) -> bool:
    return bool(old.people or old.past_members or old.versions or old.role == "erased")


def _add_entry(change: Change, old: OldEntry) -> Entry:
    first_name, *later_names = [*old.former_names, old.name]
    entry = change.ledger.all_entries[change.add(facts.Opened(name=first_name)).id]
    for name in later_names:
        change.add(facts.Renamed(entry=entry.id, name=name))
    return entry


def _place_people(change: Change, old: OldEntry, entry: Entry, people: dict[int, Person]) -> None:
    if not old.people:
        for member in old.past_members:
            change.add(facts.Placed(time=_BEFORE_ALL_WORK, person=people[member.id].id, entry=entry.id))
        return
    # A guest brings the work of their own entry along, and it gives way to the team's.
    for member in sorted(old.people, key=lambda member: bool(people[member.id].stays)):
        person = people[member.id]
        is_guest = bool(person.stays)
        joined = now() if is_guest else _BEFORE_ALL_WORK
        change.add(facts.Placed(time=joined, person=person.id, entry=entry.id, as_guest=is_guest))
        is_on_list = member.listed_deadline == old.deadline
        if old.deadline and (is_on_list or all(mate.listed_deadline != old.deadline for mate in old.people)):
            change.add(facts.Extended(person=person.id, deadline=old.deadline))


def _add_belongings(change: Change, old: OldPerson, person: Person, old_upload_ids: dict[int, int]) -> None:
    for position, token_hash in enumerate(old.tokens):
        change.add(facts.Invited(person=person.id, token_hash=token_hash))
        if position == 0:  # Any others were being handed out when that release was stopped.
            change.add(facts.Delivered(person=person.id, token_hash=token_hash))
    if old.comment:
        change.add(facts.Commented(person=person.id, text=old.comment, is_shared=False))
    register = change.register
    if old.draft:
        knows_of = _last_known(change.work(person.entry), old.draft.knows_of, old_upload_ids)
        register.notes.put(note_name(person.id), replace(old.draft, knows_of=knows_of))
    for number, old_try in enumerate(old.tries, 1):
        job = Job(
            task=msgspec.Raw(msgspec.json.encode({"kind": "try", "against": old_try.against, "number": number})),
            added=old_try.arrived,
            person=person.id,
            address=old_try.address,
            is_open=old_try.files is not None,
            outcome=as_kept_today(old_try.result) if old_try.result else NOTHING,
        )
        register.jobs.add(job, old_try.files or [])


def _last_known(work: Work, last_upload_seen: int, old_upload_ids: dict[int, int]) -> int:
    """Find the last hand-in that a draft's author knows of. The upload that they last saw may no longer be there."""
    last_known = 0
    for hand_in in sorted(attempt.hand_in.id for attempt in work.attempts if attempt.state != "refused"):
        if old_upload_ids[hand_in] > last_upload_seen:
            break
        last_known = hand_in
    return last_known


def _needless_folders(submitted: Path, kept_whole: set[Path]) -> list[str]:
    """List the folders of replaced versions that hold nothing but what the register now has."""
    folders = sorted(submitted.glob(f"{SET_ASIDE}/*"))
    needless = [folder for folder in folders if folder.is_dir() and kept_whole.issuperset(folder.iterdir())]
    if folders and needless == folders:
        return [SET_ASIDE]
    return [folder.relative_to(submitted).as_posix() for folder in needless]
