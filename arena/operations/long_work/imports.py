"""Starts the import of a download that was sent, tells what came of it, and credits what is unclear."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from arena.course.downloads import enrolment
from arena.course.downloads.outcomes import ImportReport, report_on_import
from arena.course.downloads.recording import RecordedDownload, RecordedSubmission
from arena.course.downloads.times import Undated
from arena.course.people.class_list import ClassList
from arena.course.people.finding import Who, find
from arena.course.people.sender import Sender
from arena.course.remedies import FinishTheImport
from arena.errors import ArenaError
from arena.events import Notice
from arena.jobs.accounts import Account
from arena.jobs.tasks import ImportDownload
from arena.league import OpenLeague
from arena.operations.importing import place_for_a_copy, plain_file_name, require_a_word_on_lateness
from arena.operations.long_work import ordering, pieces
from arena.operations.outcome import Outcome, deciding
from arena.register.ledger.ledger import Ledger
from arena.register.ledger.people import Person, names_of
from arena.text import printable


class Credits(NamedTuple):
    """The senders, of any import, that fit nobody on the class list by themselves."""

    unclear: list[Person]
    credited: list[tuple[Person, list[Person]]]  # each with the students whose work staff have said that it is


def start_import(
    league: OpenLeague, ticket: str, sent_as: str, worksheet: ClassList | None, undated: Undated
) -> list[Notice]:
    """Queue the import of a file that has come in pieces. After a refusal, the file is still there to be named."""
    require_a_word_on_lateness(league, undated)
    arrived = pieces.whole_file(league, ticket)
    source = place_for_a_copy(league, sent_as)
    task = ImportDownload(
        source=league.paths.from_root(source),
        class_list=tuple(worksheet.rows) if worksheet else (),
        undated=undated,
        shown_as=plain_file_name(sent_as),
    )

    def move_into_place() -> None:
        source.parent.mkdir(mode=0o700, parents=True)
        arrived.rename(source)

    notices = ordering.start(league, task, get_ready=move_into_place)
    return [*notices, *worksheet.notes] if worksheet else notices


def fit_to_keep(recorded: RecordedDownload) -> RecordedDownload:
    """Leave out its notes, which an account has among its own, and spell out any name that isn't Unicode."""
    return recorded._replace(
        submissions=[one._replace(sender=_spelt_out(one.sender)) for one in recorded.submissions],
        unmatched=[
            enrolment.Unmatched(_spelt_out(one.sender), printable(one.reason), printable(one.handle))
            for one in recorded.unmatched
        ],
        notes=[],
    )


def report_in(league: OpenLeague, account: Account) -> ImportReport:
    """Say how each submission of a finished import stands now, since its checks and credits come afterwards."""
    recorded = msgspec.json.decode(account.result, type=RecordedDownload)
    submissions = [one for one in recorded.submissions if _is_still_theirs(league, one)]
    return report_on_import(league, recorded._replace(submissions=submissions, notes=account.notices), problems={})


def credits_in(ledger: Ledger) -> Credits:
    """With no class list, every sender stands for itself, and none is unclear."""
    if not any(person.listed for person in ledger.people()):
        return Credits([], [])
    senders = [person for person in ledger.everyone.values() if person.role == "sender" and not person.is_erased]
    unclear = [sender for sender in senders if not (sender.tie or sender.listed or sender.is_dropped)]
    credited = [(sender, ledger.owners_of(sender.id)) for sender in senders if sender.tie and sender.tie.is_firm]
    return Credits(unclear, credited)


def notes_on_credits(ledger: Ledger) -> list[Notice]:
    """Warn of imported work that is nobody's yet, since its author may count as having handed in nothing."""
    unclear = credits_in(ledger).unclear
    if not unclear:
        return []
    return [Notice(f"Nobody is credited yet with what was imported from {names_of(unclear)}.", (FinishTheImport(),))]


def credit(league: OpenLeague, sender_id: int, whose: Sequence[Who]) -> Outcome:
    """Say whose work came under a name in a download. Several students become a team. No later match undoes it."""
    if not whose:
        raise ArenaError("choose the student whose work this is")
    with deciding(league, "import") as (change, outcome):
        sender = change.ledger.everyone.get(sender_id)
        if sender is None or sender.role != "sender" or sender.is_erased:
            raise ArenaError("this submission is no longer in the league")
        found = [find(change.ledger, who) for who in whose]
        for one in found:
            one.require_in_the_class()
        owners = [one.one_person() for one in found]
        outcome.notices += enrolment.credit(change, sender, owners)
        if not outcome.notices:
            outcome.say(f"What {sender} handed in is from {names_of(owners)}.")
    return outcome


def _spelt_out(sender: Sender) -> Sender:
    return Sender(sender.shown_name, sender.site, sender.id and printable(sender.id), sender.late)


def _is_still_theirs(league: OpenLeague, submission: RecordedSubmission) -> bool:
    """Whether it is among the work of its sender's entry. It may have stayed behind with a team."""
    owner = league.ledger().owners_of(submission.person)[0]
    return bool(owner.stays) and league.work(owner.entry).attempt(submission.latest) is not None
