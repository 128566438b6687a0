"""The one record of what a class list, a gradebook, a download or the register says of a person."""

import datetime
import re
from collections.abc import Iterable
from dataclasses import dataclass

from arena.register.spelling import letters, spellings, words

MAX_NAME = 200  # characters of a name, an id or an address


@dataclass(frozen=True)
class Details:
    """What one source says of one person.

    An account is a site and its id for them, as in "moodle 101", "canvas 7", "github alee" or "username alee". One
    that starts with "file" is no site's id: it is what a submission of theirs was called.
    """

    name: str  # first name first. A gradebook may give none.
    ids: tuple[str, ...] = ()  # The first is the one that is shown.
    email: str | None = None
    accounts: tuple[str, ...] = ()
    bot: str | None = None  # the public name
    # Each of these two is None if the list has no such column, and empty if its cell is.
    team: str | None = None
    deadline: str | None = None
    line: int = 0  # in its sheet
    handed_in: datetime.datetime | None = None  # by Moodle's worksheet, which gives no zone

    @property
    def id(self) -> str | None:
        return self.ids[0] if self.ids else None

    @property
    def site_ids(self) -> list[tuple[str, str]]:
        """Their accounts, each as the site and its id for them."""
        parts = (account.partition(" ") for account in self.accounts)
        return [(site, site_id) for site, _, site_id in parts if site != "file"]

    @property
    def usernames(self) -> list[str]:
        """What they sign in with at their school. Blackboard knows them by it."""
        return [site_id for site, site_id in self.site_ids if site in ("username", "blackboard")]

    @property
    def identifier(self) -> str | None:
        """The best thing by which to tell them from a namesake."""
        numbers = [f"participant {site_id}" if site == "moodle" else site_id for site, site_id in self.site_ids]
        return next(filter(None, [*self.ids, self.email, *self.usernames, *numbers]), None)

    def __str__(self) -> str:
        if self.name and self.identifier:
            return f"{self.name} ({self.identifier})"
        return self.name or self.identifier or ""


def with_accounts(known: Iterable[str], new: Iterable[str]) -> tuple[str, ...]:
    """Add accounts to those that a person has. A new one replaces theirs at the same site."""
    added = set(new)
    sites = {account.partition(" ")[0] for account in added} - {"file"}
    kept = {account for account in known if account.partition(" ")[0] not in sites}
    return tuple(sorted(kept | added))


def is_named_in(person: Details, text: str) -> bool:
    """Say whether a public text, such as a bot's name, gives away a person's name, id, address or account."""
    address = person.email or ""
    accounts = [account.partition(" ")[2] for account in person.accounts]
    identifiers = [*person.ids, *accounts, address, address.partition("@")[0]]
    giveaways = {*spellings(person.name), *map(letters, identifiers)} - {""}
    run_together = letters(text)
    if run_together in giveaways or any(len(giveaway) > 3 and giveaway in run_together for giveaway in giveaways):
        return True
    parts = {*words(text), *map(letters, re.split(r"\W", text))}  # also of "Zelda's"
    return any(word in parts for word in words(person.name) if len(word) > 1)
