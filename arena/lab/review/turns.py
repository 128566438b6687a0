"""Every turn on which a bot faced a bid: what it knew, what it did, and what each move would have brought.

A round's result is the change in the bot's lead over its average rival, in dice. Its own die is -1, and one rival's die
is 1 / rivals. A die won back counts the other way. So the results of a round's players add up to nothing.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from arena.game import Bid, Call, PlacedBid, Rules, chance_true, count_matches
from arena.game.rules import MAX_SEATS
from arena.game.state import dice_after_a_call
from arena.ratings.tally import Counts
from arena.referee.advice import MOVES, Known, MoveKind, known, likeliest_raise
from arena.referee.records import Round
from arena.store.games import PlayedGame

_NO_RAISE = 0
_DOUBT = 3  # so many imagined raises of each kind went badly, so that a kind that the bot never tried promises nothing


class _Turn(NamedTuple):
    game: int  # its position in the sample
    round: int
    move: int  # its position in MOVES
    result: float  # how the round really ended
    has_lost: bool
    if_challenge: float  # the result of that call
    if_spot_on: float
    spare: int  # matching dice on the table beyond the standing bid's quantity
    raise_kind: int  # of the raise that it made, or else of its likeliest
    raise_risks: int  # the dice that a challenge of that raise would cost it, so 0 if the raise is true


class Turns:
    """Arrays with an item for each turn, in the order played. `would_bring` and `would_be_right` go by the move."""

    def __init__(self, games: Sequence[PlayedGame], name: str, rules: Rules) -> None:
        rows = [(*turn, *facts) for index, game in enumerate(games) for turn, facts in _turns(index, game, name, rules)]
        table = np.array(rows, dtype=float).reshape(-1, len(_Turn._fields) + len(Known._fields)).T
        column = dict(zip([*_Turn._fields, *Known._fields], np.ascontiguousarray(table), strict=True))
        self.facts = {name: column[name] for name in Known._fields}
        self.game, self.round_number = column["game"].astype(int), column["round"].astype(int)
        self.round = np.cumsum(np.diff([self.game, self.round_number], prepend=-1).any(axis=0)) - 1
        self.move = np.array(MOVES, dtype="U9")[column["move"].astype(int)]
        self.result = column["result"]
        self.has_lost = column["has_lost"] > 0  # as it really went, whatever `change` does
        self.is_estimate = np.zeros(len(rows), dtype=bool)  # whether `result` rests on a raise that wasn't made
        self.raise_kind = column["raise_kind"].astype(int)
        self.can_raise = self.raise_kind != _NO_RAISE
        right = {
            "raise": column["raise_risks"] == 0,
            "challenge": column["spare"] < 0,
            "spot_on": column["spare"] == 0,
        }
        self.would_be_right = right

        # What a raise would bring isn't known. It is taken to be what the bot's real raises of the same kind brought.
        made, kinds = self.move == "raise", self.raise_kind.max(initial=0) + 1
        tried = np.bincount(self.raise_kind[made], minlength=kinds) + _DOUBT
        brought = np.bincount(self.raise_kind[made], self.result[made], minlength=kinds)
        squares = np.bincount(self.raise_kind[made], self.result[made] ** 2, minlength=kinds) + _DOUBT
        self._raise_variance = (squares / tried - (brought / tried) ** 2) / tried
        self.would_bring = {
            "raise": (brought[self.raise_kind] - _DOUBT * column["raise_risks"]) / tried[self.raise_kind],
            "challenge": column["if_challenge"],
            "spot_on": column["if_spot_on"],
        }

    def first_of_each_round(self, turns: Counts) -> Counts:
        """A changed call ends the round, so the round's later turns would never have come."""
        first: Counts = turns[np.diff(self.round[turns], prepend=-1) != 0]
        return first

    def doubt_of_raises(self, turns: Counts) -> float:
        """The variance that the sum of `would_bring["raise"]` has because it is estimated from only so many raises."""
        return float(
            np.bincount(self.raise_kind[turns], minlength=len(self._raise_variance)) ** 2 @ self._raise_variance
        )

    def change(self, turns: Counts, move: MoveKind) -> None:
        """Rewrite these turns' rounds as if the bot had made this move, so that no later advice claims their gain."""
        changed_at = np.full(len(self.round), -1)
        changed_at[self.round[turns]] = turns
        changed_at = changed_at[self.round]
        affected = changed_at >= 0
        self.result[affected] = self.would_bring[move][changed_at[affected]]
        self.is_estimate[affected] = move == "raise"
        self.move[affected & (np.arange(len(affected)) >= changed_at)] = "settled"


def _turns(index: int, game: PlayedGame, name: str, rules: Rules) -> Iterator[tuple[_Turn, tuple[float, ...]]]:
    seat, calzas = game.bots.index(name), 0
    for number, played in enumerate(game.rounds):
        hands, bids, has_lost = played.hands, played.bids, seat in played.losers
        if not hands[seat] or (played.call == "fault" and has_lost):
            continue
        counts, ones, keeps_face = tuple(map(len, hands)), played.ones(rules), played.keeps_face(seat)
        total, result = sum(counts), _result(played, seat, counts)
        movers = [*(bid.seat for bid in bids), played.caller]
        for position in range(1, len(movers)):
            if movers[position] != seat:
                continue
            standing, has_raised = bids[position - 1], position < len(bids)
            _, quantity, face = standing
            if has_raised:
                raised: Bid | None = Bid(*bids[position][1:])
            else:
                raised = likeliest_raise(Bid(quantity, face), hands[seat], total, ones, keeps_face)
            kind, risks = _raise_kind(PlacedBid(seat, *raised), played, counts, rules) if raised else (_NO_RAISE, 1)
            move = MOVES.index("raise" if has_raised else played.call)
            matches = count_matches(hands, face, ones)
            if_challenge, if_spot_on = _results_of_calls(seat, standing, matches, counts, rules, calzas)
            turn = _Turn(
                index, number, move, result, has_lost, if_challenge, if_spot_on, matches - quantity, kind, risks
            )
            yield turn, known(seat, hands[seat], total, bids[:position], ones, keeps_face)
        calzas += played.caller == seat and not played.losers


def _result(played: Round, seat: int, counts: Sequence[int]) -> float:
    if played.call == "fault":  # A rival's fault is none of the bot's doing, so it counts as only one die.
        return len(played.losers) / _rivals(counts)
    return _lead_gained(seat, counts, played.dice_after())


@lru_cache(maxsize=1 << 15)
def _results_of_calls(
    seat: int, bid: PlacedBid, matches: int, counts: tuple[int, ...], rules: Rules, calzas: int
) -> list[float]:
    calls: list[Call] = ["challenge", "spot_on"]
    return [
        _lead_gained(seat, counts, dice_after_a_call(call, seat, bid, matches, counts, rules, calzas)) for call in calls
    ]


def _lead_gained(seat: int, before: Sequence[int], after: Sequence[int]) -> float:
    own = after[seat] - before[seat]
    return own - (sum(after) - sum(before) - own) / _rivals(before)


def _rivals(counts: Sequence[int]) -> int:
    return len(counts) - counts.count(0) - 1


def _raise_kind(bid: PlacedBid, played: Round, counts: tuple[int, ...], rules: Rules) -> tuple[int, int]:
    """A number for what most decides a raise's fate, and the dice that a challenge would cost the bidder.

    That is whether it is false, exact or more than true; how likely it looks to the next player; how many play; and
    that cost.
    """
    hands, ones = played.hands, played.ones(rules)
    following = next(seat for seat in [*range(bid.seat + 1, len(counts)), *range(bid.seat)] if counts[seat])
    matches = count_matches(hands, bid.face, ones)
    truth = (matches >= bid.quantity) + (matches > bid.quantity)
    looks = min(int(chance_true(bid, hands[following], sum(counts), ones) * 5), 4)
    after = counts if truth else dice_after_a_call("challenge", following, bid, matches, counts, rules)
    risks = counts[bid.seat] - after[bid.seat]
    return 1 + truth + 3 * (looks + 5 * (_rivals(counts) - 1 + MAX_SEATS * max(risks - 1, 0))), risks
