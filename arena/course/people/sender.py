"""Whom a download says that a submission is from."""

from typing import Literal, NamedTuple

from arena.course.people.details import MAX_NAME, Details
from arena.register.spelling import is_blind, may_be_one_person, words
from arena.text import printable

Site = Literal["canvas", "moodle", "blackboard", "brightspace", "gradescope", "github", ""]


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
    def account(self) -> str:
        """What a later import knows them by, as in `Details.accounts`."""
        return printable(f"{self.site} {self.id}" if self.id else f"file {self.name}")

    @property
    def pin(self) -> str:
        """An account that ties this very submission to a person, and doesn't say that its id is theirs."""
        name = self.site if self.site == "brightspace" else self.name  # There, a group's changes with who handed in.
        return printable(f"file {name} #{self.id or ''}")

    @property
    def details(self) -> Details:
        """What the submission says of its author."""
        ids: tuple[str, ...] = ()
        if not self.site:
            ids = (self.name,)  # A file may be named by its author's id.
        elif self.id and self.site in ("canvas", "gradescope"):
            ids = (self.id,)  # The class lists of these sites give it as an id.
        return Details(self.name, ids, self.email, (self.account,))

    @property
    def is_anonymous(self) -> bool:
        return is_blind(self.name) if self.site == "moodle" else self.site == "canvas" and not self.id

    def may_be(self, name: str) -> bool:
        """Say no only if the two names have nothing in common, as a group's and a member's don't."""
        is_run_together = self.site == "canvas" and any(len(word) > 2 and word in self.name for word in words(name))
        return is_run_together or may_be_one_person(self.name, name)

    def __str__(self) -> str:
        return f"{self.shown_name} ({printable(self.id)})" if self.id and self.id not in self.name else self.shown_name
