"""The site's addresses. All are relative, so that it works from a disk, and under any path of a host."""

from dataclasses import dataclass
from urllib.parse import quote

from arena.text import slug


@dataclass(frozen=True)
class Links:
    live: bool
    root: str = ""  # the way from the page to the top of the site
    has_bench: bool = False
    sign_in: str | None = None  # on a private page: a digest of its reader's token

    def bot(self, name: str) -> str:
        return f"{self.root}bots/{slug(name)}.html"

    def pairing(self, one: str, other: str) -> str:
        """From the side of `one`. A static site keeps a bot's pairings in one file, as some hosts allow few files."""
        first, second = slug(one), slug(other)
        return f"{self.root}pairs/{first}.{second}.html" if self.live else f"{self.root}pairs/{first}.html#vs-{second}"

    def tie(self, round_number: int, position: int) -> str:
        """No bot's slug looks like this."""
        return f"{self.root}pairs/playoff-{round_number}-{position}.html"

    def tile(self, row_band: int, column_band: int) -> str:
        return f"{self.root}cross/{row_band}-{column_band}.html"

    def replay(self, game_id: str) -> str:
        return f"{self.root}replay.html?game={game_id}"

    def games_behind(self, game_set: int) -> str:
        """Lead to the games behind a figure of the reader's own feedback."""
        return f"{self.root}feedback/games-{game_set}.html"

    def download(self, file_name: str) -> str:
        return f"{self.root}starter/{quote(file_name)}"
