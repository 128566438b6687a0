"""Moodle: `Ann Lee_101_assignsubmission_file/bot.py`, or the same without folders.

The number is a participant's in this one assignment, or else a group's, and only a class list can tell which. Those who
are in no group hand in together as `Default group`, with no number.
"""

import re
from collections.abc import Iterator

from arena.course.downloads.download_items import Item
from arena.course.downloads.sites.part import Part
from arena.course.people.sender import Sender
from arena.course.people.spelling import is_blind

_NAME = re.compile(
    r"(?P<name>.*?)(?:_(?P<id>\d{1,20}))?_assignsubmission_(?P<plugin>[a-z]+)(?:_(?P<file>.*))?", re.DOTALL
)


def read(items: list[Item], folder: str) -> Iterator[Part]:
    for item in items:
        if found := _NAME.fullmatch(item.name):
            name = found["name"].strip() or "anonymous"
            name = f"Participant {found['id']}" if found["id"] and is_blind(name) else name
            file_name = (found["file"] or "bot") if found["plugin"] == "file" else None
            yield Part(item, Sender(name, "moodle", found["id"]), file_name)
