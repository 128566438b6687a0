"""What imports and invitations have learnt of each entrant.

It holds real names and addresses, so only its owner can read it.
"""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import msgspec

from arena.files import locked, write_whole
from arena.season.class_list import Student
from arena.store.json_files import read_versioned

FILE_NAME = "imports.json"
FORMAT_VERSION = 1

# "unchecked" is never the entrant's fault: the import was interrupted, or the machine lacks something.
Status = Literal["invited", "accepted", "refused", "unchecked"]


class Entered(msgspec.Struct, frozen=True):
    """A version that an import put in the league."""

    bot: str
    hash: str
    late: bool


class Entrant(msgspec.Struct, kw_only=True):
    """`late`, `status` and `reason` are of the last submission. `entered` outlasts a later one that is refused."""

    name: str
    id: str | None = None
    email: str | None = None
    bot: str
    late: bool = False
    status: Status = "unchecked"
    reason: str | None = "The import stopped before this submission was checked."
    entered: Entered | None = None
    known_as: list[str] = []  # what a later import recognises them by


class ImportRecord(msgspec.Struct):
    version: int = FORMAT_VERSION
    entrants: list[Entrant] = []
    class_list: list[Student] = []  # the last one given
    submitted_late: list[Entered] = []  # by `arena submit --late`


def read_record(results: Path) -> ImportRecord:
    record = read_versioned(results / FILE_NAME, ImportRecord, FORMAT_VERSION, "import everything again")
    return record or ImportRecord()


def write_record(record: ImportRecord, results: Path) -> None:
    write_whole(results / FILE_NAME, msgspec.json.format(msgspec.json.encode(record)) + b"\n", mode=0o600)


@contextlib.contextmanager
def editing_record(results: Path) -> Iterator[ImportRecord]:
    """It is written when the block ends without an error."""
    results.mkdir(parents=True, exist_ok=True)
    with locked(results / ".imports.lock"):
        yield (record := read_record(results))
        write_record(record, results)
