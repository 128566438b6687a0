"""Takes one bot from the organiser's hand, checks it, and enters it."""

from datetime import datetime

from msgspec.structs import replace

from arena.config.deadline import Deadline
from arena.course.checking import CheckedWork, refuse_name_among, require_room
from arena.course.people.finding import Found, person_for
from arena.course.remedies import SubmitAs, SubmitLate
from arena.errors import ArenaError
from arena.events import Listener, Notice
from arena.intake.bots import Bot
from arena.intake.listed import listed_bots, refuse_holding_league
from arena.intake.preparation import prepare_play
from arena.jobs import queue
from arena.jobs.tasks import CheckHandIn, Means
from arena.league import OpenLeague
from arena.operations.outcome import deciding
from arena.program import Program
from arena.register import placing
from arena.register.change import Change, now
from arena.register.ledger.facts import HandIn, Timing
from arena.register.ledger.lateness import timing_when_called_late
from arena.register.names import submittable_name
from arena.register.programs import as_kept, digest_of


def submit(
    league: OpenLeague, bot: Bot, means: Means, listener: Listener, *, late: bool = False, at: Deadline | None = None
) -> CheckedWork:
    """Record a hand-in under the bot's name, and check it. It is kept even if it is refused, or can't be checked."""
    name = submittable_name(bot.name)
    refuse_holding_league(bot.path, league.paths)
    listed = list(listed_bots(league.tournament))
    refuse_name_among(listed, league.tournament, name)
    prepare_play([], league.tournament, sandboxed=means.sandboxed)  # What stops any check is no reason to keep work.
    program = as_kept(bot.program, bot.origin)
    name_today = league.labels().name_today(name)
    with deciding(league, "submit") as (change, _):
        if name_today != name:
            listener(
                Notice(f"Warning: {name} was renamed {name_today}, so this is a new entry.", (SubmitAs(name_today),))
            )
        found = person_for(change, name)
        if found.entry.name.casefold() == name.casefold():
            placing.rename(change, found.entry, name)  # The last spelling counts.
        require_room(change, league.tournament, listed, found.entry, bot)
        arrived, timing = _arrival(change.work(found.entry).allowance.deadline, late=late, at=at)
        hand_in = _record(change, found, program, HandIn(senders=(), source="hand", arrived=arrived, timing=timing))
        claimed = queue.add_claimed(league, CheckHandIn(hand_in.id))
    checked = queue.do_claimed(league, claimed, means, listener)
    if not isinstance(checked, CheckedWork):
        raise ArenaError(f"another command has just checked or erased this work of {name}")
    return checked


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
