"""Fills the other seats of a SoloEnv: a bot runs as it does in a league, and a function in this process."""

import json
import os
import random
import weakref
from collections.abc import Callable, Sequence
from pathlib import Path

from arena import protocol, sdk
from arena.errors import ArenaError
from arena.game import Rules
from arena.intake.bots import Bot, load_bot
from arena.intake.check.incidents import describe_incident
from arena.intake.ready import make_ready
from arena.referee.block import Conditions, Limits
from arena.referee.bot_seat import BotSeat
from arena.referee.records import Fault, Notes
from arena.referee.table import Foul
from arena.sandbox.host import Host
from arena.text import printable

Play = Callable[[sdk.Turn], sdk.Move]
Rival = str | os.PathLike[str] | Play
_LIMITS = Limits()


class FunctionSeat:
    """The caller's own code, so it has no clock, and its exceptions reach the caller."""

    wants_events = False

    def __init__(self, play: Play, rules: Rules) -> None:
        self._play, self._rules, self._random = play, rules, random.Random()

    def start(self, hello: bytes) -> None:
        self._random.seed(json.loads(hello)["seed"])

    def ask(self, turn: bytes) -> protocol.Move:
        return protocol.read_move(sdk._encode(self._play(sdk.Turn(json.loads(turn), self._rules, self._random))))

    def tell(self, event: bytes) -> None:
        pass

    def dismiss(self, fault: Fault) -> None:
        pass

    def leave(self) -> None:
        pass


class Rivals:
    """Loads the rivals at once, and runs them from `sit_down` on. `seats` and `names` go by seat number."""

    def __init__(self, rivals: Sequence[Rival], rules: Rules, packages: Sequence[str], sandboxed: bool) -> None:
        self._rivals = [_load(rival) for rival in rivals]
        self._rules, self._sandboxed = rules, sandboxed
        bots = [rival for rival in self._rivals if isinstance(rival, Bot)]
        conditions = Conditions("", rules, _LIMITS, sandboxed)
        self._programs = make_ready(bots, conditions, tuple(packages)) if bots else {}
        self._host: Host | None = None
        self._seated: dict[int, Bot | Play] = {}
        self.seats: dict[int, BotSeat | FunctionSeat] = {}

    def sit_down(self, numbers: Sequence[int], seeds: Sequence[int]) -> None:
        """Start each rival afresh, in the seat with its number. One that can't start would teach nothing."""
        self._leave()
        self._seated = dict(zip(numbers, self._rivals, strict=True))
        for (number, rival), seed in zip(self._seated.items(), seeds, strict=True):
            seat = self.seats[number] = self._seat_for(rival)
            try:
                seat.start(protocol.hello(number, len(numbers) + 1, self._rules, _LIMITS.move_ms, seed))
            except Foul as foul:
                raise ArenaError(self.dismiss(Fault(number, foul.kind, foul.detail, "start"))) from None

    def name(self, number: int) -> str:
        rival = self._seated[number]
        return rival.name if isinstance(rival, Bot) else getattr(rival, "__name__", type(rival).__name__)

    def dismiss(self, fault: Fault) -> str:
        """Stop a rival that has faulted. Returns the explanation."""
        rival, seat = self._seated[fault.seat], self.seats[fault.seat]
        seat.dismiss(fault)
        why = f" {fault.detail}"
        if isinstance(rival, Bot) and isinstance(seat, BotSeat):
            why = "\n" + describe_incident(seat.notes.incidents[-1], rival.program)
        return printable(f"the rival {self.name(fault.seat)} faulted:{why}")

    def close(self) -> None:
        self.seats = {}
        if self._host:
            self._close_host()
            self._host = None

    def _leave(self) -> None:
        while self.seats:
            self.seats.popitem()[1].leave()

    def _seat_for(self, rival: Bot | Play) -> BotSeat | FunctionSeat:
        if not isinstance(rival, Bot):
            return FunctionSeat(rival, self._rules)
        if not self._host:
            self._host = Host(sandboxed=self._sandboxed)
            self._close_host = weakref.finalize(self, self._host.close)
        return BotSeat(self._host, self._programs[rival.identity.hash], _LIMITS, Notes(bot=0, leg=0))


def _load(rival: Rival) -> Bot | Play:
    if isinstance(rival, str | os.PathLike):
        return load_bot(rival if isinstance(rival, str) else Path(rival))
    if not callable(rival):
        raise ArenaError(f"a rival must be a bot's path, house:NAME or a function play(turn), not {rival!r}")
    return rival
