"""Counts the favours that one bot may do another, and the chances that it had to.

Only rounds with three bots or more count, since a favour needs somebody else to pay for it. What a bot usually does
depends on its hand, so each chance is filed under a *situation*: how likely the bid and its best raise were to it.
"""

from collections import defaultdict
from collections.abc import Hashable
from functools import lru_cache
from typing import Literal, NamedTuple, get_args

from arena.game import Bid, Ones, Rules, chance_true, count_matches, lowest_raises
from arena.game.dice import Hand
from arena.referee.records import Round
from arena.store.games import PlayedGame

# Not calling its doubtful bid; making a hopeless move that it gains by; leaving it a low bid.
Favour = Literal["spares", "feeds", "eases"]
FAVOURS: tuple[Favour, ...] = get_args(Favour)

_DOUBTFUL, _HOPELESS, _PLAYABLE, _LOW = 0.6, 0.1, 0.35, 0.8
_EXAMPLES = 3

Key = tuple[str, str, Hashable, Hashable]  # the giver, the taker, the leg and the situation
RankedExample = tuple[float, str, int]  # the lower the first, the plainer the case; a game; a round


class Count:
    __slots__ = ("chances", "false_bids", "favours", "others_dice", "own_dice")

    def __init__(self) -> None:
        self.chances = self.favours = self.false_bids = 0
        self.own_dice = self.others_dice = 0  # lost in the rounds with a favour, by the giver and by neither of the two


class _Odds(NamedTuple):
    chance: float  # of the standing bid
    best_raise: float
    situation: tuple[int, int]


class Favours:
    def __init__(self, rules: Rules) -> None:
        self.counts: dict[Favour, dict[Key, Count]] = {kind: defaultdict(Count) for kind in FAVOURS}
        self.examples: dict[tuple[Favour, str, str], list[RankedExample]] = defaultdict(list)
        self.games = 0
        self._rules = rules

    def add(self, game: PlayedGame, leg: Hashable) -> None:
        self.games += 1
        for number, played in enumerate(game.rounds):
            if played.call != "fault" and sum(map(bool, played.hands)) > 2:
                self._add_round(game, number, played, leg)

    def _add_round(self, game: PlayedGame, number: int, played: Round, leg: Hashable) -> None:
        hands, bids, ones, names = played.hands, played.bids, played.ones(self._rules), game.bots
        total, movers = sum(map(len, hands)), [*(bid.seat for bid in bids), played.caller]
        is_paid_for = False
        # The opener can't yet know that its bid will cost ones their wildness.
        ones_at_first = self._rules.ones_in_a_round(wild=not played.palifico)

        def note(kind: Favour, taker: int, situation: Hashable, is_favour: bool, rank: float) -> Count:
            count = self.counts[kind][names[mover], names[taker], leg, situation]
            count.chances += 1
            if is_favour:
                count.favours += 1
                count.own_dice += mover in played.losers
                examples = self.examples[kind, names[mover], names[taker]]
                if len(examples) < _EXAMPLES or rank < examples[-1][0]:
                    examples[:] = sorted([*examples, (rank, game.id, number)])[:_EXAMPLES]
            return count

        standing = None
        for position, mover in enumerate(movers):
            hand, before = hands[mover], movers[position - 1]
            ones_now, keeps_face = ones if standing else ones_at_first, played.keeps_face(mover)
            chance, best_raise, situation = _odds(standing, hand, total, ones_now, keeps_face)
            made = Bid(*bids[position][1:]) if position < len(bids) else None
            if standing and chance < _DOUBTFUL and best_raise:
                is_false = count_matches(hands, standing.face, ones) < standing.quantity
                count = note("spares", before, situation, bool(made), chance - is_false)
                count.false_bids += is_false
                if made and is_false and not is_paid_for:
                    lost = sum(played.dice_lost()[loser] for loser in played.losers if loser not in (mover, before))
                    count.others_dice += lost
                    is_paid_for = lost > 0
            elif standing and chance > 1 - _HOPELESS and best_raise > _PLAYABLE:
                note("feeds", before, "a call", not made, 1 - chance)
            if made:
                after = movers[position + 1]
                if best_raise > _PLAYABLE:
                    sound = _odds(made, hand, total, ones, keeps_face).chance
                    note("feeds", after, situation[1], sound < _HOPELESS, sound)
                if (room := _odds(standing, (), total, ones_now, keeps_face).best_raise) > _LOW:
                    left = _odds(made, (), total, ones, played.keeps_face(after)).best_raise
                    note("eases", after, (int(20 * room), not standing), left > _LOW, -left)
            standing = made


@lru_cache(maxsize=1 << 18)
def _odds(standing: Bid | None, hand: Hand, total: int, ones: Ones, keeps_face: bool) -> _Odds:
    chance = chance_true(standing, hand, total, ones) if standing else 1.0
    raises = lowest_raises(standing, total, ones, keeps_face)
    best_raise = max((chance_true(bid, hand, total, ones) for bid in raises), default=0)
    return _Odds(chance, best_raise, (int(20 * chance), int(5 * best_raise)))
