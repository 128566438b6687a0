"""Says what has become of each of an entry's hand-ins."""

from typing import NamedTuple

from arena.course.record import WAYS, arrival_in_words
from arena.league import OpenLeague
from arena.operations.entrant.own_work import version_names
from arena.register.attachments import contents_of
from arena.register.ledger.facts import HandIn
from arena.register.ledger.work import Attempt, Version, Work

_STATES = {"waiting": "being checked", "unchecked": "not checked yet", "refused": "refused"}


class HandInRow(NamedTuple):
    attempt: Attempt
    version: Version | None
    version_name: str  # that its authors gave it
    state: str
    way: str
    arrival: str  # how late it is
    is_late: bool
    sent_as: str

    @property
    def hand_in(self) -> HandIn:
        return self.attempt.hand_in

    @property
    def title(self) -> str:
        return f"Version {self.version.number}" if self.version else f"Hand-in {self.hand_in.id}"


def list_hand_ins(league: OpenLeague, work: Work) -> list[HandInRow]:
    """List them all, also those that were refused or wait for a check, the newest first."""
    names = version_names(work)
    rows = []
    for attempt in reversed(work.attempts):
        hand_in = attempt.hand_in
        version = work.version_with(attempt.digest) if attempt.state == "accepted" else None
        row = HandInRow(
            attempt=attempt,
            version=version,
            version_name=names.get(version.number, "") if version else "",
            state=_state_of(work, attempt, version),
            way=WAYS[hand_in.source],
            arrival=arrival_in_words(work, hand_in),
            is_late=work.allowance.days_late(hand_in) > 0,
            sent_as=contents_of(league.register, hand_in).sent_as,
        )
        rows.append(row)
    return rows


def _state_of(work: Work, attempt: Attempt, version: Version | None) -> str:
    if attempt.state != "accepted":
        return _STATES[attempt.state]
    if version and version == work.playing:
        return "plays"
    return "needs an extension" if work.is_shut_out(attempt.hand_in) else "passed"
