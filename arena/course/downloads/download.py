"""Sorts a course site's download into what each student handed in, under the names that they gave their files."""

import contextlib
import datetime
import os
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from arena.config.paths import LeaguePaths
from arena.course.downloads.download_items import Item, open_items, unwrapped
from arena.course.downloads.sites import blackboard, brightspace, by_hand, canvas, github, gradescope, moodle
from arena.course.downloads.sites.part import Part
from arena.course.people.sender import Sender
from arena.errors import ArenaError, NotABot
from arena.intake.reading.archives import ARCHIVE_SUFFIXES, without_archive_suffix
from arena.intake.reading.gathering import is_paperwork
from arena.intake.reading.limits import MAX_BOT_BYTES, MAX_HANDED_IN_BYTES
from arena.intake.reading.member import Member
from arena.intake.reading.snapshot import program_from_files, program_from_members
from arena.program import File, Program

# Each gets what those before it left. Canvas's names are the least distinctive, so it comes last of the sites.
_READERS = (gradescope.read, moodle.read, blackboard.read, brightspace.read, github.read, canvas.read, by_hand.read)
_SHOWN_AS = "The submission"


class Delivery(NamedTuple):
    """The files that somebody handed in at one time."""

    sender: Sender
    parts: list[Part]

    @property
    def time(self) -> datetime.datetime | None:
        return self.parts[0].time

    @property
    def mates(self) -> tuple[Sender, ...]:
        return self.parts[0].mates

    @property
    def sequence(self) -> int:
        return max(part.upload for part in self.parts)

    def members(self) -> list[Member]:
        """List its files, under the names that their author gave them."""
        members = [
            member if part.item.children else replace(member, path=part.file_name)
            for part in sorted(self.parts, key=lambda part: part.upload)
            if part.file_name is not None
            for member in part.item.members()
        ]
        return canvas.without_numbers(members) if self.sender.site == "canvas" else members

    def program(self) -> Program:
        """Read the bot in it. Raises NotABot, in words for the sender."""
        members = self.members()
        if not members:
            raise NotABot(f"{_SHOWN_AS} holds no file. Upload the bot's file, or a .zip of its folder")
        if len(members) > 1 or "/" in members[0].path:
            return program_from_members(members, _SHOWN_AS)
        (only,) = members
        data = only.read(MAX_HANDED_IN_BYTES if only.path.lower().endswith(ARCHIVE_SUFFIXES) else MAX_BOT_BYTES)
        return program_from_files([File(only.path, only.executable, data)], only.shown)

    def may_hold_a_bot(self) -> bool:
        try:
            return not all(is_paperwork(member.path) for member in self.members())
        except NotABot:  # Its sender is told why when it is read.
            return True


class Submission(NamedTuple):
    """All that a download has from one sender."""

    sender: Sender
    deliveries: list[Delivery]  # the oldest first
    latest: Delivery  # A report that was handed in afterwards, by itself, doesn't take the bot's place.

    @property
    def upload_accounts(self) -> list[str]:
        """An upload keeps its number when Canvas shows whose anonymous work it was."""
        return [f"file upload {part.upload}" for part in self.latest.parts if part.upload]

    @property
    def earlier_accounts(self) -> list[str]:
        """What an import that didn't know the site, or the sender, may have kept of it."""
        by_file_name = [by_hand.sender_of(part.item).account for part in self.latest.parts if part.file_name]
        return [*self.upload_accounts, *by_file_name]


@contextlib.contextmanager
def open_download(
    source: Path, league: LeaguePaths, leave_out: str | None = None, shown_as: str | None = None
) -> Iterator[list[Submission]]:
    """List the submissions, in an order that depends only on their senders.

    `leave_out` names a file that is none. `shown_as` is what a message calls the download, if not its path.
    """
    shown_as = shown_as or str(source)
    for own in league.file, league.results, league.submitted:
        if Path(os.path.realpath(own)).is_relative_to(os.path.realpath(source)):
            raise ArenaError(f"{source} holds the league's own {own}; put the submissions in a folder of their own")
    with open_items(source, shown_as) as items:
        items = [item for item in items if item.name != leave_out]
        folder = without_archive_suffix(source.resolve().name)
        submissions = _by_sender(_parts(*unwrapped(items, folder, _is_named_by_a_site)))
        if not submissions:
            raise ArenaError(f"{shown_as} holds no submissions")
        yield submissions


def _is_named_by_a_site(item: Item, folder: str) -> bool:
    """A folder such as week_3_2027_final only looks like Canvas's, which has none."""
    return any(part.sender and part.sender.site not in ("", "canvas") for part in _parts([item], folder))


def _parts(items: list[Item], folder: str) -> list[Part]:
    parts: list[Part] = []
    for read in _READERS:
        taken = {id(part.item) for part in parts}
        parts += read([item for item in items if id(item) not in taken], folder)
    return parts


def _by_sender(parts: list[Part]) -> list[Submission]:
    by_sender = defaultdict(list)
    for part in parts:
        if part.sender:
            by_sender[part.sender._replace(late=False)].append(part)
    order = sorted(by_sender, key=lambda sender: (sender.name.casefold(), (sender.id or "").zfill(20), sender.name))
    return [_submission(sender, by_sender[sender]) for sender in order]


def _submission(sender: Sender, parts: list[Part]) -> Submission:
    times = sorted({part.time for part in parts}, key=lambda time: time.timestamp() if time else 0)
    sender = sender._replace(late=any(part.sender and part.sender.late for part in parts))
    deliveries = [Delivery(sender, [part for part in parts if part.time == time]) for time in times]
    latest = deliveries[-1]
    if len(deliveries) > 1:
        latest = next((delivery for delivery in reversed(deliveries) if delivery.may_hold_a_bot()), latest)
    return Submission(sender, deliveries, latest)
