"""Moodle: `Ann Lee_101_assignsubmission_file/bot.py`, or the same without folders.

The number is a participant's in this one assignment, or else a group's, and only a class list can tell which. Those who
are in no group hand in together as `Default group`, with no number.

Older releases give each member a copy of their group's work, as `Group 1-Ann Lee_101_assignsubmission_file_/bot.py`.
"""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator

from arena.course.downloads.download_items import Item
from arena.course.downloads.sites.part import Part
from arena.course.people.sender import Sender
from arena.errors import NotABot
from arena.intake.reading.member import Member
from arena.register.spelling import is_blind

_NAME = re.compile(
    r"(?P<name>.*?)(?:_(?P<id>\d{1,20}))?_assignsubmission_(?P<plugin>[a-z]+)(?:_(?P<file>.*))?", re.DOTALL
)
_BEFORE_A_NAME = re.compile(r"-(?=[^\W\d_])")

_Contents = frozenset[tuple[str, int, bytes]]


def read(items: list[Item], folder: str) -> Iterator[Part]:
    parts_of: dict[Sender, list[Part]] = defaultdict(list)
    for item in items:
        if found := _NAME.fullmatch(item.name):
            sender = _sender(found["name"], found["id"])
            file_name = (found["file"] or "bot") if found["plugin"] == "file" else None
            parts_of[sender].append(Part(item, sender, file_name))
    groups = _groups(parts_of)
    if not groups:
        yield from (part for parts in parts_of.values() for part in parts)
    for prefix, members in groups:
        first, *mates = (_sender(member.name.removeprefix(prefix), member.id) for member in members)
        yield from (part._replace(sender=first, mates=tuple(mates)) for part in parts_of[members[0]])
        yield from (Part(part.item, None) for member in members[1:] for part in parts_of[member])


def _sender(name: str, number: str | None) -> Sender:
    if number and is_blind(name):
        return Sender(f"Participant {number}", "moodle", number)
    return Sender(name.strip() or "anonymous", "moodle", number)


def _groups(parts_of: dict[Sender, list[Part]]) -> list[tuple[str, list[Sender]]]:
    """Sort an older Moodle's senders into groups, each with the start of its names. Any other download has none.

    Names have hyphens of their own, so a start is a group's only if all who share it have the same files.
    """
    if not all(sender.id and _prefixes(sender) for sender in parts_of):
        return []
    sharing = defaultdict(list)
    for sender in sorted(parts_of, key=lambda sender: int(sender.id or 0)):
        for prefix in _prefixes(sender):
            sharing[prefix].append(sender)
    contents = {sender: _contents(parts) for sender, parts in parts_of.items()}
    groups = []
    placed: set[Sender] = set()
    for prefix in sorted(sharing, key=len, reverse=True):
        members = sharing[prefix]
        if len(members) > 1 and placed.isdisjoint(members) and len({contents[member] for member in members}) == 1:
            groups.append((prefix, members))
            placed.update(members)
    if not groups:
        return []
    return groups + [(_prefixes(sender)[0], [sender]) for sender in parts_of if sender not in placed]


def _prefixes(sender: Sender) -> list[str]:
    """List each start of the name that could be a group's, shortest first."""
    return [sender.name[: hyphen.end()] for hyphen in _BEFORE_A_NAME.finditer(sender.name)]


def _contents(parts: list[Part]) -> _Contents:
    files = set()
    for part in parts:
        if part.file_name is None:
            continue
        try:
            for member in part.item.members():
                files.add((member.path if part.item.children else part.file_name, member.size, _digest(member)))
        except NotABot:  # Its sender is told why when it is checked.
            files.add((part.item.name, 0, b""))
    return frozenset(files)


def _digest(member: Member) -> bytes:
    try:
        return hashlib.sha256(member.read()).digest()
    except NotABot:  # Its name and size must do.
        return b""
