"""Erases a person from all that Arena keeps.

They are dropped first and forgotten last, and every step between can be repeated. So after a kill they are still there
to be named, and asking again finishes the job.
"""

import contextlib
from collections.abc import Callable
from typing import NamedTuple

from arena.course.erasure import files, register
from arena.course.erasure.plan import Erasure, Trace
from arena.course.marks.feedback import StoredFeedback
from arena.course.people.claims import unconfirmed_claims_of
from arena.course.people.finding import NobodyFits, Who, find, handle_of
from arena.course.remedies import ConfirmErasure, EraseThereToo
from arena.errors import ArenaError
from arena.files import remove
from arena.jobs import queue
from arena.jobs.tasks import ImportDownload
from arena.league import OpenLeague, open_league
from arena.league.related import related_leagues
from arena.league.serving import is_served
from arena.operations.feedback import RenderFile, write_page
from arena.operations.importing import forget_abandoned_imports
from arena.operations.long_work.forgetting import forget_long_work, require_no_long_reader
from arena.operations.outcome import Outcome, deciding
from arena.operations.staff import ever_called
from arena.register import placing
from arena.register.attachments import attachment_of
from arena.register.ledger.facts import Dropped, Erased
from arena.register.ledger.ledger import Ledger
from arena.register.ledger.people import Person
from arena.register.opening import has_register
from arena.store.erasure import copy_from_register, erase_bot
from arena.store.reader import has_results
from arena.store.writer import AlreadyRunning, Writer
from arena.text import listing
from arena.workers.run_log import erase_from_log

_SECONDS_FOR_A_SERVER_TO_GIVE_WAY = 20


class Publisher(NamedTuple):
    """How what was made from the results is made again."""

    render_feedback: RenderFile
    republish: Callable[[], object]  # the standings' files and the static site


def erase(league: OpenLeague, who: Who, publisher: Publisher, *, is_confirmed: bool) -> Outcome:
    """Forget a person for good. With an entry's last person go its source and logs, and its games lose its name."""
    league.look_in_the_folder()
    ledger = league.ledger()
    records = _records_of(ledger, who)
    erasure = Erasure(ledger, league.terms, records[0])
    claims = unconfirmed_claims_of(ledger, erasure.person)  # They hold the same name and id.
    bots_of_claims = listing([claim.entry.name for claim in claims])
    if not is_confirmed:
        work = [trace.entry.name for trace in erasure.traces if not trace.is_shared and trace.entry.numbered]
        source = f", with the source and logs of {listing(work)}" if work else ""
        if claims:
            source += f", and the unconfirmed claims in their name, whose bots are {bots_of_claims}"
        raise ArenaError(f"this would erase {erasure.person} for good{source}.", ConfirmErasure())
    outcome = Outcome(changes_what_plays=True)
    outcome.say(f"Erased {erasure.person}.")
    for trace in erasure.traces:
        _mention(outcome, trace)
    if claims:
        outcome.say(f"Erased the unconfirmed claims in their name too, whose bots were {bots_of_claims}.")
    _mention_other_leagues(outcome, league, erasure.person)
    if not league.is_preview:
        _require_no_import(league)
        with contextlib.ExitStack() as stack:
            writer = _writer_of(league, stack)
            for person in *claims, *records:
                _carry_out(league, person.id, writer, publisher, outcome)
    return outcome


def _records_of(ledger: Ledger, who: Who) -> list[Person]:
    """Find an entrant, or else a former member of staff, who has a record for each time that they were invited."""
    staff = ever_called(ledger, who) if isinstance(who, str) else []
    try:
        return [find(ledger, who, loosely=not staff).one_person()]
    except NobodyFits:
        if not staff:
            raise
    if not all(person.is_dropped for person in staff):
        raise ArenaError(f"{staff[0]} is on the staff; take them off it first")
    return staff


def _carry_out(
    league: OpenLeague, person_id: int, writer: Writer | None, publisher: Publisher, outcome: Outcome
) -> None:
    erasure = _drop_and_rename(league, person_id, outcome)
    for trace in erasure.traces:
        if trace.names:
            erase_from_log(league.paths.results, trace.entry.key or trace.entry.name, trace.names)
        if writer and trace.entry.key and trace.loses_its_key:
            erase_bot(writer, trace.entry.key, trace.neutral, trace.kept_as if trace.is_shared else None)
    files.erase_copies(league, erasure)
    _erase_from_feedback_files(league, erasure, publisher.render_feedback)
    publisher.republish()
    if writer:
        copy_from_register(writer, erasure.programs_lost())
    with league.register.transaction():
        _require_no_import(league)
        erasure = Erasure(league.ledger(), league.terms, league.ledger().everyone[person_id])
        register.forget(league.register, erasure)
        forget_long_work(league)
        with league.recording("erase") as change:
            change.add(Erased(person=person_id))
    league.register.compact()
    if any(trace.is_shared and trace.loses_its_key for trace in erasure.traces):
        publisher.republish()  # Only now does the register say that the team has the new key.


def _writer_of(league: OpenLeague, stack: contextlib.ExitStack) -> Writer | None:
    if not has_results(league.paths.results):
        return None
    # A server's own play gives way to whoever waits. A final, a playoff and any other run go on to their end.
    seconds = _SECONDS_FOR_A_SERVER_TO_GIVE_WAY if is_served(league.paths) else 0
    try:
        return stack.enter_context(league.writer(on_waiting=lambda: None, most_seconds=seconds))
    except AlreadyRunning:
        raise ArenaError(
            "games are being played, and erasing has to rewrite the results, so nothing has changed; "
            "erase again when they have ended"
        ) from None


def _require_no_import(league: OpenLeague) -> None:
    """An import stores its files before their facts, so erasing would take them for nobody's."""
    forget_abandoned_imports(league)
    if queue.open_jobs(league.register, ImportDownload):
        raise ArenaError("an import is under way; erase again when it has ended")
    require_no_long_reader(league)


def _drop_and_rename(league: OpenLeague, person_id: int, outcome: Outcome) -> Erasure:
    """Take them out of play, and their name off their team."""
    with deciding(league, "erase") as (change, dropped):
        person = change.ledger.everyone[person_id]
        if not person.is_dropped:
            change.add(Dropped(person=person_id))
        for trace in Erasure(change.ledger, change.terms, person).traces:
            if trace.is_shared:
                placing.rename(change, trace.entry, trace.new_name)
    outcome.notices += dropped.notices
    return Erasure(league.ledger(), league.terms, league.ledger().everyone[person_id])


def _erase_from_feedback_files(league: OpenLeague, erasure: Erasure, render: RenderFile) -> None:
    """Remove their own pages, and write the others again from their data."""
    ledger_after = Ledger(erasure.facts_left({}))
    for path, filed in files.feedback_files(league).items():
        if filed.person in erasure.ids:
            remove(path)
            continue
        feedback = league.register.attachments.get(attachment_of(filed.id), StoredFeedback)
        cleaned = erasure.cleaned(filed, feedback) if feedback else None
        if cleaned and (cleaned != feedback or any(trace.names for trace in erasure.traces)):
            write_page(path, render(cleaned, ledger_after))


def _mention(outcome: Outcome, trace: Trace) -> None:
    name = trace.entry.name
    if trace.is_shared and trace.new_name != name:
        outcome.say(f"{name} is also other people's work, so it stays, and is now named {trace.new_name}.")
    elif trace.is_shared:
        outcome.say(f"{name} is also other people's work, so it stays.")
    elif trace.entry.numbered:
        outcome.say(f"The source, logs and reports of {name} are gone. Its games stay, as those of {trace.neutral}.")


def _is_known(ledger: Ledger, person: Person) -> bool:
    """Say whether another league has them. This may also raise, if it has no such entrant."""
    if person.is_staff:
        return bool(ever_called(ledger, person.name))
    return bool(find(ledger, handle_of(person), loosely=False))


def _mention_other_leagues(outcome: Outcome, league: OpenLeague, person: Person) -> None:
    """Each assignment has its own work and marks, so nobody is erased from one unasked."""
    who = handle_of(person)
    for paths in related_leagues(league):
        with contextlib.suppress(ArenaError), open_league(paths) as other:
            if has_register(paths) and _is_known(other.ledger(), person):
                outcome.say(f"They are still in {paths.file.name}, another assignment.", EraseThereToo(paths, who))
