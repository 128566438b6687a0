"""The mind reader's copy of the champion, and a round as the champion sees it."""

from pathlib import Path

from brain.base.prospects import Position
from brain.basics.spaces import all_bids, all_hands, round_rules
from brain.player import Player

from arena.sdk import CHALLENGE, SPOT_ON, Hello, Move, Reveal, Turn


class Mirror:
    """It is told all that the champion is told, so it learns the same and holds the same stake."""

    def __init__(self, hello: Hello, *, adapts: bool) -> None:
        self._player = Player(Path(__file__).with_name("data"), adapts=adapts)
        self._player.on_hello(hello._replace(seat=1 - hello.seat))
        self.policy = self._player._policy
        self.study = self._player._small_hands
        self.model = self.study.rivals[hello.seat]  # of the reader

    def on_reveal(self, reveal: Reveal) -> None:
        self._player.on_reveal(reveal)

    def is_searching(self, counts: list[int]) -> bool:
        return bool(self._player.may_exploit(counts))

    def seats_with_a_calza(self, turn: Turn) -> tuple[int, ...]:
        return tuple(self._player._seats_with_a_calza(turn))


class Seat:
    """The champion's side of one of the reader's turns. A move is numbered by its rank, and the calls come last."""

    def __init__(self, turn: Turn) -> None:
        self.number = 1 - turn.seat
        self.position = Position(turn.counts[self.number], len(turn.dice), opens=len(turn.bids) % 2 == 1)
        rules = round_rules(turn.ones, turn.rules.spot_on)
        self.hands = all_hands(self.position.dice, rules)
        self.bids = all_bids(turn.total, rules)
        self.ranks: list[int] = [self.bids.rank(bid) for bid in turn.bids]
        self.moves: list[Move] = [*self.bids.in_order, CHALLENGE, SPOT_ON]
