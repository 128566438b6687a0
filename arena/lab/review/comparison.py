"""Plays a bot with and without each piece of advice, against the same rivals, in the same seats and dice."""

import math
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace

from arena.engine.dispatch import Finished
from arena.engine.engine import Engine
from arena.engine.queue import by_match
from arena.intake.bots import Bot
from arena.lab.duels.gauntlet import Field, points_of_first
from arena.lab.review.verdicts import Change
from arena.program import Program
from arena.ratings.series import Series
from arena.ratings.share import spread_of
from arena.ratings.tally import Floats
from arena.referee.advice import Advice, with_advice
from arena.referee.block import Block, Conditions, Identity
from arena.store.packing import PackedBlock, faults_by_bot
from arena.store.tallies import places_by_bot

_GAMES_A_LAP = 200


class _Pairing:
    """One piece of advice against one rival, which fills every other seat."""

    def __init__(self, advice: Advice, rival: Bot, seats: int, sides: tuple[Identity, Identity]) -> None:
        self.advice, self.rival, self._sides = advice, rival, sides
        self._field = Field([rival], seats)
        self._leads = Series()
        self._games, self._wins_before, self._wins_after, self._rivals_faults = 0, 0.0, 0.0, 0

    def blocks(self, usual: Conditions, number: int, deals: int) -> list[Block]:
        """Without the advice, and with it."""
        field = self._field
        return [Block(field.conditions(usual), (side, *field.groups[0]), number, deals) for side in self._sides]

    def take_in(self, without: Finished, advised: Finished) -> None:
        before, after = _wins(*without), _wins(*advised)
        self._leads.add(None, (1 + after - before) / 2)
        self._games += before.size
        self._wins_before += float(before.sum())
        self._wins_after += float(after.sum())
        self._rivals_faults += int(faults_by_bot(*without)[1])

    @property
    def change(self) -> Change | None:
        """None if nothing was played, or the rival mostly faulted, which would make any advice look harmless."""
        if self._rivals_faults >= self._games / 2:
            return None
        before, after = self._wins_before / self._games, self._wins_after / self._games
        lead = self._leads.share(math.hypot(*(spread_of(each, self._games) for each in (before, after))) / 2)
        return Change(self.rival.origin, before, after, 2 * lead.low - 1, 2 * lead.high - 1, self._games)

    @property
    def is_open(self) -> bool:
        change = self.change
        return not (change.helps or change.harms) if change else not self._games


class Comparison:
    """Each piece is tried alone. They share the games without advice."""

    def __init__(self, bot: Bot, advice: Sequence[Advice], rivals: Sequence[Bot], seats: int, games: int) -> None:
        """`games` is the most for each version of the bot against each rival."""
        self._bot, self._seats, self._deals = replace(bot, name="B"), seats, math.ceil(games / seats)
        self._advised = {each: replace(bot, name="A", program=with_advice(bot.program, each)) for each in advice}
        self._pairings = [
            _Pairing(each, rival, seats, (self._bot.identity, advised.identity))
            for each, advised in self._advised.items()
            for rival in rivals
        ]
        self.deals_a_lap = min(self._deals, _GAMES_A_LAP // seats)
        self.ran_out_of_time = False

    def programs(self, ready: Mapping[str, Program]) -> dict[str, Program]:
        """Adds the advised versions, which need no build of their own."""
        own = ready[self._bot.identity.hash]
        return {**ready, **{bot.identity.hash: with_advice(own, each) for each, bot in self._advised.items()}}

    def changes(self, advice: Advice) -> list[Change]:
        return [change for each in self._pairings if each.advice == advice and (change := each.change)]

    def play(self, engine: Engine, conditions: Conditions, seconds: float = math.inf) -> None:
        """A pairing stops once the direction of its change is clear, since its interval holds whenever it is read."""
        deadline = time.monotonic() + seconds
        for number, first in enumerate(range(0, self._deals, self.deals_a_lap)):
            deals = min(self.deals_a_lap, self._deals - first)
            lap = {each: each.blocks(conditions, number, deals) for each in self._pairings if each.is_open}
            if not lap or self.ran_out_of_time:
                return
            blocks = list(dict.fromkeys(block for pair in lap.values() for block in pair))
            games_later = len(blocks) * (self._deals - first - deals) * self._seats
            engine.want(by_match(blocks), games_later, may_stop_early=True)
            played = self._finished_by(deadline, engine)
            for pairing, pair in lap.items():
                if all(block in played for block in pair):
                    pairing.take_in(*((block, played[block]) for block in pair))

    def _finished_by(self, deadline: float, engine: Engine) -> dict[Block, PackedBlock]:
        played: dict[Block, PackedBlock] = {}
        while not self.ran_out_of_time and engine.step(played.update):
            self.ran_out_of_time = time.monotonic() >= deadline
        engine.raise_if_set_aside()
        return played


def _wins(block: Block, packed: PackedBlock) -> Floats:
    """`[deal, leg]`. To win is to finish ahead of the best-placed rival."""
    places = places_by_bot(block, packed.read_games())
    places[..., 1] = places[..., 1:].min(axis=2)
    return points_of_first(places[..., :2])
