"""Which of two bots is stronger, in as few games as it takes."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass, field

from arena.author.preparation import prepare_play
from arena.config.tournament import Tournament
from arena.entrants.bots import Bot
from arena.ratings.sequential import Gap, Verdict, estimate_gap, gap_between
from arena.ratings.tally import Tally, tally_block
from arena.referee.block import Block, Identity, block_sizes
from arena.referee.records import Incident, Notes, Record
from arena.store.codec import unpack
from arena.store.packing import PackedBlock, faults_by_bot
from arena.store.tallies import places_by_bot
from arena.workers.in_order import play_in_order


@dataclass
class Duel:
    """Lists go by A and B."""

    bots: tuple[Bot, Bot]
    margin: float
    games: int = 0
    wins: list[int] = field(default_factory=lambda: [0, 0])
    faults: list[int] = field(default_factory=lambda: [0, 0])
    tally: Tally | None = None
    gap: Gap = field(default_factory=lambda: estimate_gap([0, 0, 0]))
    first_incidents: dict[int, Incident] = field(default_factory=dict)

    @property
    def verdict(self) -> Verdict:
        return "undecided" if self.unplayable else self.gap.verdict(self.margin)

    @property
    def unplayable(self) -> bool:
        """Neither bot can play, so more games would tell nothing. One fault ends a game, so they may share them."""
        return sum(self.faults) > 0.9 * self.games and min(self.faults) > self.games / 4

    def add(self, block: Block, packed: PackedBlock) -> None:
        records = unpack(packed.games, list[Record])
        places = places_by_bot(block, records)
        a_won, b_won = (places[..., 0] < places[..., 1]), (places[..., 1] < places[..., 0])
        self.games += block.games
        self.wins = [self.wins[0] + int(a_won.sum()), self.wins[1] + int(b_won.sum())]
        tally = tally_block(places[(a_won | b_won).all(axis=1)])  # A deal counts only if both its legs were rated.
        self.tally = self.tally.plus(tally) if self.tally else tally
        self.gap = gap_between(self.tally)
        self.faults = (self.faults + faults_by_bot(block, packed)).tolist()
        for notes in unpack(packed.notes, list[Notes]):
            if notes.incidents:
                self.first_incidents.setdefault(notes.bot, notes.incidents[0])


def play_duel(
    duel: Duel,
    *,
    league: Tournament | None,
    max_games: int,
    jobs: int,
    seed: str | None,
    sandboxed: bool,
    on_block: Callable[[int], object],
) -> None:
    """Add games to the duel until it is decided."""
    conditions, programs = prepare_play(list(duel.bots), league, sandboxed=sandboxed, seed=seed)
    table = tuple(Identity(side, bot.identity.hash) for side, bot in zip("AB", duel.bots, strict=True))
    blocks = (Block(conditions, table, *each) for each in block_sizes(max_games // 2))
    with contextlib.closing(play_in_order(blocks, programs, jobs, sandboxed=sandboxed)) as played:
        for block, packed in played:
            duel.add(block, packed)
            on_block(block.games)
            if duel.verdict != "undecided" or duel.unplayable:
                return
