"""The base strategy: the book where it has an answer, and otherwise the network."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from arena.sdk import CHALLENGE, SPOT_ON, Hello, Move, Rules, Turn

from ..basics.odds import odds_up_to
from ..basics.spaces import all_bids, all_hands
from .book import Book
from .network import forward
from .view import features, legal_actions, moves_of, view_of

BOOK_DICE = 5
LIKELY = 0.7  # In a hurry, any raise with this chance will do.


class Policy:
    def __init__(self, folder: Path) -> None:
        self.book = Book(folder / "book.npz")
        with np.load(folder / "policy.npz") as file:
            self._weights = dict(file)

    def prepare(self, hello: Hello) -> None:
        """Makes at the start the tables that would otherwise slow some move."""
        rules = Rules(ones=hello.rules.ones, spot_on=hello.rules.spot_on)
        for dice in range(1, BOOK_DICE + 1):
            all_hands(dice, rules), all_bids(2 * dice, rules), all_bids(2 * dice - 1, rules)
        odds_up_to(1), odds_up_to(hello.seats * hello.rules.dice)

    def odds(self, turn: Turn, *, hurries: bool = False) -> Mapping[Move, float]:
        odds: dict[Move, float] = dict(self.book.odds(turn))
        if not odds:
            likely = [bid for bid in turn.raises if hurries and turn.chance(bid) > LIKELY]
            return dict.fromkeys(likely, 1.0) if likely else self._by_network(turn)
        # The book may end where it can only lose. Any other move is then at least as good.
        lost_causes = (
            {CHALLENGE: turn.chance(turn.bid) == 1, SPOT_ON: not turn.chance_exact(turn.bid)} if turn.bid else {}
        )
        if spare := sum(odds.pop(call, 0) for call, is_lost in lost_causes.items() if is_lost):  # type: ignore[call-overload]
            for move, chance in self._by_network(turn).items():
                odds[move] = odds.get(move, 0) + spare * chance
        return odds

    def _by_network(self, turn: Turn) -> dict[Move, float]:
        view = view_of(turn)
        chances = forward(self._weights, features(view), legal_actions(view)).policy[0]
        actions = np.flatnonzero(chances)
        return dict(zip(moves_of(view, actions), chances[actions].tolist(), strict=True))
