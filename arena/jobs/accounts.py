"""What is kept of a long job that a server has done, for staff to read later. These shapes are stored."""

import contextlib
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Raw, Struct

from arena.config.paths import LeaguePaths
from arena.errors import ArenaError, Remedy
from arena.events import Notice
from arena.register.change import now
from arena.register.storage.jobs import NOTHING, Job
from arena.text import printable

State = Literal["done", "failed", "stopped"]


class _KeptNotice(Struct, frozen=True):
    message: str
    remedies: list[tuple[str, Raw]]  # each one's kind, and its fields


class Account(Struct, frozen=True):
    state: State
    time: datetime
    told: list[_KeptNotice]  # Of a failure, this is its cause.
    result: Raw = NOTHING  # Its shape goes by the kind of job.

    @property
    def notices(self) -> list[Notice]:
        return [Notice(notice.message, _remedies_of(notice)) for notice in self.told]


def account_of_success(result: object, notices: Iterable[Notice]) -> Account:
    return Account("done", now(), [_as_kept(notice) for notice in notices], Raw(msgspec.json.encode(result)))


def account_of_failure(error: Exception, paths: LeaguePaths) -> Account:
    if isinstance(error, ArenaError):
        cause = Notice(paths.without_folders(str(error)), error.remedies)
    elif isinstance(error, OSError):
        cause = Notice(f"the league's machine failed: {error.strerror or error}")
    else:
        cause = Notice("Arena failed unexpectedly. The server's log has the details.")
    return Account("failed", now(), [_as_kept(cause)])


def account_of_a_stop() -> Account:
    return Account("stopped", now(), [])


def account_in(job: Job) -> Account | None:
    """Read a long job's account. An open job has one only while it waits after a failure."""
    account: Account | None = msgspec.json.decode(job.outcome, type=Account | None)
    return account


def _as_kept(notice: Notice) -> _KeptNotice:
    remedies = [(type(remedy).__name__, Raw(msgspec.json.encode(remedy, enc_hook=str))) for remedy in notice.remedies]
    return _KeptNotice(printable(notice.message), remedies)


def _remedies_of(notice: _KeptNotice) -> tuple[Remedy, ...]:
    """Make its remedies again. A kind that this process hasn't loaded is one that it has no way to show."""
    kinds = {kind.__name__: kind for kind in Remedy.__subclasses__()}
    remedies = []
    for name, fields in notice.remedies:
        if name in kinds:
            with contextlib.suppress(ArenaError):  # It names a league that has since been moved.
                remedies.append(msgspec.json.decode(fields, type=kinds[name], dec_hook=lambda _, path: Path(path)))
    return tuple(remedies)
