"""A class as earlier releases saw it: work and deadlines hung on entries, and only the last state was kept."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from arena.program import File
from arena.register.drafts import Draft
from arena.register.ledger.facts import Source, Timing


class Arrival(NamedTuple):
    time: datetime
    timing: Timing
    is_excused: bool = False


@dataclass
class OldVersion:
    number: int
    hash: str
    arrival: Arrival
    place: str | None = None  # its file or folder, from the folder of submitted bots
    file_name: str | None = None  # under which a lone file was hashed
    name: str = ""  # that an entrant gave it

    @property
    def is_playing(self) -> bool:
        return self.place is not None and "/" not in self.place


@dataclass
class OldUpload:
    source: Source
    arrival: Arrival
    verdict: str
    message: str
    details: str = ""
    id: int = 0
    address: str = ""
    person: int | None = None
    hash: str | None = None
    is_overtaken: bool = False  # Something later had settled what plays.
    sent_as: str = ""
    files: list[File] = field(default_factory=list)  # Only one that waited for its check still has them.


class OldTry(NamedTuple):
    address: str
    arrived: datetime
    against: str
    files: list[File] | None  # None once it was played
    result: bytes | None


@dataclass
class OldPerson:
    id: int = 0
    name: str | None = None  # None for the unknown author of a bot that came by its name
    ids: tuple[str, ...] = ()
    email: str | None = None
    accounts: tuple[str, ...] = ()
    position: int | None = None  # in the class, if they were on a class list
    is_dropped: bool = False
    listed_bot: str | None = None
    listed_team: str | None = None
    listed_deadline: str | None = None
    tokens: list[str] = field(default_factory=list)  # their hashes
    comment: str | None = None
    draft: Draft | None = None
    tries: list[OldTry] = field(default_factory=list)
    feedback: tuple[datetime, str] | None = None  # when it was released, and its HTML
    feedback_files: list[str] = field(default_factory=list)


@dataclass
class OldEntry:
    name: str
    key: str | None = None
    role: str = "entered"  # or "listed", "house" or "erased"
    deadline: str | None = None
    comeback: int | None = None  # the number of the version that played until its people left or were dropped
    former_names: list[str] = field(default_factory=list)
    people: list[OldPerson] = field(default_factory=list)
    past_members: list[OldPerson] = field(default_factory=list)
    versions: list[OldVersion] = field(default_factory=list)
    uploads: list[OldUpload] = field(default_factory=list)


@dataclass
class OldClass:
    entries: list[OldEntry] = field(default_factory=list)
    comment: str | None = None
    files_in_results: list[str] = field(default_factory=list)  # those that it was read from
