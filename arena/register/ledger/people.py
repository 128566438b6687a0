"""People and their entries, as the decisions so far have left them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime

from arena.register.ledger.facts import (
    Chosen,
    Commented,
    Described,
    Excused,
    Extended,
    FeedbackReleased,
    HandIn,
    NameOrigin,
    Numbered,
    OnTheList,
    Opened,
    Overridden,
    Renamed,
    Role,
    Tied,
    TimeListed,
    Use,
    VersionNamed,
)
from arena.text import listing


@dataclass(eq=False)
class Stay:
    """One person's time in one entry."""

    person: "Person"
    entry: "Entry"
    since: datetime
    as_guest: bool
    until: datetime | None = None

    def covers(self, moment: datetime) -> bool:
        return self.since <= moment and (self.until is None or moment < self.until)


@dataclass(eq=False, repr=False)
class Person:
    id: int
    role: Role
    enrolled: datetime
    described: Described | None = None
    listed: OnTheList | None = None  # None if they have been on no class list
    tie: Tied | None = None  # if they have turned out to be somebody else
    aliases: list["Person"] = field(default_factory=list)  # the senders that have turned out to be this person
    stays: list[Stay] = field(default_factory=list)
    came_by_link: bool = False  # They count as a student while the league has no class list, and then as a claim.
    was_parted: bool = False  # from somebody whom they had been taken for
    is_dropped: bool = False
    is_erased: bool = False
    token_hashes: list[str] = field(default_factory=list)
    has_token: bool = False
    # Each of these is what was said under this very id. A tie makes it the other person's too.
    hand_ins: list[HandIn] = field(default_factory=list)
    choices: list[Chosen] = field(default_factory=list)
    version_names: list[VersionNamed] = field(default_factory=list)
    first_uses: dict[Use, datetime] = field(default_factory=dict)
    time_listed: TimeListed | None = None
    extension: Extended | None = None
    excuse: Excused | None = None
    comment: Commented | None = None
    override: Overridden | None = None
    feedback: FeedbackReleased | None = None

    @property
    def selves(self) -> list["Person"]:
        """The person, and the senders that are tied to them."""
        return [self, *self.aliases]

    @property
    def entry(self) -> "Entry":
        """Their entry now, or the last that they were in."""
        return self.stays[-1].entry

    @property
    def is_nameless(self) -> bool:
        return self.described is None

    @property
    def is_staff(self) -> bool:
        return self.role in ("teacher", "assistant")

    @property
    def is_unconfirmed(self) -> bool:
        """Whether this is a claim that is open, or was rejected."""
        return self.role == "claim" and not self.tie

    @property
    def is_open_claim(self) -> bool:
        return self.is_unconfirmed and not self.is_dropped

    @property
    def name(self) -> str:
        """Somebody nameless goes by the name of their first bot, or by the name that this one covers."""
        if self.described:
            return self.described.name
        if not self.stays:
            return ""
        first_entry = self.stays[0].entry
        return first_entry.covered_name or first_entry.name

    @property
    def ids(self) -> tuple[str, ...]:
        return self.described.ids if self.described else ()

    @property
    def email(self) -> str | None:
        emails = (alias.described.email for alias in self._lenders() if alias.described)
        return next(filter(None, emails), None)

    @property
    def accounts(self) -> tuple[str, ...]:
        """Their accounts, with one at each site: the latest that a list or a download gave."""
        descriptions = [alias.described for alias in self._lenders() if alias.described]
        by_site = {}
        for description in sorted(descriptions, key=lambda fact: fact.id):
            for account in description.accounts:
                site = account.partition(" ")[0]
                by_site[account if site == "file" else site] = account
        return tuple(sorted(by_site.values()))

    @property
    def site_ids(self) -> dict[str, str]:
        """Their id at each course site."""
        parts = (account.partition(" ") for account in self.accounts)
        return {site: site_id for site, _, site_id in parts if site != "file"}

    @property
    def shown_id(self) -> str | None:
        if self.ids:
            return self.ids[0]
        return next(iter(self.site_ids.values()), None)

    @property
    def holds_a_token(self) -> bool:
        return any(alias.has_token for alias in self.selves)

    @property
    def own_mark(self) -> Overridden | None:
        """The teacher's last mark for them, which may be from before their work was known to be theirs."""
        marks = [alias.override for alias in self.selves if alias.override]
        return max(marks, key=lambda mark: mark.id, default=None)

    @property
    def released(self) -> FeedbackReleased | None:
        """The feedback that they can read, which may be from before their work was known to be theirs."""
        return next((alias.feedback for alias in self.selves if alias.feedback), None)

    def first_use(self, use: Use) -> datetime | None:
        """Say when they first did this, which may be before it was known who they are."""
        moments = [alias.first_uses[use] for alias in self.selves if use in alias.first_uses]
        if use == "token":  # Whoever came through the class's link was signed in by it.
            moments += [alias.enrolled for alias in self.selves if alias.role == "claim"]
        return min(moments, default=None)

    def comments(self) -> list[Commented]:
        """List the teacher's comments to them and their team, also from before their work was known to be theirs."""
        team = [self, *self.entry.members] if self.stays else [self]
        by_text: dict[str | None, Commented] = {}  # A whole team may have been told the same. Then theirs is given.
        for alias in (alias for person in team for alias in person.selves):
            if alias.comment and (alias.comment.is_shared or alias in self.selves):
                by_text.setdefault(alias.comment.text, alias.comment)
        return sorted(by_text.values(), key=lambda comment: comment.id)

    def _lenders(self) -> list["Person"]:
        return [self, *(alias for alias in self.aliases if alias.tie and alias.tie.lends_accounts)]

    def __str__(self) -> str:
        detail = self.shown_id or self.email
        return f"{self.name} ({detail})" if detail else self.name


@dataclass(eq=False, repr=False)
class Entry:
    """One bot's place in a league."""

    id: int
    namings: list[Opened | Renamed]  # the oldest first
    stays: list[Stay] = field(default_factory=list)
    numbered: list[Numbered] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.namings[-1].name

    @property
    def first_name(self) -> str:
        """The name with which it was made."""
        return self.namings[0].name

    @property
    def name_origin(self) -> NameOrigin:
        return self.namings[-1].origin

    @property
    def former_names(self) -> list[str]:
        return [naming.name for naming in self.namings[:-1]]

    @property
    def covered_name(self) -> str | None:
        """The name under which it came, if that said who somebody is. The organiser can still call it so."""
        return self.former_names[-1] if self.name_origin == "cover" else None

    @property
    def key(self) -> str | None:
        """What the results know it by. It comes with the first version, and no rename changes it."""
        return self.numbered[0].key if self.numbered else None

    @property
    def present(self) -> list[Stay]:
        """The stays that last. Somebody who was dropped or erased still shares their work with the team."""
        return [stay for stay in self.stays if stay.until is None]

    @property
    def people(self) -> list[Person]:
        people = [stay.person for stay in self.present if not stay.person.is_erased]
        return sorted(people, key=lambda person: person.id)

    @property
    def members(self) -> list[Person]:
        """Its people who are still in the class."""
        return [person for person in self.people if not person.is_dropped]

    @property
    def is_dropped(self) -> bool:
        return bool(self.people) and not self.members

    @property
    def is_nobodys(self) -> bool:
        """Whether it came by its name alone, and nobody has been given a token for it."""
        return all(person.is_nameless and not person.holds_a_token for person in self.people)

    def whose(self) -> str:
        return names_of(self.people)


def names_of(people: Iterable[Person], most: int = 8) -> str:
    return listing([str(person) for person in people], most)
