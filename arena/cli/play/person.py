"""A seat that a person fills. Like a bot, they learn only what the protocol's lines say."""

import json
import random
from collections.abc import Sequence

from arena.cli.play.narrator import Narrator, hints, how_to_play
from arena.cli.play.terminal import Terminal
from arena.game import Rules
from arena.human.moves import broken_rule
from arena.human.words import read_move, spoken
from arena.protocol import Move
from arena.referee.records import Fault
from arena.sdk import Turn
from arena.text import listing


class PersonSeat:
    wants_events = True

    def __init__(self, terminal: Terminal, names: Sequence[str], *, show_hints: bool) -> None:
        self.terminal = terminal
        self._narrator = Narrator(terminal, names)
        self._show_hints = show_hints
        self._rules = Rules()

    def start(self, hello: bytes) -> None:
        self._rules = Rules(**json.loads(hello)["rules"])

    def ask(self, turn: bytes) -> Move:
        seen = Turn(json.loads(turn), self._rules, random.Random())
        self._narrator.turn(seen)
        if self._show_hints:
            self.terminal.say(hints(seen))
        return self.choose(seen)

    def choose(self, turn: Turn) -> Move:
        """Ask until the move is legal: a slip costs a person nothing."""
        while True:
            typed = self.terminal.ask("  Your move:" if turn.bid else "  Your opening bid:")
            if (move := read_move(typed)) is None:
                if typed not in ("", "help", "h", "?"):
                    self.terminal.say("  That isn't a move. Type one of these:")
                self.terminal.say(how_to_play(turn.rules))
            elif rule := broken_rule(move, turn):
                self.terminal.say(f"  Not allowed: {rule}.\n  {_ways_on(turn)}")
            else:
                return move

    def tell(self, event: bytes) -> None:
        message = json.loads(event)
        if message["type"] == "reveal":
            self._narrator.reveal(message, self._rules)
        else:
            self._narrator.game_over(message["places"])

    def dismiss(self, fault: Fault) -> None:
        raise AssertionError(f"a person's move was checked, and still refused: {fault.detail}")


def _ways_on(turn: Turn) -> str:
    if not turn.raises:
        return f"No raise is left, so say liar{' or spot on' if turn.rules.spot_on else ''}."
    return f"There are {turn.total} dice in play. The lowest bids are {listing(list(map(spoken, turn.raises)))}."
