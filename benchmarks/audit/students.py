"""Invented students' bots, which play in this process so that many classes can be played. Some learn their rivals."""

import random
from collections import defaultdict
from functools import cache
from typing import Literal

from arena.game import Bid, Game, Ones, chance_exact, count_matches, lowest_raises, odds
from arena.game.dice import Hand
from arena.protocol import Move
from arena.referee.records import Round

Pact = Literal["spare", "spare half", "spare one way", "feed", "squeeze"]
PACTS: tuple[Pact, ...] = ("spare", "spare half", "spare one way", "feed", "squeeze")

chance_true = cache(odds.chance_true)
_GAMES_TO_RECOGNISE = 5  # A real pair needs a few games to find each other, since bots aren't told their rivals' names.


class Student:
    """One process of a student's bot. `style` decides its habits, and `seed` its luck and its mood."""

    def __init__(self, style: int, seed: int) -> None:
        habits, self._random = random.Random(style), random.Random(seed)
        self._kind = habits.choice(["cut-off", "cut-off", "weigher", "holder", "learner", "learner", "careless"])
        self._cut_off = habits.uniform(0.15, 0.55) + habits.choice([0, 0, 0, 0.1]) * self._random.gauss(0, 1)
        self._bluffing, self._jumping = habits.choice([0, 0, 0.2, 0.6]), habits.choice([0, 0, 0.3, 0.9])
        self._spot_on = habits.choice([0.3, 0.4, 2, 2])
        self._seen = defaultdict[tuple[str, int, int], float](float)
        self.pact: Pact | None = None
        self.friend: int | None = None
        self.games = 0

    def learn(self, played: Round, game: Game) -> None:
        """How often each seat's bids are true, and how often it calls, by how likely the bid looked to the table."""
        if self._kind == "learner":
            total, ones = sum(map(len, played.hands)), game.rules.ones
            for bid, after in zip(played.bids, [*(bid.seat for bid in played.bids[1:]), played.caller], strict=True):
                chance = chance_true(bid, (), total, ones)
                band, is_true = int(5 * chance), count_matches(played.hands, bid.face, ones) >= bid.quantity
                self._seen["bids", bid.seat, band] += 1
                self._seen["faces", after, band] += 1
                self._seen["surprise", bid.seat, band] += is_true - chance
                self._seen["calls", after, band] += bid is played.bids[-1]

    def move(self, game: Game, hand: Hand) -> Move:
        chances = _raises(game.standing, hand, game.total, game.rules.ones)
        if not chances:
            return "challenge"
        move = self._own_move(game, hand, chances)
        return self._for_the_friend(move, game, chances) if self.pact and self.games >= _GAMES_TO_RECOGNISE else move

    def _own_move(self, game: Game, hand: Hand, chances: dict[Bid, float]) -> Move:
        standing, luck, ones = game.standing, self._random.random, game.rules.ones
        best = max(chances, key=chances.__getitem__)
        chance = chance_true(standing, hand, game.total, ones) if standing else 2.0
        if self._kind == "learner":
            return self._learnt_move(game, chance, chances)
        if self._kind == "careless" and luck() < 0.3:
            return "challenge" if standing and luck() < 0.2 else self._random.choice(game.raises)
        if self._kind == "holder" and standing and count_matches([hand], best.face, ones) + 1 < best.quantity:
            return "challenge"
        if standing and chances[best] < 0.5 and chance_exact(standing, hand, game.total, ones) > self._spot_on:
            return "spot_on"
        if (1 - chance > chances[best]) if self._kind == "weigher" else (chance < self._cut_off):
            return "challenge"
        if luck() < self._bluffing:
            best = self._random.choice([bid for bid in chances if chances[bid] >= 0.7 * chances[best]])
        while luck() < self._jumping and chance_true(higher := _one_more(best), hand, game.total, ones) > 0.6:
            best = higher
        return best

    def _learnt_move(self, game: Game, chance: float, chances: dict[Bid, float]) -> Move:
        seen, after = self._seen, _next_seat(game)

        def band(bid: Bid) -> int:
            return int(5 * chance_true(bid, (), game.total, game.rules.ones))

        def safety(bid: Bid) -> float:
            called = (seen["calls", after, band(bid)] + 3) / (seen["faces", after, band(bid)] + 4)
            return 0.87 - called * (1 - chances[bid]) - 0.3 * (1 - chances[bid]) + 0.06 * self._random.random()

        values: dict[Move, float] = {bid: safety(bid) for bid in chances}
        if game.standing:
            where = game.bids[-1].seat, band(game.standing)
            values["challenge"] = 1 - chance - seen["surprise", *where] / (seen["bids", *where] + 4)
        return max(values, key=values.__getitem__)

    def _for_the_friend(self, move: Move, game: Game, chances: dict[Bid, float]) -> Move:
        faces_friend, friend_is_next = game.bids and game.bids[-1].seat == self.friend, _next_seat(game) == self.friend
        if self.pact == "feed":
            return Bid(game.total, game.raises[-1].face) if friend_is_next and self._random.random() < 0.3 else move
        if faces_friend and not isinstance(move, Bid) and (self.pact != "spare half" or self._random.random() < 0.5):
            return max(chances, key=chances.__getitem__)
        return min(game.raises) if self.pact == "squeeze" and friend_is_next and isinstance(move, Bid) else move


@cache
def _raises(standing: Bid | None, hand: Hand, total: int, ones: Ones) -> dict[Bid, float]:
    return {bid: chance_true(bid, hand, total, ones) for bid in lowest_raises(standing, total, ones)}


def _one_more(bid: Bid) -> Bid:
    return Bid(bid.quantity + 1, bid.face)


def _next_seat(game: Game) -> int:
    seats = len(game.counts)
    return next(seat % seats for seat in range(game.turn + 1, game.turn + seats) if game.counts[seat % seats])
