"""Counts how bots play: where their dice go, how they bid and when they call."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from arena.game import Ones, Rules, chance_true, count_matches
from arena.referee.records import Round
from arena.schedule.schedule import Schedule
from arena.store import sample
from arena.store.games import PlayedGame
from arena.store.reader import Store, StoredBlock

LOSSES = {
    "caught": "its bid was caught",
    "wrong_challenge": "it challenged a true bid",
    "wrong_spot_on": "its spot on was wrong",
    "rival_spot_on": "a rival was spot on",
    "fault": "it faulted",
}
ODDS_BANDS = ["0-20%", "20-40%", "40-60%", "60-80%", "80-100%"]

Ratio = tuple[int, int]  # a part, and its whole
Counts = tuple[int, int]  # a bot's own dice, and those of all its rivals together


@dataclass
class Habits:
    """`faced`, `challenged` and `challenged_rightly` go by the band of the bid's odds, given the bot's own dice."""

    games: int = 0
    bids: int = 0
    false_bids: int = 0
    long_shots: int = 0  # bids that were under 50% likely, given its own dice
    spot_ons: int = 0
    right_spot_ons: int = 0
    dice_won_back: int = 0
    dice_lost: Counter[str] = field(default_factory=Counter)  # by the keys of LOSSES
    faced: Counter[int] = field(default_factory=Counter)
    challenged: Counter[int] = field(default_factory=Counter)
    challenged_rightly: Counter[int] = field(default_factory=Counter)
    rounds_by_counts: Counter[Counts] = field(default_factory=Counter)
    losses_by_counts: Counter[Counts] = field(default_factory=Counter)

    def __add__(self, other: "Habits") -> "Habits":
        return Habits(**{name: value + getattr(other, name) for name, value in vars(self).items()})

    @property
    def hand_sizes(self) -> list[int]:
        """The numbers of dice with which the bot has played a round, the most first."""
        return sorted({own for own, _ in self.rounds_by_counts}, reverse=True)

    def rounds_lost(self, own: Container[int], rivals: Container[int] | None = None) -> Ratio:
        """Count the rounds lost and those played with so many dice, against so many of the rivals' or against any."""
        chosen = [
            (own_dice, rival_dice)
            for own_dice, rival_dice in self.rounds_by_counts
            if own_dice in own and (rivals is None or rival_dice in rivals)
        ]
        lost = sum(self.losses_by_counts[counts] for counts in chosen)
        return lost, sum(self.rounds_by_counts[counts] for counts in chosen)


class HabitSample:
    """Counts habits when they are first asked for. `arena stats` and the site share it, so their figures agree."""

    def __init__(self, schedule: Schedule) -> None:
        self._schedule = schedule
        self._own: dict[str, Habits] = {}
        self._everyone: dict[str, Habits] | None = None

    def own(self, store: Store, name: str) -> Habits:
        if name not in self._own:
            blocks = store.blocks_of(self._schedule, name)
            self._own[name] = self._count(store, blocks, shared_by=len(self._schedule.bots)).get(name, Habits())
        return self._own[name]

    def field(self, store: Store, without: str) -> Habits:
        if self._everyone is None:
            self._everyone = self._count(store, store.counted_blocks(self._schedule), shared_by=4)
        return sum((habits for name, habits in self._everyone.items() if name != without), Habits())

    def _count(self, store: Store, blocks: Iterable[StoredBlock], shared_by: int) -> dict[str, Habits]:
        games = sample.for_habits(store, self._schedule, list(blocks), shared_by)
        return count_habits(games, self._schedule.conditions.rules)


def count_habits(games: Iterable[PlayedGame], rules: Rules) -> dict[str, Habits]:
    """By the bot's name."""
    habits: dict[str, Habits] = defaultdict(Habits)
    for game in games:
        seats = [habits[name] for name in game.bots]
        for seat in seats:
            seat.games += 1
        for played in game.rounds:
            _count_moves(played, seats, played.ones(rules))
            _count_losses(played, seats)
    return dict(habits)


def _count_moves(played: Round, seats: list[Habits], ones: Ones) -> None:
    hands, bids = played.hands, played.bids
    total = sum(map(len, hands))
    band = 0
    for position, bid in enumerate(bids):
        bidder = seats[bid.seat]
        bidder.bids += 1
        bidder.false_bids += count_matches(hands, bid.face, ones) < bid.quantity
        bidder.long_shots += chance_true(bid, hands[bid.seat], total, ones) < 0.5
        facing = bids[position + 1].seat if position + 1 < len(bids) else played.caller
        band = min(int(chance_true(bid, hands[facing], total, ones) * len(ODDS_BANDS)), len(ODDS_BANDS) - 1)
        seats[facing].faced[band] += 1
    caller, was_right = seats[played.caller], played.caller not in played.losers
    if played.call == "challenge":
        caller.challenged[band] += 1
        caller.challenged_rightly[band] += was_right
    elif played.call == "spot_on":
        caller.spot_ons += 1
        caller.right_spot_ons += was_right


def _count_losses(played: Round, seats: list[Habits]) -> None:
    lost = played.dice_lost()
    if played.call == "fault":
        for loser in played.losers:
            seats[loser].dice_lost["fault"] += lost[loser]
        return
    total = sum(map(len, played.hands))
    for seat, hand in zip(seats, played.hands, strict=True):
        if hand:
            seat.rounds_by_counts[len(hand), total - len(hand)] += 1
    seats[played.caller].dice_won_back += lost[played.caller] < 0
    own_call, rival_call = (
        ("wrong_challenge", "caught") if played.call == "challenge" else ("wrong_spot_on", "rival_spot_on")
    )
    for loser in played.losers:
        seats[loser].dice_lost[own_call if loser == played.caller else rival_call] += lost[loser]
        held = len(played.hands[loser])
        seats[loser].losses_by_counts[held, total - held] += 1


class Comparison(NamedTuple):
    label: str
    own: Ratio
    field: Ratio


def compare_habits(own: Habits, field: Habits) -> dict[str, list[Comparison]]:
    with_calza = bool(own.dice_won_back or field.dice_won_back)
    theirs = _shares(field, with_calza)
    return {
        group: [Comparison(label, share, theirs[group][label]) for label, share in shares.items()]
        for group, shares in _shares(own, with_calza).items()
    }


def _shares(of: Habits, with_calza: bool) -> dict[str, dict[str, Ratio]]:
    return {
        "losses": {words.capitalize(): (of.dice_lost[cause], of.dice_lost.total()) for cause, words in LOSSES.items()},
        "moves": {
            "Bids that were false": (of.false_bids, of.bids),
            "Bids under 50% likely": (of.long_shots, of.bids),
            "Bids that it challenged": (of.challenged.total(), of.faced.total()),
            "Challenges that were right": (of.challenged_rightly.total(), of.challenged.total()),
            "Spot ons that were right": (of.right_spot_ons, of.spot_ons),
            **({"Spot ons that won a die back": (of.dice_won_back, of.spot_ons)} if with_calza else {}),
        },
        "challenges": {f"{odds} likely": (of.challenged[band], of.faced[band]) for band, odds in enumerate(ODDS_BANDS)},
    }
