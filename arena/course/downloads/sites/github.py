"""GitHub Classroom: `gh classroom clone student-repos` makes `dice-submissions/dice-alee/` for each account or team.

A commit's time is whatever its author says, so none is read.
"""

from collections.abc import Iterator

from arena.course.downloads.download_items import Item
from arena.course.downloads.sites.part import Part
from arena.course.people.sender import Sender


def read(items: list[Item], folder: str) -> Iterator[Part]:
    prefix = folder.removesuffix("submissions")
    if folder.endswith("-submissions"):
        for item in items:
            if item.children and item.name.startswith(prefix) and (account := item.name.removeprefix(prefix)):
                yield Part(item, Sender(account, "github", account.lower()), item.name)
