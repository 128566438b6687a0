"""Each person's draft at the workbench. Team-mates have one each, so none can overwrite another's."""

from msgspec import Struct
from msgspec.structs import replace

from arena.register.ledger.people import Person
from arena.register.storage.register import Register


class TextFile(Struct, frozen=True):
    path: str
    text: str


class Draft(Struct, frozen=True):
    """This shape is stored."""

    files: list[TextFile]
    knows_of: int = 0  # the entry's last hand-in that its author has been told of
    revision: int = 0  # how often it has been saved


def note_name(person: int) -> str:
    return f"draft {person}"


def draft_of(register: Register, person: Person, claim: Person | None = None) -> Draft | None:
    """Find their draft, which they may have begun before it was known who they are.

    A `claim` of theirs keeps a draft of its own, so confirming it overwrites nothing.
    """
    authors = [claim, *person.selves] if claim else person.selves
    drafts = (register.notes.get(note_name(author.id), Draft) for author in authors)
    return next(filter(None, drafts), None)


def save(register: Register, person: Person, draft: Draft, claim: Person | None = None) -> Draft:
    """Returns the draft that is now kept. That has other files if another tab has saved since `draft.revision`."""
    kept = draft_of(register, person, claim)
    if kept and kept.revision != draft.revision:
        return kept
    saved = replace(draft, revision=draft.revision + 1 if kept else 1)
    register.notes.put(note_name((claim or person).id), saved)
    return saved
