"""Where a playoff stands. No result is stored: who won, who meets whom and what is unplayed follow from the games."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from arena.referee.block import Block
from arena.store.playoffs import Playoff
from arena.store.reader import Store, StoredBlock

Decision = Literal["games", "tie_break", "seed", "bye"]


class Seeded(NamedTuple):
    seed: int  # 1 is the best
    name: str


@dataclass
class Tie:
    """Lists go by `sides`, as they stand in the bracket. A side is None in a bye, or until the tie before it ends."""

    sides: tuple[Seeded | None, Seeded | None]
    winner: Seeded | None = None
    decided_by: Decision | None = None
    wins: list[int] = field(default_factory=lambda: [0, 0])  # tie-breaks included
    faults: list[int] = field(default_factory=lambda: [0, 0])
    regular: list[StoredBlock] = field(default_factory=list)
    tie_breaks: list[StoredBlock] = field(default_factory=list)
    to_play: list[Block] = field(default_factory=list)

    @property
    def blocks(self) -> list[StoredBlock]:
        return self.regular + self.tie_breaks

    @property
    def games(self) -> int:
        return sum(stored.block.games for stored in self.blocks)

    def holds(self, stored: StoredBlock) -> bool:
        return any(own.row == stored.row for own in self.blocks)

    @property
    def was_played(self) -> bool:
        return self.decided_by not in (None, "bye")


@dataclass(frozen=True)
class Bracket:
    playoff: Playoff
    rounds: list[list[Tie]]  # The winners of ties 2n and 2n + 1 meet in tie n of the next round.

    @property
    def winner(self) -> Seeded | None:
        return self.rounds[-1][0].winner

    @property
    def rounds_finished(self) -> int:
        return sum(all(tie.winner for tie in ties) for ties in self.rounds)

    def played_ties(self) -> Iterator[tuple[tuple[int, int], Tie]]:
        """Each with its place: its round, and its position there, both from 1."""
        for round_number, ties in enumerate(self.rounds, 1):
            yield from (((round_number, position), tie) for position, tie in enumerate(ties, 1) if tie.was_played)


def seeds_in_order(bots: int) -> list[int]:
    """The first round from top to bottom, filled up to a power of two. A seed above `bots` gives its rival a bye."""
    order = [1]
    while len(order) < bots:
        order = [each for seed in order for each in (seed, 2 * len(order) + 1 - seed)]
    return order


def read_bracket(store: Store, playoff: Playoff) -> Bracket:
    seeded = {seed: Seeded(seed, bot.name) for seed, bot in enumerate(playoff.bots, 1)}
    still_in = [seeded.get(seed) for seed in seeds_in_order(len(seeded))]
    rounds: list[list[Tie]] = []
    while len(still_in) > 1:
        ties = [Tie(sides) for sides in zip(still_in[::2], still_in[1::2], strict=True)]
        for tie in ties:
            upper, lower = tie.sides
            if upper and lower:
                _settle(store, playoff, tie, upper, lower)
            elif not rounds:
                tie.winner, tie.decided_by = upper, "bye"
        rounds.append(ties)
        still_in = [tie.winner for tie in ties]
    return Bracket(playoff, rounds)


def _settle(store: Store, playoff: Playoff, tie: Tie, upper: Seeded, lower: Seeded) -> None:
    def count(block: Block, played: list[StoredBlock]) -> None:
        if stored := store.find_block(block):
            played.append(stored)
            totals = store.block_totals(stored)
            tie.wins = (tie.wins + totals.wins[0]).tolist()
            tie.faults = (tie.faults + totals.faults[0].sum(axis=1)).tolist()
        else:
            tie.to_play.append(block)

    pair = playoff.bots[upper.seed - 1], playoff.bots[lower.seed - 1]
    for block in playoff.regular_blocks(pair):
        count(block, tie.regular)
    for block in playoff.tie_break_blocks(pair):
        if not tie.to_play and tie.wins[0] == tie.wins[1]:
            count(block, tie.tie_breaks)
    if tie.to_play:
        return
    if tie.wins[0] == tie.wins[1]:
        tie.winner, tie.decided_by = min(upper, lower), "seed"
    else:
        tie.winner = upper if tie.wins[0] > tie.wins[1] else lower
        tie.decided_by = "tie_break" if tie.tie_breaks else "games"
