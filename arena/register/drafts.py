"""Each person's draft at the workbench, and the earlier drafts that have been set aside for them.

Team-mates have one each, so none can overwrite another's. A draft carries its history, by which any two can be
compared: one has grown from the other, or they have parted. So a save may come twice, late or out of order.
"""

import secrets
from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from arena.register.ledger.people import Person
from arena.register.storage.register import Register

MOST_WRITERS = 50  # in a history. Two drafts that are further apart than that are taken to have parted.
MOST_EARLIER = 20
MOST_EARLIER_MEGABYTES = 2
_BY_REVISION = "revision"  # the writer of a draft that came with no history

Reason = Literal["replaced", "conflict", "closed"]


class TextFile(Struct, frozen=True):
    path: str
    text: str


class Stamp(Struct, frozen=True):
    """So many edits by one writer, which is a tab of a browser."""

    writer: Annotated[str, Meta(max_length=40)]
    edits: Annotated[int, Meta(ge=0, lt=2**53)]


class Draft(Struct, frozen=True):
    """This shape is stored."""

    files: list[TextFile]
    knows_of: int = 0  # the entry's last hand-in that its author has been told of
    revision: int = 0  # how often it has been saved
    history: Annotated[list[Stamp], Meta(max_length=MOST_WRITERS)] = []  # The latest writer comes last.

    def has_grown_from(self, other: "Draft") -> bool:
        """Say whether this draft takes account of all the typing in the other. Each has grown from itself."""
        if not other.history:
            return False
        last = other.history[-1]
        return any(stamp.writer == last.writer and stamp.edits >= last.edits for stamp in self.history)

    def size(self) -> int:
        return sum(len((file.path + file.text).encode()) for file in self.files)


class EarlierDraft(Struct, frozen=True):
    """This shape is stored."""

    id: str
    time: datetime
    reason: Reason
    draft: Draft


def note_name(person: int) -> str:
    return f"draft {person}"


def draft_of(register: Register, person: Person, claim: Person | None = None) -> Draft | None:
    """Find their draft, which they may have begun before it was known who they are.

    A `claim` of theirs keeps a draft of its own, so confirming it overwrites nothing.
    """
    drafts = (register.notes.get(note_name(author), Draft) for author in _authors(person, claim))
    draft = next(filter(None, drafts), None)
    if draft and not draft.history:
        return replace(draft, history=[Stamp(_BY_REVISION, draft.revision)])
    return draft


def save(register: Register, person: Person, sent: Draft, moment: datetime, claim: Person | None = None) -> Draft:
    """Keep a draft, and return the one that is now current. If it has parted from that, it is set aside.

    A script needs no history: it may name the revision that it follows.
    """
    author = (claim or person).id
    kept = draft_of(register, person, claim)
    if kept and sent.revision == kept.revision:
        sent = replace(sent, history=_joined(kept.history, [Stamp(_BY_REVISION, kept.revision + 1)]))
    if kept and kept.has_grown_from(sent):
        return kept
    if kept and not sent.has_grown_from(kept) and sent.files != kept.files:
        set_aside(register, author, sent, "conflict", moment)
        return kept

    saved = replace(sent, revision=1)
    if kept:
        saved = replace(sent, revision=kept.revision + 1, history=_joined(kept.history, sent.history))
    register.notes.put(note_name(author), saved)
    earlier = _earlier_of(register, author)
    still_apart = [old for old in earlier if not _is_continued(old, saved)]
    if len(still_apart) < len(earlier):
        register.notes.put(_earlier_name(author), still_apart)
    return saved


def set_aside(register: Register, author: int, draft: Draft, reason: Reason, moment: datetime) -> None:
    """Keep a draft among the author's earlier ones, of which the oldest give way. The same files are kept once."""
    earlier = _earlier_of(register, author)
    if reason == "conflict":
        if any(old.draft.files == draft.files or _continues(old, draft) for old in earlier):
            return
        earlier = [old for old in earlier if not _is_continued(old, draft)]
    earlier = [old for old in earlier if old.draft.files != draft.files]
    earlier.append(EarlierDraft(secrets.token_hex(8), moment, reason, draft))
    while len(earlier) > MOST_EARLIER or sum(old.draft.size() for old in earlier) > MOST_EARLIER_MEGABYTES << 20:
        del earlier[0]
    register.notes.put(_earlier_name(author), earlier)


def earlier_drafts(register: Register, person: Person, claim: Person | None = None) -> list[EarlierDraft]:
    """List the drafts that have been set aside for them, the newest first."""
    found = [old for author in _authors(person, claim) for old in _earlier_of(register, author)]
    return sorted(found, key=lambda old: old.time, reverse=True)


def browser_keys(register: Register, person: Person, claim: Person | None = None) -> list[str]:
    """Give the keys with which their browsers encrypt unsaved typing. The first is for writing, and is made if need be.

    They outlast a token, so that typing can be had back after a new one.
    """
    authors = _authors(person, claim)
    if not register.notes.get(_key_name(authors[0]), str):
        with register.transaction():
            if not register.notes.get(_key_name(authors[0]), str):  # Another tab may have been quicker.
                register.notes.put(_key_name(authors[0]), secrets.token_hex(32))
    keys = [register.notes.get(_key_name(author), str) for author in authors]
    return [key for key in keys if key]


def forget_drafts(register: Register, person: int) -> None:
    """Remove all their drafts. Without their key, what a browser still holds can't be read either."""
    for name in note_name(person), _earlier_name(person), _key_name(person):
        register.notes.remove(name)


def _authors(person: Person, claim: Person | None) -> list[int]:
    authors = [claim, *person.selves] if claim else person.selves
    return list(dict.fromkeys(author.id for author in authors))


def _joined(history: list[Stamp], later: list[Stamp]) -> list[Stamp]:
    """Join two histories. Each writer stands once, at its last place, with its most edits."""
    most: dict[str, int] = {}
    for stamp in history + later:
        most[stamp.writer] = max(most.pop(stamp.writer, 0), stamp.edits)
    return [Stamp(writer, edits) for writer, edits in most.items()][-MOST_WRITERS:]


def _is_continued(old: EarlierDraft, draft: Draft) -> bool:
    """Say whether the typing that was set aside in a conflict has gone on in this draft."""
    return old.reason == "conflict" and draft.has_grown_from(old.draft)


def _continues(old: EarlierDraft, draft: Draft) -> bool:
    return old.reason == "conflict" and old.draft.has_grown_from(draft)


def _earlier_of(register: Register, author: int) -> list[EarlierDraft]:
    return register.notes.get(_earlier_name(author), list[EarlierDraft]) or []


def _earlier_name(person: int) -> str:
    return f"earlier drafts {person}"


def _key_name(person: int) -> str:
    return f"draft key {person}"
