"""What a bot's bids give away: how much more, or less, of the face it holds than a bidder who never looked would."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from arena.game import Bid, Ones, Rules, count_matches
from arena.game.bids import lowest_quantity, ones_are_wild_for
from arena.game.rules import FACES
from arena.lab.review.clusters import Clusters
from arena.store.games import PlayedGame

BID_KINDS = {
    "open": "open on a face",
    "switch": "raise to another face",
    "stay": "raise on the same face",
    "jump": "bid a higher quantity than you must",
}
_SURE = 3.0  # standard errors, which allows for trying each kind of bid in both directions
_LEAST_GAP = 0.2  # dice
_FEWEST_BIDS = 30


class Tell(NamedTuple):
    """`held` is the mean number of its dice that match, and `best` the share of bids on a face it holds most of."""

    kind: str
    bids: int
    held: float
    held_by_chance: float
    best: float
    best_by_chance: float


def find_tells(games: Sequence[PlayedGame], name: str, rules: Rules, clusters: Clusters) -> list[Tell]:
    """The plainest first."""
    seen = defaultdict(list)
    for index, game in enumerate(games):
        for kind, hand, face, ones in _bids(game, game.bots.index(name), rules):
            seen[kind].append((index, *_holding(hand, face, ones)))
    tells = []
    for kind, rows in seen.items():
        table = np.array(rows)
        game_of, gaps = table[:, 0].astype(int), table[:, 1] - table[:, 2]
        gap, error = clusters.mean(game_of, gaps, np.bincount(game_of, minlength=len(games)))
        if len(rows) >= _FEWEST_BIDS and abs(gap) > max(_SURE * error, _LEAST_GAP):
            tells.append(Tell(kind, len(rows), *table[:, 1:].mean(axis=0).tolist()))
    return sorted(tells, key=lambda tell: -abs(tell.held - tell.held_by_chance))


def _bids(game: PlayedGame, seat: int, rules: Rules) -> Iterator[tuple[str, tuple[int, ...], int, Ones]]:
    """Bids on wild ones are left out, since ones can't be compared with the other faces."""
    for played in game.rounds:
        hand, ones = played.hands[seat], played.ones(rules)
        for position, (bidder, quantity, face) in enumerate(played.bids):
            if bidder != seat or (face == 1 and ones != "plain"):
                continue
            standing = Bid(*played.bids[position - 1][1:]) if position else None
            yield "open" if not standing else "stay" if standing.face == face else "switch", hand, face, ones
            if standing and quantity != lowest_quantity(standing, face, ones):
                yield "jump", hand, face, ones


@lru_cache(maxsize=1 << 13)
def _holding(hand: tuple[int, ...], face: int, ones: Ones) -> tuple[float, float, float, float]:
    """The last four fields of a Tell, for one bid."""
    of_each = [count_matches((hand,), each, ones) for each in FACES if each != 1 or ones == "plain"]
    held, most = count_matches((hand,), face, ones), max(of_each)
    return held, len(hand) * (1 + ones_are_wild_for(face, ones)) / 6, held == most, of_each.count(most) / len(of_each)
