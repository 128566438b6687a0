"""Clones from GitHub, in a folder for each account or team.

GitHub Classroom makes `dice-submissions/dice-alee/`. Its successor makes `cs1-dice_submissions_TIME/cs1-dice-alee/`,
beside `scores.csv`. A commit's time is whatever its author says, so none is read.
"""

import re
from collections.abc import Iterator

from arena.course.downloads.download_items import Item
from arena.course.downloads.sites.part import Part
from arena.course.people.sender import Sender

_FOLDER = re.compile(r"(?P<assignment>.+)(?:-submissions|_submissions_.+)")
_SCORES = "scores.csv"


def read(items: list[Item], folder: str) -> Iterator[Part]:
    folders = [item for item in items if item.children]
    found = _FOLDER.fullmatch(folder)
    if found:
        prefix = f"{found['assignment']}-"
        for item in folders:
            account = item.name.removeprefix(prefix)
            if account and item.name.startswith(prefix):
                yield Part(item, Sender(account, "github", account.lower()), item.name)
    if folders:  # even if what holds them was renamed
        yield from (Part(item, None) for item in items if item.name == _SCORES and not item.children)
