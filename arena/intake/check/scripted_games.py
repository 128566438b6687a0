"""Scripted games that lead a bot into the awkward turns.

They are real games from the first round, so a bot that keeps track of the table never sees one that couldn't happen.
A stand-in plays the bot's seat until the dice counts are the wanted ones.
"""

import itertools
import random
import time
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from arena import protocol
from arena.game import Bid, Game, Rules, chance_true
from arena.game.dice import Hand
from arena.game.rules import MAX_SEATS
from arena.referee.records import Fault, Round
from arena.referee.table import Foul, Seat, play_game

_RIVAL_LEFT = "the rival left"


class Situation(NamedTuple):
    title: str
    counts: list[int]  # each seat's dice when the bot takes over
    seats_ahead: int = 0  # how many seats before the bot the opener sits
    rivals_bid_the_most: bool = False
    after_a_fault: bool = False
    after_a_calza: bool = False  # The bot's seat then wins a die back, on top of `counts`.
    games: int = 1
    seconds: float = 0.4  # After this, a slow bot's rivals walk out, so that a check stays short.


def situations(rules: Rules, seats: int | None) -> Iterator[Situation]:
    """Give the situations of a check, for a league's table size or, without one, for the smallest and the largest."""
    few = seats or 2
    many = seats or MAX_SEATS
    yield Situation("opening a round", [rules.dice] * few)
    # Under `halve` the highest bid is on ones, which can't open a round.
    halve = rules.ones == "halve"
    yield Situation("no raise left", [rules.dice] * few, seats_ahead=2 if halve else 1, rivals_bid_the_most=True)
    yield Situation("one die each", [1] * few, games=4)
    # Most bots challenge ten sixes for being unlikely, and so never notice that `raises` is empty.
    ahead = 0 if halve else 1
    opener_and_next = [int((seat - bot_seat_number(few) + ahead) % few < 2) for seat in range(few)]
    yield Situation("no raise left over a likely bid", opener_and_next, ahead, rivals_bid_the_most=True)
    yield Situation("after a rival's fault", [rules.dice] * few, after_a_fault=True)
    if rules.calza:
        a_die_short = _with_one_hand(max(rules.dice - 1, 1), bot_seat_number(few), [rules.dice] * few)
        yield Situation("after a calza, which nobody loses", a_die_short, after_a_calza=True)
    yield Situation("real games", [rules.dice] * few, games=20, seconds=1.6)
    if many > 2:
        yield Situation(f"a full table of {many}", [rules.dice] * many, seats_ahead=1)
        yield Situation("a seat that is out", [0, *[rules.dice] * (many - 1)])
    if many > 2 and rules.palifico and rules.dice > 1:
        number = bot_seat_number(many)
        full = [rules.dice] * many
        yield Situation("a palifico round", _with_one_hand(1, number - 1, full), seats_ahead=1, games=4)
        yield Situation("opening a palifico round", _with_one_hand(1, number, full))


def _with_one_hand(dice: int, seat: int, counts: list[int]) -> list[int]:
    """Return the counts, with one seat's changed to `dice`."""
    return [*counts[:seat], dice, *counts[seat + 1 :]]


def bot_seat_number(seats: int) -> int:
    """Choose the seat in which the bot is checked. It is never seat 0."""
    return 1 if seats < 4 else seats - 2


def play_situation(situation: Situation, bot: Seat, rules: Rules, first_game: int) -> Iterator[list[Round]]:
    """Play the situation's games, and yield each one's rounds."""
    seats = len(situation.counts)
    number = bot_seat_number(seats)
    deadline = time.monotonic() + situation.seconds
    game_numbers = itertools.count(first_game)

    def play(repeat: int, absent: Sequence[Fault] = ()) -> list[Round]:
        opener = (number - situation.seats_ahead + repeat) % seats
        first_opener, lead_up = _way_to(situation, rules, opener)
        game = Game([rules.dice] * seats, rules, first_opener)
        script = _Script(situation, lead_up, bot, game, deadline, repeat)
        table: list[Seat] = [_ScriptedSeat(script, bot if seat == number else None) for seat in range(seats)]
        return play_game(table, game, next(game_numbers), script.roll, absent)

    if situation.after_a_fault:  # Its reveal has no bids and no count, which trips many a bot that studies reveals.
        yield play(0, [Fault(seat, "start", _RIVAL_LEFT, "start") for seat in range(seats) if seat != number])
    for repeat in range(situation.games):
        yield play(repeat)
        if time.monotonic() > deadline:
            return


class _StagedRound(NamedTuple):
    """The bidding stays on sixes until `bidder` claims that every die is one, and the next seat calls.

    A challenge finds it one short, and a spot on finds it right. That is legal, and moves one die, under all rules.
    """

    bidder: int
    call: Literal["challenge", "spot_on"]

    def hands(self, counts: list[int]) -> list[Hand]:
        hands = [(6,) * count for count in counts]
        if self.call == "challenge":
            hands[self.bidder] = (2, *hands[self.bidder][1:])
        return hands

    def move(self, game: Game) -> protocol.Move:
        if game.standing == (game.total, 6):
            return self.call
        return Bid(game.total if game.turn == self.bidder else len(game.bids) + 1, 6)


def _way_to(situation: Situation, rules: Rules, opener: int) -> tuple[int, list[_StagedRound]]:
    """Find who opens the game, and the rounds that lead to the situation. If the rules allow it, `opener` then opens.

    Who opens after a round is for the rules to say, so this tries who begins and who loses last until it fits.
    """
    seats = len(situation.counts)
    ways = []
    for first_opener, last_to_lose in itertools.product(range(opener, opener + seats), repeat=2):
        losers = [(last_to_lose + 1 + step) % seats for step in range(seats)]
        lead_up = [
            _StagedRound(seat, "challenge") for seat in losers for _ in range(situation.counts[seat], rules.dice)
        ]
        if situation.after_a_calza:
            lead_up.append(_StagedRound(bot_seat_number(seats) - 1, "spot_on"))
        ways.append((first_opener % seats, lead_up))
    return next((way for way in ways if _opener_after(*way, seats, rules) == opener), ways[0])


def _opener_after(first_opener: int, lead_up: list[_StagedRound], seats: int, rules: Rules) -> int:
    """Play the staged rounds, and return the seat that opens next."""
    game = Game([rules.dice] * seats, rules, first_opener)
    for staged in lead_up:
        move = staged.move(game)
        while isinstance(move, Bid):
            game.bid(*move)
            move = staged.move(game)
        hands = staged.hands(game.counts)
        if move == "challenge":
            game.challenge(hands)
        else:
            game.spot_on(hands)
    return game.turn


class _Script:
    """Decides every move that isn't the bot's."""

    def __init__(
        self, situation: Situation, lead_up: list[_StagedRound], bot: Seat, game: Game, deadline: float, repeat: int
    ) -> None:
        self.game = game
        self._situation = situation
        self._lead_up = lead_up
        self._bot = bot
        self._deadline = deadline
        self._random = random.Random(f"{situation.title} {repeat}")
        self._top_face = 1 if game.rules.ones in ("highest", "halve") else 6
        self._hands: list[Hand] = []
        self._is_reached = False  # whether the bot has had the turn that the situation is about

    def roll(self, round_number: int, counts: list[int]) -> list[Hand]:
        """Deal a round's hands: staged ones on the way to the situation, and then random ones."""
        if round_number < len(self._lead_up):
            return self._lead_up[round_number].hands(counts)
        self._hands = [tuple(sorted(self._random.choices(range(1, 7), k=count))) for count in counts]
        if self._situation.rivals_bid_the_most and not self._is_reached:
            self._hands = [(self._top_face,) * count for count in counts]
        return self._hands

    def move(self, turn: bytes, *, is_bot: bool) -> protocol.Move:
        """Make the move of the seat whose turn it is. Once the staged rounds are over, the bot makes its own."""
        game = self.game
        if game.round < len(self._lead_up):
            return self._lead_up[game.round].move(game)
        if is_bot:
            if not self._situation.rivals_bid_the_most or not game.raises:
                self._is_reached = True
            return self._bot.ask(turn)
        if self._is_reached and time.monotonic() > self._deadline:
            raise Foul("crash", _RIVAL_LEFT)
        if self._situation.rivals_bid_the_most and game.raises and not self._is_reached:
            return Bid(game.total, 6 if game.ones == "halve" and not game.standing else self._top_face)
        return self._ordinary_move()

    def _ordinary_move(self) -> protocol.Move:
        """Play a rival plausibly, and at random."""
        game = self.game
        if not game.standing:
            return self._random.choice(game.raises)
        chance = chance_true(game.standing, self._hands[game.turn], game.total, game.ones)
        if game.raises and not self._is_reached:  # The smallest step, so that the bidding gets to the bot.
            return min([bid for bid in game.raises if bid.face != 1] or game.raises)
        if game.raises and chance > 0.5:
            return self._random.choice(game.raises)
        return "spot_on" if game.rules.spot_on and self._random.random() < 0.2 else "challenge"


class _ScriptedSeat:
    """A seat that the script plays. If it is the bot's, the bot hears all that happens."""

    def __init__(self, script: _Script, bot: Seat | None) -> None:
        self._script = script
        self._bot = bot
        self.wants_events = bool(bot and bot.wants_events)

    def start(self, hello: bytes) -> None:
        pass

    def ask(self, turn: bytes) -> protocol.Move:
        return self._script.move(turn, is_bot=self._bot is not None)

    def tell(self, event: bytes) -> None:
        if self._bot:
            self._bot.tell(event)

    def dismiss(self, fault: Fault) -> None:
        if self._bot:
            self._bot.dismiss(fault)
