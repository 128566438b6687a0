"""Takes an entrant's upload, and reads its report."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from arena.config.deadline import Deadline
from arena.jobs import queue
from arena.league import OpenLeague
from arena.operations.entrant.access import (
    Closed,
    NotThere,
    Overtaken,
    TooSoon,
    asker,
    claim_asking,
    seconds_to_wait,
    why_closed,
)
from arena.operations.entrant.late_work import lateness_of
from arena.operations.entrant.share_of_claims import require_a_turn_to_upload, require_room_to_upload
from arena.register.attachments import Report, contents_of, report_of
from arena.register.change import Change
from arena.register.ledger.facts import Checked, HandIn
from arena.register.ledger.work import Attempt, Terms, Work, attempt_of
from arena.register.storage.files import SentFile
from arena.text import listing

MOST_UPLOADS = 5
WINDOW = timedelta(minutes=2)
QUOTA_MEGABYTES = 250  # for all that an entry uploads, none of which is ever deleted
_MOST_TURNED_AWAY = 100  # for each entry. Further ones are answered, and not recorded.


class QuotaFull(Closed):
    def __init__(self, megabytes: int) -> None:
        super().__init__(
            f"Your bot's earlier uploads fill the {megabytes} MB that the league keeps for each bot. "
            "Nothing has changed. Ask the organiser to make room, and then upload again."
        )


class Upload(NamedTuple):
    attempt: Attempt
    report: Report
    sent_as: str  # the names of its files
    is_shut_out: bool  # It came after the deadline, and plays only with an extension.
    version: int | None  # the number of the version that it brought, if it passed its check
    missed_deadline: Deadline | None  # its sender's own, if it came after that

    @property
    def hand_in(self) -> HandIn:
        return self.attempt.hand_in


def upload(
    league: OpenLeague,
    person_id: int,
    files: Sequence[SentFile],
    moment: datetime,
    quota_megabytes: int,
    replaces: int | None = None,
) -> Upload:
    """Keep the files, with their moment of arrival, and queue their check. Nothing is unpacked here.

    With `replaces`, the id of a hand-in or 0 for none, the upload is refused unless that is still the entry's last.
    """
    reason = why_closed(league)
    if reason:
        raise Closed(f"Uploads are closed: {reason}.")
    with league.recording("upload") as change:
        person = asker(change.ledger, person_id)
        work = change.work(person.entry)
        last = last_upload(work)
        if replaces is not None and replaces != (last.hand_in.id if last else 0):
            raise Overtaken
        _require_a_turn(work, moment)
        _require_quota(change, work, quota_megabytes)
        require_a_turn_to_upload(league, change.ledger, person)
        require_room_to_upload(change.ledger, person, quota_megabytes)
        sender = claim_asking(change.ledger, person_id) or person
        kept_files = change.register.files
        bytes_before = kept_files.bytes_added
        kept = [kept_files.keep(file) for file in files]
        hand_in = HandIn(
            senders=(sender.id,),
            source="site",
            arrived=moment,
            timing="at",
            size=kept_files.bytes_added - bytes_before,
            needs_extension=why_too_late(work, league.terms, moment) is not None,
        )
        hand_in = change.add_hand_in(hand_in, kept, listing([file.name[-100:] for file in files], most=4))
        queue.add_check(change.register, change.ledger, hand_in)
    return read_upload(league, hand_in.id)


def last_upload(work: Work) -> Attempt | None:
    """Find an entry's latest hand-in that has not been refused."""
    standing = [attempt for attempt in work.attempts if attempt.state != "refused"]
    return max(standing, key=lambda attempt: attempt.hand_in.id, default=None)


def note_turned_away(league: OpenLeague, person_id: int, reason: str, moment: datetime) -> Upload | None:
    """Record an upload that brought no bytes, or too many, so that its sender and the teacher see that it came.

    These have an allowance of their own, and take nothing from that of real uploads. Beyond it, this returns None.
    """
    with league.recording("upload") as change:
        person = asker(change.ledger, person_id)
        earlier = [
            attempt.hand_in.arrived for attempt in change.work(person.entry).attempts if attempt.hand_in.is_empty
        ]
        if len(earlier) >= _MOST_TURNED_AWAY or seconds_to_wait(earlier, moment, MOST_UPLOADS, WINDOW):
            return None
        sender = claim_asking(change.ledger, person_id) or person
        hand_in = HandIn(senders=(sender.id,), source="site", arrived=moment, timing="at", is_empty=True)
        hand_in = change.add_hand_in(hand_in, [])
        change.attach_report(change.add(Checked(hand_in=hand_in.id, outcome="refused")), reason)
    return read_upload(league, hand_in.id)


def upload_at(league: OpenLeague, address: str) -> Upload:
    """Find an upload by the address of its report, which is all that its reader needs."""
    for hand_in in league.ledger().hand_ins.values():
        if hand_in.address == address:
            return read_upload(league, hand_in.id)
    raise NotThere("No report has that address.")


def read_upload(league: OpenLeague, hand_in_id: int) -> Upload:
    terms = league.terms
    ledger = league.ledger()
    hand_in = ledger.hand_ins.get(hand_in_id)
    if hand_in is None:
        raise NotThere("That upload has been erased.")
    attempt = attempt_of(hand_in, ledger.checks.get(hand_in_id, ()), terms)
    if attempt.check:
        report = report_of(league.register, attempt.check)
    else:
        when = f"{hand_in.arrived:%Y-%m-%d %H:%M:%S}"
        report = Report(f"Your upload arrived at {when} UTC, and counts from then. It is stored for its check.")
    entry = ledger.entry_of(hand_in)
    work = ledger.work(entry, terms)
    is_shut_out = work.is_shut_out(hand_in)
    lateness = lateness_of(attempt, work, terms)
    if hand_in.needs_extension and not is_shut_out and attempt.state == "accepted":  # Its check said otherwise.
        standing = lateness or "It came after the deadline, and now counts as on time."
        report = Report(f"{entry.name} passed. {standing}", report.details)
    elif lateness:
        report = Report(f"{report.message} {lateness}", report.details, report.line)
    version = work.version_with(attempt.digest) if attempt.state == "accepted" else None
    deadline = work.allowance.deadline
    return Upload(
        attempt,
        report,
        contents_of(league.register, hand_in).sent_as,
        is_shut_out,
        version=version.number if version else None,
        missed_deadline=deadline if deadline and (is_shut_out or lateness) else None,
    )


def why_too_late(work: Work | None, terms: Terms, moment: datetime) -> str | None:
    """After the deadline the league plays on, but an upload doesn't, unless the marks have a price for late work."""
    if terms.late_per_day:
        return None
    deadline = work.allowance.deadline if work else terms.deadline
    return f"the deadline was {deadline.words}" if deadline and moment >= deadline.end else None


def _real_uploads(work: Work) -> list[HandIn]:
    hand_ins = [attempt.hand_in for attempt in work.attempts]
    return [hand_in for hand_in in hand_ins if hand_in.source == "site" and not hand_in.is_empty]


def _require_a_turn(work: Work, moment: datetime) -> None:
    seconds = seconds_to_wait([hand_in.arrived for hand_in in _real_uploads(work)], moment, MOST_UPLOADS, WINDOW)
    if seconds:
        limit = f"A bot can be uploaded {MOST_UPLOADS} times in {WINDOW.seconds // 60} minutes."
        raise TooSoon(f"{limit} Try again in {seconds} s.", seconds)


def _require_quota(change: Change, work: Work, megabytes: int) -> None:
    used = 0
    for hand_in in _real_uploads(work):
        used += hand_in.size + sum(check.size for check in change.ledger.checks.get(hand_in.id, ()))
    if used > megabytes << 20:
        raise QuotaFull(megabytes)
