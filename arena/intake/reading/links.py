"""Turns an archive's links into copies of what they point to."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from dataclasses import replace

from arena.intake.reading.limits import MAX_BOT_DEPTH
from arena.intake.reading.member import LEAVES, Member, portable

_MOST_STEPS = 10 * MAX_BOT_DEPTH
_LOOP = "is part of a loop of symlinks; leave it out"


def copies_for(link: Member, archive: Mapping[str, Member], sorted_paths: list[str]) -> Iterator[Member]:
    """Give the file that stands in for a link, or the files if it is to a folder.

    A bad link comes back with a `problem`.
    """
    try:
        target = _resolve(link.path, archive)
        if target in archive:
            yield replace(archive[target], path=link.path)
            return
        if not target or link.path.startswith(f"{target}/"):
            raise _BadLink(_LOOP)
        # 0 is the character after /.
        inside = sorted_paths[bisect_left(sorted_paths, f"{target}/") : bisect_left(sorted_paths, f"{target}0")]
        if not inside:
            raise _BadLink("is a link to a file that isn't there; copy the file in")
        for path in inside:
            file = archive.get(_resolve(path, archive))
            if file is None:
                raise _BadLink("is a link to a folder that links to others; copy the files in")
            yield replace(file, path=link.path + path.removeprefix(target))
    except _BadLink as bad:
        yield replace(link, problem=str(bad))


class _BadLink(Exception):
    """A link can't be followed. The message follows its name."""


def _resolve(path: str, archive: Mapping[str, Member]) -> str:
    """Follow the links in a path as the system would: a part at a time, so that `..` after a link leaves its target."""
    reached: list[str] = []
    ahead = path.split("/")[::-1]
    for _ in range(_MOST_STEPS):
        if not ahead:
            return "/".join(reached)
        part = ahead.pop()
        if part == "..":
            if not reached:
                raise _BadLink(LEAVES)
            reached.pop()
        elif part not in ("", "."):
            member = archive.get("/".join([*reached, part]))
            if member is None or member.link is None:
                reached.append(part)
                continue
            target = portable(member.link)
            if target.startswith("/") or target[1:3] == ":/":
                raise _BadLink(LEAVES)
            ahead += target.split("/")[::-1]
    raise _BadLink(_LOOP)
