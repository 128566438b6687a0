"""One game, from any dice counts to the finishing order."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from arena.game.rules import (
    MAX_SEATS,
    MIN_SEATS,
    ONES_OPTIONS,
    Bid,
    IllegalMove,
    Ones,
    PlacedBid,
    Rules,
    checked_bid,
    count_matches,
    lowest_raises,
    whole_number,
)

Call = Literal["challenge", "spot_on", "fault"]
DEFAULT_RULES = Rules()


class Outcome(NamedTuple):
    """How a round ended. `matches` is the number of dice that counted, or None after a fault."""

    call: Call
    caller: int
    matches: int | None
    losers: list[int]


@lru_cache(maxsize=1 << 16)  # The referee's hot path. Errors aren't cached.
def _place(seat: int, quantity: int, face: int, standing: Bid | None, total: int, ones: Ones) -> tuple[Bid, PlacedBid]:
    bid = checked_bid(quantity, face, standing, total, ones)
    return bid, PlacedBid(whole_number(seat, "a seat"), *bid)


class Game:
    """A game in progress. It rolls no dice: whoever ends a round passes in the hands.

    `counts` holds each seat's dice, `turn` the seat to move, `bids` this round's bids and `standing` the last of them.
    `places` fills in as seats go out. An illegal move raises IllegalMove and changes nothing.
    """

    __slots__ = ("bids", "counts", "over", "places", "round", "rules", "standing", "total", "turn")

    def __init__(self, counts: Sequence[int], rules: Rules = DEFAULT_RULES, opener: int = 0) -> None:
        counts = [whole_number(count, "a seat's number of dice") for count in counts]
        opener = whole_number(opener, "the opener")
        live = sum(count > 0 for count in counts)
        if live < MIN_SEATS or len(counts) > MAX_SEATS or min(counts) < 0:
            raise ValueError(f"a game needs {MIN_SEATS} to {MAX_SEATS} seats, two or more of them with dice")
        if rules.ones not in ONES_OPTIONS:
            raise ValueError(f"ones must be one of {', '.join(ONES_OPTIONS)}")
        if not 0 <= opener < len(counts):
            raise ValueError("the opener must be one of the seats")
        self.rules = rules
        self.counts = counts
        self.total = sum(counts)
        self.places = [0 if count else live + 1 for count in counts]
        self.round = 0
        self.bids: list[PlacedBid] = []
        self.standing: Bid | None = None
        self.over = False
        self.turn = self._live_from(opener)

    @property
    def raises(self) -> tuple[Bid, ...]:
        """The lowest legal bid on each face that has one."""
        return lowest_raises(self.standing, self.total, self.rules.ones)

    def bid(self, quantity: int, face: int) -> None:
        if self.over:
            raise IllegalMove("the game is over")
        self.standing, placed = _place(self.turn, quantity, face, self.standing, self.total, self.rules.ones)
        self.bids.append(placed)
        following = (self.turn + 1) % len(self.counts)
        self.turn = following if self.counts[following] else self._live_from(following)

    def challenge(self, hands: Sequence[Sequence[int]]) -> Outcome:
        last, matches = self._reveal(hands)
        loser = last.seat if matches < last.quantity else self.turn
        self.counts[loser] -= 1
        return self._end_round(Outcome("challenge", self.turn, matches, [loser]), loser)

    def spot_on(self, hands: Sequence[Sequence[int]]) -> Outcome:
        if not self.rules.spot_on:
            raise IllegalMove("spot on is switched off in these rules")
        last, matches = self._reveal(hands)
        if matches == last.quantity:
            losers = [seat for seat, count in enumerate(self.counts) if count and seat != self.turn]
            opener = last.seat
        else:
            losers, opener = [self.turn], self.turn
        for seat in losers:
            self.counts[seat] -= 1
        return self._end_round(Outcome("spot_on", self.turn, matches, losers), opener)

    def disqualify(self, seats: Sequence[int]) -> Outcome:
        """End the round with these seats losing all their dice. The seat to move opens, or the next live one."""
        if self.over or not seats or not all(self.counts[seat] for seat in seats):
            raise IllegalMove("only a seat that is still playing can be disqualified")
        for seat in seats:
            self.counts[seat] = 0
        return self._end_round(Outcome("fault", min(seats), None, sorted(seats)), self.turn)

    def _reveal(self, hands: Sequence[Sequence[int]]) -> tuple[PlacedBid, int]:
        if not self.bids:
            raise IllegalMove("the game is over" if self.over else "the opener must bid: there is no bid to call")
        if list(map(len, hands)) != self.counts:
            raise ValueError("each seat's hand must hold as many dice as the seat has")
        last = self.bids[-1]
        return last, count_matches(hands, last.face, self.rules.ones)

    def _end_round(self, outcome: Outcome, opener: int) -> Outcome:
        counts = self.counts
        left = len(counts) - counts.count(0)
        for seat in outcome.losers:
            if not counts[seat]:
                self.places[seat] = left + 1
        self.total = sum(counts)
        self.round += 1
        self.bids = []
        self.standing = None
        if left:
            self.turn = self._live_from(opener)
        if left == 1:
            self.places[self.turn] = 1
        self.over = left <= 1
        return outcome

    def _live_from(self, seat: int) -> int:
        counts = self.counts
        seat %= len(counts)
        while not counts[seat]:
            seat = (seat + 1) % len(counts)
        return seat
