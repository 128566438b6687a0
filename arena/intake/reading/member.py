"""A file of an archive, a folder or an upload, before it is read."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from arena.errors import NotABot
from arena.intake.reading.limits import MAX_BOT_BYTES, MAX_BOT_DEPTH, is_left_out
from arena.text import printable

CLIMBS_OUT = "has a path that leads out of the bot's folder; pack the bot's own folder again"
LEAVES = "is a symlink that leaves the bot's folder; copy the file in"
NOT_ORDINARY = "is not an ordinary file; leave it out"

_MOST_PARTS = 2 * MAX_BOT_DEPTH  # with the wrapping folders
_SYSTEM_LITTER = re.compile(r"desktop\.ini|thumbs\.db|Icon\r|\.directory|~\$.*", re.IGNORECASE)


@dataclass(frozen=True)
class Member:
    path: str  # relative, with / between its parts, none of which is empty, . or ..
    size: int
    executable: bool
    load: Callable[[], bytes]  # gives no more than `size` bytes
    problem: str | None = None  # why it can't be used, in words that follow its name
    link: str | None = None  # where a symlink points
    position: int = 0  # A compressed tar is quick to read only in this order.

    @property
    def shown(self) -> str:
        """Its path, short and safe enough for a message."""
        return printable(self.path[:200])

    def read(self, most: int = MAX_BOT_BYTES) -> bytes:
        """Read it, and raise NotABot if it has a problem, is damaged, or is larger than `most`."""
        if self.problem:
            raise NotABot(f"{self.shown} {self.problem}")
        if self.link is not None:
            raise NotABot(f"{self.shown} is a link; put the file itself in its place")
        if self.size > most:
            raise NotABot(f"{self.shown} is larger than {most >> 20} MB, the limit for a bot")
        return self.load()


def cleaned(members: Iterable[Member]) -> Iterator[Member]:
    """Tidy paths that are as a stranger spelt them. Litter is left out, and a bad member gets a `problem`."""
    seen = set()
    for member in members:
        spelt = portable(member.path)
        parts = [part for part in spelt.split("/") if part not in ("", ".")]
        problem = member.problem
        if ".." in parts or re.match(r"/|[A-Za-z]:/", spelt):
            parts = [part for part in parts if part != ".."]
            problem = CLIMBS_OUT
        elif len(parts) > _MOST_PARTS:
            problem = f"lies in folders more than {MAX_BOT_DEPTH} deep; move it up"
        elif not parts:
            problem = "has no name; pack the bot again"
        elif any(map(is_left_out, parts)) or is_system_litter(parts[-1]):
            continue
        path = "/".join(parts[:_MOST_PARTS]) or "a file"
        if path in seen:
            problem = problem or "is there twice; hand in one copy of it"
        seen.add(path)
        yield replace(member, path=path, problem=problem)


def portable(path: str) -> str:
    """Spell a path in one way.

    Windows may part it with backslashes, and macOS spells é with two code points where code has one.
    """
    return unicodedata.normalize("NFC", path.replace("\\", "/"))


def is_system_litter(name: str) -> bool:
    """Say whether a name is one that a desktop or an office program leaves in folders."""
    return bool(_SYSTEM_LITTER.fullmatch(name))
