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

# Each is a chance that a bid is true, as the bot that is to move sees it.
_HOPELESS = 0.1
_PLAYABLE = 0.35
_DOUBTFUL = 0.6
_LOW = 0.8  # A bid is low if it leaves a raise that is this likely, to one who has seen no dice.

_EXAMPLES = 3

Key = tuple[str, str, Hashable, Hashable]  # the giver, the taker, the leg and the situation
RankedExample = tuple[float, str, int]  # the lower the first, the plainer the case; a game; a round


class Count:
    """What one bot did to another, in one leg and one situation."""

    __slots__ = ("chances", "false_bids", "favours", "others_dice", "own_dice")

    def __init__(self) -> None:
        self.chances = 0
        self.favours = 0
        self.false_bids = 0
        self.own_dice = 0  # lost by the giver, in the rounds with a favour
        self.others_dice = 0  # lost in those rounds by neither of the two


class _Situation(NamedTuple):
    chance: int  # of the standing bid, in twentieths
    best_raise: int  # in fifths


class _Odds(NamedTuple):
    chance: float  # of the standing bid
    best_raise: float
    situation: _Situation


class Favours:
    """The counts of every kind of favour, over the games that have been added."""

    def __init__(self, rules: Rules) -> None:
        self.counts: dict[Favour, dict[Key, Count]] = {kind: defaultdict(Count) for kind in FAVOURS}
        self.examples: dict[tuple[Favour, str, str], list[RankedExample]] = defaultdict(list)
        self.games = 0
        self._rules = rules

    def add(self, game: PlayedGame, leg: Hashable) -> None:
        """Count the favours in one game. `leg` is the same for all the games of one leg."""
        self.games += 1
        for number, played in enumerate(game.rounds):
            bots_left = sum(1 for hand in played.hands if hand)
            if played.call != "fault" and bots_left > 2:
                self._add_round(game, number, played, leg)

    def _add_round(self, game: PlayedGame, number: int, played: Round, leg: Hashable) -> None:
        """Go through a round's moves, and count each chance of a favour to the bot before or after the mover."""
        hands = played.hands
        bids = played.bids
        names = game.bots
        total = sum(map(len, hands))
        movers = [*(bid.seat for bid in bids), played.caller]
        is_paid_for = False  # The dice that others lost count once in a round.
        ones = played.ones(self._rules)
        # The opener can't yet know that its bid will cost ones their wildness.
        ones_at_first = self._rules.ones_in_a_round(wild=not played.palifico)

        def note(kind: Favour, taker: int, situation: Hashable, is_favour: bool, rank: float) -> Count:
            """Count a chance for the present mover, and keep it as an example if it is among the plainest favours."""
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
            hand = hands[mover]
            before = movers[position - 1]
            ones_now = ones if standing else ones_at_first
            keeps_face = played.keeps_face(mover)
            chance, best_raise, situation = _odds(standing, hand, total, ones_now, keeps_face)
            made = Bid(*bids[position][1:]) if position < len(bids) else None
            if standing and chance < _DOUBTFUL and best_raise:
                is_false = count_matches(hands, standing.face, ones) < standing.quantity
                rank = chance - 1 if is_false else chance  # A false bid makes a plainer example than any true one.
                count = note("spares", before, situation, is_favour=made is not None, rank=rank)
                count.false_bids += is_false
                if made and is_false and not is_paid_for:
                    lost = sum(played.dice_lost()[loser] for loser in played.losers if loser not in (mover, before))
                    count.others_dice += lost
                    is_paid_for = lost > 0
            elif standing and chance > 1 - _HOPELESS and best_raise > _PLAYABLE:
                note("feeds", before, "a call", is_favour=made is None, rank=1 - chance)
            if made:
                after = movers[position + 1]
                if best_raise > _PLAYABLE:
                    sound = _odds(made, hand, total, ones, keeps_face).chance
                    note("feeds", after, situation.best_raise, is_favour=sound < _HOPELESS, rank=sound)
                room = _odds(standing, (), total, ones_now, keeps_face).best_raise
                if room > _LOW:
                    left = _odds(made, (), total, ones, played.keeps_face(after)).best_raise
                    note("eases", after, (int(20 * room), not standing), is_favour=left > _LOW, rank=-left)
            standing = made


@lru_cache(maxsize=1 << 18)
def _odds(standing: Bid | None, hand: Hand, total: int, ones: Ones, keeps_face: bool) -> _Odds:
    """Work out how likely the standing bid and the best raise are, to one who holds this hand."""
    chance = chance_true(standing, hand, total, ones) if standing else 1.0
    raises = lowest_raises(standing, total, ones, keeps_face)
    best_raise = max((chance_true(bid, hand, total, ones) for bid in raises), default=0)
    return _Odds(chance, best_raise, _Situation(int(20 * chance), int(5 * best_raise)))
