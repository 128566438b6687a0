"""Lists the top of a class's download, be it a folder or an archive. Nothing below is read until it is wanted."""

import contextlib
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from arena.course.remedies import SubmitOneBot
from arena.errors import ArenaError
from arena.intake.reading import archives
from arena.intake.reading.caps import FOR_A_DOWNLOAD, capped
from arena.intake.reading.folders import file_member, folder_members
from arena.intake.reading.limits import is_left_out
from arena.intake.reading.member import Member, is_system_litter, portable

_IN_A_BOT = re.compile(r"(bot|main)\.\w+", re.IGNORECASE)


class Item(NamedTuple):
    name: str
    members: Callable[[], list[Member]]  # the file itself, or a folder's files with paths that start inside it
    children: Callable[[], list["Item"]] | None = None  # None for a file


@contextlib.contextmanager
def open_items(source: Path, shown_as: str) -> Iterator[list[Item]]:
    if source.is_dir():
        yield _on_disk(source)
        return
    if not source.is_file():
        raise ArenaError(f"there is no folder or archive at '{shown_as}'")
    with source.open("rb") as file:
        if not archives.is_archive(source.name, file.read(archives.HEAD_BYTES)):
            raise ArenaError(f"{shown_as} is not a folder, a .zip or a .tar.gz", SubmitOneBot())
        with capped(FOR_A_DOWNLOAD, shown_as):
            items = _in_archive(list(archives.members(file, shown_as)))
        yield items


def unwrapped(items: list[Item], folder: str, is_entrant: Callable[[Item, str], bool]) -> tuple[list[Item], str]:
    """What is inside, if everything is in one folder that isn't an entrant's, and the name of what holds it."""
    while len(items) == 1 and items[0].children and not is_entrant(items[0], folder):
        inside = items[0].children()
        if len(inside) < 10 and any(_IN_A_BOT.fullmatch(item.name) for item in inside):
            break
        items, folder = inside, items[0].name
    return items, folder


def _on_disk(folder: Path) -> list[Item]:
    def item(path: Path) -> Item:
        name = portable(path.name)
        if path.is_dir():  # Each is listed apart, so that a link to a classmate's file counts as leaving it.
            return Item(name, lambda: list(folder_members(path)), partial(_on_disk, path))
        return Item(name, lambda: [file_member(path, name)])

    return [item(path) for path in sorted(folder.iterdir()) if _is_visible(path.name)]


def _in_archive(members: list[Member]) -> list[Item]:
    items, folders = [], defaultdict(list)
    for member in members:
        top, _, below = member.path.partition("/")
        if below:
            folders[top].append(replace(member, path=below))
        else:
            items.append(Item(top, [member].copy))
    items += [Item(name, inside.copy, partial(_in_archive, inside)) for name, inside in folders.items()]
    return [item for item in items if _is_visible(item.name)]


def _is_visible(name: str) -> bool:
    return not (name.startswith(".") or is_left_out(name) or is_system_litter(name))
