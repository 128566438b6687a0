"""Decides, for each round, whether to exploit the rivals or to play the base strategy."""

from collections.abc import Sequence
from pathlib import Path

from arena.sdk import Hello, Move, Reveal, Turn

from .base.policy import Policy
from .basics.draws import secret_draws
from .basics.spaces import SMALL_HAND
from .basics.stakes import stakes_of
from .exploit.outlook import Outlook
from .exploit.search import Search
from .exploit.study import Study

# A fit takes time in proportion to the moves that it remembers, so `move_ms` sets how many. Under the tightest limits
# there is no learning at all. Each of these leaves room for a machine that is several times slower.
MOST_MEMORY, MEMORY_A_MS = 800, 4
LEAST_MOVE_MS, LEAST_AVERAGE_MS = 50, 3
BIG_HANDS_COST = 4  # times as much to learn from and to search
HURRIED_AVERAGE_MS = 2  # Under this, even the network is too slow to run on every move.


class Player:
    def __init__(self, data: Path, *, adapts: bool = True) -> None:
        self._policy = Policy(data)
        self._adapts = self._adapts_to_big_hands = adapts
        self._search: Search | None = None
        self._has_moved = self._has_chosen = self._hurries = False
        self._calzas_made: list[int] = []  # in this game, by their seats

    def on_hello(self, hello: Hello) -> None:
        self._hello = hello
        self._draws = secret_draws(hello.seed)
        self._adapts &= hello.move_ms >= LEAST_MOVE_MS
        self._adapts_to_big_hands &= hello.move_ms >= BIG_HANDS_COST * LEAST_MOVE_MS
        self._policy.prepare(hello)
        memory = min(MOST_MEMORY, MEMORY_A_MS * hello.move_ms)
        outlook = Outlook(self._policy.book, hello.rules, hello.seat)
        # A habit that suits small hands seldom scales to big ones, so each is learnt apart.
        self._small_hands = Study(hello, outlook, memory, memory, tense=False)
        self._big_hands = Study(hello, outlook, memory, min(memory, hello.move_ms) // BIG_HANDS_COST, tense=True)
        self.rivals = self._small_hands.rivals

    def play(self, turn: Turn) -> Move:
        if not self._has_moved and turn.bank_ms is not None:
            # The first turn's bank follows from the limits alone, so the same seed still gives the same games.
            average_ms = turn.bank_ms - self._hello.move_ms
            self._adapts &= average_ms >= LEAST_AVERAGE_MS
            self._adapts_to_big_hands &= average_ms >= BIG_HANDS_COST * LEAST_AVERAGE_MS
            self._hurries = average_ms < HURRIED_AVERAGE_MS
        has_calza = self._seats_with_a_calza(turn)
        if not self._has_chosen and self.may_exploit(turn.counts):
            stakes = stakes_of(tuple(turn.counts), turn.seat, turn.rules, has_calza)
            self._search = Search(turn, self._study(turn.counts).rivals, stakes)
        self._has_moved = self._has_chosen = True
        odds = self._search.odds(turn) if self._search else None
        odds = odds or self._policy.odds(turn, calza=turn.seat in has_calza, hurries=self._hurries)
        return self._draws.choices(list(odds), list(odds.values()))[0]

    def may_exploit(self, counts: Sequence[int]) -> bool:
        """Say whether a round with these dice is search's to play. That doesn't change within a round."""
        return self._learns_from(counts) and self._study(counts).may_exploit(counts)

    def on_reveal(self, reveal: Reveal) -> None:
        self._search = None
        self._has_chosen = False
        if not reveal.round:
            self._calzas_made.clear()
        if not reveal.losers:
            self._calzas_made.append(reveal.caller)

        counts = [len(hand) for hand in reveal.hands]
        if reveal.call != "fault" and self._learns_from(counts):
            self._learn(self._study(counts), reveal)
        # This comes last, since the round is settled by the stake with which it was played.
        if not reveal.round:
            self._small_hands.ledger.add_allowance()
            self._big_hands.ledger.add_allowance()

    def _learn(self, study: Study, reveal: Reveal) -> None:
        seat = self._hello.seat
        if reveal.hands[seat]:
            study.settle(reveal)
        if not reveal.palifico:  # Those moves are mostly forced.
            study.observe(reveal)
        # The next move pays for all the work since the last. So it fits one rival, and only if it has moved since.
        if seat in (reveal.caller, *(bid.seat for bid in reveal.bids)):
            study.fit_one_rival()

    def _study(self, counts: Sequence[int]) -> Study:
        return self._big_hands if max(counts) > SMALL_HAND else self._small_hands

    def _learns_from(self, counts: Sequence[int]) -> bool:
        return self._adapts_to_big_hands if max(counts) > SMALL_HAND else self._adapts

    def _seats_with_a_calza(self, turn: Turn) -> tuple[int, ...]:
        if not turn.rules.calza:
            return ()
        made = self._calzas_made if turn.round else []
        return tuple(seat for seat in range(len(turn.counts)) if made.count(seat) < turn.rules.dice)
