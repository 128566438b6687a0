"""Whom a download says that a submission is from."""

import re
from typing import Literal, NamedTuple

from arena.register.spelling import letters, spellings, words
from arena.text import printable

Site = Literal["canvas", "moodle", "blackboard", "brightspace", "gradescope", "github", ""]
MAX_NAME = 200  # characters of a name, an id or an address
# What Moodle calls a student whom it mustn't name, as bare letters, and their number.
_PARTICIPANT = re.compile(
    r"(?:participante?|teilnehmer(?:in)?|partecipante|deelnemer|delta[kg]er|deltagare|osallistuja|uczestnik)(\d*)"
)


class Sender(NamedTuple):
    name: str  # a person's or a group's
    site: Site = ""
    id: str | None = None  # the site's own, which need not be the school's
    late: bool = False
    email: str | None = None

    @property
    def shown_name(self) -> str:
        return printable(self.name[:MAX_NAME])

    @property
    def mark(self) -> str:
        """What a later import knows them by. A mark that starts with `file` is no site's id for them."""
        return printable(f"{self.site} {self.id}" if self.id else f"file {self.name}")

    @property
    def pin(self) -> str:
        """A mark that ties this very submission to a person, and doesn't say that its id is theirs."""
        name = self.site if self.site == "brightspace" else self.name  # There, a group's changes with who handed in.
        return printable(f"file {name} #{self.id or ''}")

    @property
    def is_anonymous(self) -> bool:
        return is_blind(self.name) if self.site == "moodle" else self.site == "canvas" and not self.id

    def may_be(self, name: str) -> bool:
        """False if the two names have nothing in common, as a group's and a member's don't."""
        is_in_both = any(len(word) > 1 and word in words(self.name) for word in words(name))
        is_run_together = self.site == "canvas" and any(len(each) > 2 and each in self.name for each in words(name))
        is_same = not spellings(name).isdisjoint(spellings(self.name))
        return is_in_both or is_run_together or is_same or is_blind(self.name) or is_blind(name)

    def __str__(self) -> str:
        return f"{self.shown_name} ({printable(self.id)})" if self.id and self.id not in self.name else self.shown_name


def is_blind(name: str) -> bool:
    return bool(_PARTICIPANT.fullmatch(letters(name)))


def participant_number(cell: str) -> str | None:
    found = _PARTICIPANT.fullmatch(letters(cell))
    return (found[1] or None) if found else None


def with_marks(known_as: tuple[str, ...], marks: list[str]) -> list[str]:
    """A person has one id at each site."""
    sites = {mark.partition(" ")[0] for mark in marks} - {"file"}
    return sorted({*(mark for mark in known_as if mark.partition(" ")[0] not in sites), *marks})
