"""What a playoff is, fixed before its first game.

Its games are ordinary blocks, under a secret seed of their own. No schedule names them, so they never count.
"""

from msgspec import Struct

from arena.referee.block import BLOCK_DEALS, Block, Conditions, Identity, block_sizes


class PlayoffRequest(Struct, frozen=True):
    """The options as they were given, by which the same request is known again. This shape is stored."""

    top: int | None = None
    games: int | None = None
    without: tuple[str, ...] = ()  # once it is stored, by `name_key`, and sorted
    new: bool = False


class Playoff(Struct, frozen=True):
    """This shape is stored: add fields only with defaults."""

    number: int  # from 1
    time: str
    request: PlayoffRequest
    conditions: Conditions
    packages: tuple[str, ...]
    bots: tuple[Identity, ...]  # by seed
    deals: int  # a tie
    tie_break_deals: int
    most_tie_breaks: int

    def regular_blocks(self, pair: tuple[Identity, ...]) -> list[Block]:
        return [Block(self.conditions, pair, number, size) for number, size in block_sizes(self.deals)]

    def tie_break_blocks(self, pair: tuple[Identity, ...]) -> list[Block]:
        first = -(-self.deals // BLOCK_DEALS)
        return [Block(self.conditions, pair, first + n, self.tie_break_deals) for n in range(self.most_tie_breaks)]
