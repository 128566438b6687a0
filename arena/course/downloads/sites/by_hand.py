"""No site at all: a file, an archive or a folder for each entrant, under their name."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from arena.course.downloads.download_items import Item
from arena.course.downloads.sites.part import Part
from arena.course.people.sender import Sender
from arena.intake.reading.archives import ARCHIVE_SUFFIXES, without_archive_suffix


def read(items: list[Item], folder: str) -> Iterator[Part]:
    return (Part(item, sender_of(item), item.name) for item in items)


def sender_of(item: Item) -> Sender:
    if item.children:
        return Sender(item.name)
    is_archive = item.name.lower().endswith(ARCHIVE_SUFFIXES)
    return Sender(without_archive_suffix(item.name) if is_archive else PurePosixPath(item.name).stem)
