"""Takes one bot from the organiser's hand, checks it, and enters it."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from msgspec.structs import replace

from arena.config.deadline import Deadline
from arena.course.checking import CheckedWork, refuse_name_among, require_room
from arena.course.people.finding import Found, Who, find, person_for
from arena.course.record import arrival_in_words
from arena.course.remedies import RenameABot, SubmitAs, SubmitLate
from arena.errors import ArenaError
from arena.events import Listener, Notice
from arena.intake.bots import Bot
from arena.intake.listed import listed_bots, refuse_holding_league
from arena.intake.preparation import prepare_play
from arena.jobs import queue
from arena.jobs.tasks import CheckHandIn, Means
from arena.league import OpenLeague
from arena.operations.outcome import Outcome, deciding
from arena.program import Program
from arena.register import placing
from arena.register.change import Change, now
from arena.register.ledger.facts import HandIn, Timing
from arena.register.ledger.lateness import timing_when_called_late
from arena.register.ledger.people import Entry
from arena.register.names import submittable_name
from arena.register.programs import as_kept, digest_of
from arena.register.storage.files import SentFile
from arena.text import listing


def submit(
    league: OpenLeague,
    bot: Bot,
    means: Means,
    listener: Listener,
    *,
    late: bool = False,
    at: Deadline | None = None,
    add: bool = False,
    is_a_files_name: bool = False,
) -> CheckedWork:
    """Record a hand-in, and check it. It is kept even if it is refused, or can't be checked.

    The bot's name says whose it is, as for `person_for`.
    """
    name = bot.name if league.paths.results.exists() else submittable_name(bot.name)  # A refusal must make no results.
    refuse_holding_league(bot.path, league.paths)
    listed = list(listed_bots(league.tournament))
    refuse_name_among(listed, league.tournament, name)
    prepare_play([], league.tournament, sandboxed=means.sandboxed)  # What stops any check is no reason to keep work.
    program = as_kept(bot.program, bot.origin)
    name_today = league.labels().name_today(name)
    with deciding(league, "submit") as (change, _):
        entries_before = len(change.ledger.all_entries)
        found = person_for(change, name, add=add, is_a_files_name=is_a_files_name)
        entry = found.entry
        if len(change.ledger.all_entries) > entries_before:
            for notice in _notes_on_a_new_entry(change, entry, name, name_today):
                listener(notice)
        elif entry.name.casefold() == name.casefold() and entry.name_origin in ("typed", "borrowed"):
            placing.rename(change, entry, name, entry.name_origin)  # The last spelling counts.
        require_room(change, league.tournament, listed, found.entry, bot)
        arrived, timing = _arrival(change.work(found.entry).allowance.deadline, late=late, at=at)
        hand_in = _record(change, found, program, HandIn(senders=(), source="hand", arrived=arrived, timing=timing))
        claimed = queue.add_claimed(league, CheckHandIn(hand_in.id))
    checked = queue.do_claimed(league, claimed, means, listener)
    if not isinstance(checked, CheckedWork):
        raise ArenaError(f"another command has just checked or erased this work of {name}")
    return checked


def submit_files(
    league: OpenLeague, who: Who, files: Sequence[SentFile], *, late: bool = False, at: Deadline | None = None
) -> Outcome:
    """Keep files as somebody's hand-in, and queue their check. Nothing is unpacked here."""
    with deciding(league, "submit") as (change, outcome):
        found = find(change.ledger, who)
        hand_in = _hand_in_for(league, change, found, late=late, at=at)
        kept_files = change.register.files
        bytes_before = kept_files.bytes_added
        kept = [kept_files.keep(file) for file in files]
        hand_in = replace(hand_in, size=kept_files.bytes_added - bytes_before)
        hand_in = change.add_hand_in(hand_in, kept, listing([file.name[-100:] for file in files], most=4))
        _queue_its_check(change, found, hand_in, outcome)
    return outcome


def give_the_time(league: OpenLeague, who: Who, number: int, at: Deadline) -> Outcome:
    """Hand a version in again, with the time at which it really came."""
    with deciding(league, "submit") as (change, outcome):
        found = find(change.ledger, who)
        version = change.work(found.entry).version_numbered(number)
        if version is None or version.program is None or not change.register.files.has_program(version.program):
            raise ArenaError(f"the league has no files of a version {number} of {found.entry.name}")
        hand_in = _hand_in_for(league, change, found, late=False, at=at)
        hand_in = change.add_hand_in(replace(hand_in, digest=version.digest, program=version.program), [])
        _queue_its_check(change, found, hand_in, outcome)
    return outcome


def _hand_in_for(league: OpenLeague, change: Change, found: Found, *, late: bool, at: Deadline | None) -> HandIn:
    found.require_in_the_class()
    arrived, timing = _arrival(change.work(found.entry).allowance.deadline, late=late, at=at)
    senders = tuple(person.id for person in found.members)
    return HandIn(senders=senders, source="hand", arrived=arrived, timing=timing, entered_by=league.by)


def _queue_its_check(change: Change, found: Found, hand_in: HandIn, outcome: Outcome) -> None:
    queue.add_check(change.register, change.ledger, hand_in)
    arrival = arrival_in_words(change.work(found.entry), hand_in)
    outcome.say(f"Hand-in {hand_in.id} is kept for {found.entry.name}, and waits for its check. It is {arrival}.")


def _notes_on_a_new_entry(change: Change, entry: Entry, name: str, name_today: str) -> Iterator[Notice]:
    if name_today != name:
        yield Notice(f"Warning: {name} was renamed {name_today}, so this is a new entry.", (SubmitAs(name_today),))
    if entry.covered_name:
        yield Notice(f"The name {name} says who somebody is, so the site calls the bot {entry.name}.", (RenameABot(),))
    if any(person.listed for person in change.ledger.people()):
        yield Notice(f"{entry.name} is a new entry, and counts for no student.")


def _arrival(deadline: Deadline | None, *, late: bool, at: Deadline | None) -> tuple[datetime, Timing]:
    moment = now()
    if at:
        return at.start, "at"
    if late:
        return moment, timing_when_called_late(deadline, moment)
    if deadline and deadline.has_passed:
        raise ArenaError(f"the deadline was {deadline.words}.", SubmitLate())
    # With no deadline to keep, the organiser may be typing in old work. One that is set later mustn't make it late.
    return moment, "at" if deadline else "unknown"


def _record(change: Change, found: Found, program: Program, hand_in: HandIn) -> HandIn:
    """Add the hand-in, unless this is a second try at one whose check was cut short."""
    digest = digest_of(program)
    last = _cut_short(change, found)
    if last and last.digest == digest and last.timing == hand_in.timing and last.arrived <= hand_in.arrived:
        return last
    files = change.register.files
    bytes_before = files.bytes_added
    program_hash = files.keep_program(program)
    hand_in = replace(
        hand_in,
        senders=tuple(person.id for person in found.members),
        size=files.bytes_added - bytes_before,
        digest=digest,
        program=program_hash,
    )
    return change.add_hand_in(hand_in, [])


def _cut_short(change: Change, found: Found) -> HandIn | None:
    """Give the entry's last hand-in, if its check never came to an end and nothing has been chosen since."""
    work = change.work(found.entry)
    if not work.attempts:
        return None
    last = work.attempts[-1].hand_in
    has_ended = any(check.obstacle != "other" for check in change.ledger.checks.get(last.id, ()))
    is_overruled = work.because is not None and work.because.id > last.id
    return last if last.source == "hand" and not has_ended and not is_overruled else None
