"""What the register keeps."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple

from arena.config.deadline import Deadline
from arena.course.people.details import Details, is_named_in
from arena.text import listing, now, timestamp

# A "listed" bot is in the tournament file, and so is a "house" bot, which is nobody's work. An "erased" entry only
# keeps its neutral name from being taken.
Role = Literal["entered", "listed", "house", "erased"]
Source = Literal["site", "hand", "import"]
# "unchecked" is never the entrant's fault: the check was interrupted, or the machine failed.
Verdict = Literal["waiting", "unchecked", "accepted", "refused"]


class Arrival(NamedTuple):
    """When work came, as far as that is known.

    It came "at" its time, or at some moment "by" then. Otherwise the time is only when Arena got it, and it is said
    to be "late" or "on_time", or that is "unknown".
    """

    time: str
    timing: Literal["at", "by", "late", "on_time", "unknown"]
    excused: bool = False

    def is_late(self, own: Deadline | None, leagues: Deadline | None) -> bool:
        if self.excused or self.timing in ("on_time", "unknown"):
            return False
        if self.timing == "late":  # Whoever said so may not have known of an extension.
            return not own or self.time >= timestamp(own.end)
        deadline = own or leagues
        return deadline is not None and self.time >= timestamp(deadline.end)

    def days_late(self, own: Deadline | None, leagues: Deadline | None) -> int:
        """Each day begun counts. Late by an unknown time is one day."""
        if not self.is_late(own, leagues):
            return 0
        deadline = own or leagues
        return (datetime.fromisoformat(self.time) - deadline.end).days + 1 if deadline and self.timing == "at" else 1


def marked_late(deadline: Deadline | None, time: str | None = None) -> Arrival:
    """By `--late`. Where the deadline explains the mark, moving the deadline can put it right."""
    time = time or now()
    return Arrival(time, "by" if deadline and time >= timestamp(deadline.end) else "late")


@dataclass(frozen=True)
class Person:
    id: int
    entry: int
    name: str  # the entry's, if they are nameless
    is_nameless: bool  # They stand for the unknown author of a bot that was submitted or invited by its name.
    ids: tuple[str, ...]  # A course site's list has both its own id and the school's.
    email: str | None
    dropped: bool
    known_as: tuple[str, ...]  # what a later import recognises them by
    imported: str | None  # the hash of the last version that an import took from them
    position: int | None  # in the class, if they have been on a class list
    # What the last class list said. A list changes only what it says anew, so it never undoes a command.
    listed_bot: str | None
    listed_team: str | None
    listed_deadline: str | None

    @property
    def site_ids(self) -> dict[str, str]:
        """By the course site whose download gave it."""
        return {site: number for site, _, number in (mark.partition(" ") for mark in self.known_as) if site != "file"}

    @property
    def shown_id(self) -> str | None:
        return next(iter([*self.ids, *self.site_ids.values()]), None)

    @property
    def details(self) -> Details:
        return Details(self.name, self.ids, self.email, self.known_as)

    def is_named_in(self, text: str) -> bool:
        """Whether a bot's name, which is public, gives them away."""
        return not self.is_nameless and is_named_in(self.details, text)

    def __str__(self) -> str:
        mark = self.shown_id or self.email
        return f"{self.name} ({mark})" if mark else self.name


@dataclass(frozen=True)
class EnteredVersion:
    id: int
    number: int
    hash: str
    arrival: Arrival
    place: str | None  # its file or folder, from the folder of submitted bots, unless it was taken away by hand
    file_name: str | None  # A lone file's name is part of its hash, so it is kept through a rename.

    @property
    def is_playing(self) -> bool:
        return self.place is not None and "/" not in self.place


@dataclass(frozen=True)
class Entry:
    """One bot's place in a league."""

    id: int
    name: str
    key: str | None  # The results know it by this. It is given with the first version, and never changes.
    role: Role
    deadline: Deadline | None  # its own
    comeback: int | None  # the number of the version that played until it was dropped
    people: list[Person] = field(default_factory=list)
    versions: list[EnteredVersion] = field(default_factory=list)

    @property
    def playing(self) -> EnteredVersion | None:
        return next((version for version in self.versions if version.is_playing), None)

    @property
    def members(self) -> list[Person]:
        return [person for person in self.people if not person.dropped]

    @property
    def is_dropped(self) -> bool:
        return bool(self.people) and not self.members

    def version_with(self, content_hash: str | None) -> EnteredVersion | None:
        return next((version for version in self.versions if version.hash == content_hash), None)

    def version_numbered(self, number: int | None) -> EnteredVersion | None:
        return next((version for version in self.versions if version.number == number), None)

    def is_late(self, arrival: Arrival, leagues_deadline: Deadline | None) -> bool:
        return arrival.is_late(self.deadline, leagues_deadline)

    def whose(self) -> str:
        return listing(list(map(str, self.people)))


@dataclass(frozen=True)
class Upload:
    """Something that was handed in, by whatever way, and the report on it."""

    id: int
    address: str  # The report quotes the bot's log, so this can't be guessed.
    entry: int
    person: int | None
    source: Source
    arrival: Arrival
    overtaken: bool  # Something later has settled what plays, so this can only become an earlier version.
    size: int
    verdict: Verdict
    message: str
    details: str
    hash: str | None  # of the version, if it got as far as its check
    sent_as: str  # the names of its files, if it came through the site

    @property
    def is_open(self) -> bool:
        return self.verdict in ("waiting", "unchecked")

    def in_words(self) -> str:
        return f"{self.message}\n\n{self.details}".strip()
