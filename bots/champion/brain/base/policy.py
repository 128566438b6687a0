"""The base strategy: the book where it has an answer, and otherwise a network.

The *wide* network plays what the first never trained on: big hands, other stakes, and wild ones as the lowest face.
"""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from arena.sdk import CHALLENGE, SPOT_ON, Hello, Move, Turn

from ..basics.odds import odds_up_to
from ..basics.spaces import SMALL_HAND, all_bids, all_hands, round_rules
from .book import Book
from .network import forward
from .view import features, legal_actions, moves_of, view_of

LIKELY = 0.7  # In a hurry, any raise with this chance will do.


class Policy:
    def __init__(self, folder: Path) -> None:
        self.book = Book(folder)
        with np.load(folder / "policy.npz") as file:
            self._weights = dict(file)
        with np.load(folder / "wide.npz") as file:
            self._wide_weights = dict(file)

    def prepare(self, hello: Hello) -> None:
        """Makes at the start the tables that would otherwise slow some move."""
        rules = round_rules(hello.rules.ones, hello.rules.spot_on)
        for dice in range(1, SMALL_HAND + 1):
            all_hands(dice, rules), all_bids(2 * dice, rules), all_bids(2 * dice - 1, rules)
        odds_up_to(1), odds_up_to(hello.seats * hello.rules.dice)

    def odds(self, turn: Turn, *, calza: bool = False, hurries: bool = False) -> Mapping[Move, float]:
        """`calza` says whether a right spot on would be one."""
        odds: dict[Move, float] = dict(self.book.odds(turn))
        if not odds:
            likely = [bid for bid in turn.raises if hurries and turn.chance(bid) > LIKELY]
            return dict.fromkeys(likely, 1.0) if likely else self._by_network(turn, calza)
        # The book may end where it can only lose. Any other move is then at least as good, unless it lets the rival
        # make a calza, which can cost more than a die does.
        lost_calls = _lost_calls(turn)
        spare = sum(odds.pop(call, 0) for call in lost_calls)
        if spare:
            other_call: Move = CHALLENGE if SPOT_ON in lost_calls else SPOT_ON
            instead: dict[Move, float] = {other_call: 1} if turn.rules.calza else self._by_network(turn, calza)
            for move, chance in instead.items():
                odds[move] = odds.get(move, 0) + spare * chance
        return odds

    def _by_network(self, turn: Turn, calza: bool) -> dict[Move, float]:
        view = view_of(turn, calza=calza)
        has_other_stakes = calza or turn.rules.stakes != "one"
        wide = has_other_stakes or max(turn.counts) > SMALL_HAND or turn.ones in ("lowest", "opening")
        weights = self._wide_weights if wide else self._weights
        chances = forward(weights, features(view, wide=wide), legal_actions(view)).policy[0]
        actions = np.flatnonzero(chances)
        return dict(zip(moves_of(view, actions), chances[actions].tolist(), strict=True))


def _lost_calls(turn: Turn) -> list[Move]:
    """List the calls that lose whatever the rivals hold."""
    calls: list[Move] = []
    if turn.bid and turn.chance(turn.bid) == 1:
        calls.append(CHALLENGE)
    if turn.bid and not turn.chance_exact(turn.bid):
        calls.append(SPOT_ON)
    return calls
