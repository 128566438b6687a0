"""When and how to lose a round on purpose, so that the champion's stake grows and its readable search goes on.

The plan is the best one for the champion's ledger. It is worked backwards from the leg's end, for each position and
stake, with two choices in each round: to try, or to throw it. It leaves calzas out.
"""

from itertools import product
from math import exp

import numpy as np
from brain.base.book import chapter_of
from brain.base.prospects import Position
from brain.basics.odds import Array
from brain.exploit.ledger import ALLOWANCE, HURDLE, MOST_STAKE, SHARE_AT_RISK
from mirror import Mirror, Seat

from arena.sdk import CHALLENGE, SPOT_ON, Bid, Hello, Move, Turn

GAMES_A_LEG = 100
STAKES = MOST_STAKE * np.linspace(0, 1, 200) ** 2  # Small ones lie closest, since the stake is mostly small.
EDGE = exp(2)  # The reader's odds in a searched round are about this many times those against the book.

Wins = dict[Position, Array]  # the games that the reader can expect to win from here to the leg's end, by the stake


class Plan:
    """Positions are the champion's, and the loser of a round opens the next."""

    def __init__(self, mirror: Mirror, hello: Hello) -> None:
        self._mirror = mirror
        self._rules = hello.rules
        self._seat = hello.seat
        self._prospects = mirror.policy.book.prospects(hello.rules)
        self._by_games_left: list[Wins] = []
        later = np.zeros(len(STAKES))
        dice = hello.rules.dice
        for _ in range(GAMES_A_LEG):
            wins = self._plan_a_game(later)
            self._by_games_left.append(wins)
            at_the_start = (wins[Position(dice, dice, opens=True)] + wins[Position(dice, dice, opens=False)]) / 2
            later = np.interp(STAKES + ALLOWANCE, STAKES, at_the_start)

    def throws(self, turn: Turn) -> bool:
        """Say whether losing this round is worth more than winning it."""
        wins = self._by_games_left[GAMES_A_LEG - 1 - turn.game % GAMES_A_LEG]
        stake = np.array(self._mirror.study.ledger.stake(turn.counts))
        is_searched = np.array(self._mirror.is_searching(turn.counts))
        if_won, if_lost = self._after_a_round(wins, Seat(turn).position, stake, is_searched)
        return bool(if_lost > if_won)

    def _plan_a_game(self, later: Array) -> Wins:
        wins: Wins = {}
        counts = range(self._rules.dice + 1)
        for position in map(Position._make, product(counts, counts, (True, False))):
            if not position.dice or not position.rival_dice:
                wins[position] = later + (position.rival_dice > 0)
                continue
            is_searched = self._mirror.study.outlook.worst_loss(self._counts(position)) <= SHARE_AT_RISK * STAKES
            if_won, if_lost = self._after_a_round(wins, position, STAKES, is_searched)
            value = self._mirror.policy.book.value(chapter_of(self._rules, position))
            odds = (1 - value) / (1 + value) * np.where(is_searched, EDGE, 1)
            wins[position] = np.maximum((odds * if_won + if_lost) / (odds + 1), if_lost)
        return wins

    def _after_a_round(self, wins: Wins, position: Position, stake: Array, is_searched: Array) -> tuple[Array, Array]:
        """Give the reader's wins if it wins the round, and if it loses it."""
        dice, own_dice, _ = position
        champion_won, champion_lost = self._prospects.after_a_round(position)
        before = self._prospects.at(position)
        charge = HURDLE * (before - champion_lost)
        lower_stake = np.where(is_searched, stake + champion_lost - before - charge, stake)
        higher_stake = np.where(is_searched, stake + champion_won - before - charge, stake)
        if_won = np.interp(lower_stake, STAKES, wins[Position(dice - 1, own_dice, opens=True)])
        if_lost = np.interp(higher_stake, STAKES, wins[Position(dice, own_dice - 1, opens=False)])
        return if_won, if_lost

    def _counts(self, position: Position) -> list[int]:
        return [position.dice, position.rival_dice] if self._seat else [position.rival_dice, position.dice]


def losing_move(turn: Turn) -> Move:
    """Bid far too much of a face that the hand lacks, which also teaches the champion that the reader is a liar."""
    if not turn.raises:
        return SPOT_ON if turn.rules.spot_on and turn.chance(turn.bid) < 1 else CHALLENGE  # type: ignore[arg-type]
    lowest = min(turn.raises, key=lambda bid: turn.held(bid.face) + turn.random.random())
    hopeless = turn.held(lowest.face) + (turn.total - len(turn.dice)) // 2 + 2
    return Bid(min(turn.total, max(lowest.quantity, hopeless)), lowest.face)
