"""The site's addresses. All are relative, so that it works from a disk, and under any path of a host."""

import functools
import hashlib
import re
from dataclasses import dataclass


@functools.cache
def slug(name: str) -> str:
    """A bot's name in an address or a file's name. A name that had to be changed gets a hash, to keep it apart."""
    plain = re.sub(r"[^a-z0-9_]+", "_", name.lower())
    return name if plain == name else f"{plain.strip('_') or 'bot'}-{hashlib.sha256(name.encode()).hexdigest()[:8]}"


@dataclass(frozen=True)
class Links:
    live: bool
    root: str = ""  # the way from the page to the top of the site

    def bot(self, name: str) -> str:
        return f"{self.root}bots/{slug(name)}.html"

    def pairing(self, one: str, other: str) -> str:
        """From the side of `one`. A static site keeps a bot's pairings in one file, as some hosts allow few files."""
        first, second = slug(one), slug(other)
        return f"{self.root}pairs/{first}.{second}.html" if self.live else f"{self.root}pairs/{first}.html#vs-{second}"

    def tile(self, row_band: int, column_band: int) -> str:
        return f"{self.root}cross/{row_band}-{column_band}.html"

    def replay(self, game_id: str) -> str:
        return f"{self.root}replay.html?game={game_id}"

    def download(self, file_name: str) -> str:
        return f"{self.root}starter/{file_name}"
