"""Records every hand-in of a download. Their checks come afterwards."""

import contextlib
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from msgspec.structs import replace

from arena.course.downloads.download import Delivery, Submission
from arena.course.downloads.enrolment import Unmatched, enrol
from arena.course.downloads.times import Undated, notes_on_times, time_of
from arena.course.people.details import Details
from arena.course.people.sender import Sender, Site
from arena.course.people.sync import sync_class
from arena.course.people.worksheet_times import date_work
from arena.errors import NotABot
from arena.events import Counted, Listener, Notice
from arena.intake.listed import listed_bots
from arena.intake.reading.caps import FOR_A_DOWNLOAD, capped
from arena.intake.reading.limits import MAX_BOT_BYTES, MAX_BOT_FILES
from arena.league import OpenLeague
from arena.league.lineup import note_listed
from arena.program import Program
from arena.register.attachments import contents_of
from arena.register.change import Change, now
from arena.register.ledger.facts import Checked, HandIn, Maker, Timing
from arena.register.ledger.lateness import timing_when_called_late
from arena.register.ledger.people import Person
from arena.register.programs import as_kept, digest_of
from arena.register.storage.files import KeptFile, KeptFiles, SentFile


class RecordedSubmission(NamedTuple):
    sender: Sender
    person: int  # the sender's id in the register
    hand_ins: list[int]
    latest: int


class RecordedDownload(NamedTuple):
    site: Site  # that most of it is from
    submissions: list[RecordedSubmission]
    unmatched: list[Unmatched]
    notes: list[Notice]
    played_before: dict[int, str]  # the digest of what played for each person, once it was known who they are
    accepted_before: set[int]  # hand-ins


class _Read(NamedTuple):
    """A delivery whose bytes are in the register."""

    delivery: Delivery
    files: list[KeptFile]
    size: int
    digest: str | None
    program: str | None
    problem: str | None  # why it holds no bot


def record_download(
    league: OpenLeague,
    submissions: list[Submission],
    class_list: Sequence[Details],
    credits: Sequence[tuple[str, str]],
    *,
    undated: Undated,
    listener: Listener,
) -> RecordedDownload:
    """The bytes are stored first, a submission at a time, so that no upload waits. The facts then come all at once."""
    listed = list(listed_bots(league.tournament))
    read: dict[Sender, list[_Read]] = {}
    for submission in submissions:
        read[submission.sender] = [_read(league.register.files, delivery) for delivery in submission.deliveries]
        listener(Counted("submissions read", len(read), len(submissions)))

    with league.changing("import") as change:
        note_listed(change, listed)
        notes = []
        on_the_list = {}
        if class_list:
            synced = sync_class(change, list(class_list), work_follows=True)
            on_the_list = dict(zip(class_list, synced.people, strict=True))
            notes = synced.changes + synced.notes
        enrolment = enrol(change, submissions, credits)
        played_before = _what_plays(change)
        moment = now()
        recorded = []
        for submission in submissions:
            hand_ins = []
            for one in read[submission.sender]:
                senders = [enrolment.senders[sender] for sender in (submission.sender, *submission.latest.mates)]
                hand_ins.append(_record(change, one, senders, moment, undated, league.by).id)
            latest = hand_ins[submission.deliveries.index(submission.latest)]
            recorded.append(RecordedSubmission(submission.sender, senders[0].id, hand_ins, latest))
        notes += date_work(change, on_the_list, _from_moodle(change, recorded))
    checks = (check for of_one in change.ledger.checks.values() for check in of_one)
    accepted_before = {check.hand_in for check in checks if check.outcome == "accepted"}
    notes += [*enrolment.notes, *notes_on_times(submissions, league.terms.deadline, undated)]
    sites = Counter(submission.sender.site for submission in submissions if submission.sender.site)
    site = sites.most_common(1)[0][0] if sites else ""
    return RecordedDownload(site, recorded, enrolment.unmatched, notes, played_before, accepted_before)


def _read(kept: KeptFiles, delivery: Delivery) -> _Read:
    bytes_before = kept.bytes_added
    program: Program | None = None
    problem = None
    try:
        with capped(FOR_A_DOWNLOAD, "The submission"):
            program = as_kept(delivery.program(), "The submission")
    except NotABot as refusal:
        problem = str(refusal)
    files = [kept.keep(file) for file in _files_as_they_came(delivery, holds_a_bot=program is not None)]
    if program is None:
        return _Read(delivery, files, kept.bytes_added - bytes_before, None, None, problem)
    program_hash = kept.keep_program(program, came_in=files)
    return _Read(delivery, files, kept.bytes_added - bytes_before, digest_of(program), program_hash, None)


def _files_as_they_came(delivery: Delivery, *, holds_a_bot: bool) -> list[SentFile]:
    """Read as many as a bot may have. Where there are more, such as a virtual environment, the bot alone is kept."""
    files = []
    with contextlib.suppress(NotABot):
        members = delivery.members()
        room = MAX_BOT_BYTES
        if holds_a_bot and (len(members) > MAX_BOT_FILES or sum(member.size for member in members) > room):
            return []
        for member in sorted(members, key=lambda member: member.position)[:MAX_BOT_FILES]:
            with contextlib.suppress(NotABot):  # The refusal names what can't be read.
                files.append(SentFile.of(member.path, member.read(room), is_executable=member.executable))
                room -= member.size
    return files


def _from_moodle(change: Change, recorded: list[RecordedSubmission]) -> dict[Person, int]:
    """Give each person's hand-in, as far as the download is Moodle's. A group's is that of each member."""
    ledger = change.ledger
    hand_ins = [ledger.hand_ins[submission.latest] for submission in recorded if submission.sender.site == "moodle"]
    return {
        owner: hand_in.id for hand_in in hand_ins for sender in hand_in.senders for owner in ledger.owners_of(sender)
    }


def _what_plays(change: Change) -> dict[int, str]:
    works = [change.work(entry) for entry in change.ledger.entries()]
    return {person.id: work.playing.digest for work in works if work.playing for person in work.entry.people}


def _record(
    change: Change, read: _Read, senders: list[Person], moment: datetime, undated: Undated, by: Maker
) -> HandIn:
    """Add a hand-in, unless an earlier import has."""
    owner = change.person(senders[0].id)
    time = time_of(read.delivery, change.terms.deadline)
    hand_in = HandIn(
        time=moment,
        senders=tuple(dict.fromkeys(sender.id for sender in senders)),
        source="import",
        entered_by=by,
        arrived=time or moment,
        timing="at" if time else _timing_without_a_time(change, read.delivery.sender, moment, undated),
        site=read.delivery.sender.site,
        size=read.size,
        sequence=read.delivery.sequence,
        digest=read.digest,
        program=read.program,
    )
    known = _same_hand_in(change, hand_in, read.files, owner)
    if known:
        return known
    hand_in = change.add_hand_in(replace(hand_in, is_empty=not read.files and not read.program), read.files)
    if read.problem:
        change.attach_report(change.add(Checked(hand_in=hand_in.id, outcome="refused")), read.problem)
    return hand_in


def _timing_without_a_time(change: Change, sender: Sender, moment: datetime, undated: Undated) -> Timing:
    if sender.site == "canvas":
        return "late" if sender.late else "on_time"
    return timing_when_called_late(change.terms.deadline, moment) if undated == "late" else undated


def _same_hand_in(change: Change, new: HandIn, files: list[KeptFile], owner: Person) -> HandIn | None:
    """Find this very hand-in among earlier imports: the same bytes, with nothing new said of their time."""
    imported = [attempt for attempt in change.work(owner.entry).attempts if attempt.hand_in.source == "import"]
    own_ids = {alias.id for alias in owner.selves}
    earlier = [attempt for attempt in imported if own_ids.intersection(attempt.hand_in.senders)]
    if new.timing != "at" and not new.sequence:
        # Nothing tells an older download from a return to older bytes, so only the last hand-in can be this one.
        last_import = max((attempt.hand_in.time for attempt in earlier), default=None)
        earlier = [attempt for attempt in earlier if attempt.hand_in.time == last_import]
    for attempt in earlier:
        old = attempt.hand_in
        if new.digest:
            is_same = attempt.digest == new.digest
        else:
            is_same = attempt.state == "refused" and contents_of(change.register, old).files == files
        if new.timing == "at":
            is_same = is_same and (old.timing, old.arrived) == ("at", new.arrived)
        says_more = new.timing == "on_time" and old.timing in ("late", "by")
        # One with no number can stand for a numbered one only while it is the last, or a return to it would be lost.
        may_be_it = old.sequence == new.sequence or (not old.sequence and old.time == earlier[-1].hand_in.time)
        if is_same and not says_more and may_be_it:
            return old
    return None
