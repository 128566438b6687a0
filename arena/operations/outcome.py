"""What comes of a decision about the class."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field

from arena.errors import ArenaError, Remedy
from arena.events import Notice
from arena.intake.listed import listed_bots
from arena.league import OpenLeague
from arena.league.lineup import note_listed
from arena.operations.conflicts import refuse_conflicts
from arena.operations.released_marks import watching_released_marks
from arena.register.change import Change
from arena.register.ledger.facts import Fact


@dataclass
class Outcome:
    facts: list[Fact] = field(default_factory=list)  # that were added
    notices: list[Notice] = field(default_factory=list)  # the same, and what follows from it, in words
    changes_what_plays: bool = False

    def say(self, sentence: str, *remedies: Remedy) -> None:
        self.notices.append(Notice(sentence, remedies))


@contextlib.contextmanager
def deciding(league: OpenLeague, command: str) -> Iterator[tuple[Change, Outcome]]:
    """Open one transaction for an operation. The outcome is complete once that has ended."""
    listed = None
    with contextlib.suppress(ArenaError):  # A listed bot's file may have gone. It then counts as it was last seen.
        listed = list(listed_bots(league.tournament))
    outcome = Outcome()
    with watching_released_marks(league, command) as moved_marks, league.changing(command) as change:
        if listed is not None:
            note_listed(change, listed)
        facts_before = len(change.added)
        playing_before = _what_plays(change)
        yield change, outcome
        outcome.facts = change.added[facts_before:]
        if league.last_fact_seen is not None:
            refuse_conflicts(change, outcome.facts, league.by, league.last_fact_seen)
        outcome.changes_what_plays = _what_plays(change) != playing_before
    outcome.notices += moved_marks


def _what_plays(change: Change) -> dict[int, str]:
    works = [change.work(entry) for entry in change.ledger.entries()]
    return {work.entry.id: work.playing.digest for work in works if work.playing}
