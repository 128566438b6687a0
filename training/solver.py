"""Solves one round between two players, with perfect recall, by discounted counterfactual regret minimisation.

Strategies are laid out like the champion's endgame tables, as [column, history, hand]. The histories that end in the
bid of rank r are the numbers from 2^r up to 2^(r+1), and their parents are the numbers below 2^r, in the same order.
So a sweep of the whole tree is one slice for each bid. Player 0 opens. A win is +1 and a loss -1.
"""

import numpy as np
from endgames import CHALLENGE_COLUMN, RAISE_COLUMN, SPOT_ON_COLUMN
from odds import Array
from spaces import all_bids, all_hands

from arena.game import Bid, Game, Rules

CALLS = slice(CHALLENGE_COLUMN, SPOT_ON_COLUMN + 1)


class Round:
    def __init__(self, rules: Rules, dice: tuple[int, int]) -> None:
        self.rules = rules
        self.hands = [all_hands(count, rules) for count in dice]
        bids = all_bids(sum(dice), rules)
        # For each bid, the histories that end in it and their parents.
        self.branches = [(slice(1 << rank, 2 << rank), slice(1 << rank)) for rank in range(len(bids.in_order))]
        mover = np.array([history.bit_count() % 2 for history in range(1 << len(bids.in_order))])
        self.moves_at = [(mover == player)[:, None] for player in (0, 1)]
        self.legal = [self._legal(player, bids.can_open) for player in (0, 1)]
        self.call_payoffs = [np.array([self._call_payoffs(caller, bid) for bid in bids.in_order]) for caller in (0, 1)]

    def _legal(self, player: int, can_open: Array) -> Array:
        own = self.moves_at[player]
        legal = np.array([~own, own, own & self.rules.spot_on], np.float32)
        legal[:, 0] = 0
        legal[RAISE_COLUMN, 1 << np.flatnonzero(~can_open)] = 0
        return legal.repeat(len(self.hands[player].in_order), axis=2)

    def _call_payoffs(self, caller: int, bid: Bid) -> Array:
        """[call, bidder's hand, caller's hand]: the caller's payoff, as the rules engine referees it."""
        bidder_hands, caller_hands = self.hands[1 - caller].in_order, self.hands[caller].in_order
        payoffs = np.zeros((2, len(bidder_hands), len(caller_hands)), np.float32)
        for call, row, column in np.ndindex(payoffs.shape):
            hands = bidder_hands[row], caller_hands[column]
            game = Game([len(hand) for hand in hands], self.rules._replace(spot_on=True))
            if bid.face == 1 and self.rules.ones == "halve":
                game.standing = Bid(1, 2)  # ones can't open
            game.bid(*bid)
            outcome = game.spot_on(hands) if call else game.challenge(hands)
            payoffs[call, row, column] = 1 if outcome.losers == [0] else -1
        return payoffs

    def normalised(self, player: int, weights: Array) -> Array:
        """The strategy that plays each move in proportion to its weight."""
        weights = (weights + 1e-20) * self.legal[player]
        sums = weights[CALLS].sum(0) + 1e-30
        for ends, parents in self.branches:
            sums[parents] += weights[RAISE_COLUMN, ends]
        return np.asarray(weights / self.at_decisions(sums))

    def at_decisions(self, by_history: Array) -> Array:
        """For each move in a strategy, the entry of the history where that move is chosen."""
        at_parents = np.concatenate([by_history[:1], *(by_history[parents] for _, parents in self.branches)])
        return np.array([at_parents, by_history, by_history])

    def reach(self, player: int, strategy: Array) -> Array:
        """[history, hand]: the chance that the player rolls that hand and makes their part of the history."""
        reach = strategy[RAISE_COLUMN] + self.moves_at[player]  # 1 where the last bid was the rival's
        reach[0] = self.hands[player].chance
        for ends, parents in self.branches:
            reach[ends] *= reach[parents]
        return np.asarray(reach)

    def values(self, player: int, strategy: Array | None, rival_strategy: Array) -> Array:
        """Each move's counterfactual value, if the player follows `strategy`, or else a best response.

        The raise column is also the value of each history, so its first row is the value of the round for each hand.
        """
        rival_reach = self.reach(1 - player, rival_strategy)
        rival_calls = rival_strategy[CALLS] * rival_reach
        own, legal = self.moves_at[player], self.legal[player]
        values = np.zeros_like(legal)
        history_values = values[RAISE_COLUMN]
        if strategy is None:
            history_values[own[:, 0]] = -2
        for rank, (ends, parents) in reversed(list(enumerate(self.branches))):
            values[CALLS, ends] = rival_reach[ends] @ self.call_payoffs[player][rank]
            history_values[ends] -= (rival_calls[:, ends] @ self.call_payoffs[1 - player][rank].swapaxes(1, 2)).sum(0)
            if strategy is None:
                best_call = np.where(legal[CALLS, ends], values[CALLS, ends], -np.inf).max(0)
                np.maximum(history_values[ends], best_call, out=history_values[ends])
                own_raise = np.where(legal[RAISE_COLUMN, ends], history_values[ends], -np.inf)
                np.maximum(history_values[parents], own_raise, out=history_values[parents])
                history_values[parents] += history_values[ends] * own[ends]
            else:
                history_values[ends] += (strategy[CALLS, ends] * values[CALLS, ends]).sum(0)
                history_values[parents] += history_values[ends] * (strategy[RAISE_COLUMN, ends] + own[ends])
        return values

    def best_response_value(self, player: int, rival_strategy: Array) -> float:
        return float(self.values(player, None, rival_strategy)[RAISE_COLUMN, 0] @ self.hands[player].chance)


def solve(game: Round, iterations: int) -> list[Array]:
    """Both players' average strategies."""
    regrets = [np.zeros_like(legal) for legal in game.legal]
    sums = [np.zeros_like(legal) for legal in game.legal]
    strategies = [game.normalised(player, regrets[player]) for player in (0, 1)]
    for iteration in range(1, iterations + 1):
        for player in (0, 1):
            values = game.values(player, strategies[player], strategies[1 - player])
            regret = regrets[player] + values - game.at_decisions(values[RAISE_COLUMN])
            positive = np.maximum(regret, 0)
            regrets[player] = positive * (1 - 1 / (iteration**1.5 + 1)) + (regret - positive) / 2
            strategy = game.normalised(player, positive)
            strategies[player] = strategy * (strategy > 1e-6)  # products of tinier chances underflow, which is slow
            sums[player] += (
                iteration**2 * strategies[player] * game.at_decisions(game.reach(player, strategies[player]))
            )
    return [game.normalised(player, sums[player]) for player in (0, 1)]
