"""Scripted games that lead a bot into the awkward turns.

They are real games from the first round, so a bot that keeps track of the table never sees one that couldn't happen.
A stand-in plays the bot's seat until the dice counts are the wanted ones.
"""

import itertools
import random
import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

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
    games: int = 1
    seconds: float = 0.4  # After this, a slow bot's rivals walk out, so that a check stays short.


def situations(rules: Rules, seats: int | None) -> Iterator[Situation]:
    """For a league's table size or, without one, for the smallest and the largest."""
    few, many = seats or 2, seats or MAX_SEATS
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
    yield Situation("real games", [rules.dice] * few, games=20, seconds=1.6)
    if many > 2:
        yield Situation(f"a full table of {many}", [rules.dice] * many, seats_ahead=1)
        yield Situation("a seat that is out", [0, *[rules.dice] * (many - 1)])


def bot_seat_number(seats: int) -> int:
    return 1 if seats < 4 else seats - 2


def play_situation(situation: Situation, bot: Seat, rules: Rules, first_game: int) -> Iterator[list[Round]]:
    """Play the situation's games, and yield each one's rounds."""
    seats = len(situation.counts)
    number = bot_seat_number(seats)
    deadline = time.monotonic() + situation.seconds
    game_numbers = itertools.count(first_game)

    def play(repeat: int, absent: Sequence[Fault] = ()) -> list[Round]:
        game = Game([rules.dice] * seats, rules, opener=(number - situation.seats_ahead + repeat) % seats)
        script = _Script(situation, bot, game, deadline, repeat)
        table: list[Seat] = [_ScriptedSeat(script, bot if seat == number else None) for seat in range(seats)]
        return play_game(table, game, next(game_numbers), script.roll, absent)

    if situation.after_a_fault:  # Its reveal has no bids and no count, which trips many a bot that studies reveals.
        yield play(0, [Fault(seat, "start", _RIVAL_LEFT, "start") for seat in range(seats) if seat != number])
    for repeat in range(situation.games):
        yield play(repeat)
        if time.monotonic() > deadline:
            return


class _Script:
    """Decides every move that isn't the bot's."""

    def __init__(self, situation: Situation, bot: Seat, game: Game, deadline: float, repeat: int) -> None:
        self.game = game
        self._situation, self._bot, self._deadline = situation, bot, deadline
        self._random = random.Random(f"{situation.title} {repeat}")
        seats = len(situation.counts)
        self._losing_order = [(game.turn + 1 + step) % seats for step in range(seats)]  # The last to lose then opens.
        self._top_face = 1 if game.rules.ones in ("highest", "halve") else 6
        self._hands: list[Hand] = []
        self._is_reached = False

    def _next_to_lose(self) -> int | None:
        """On the way to the situation: a seat that still has too many dice."""
        return next(
            (seat for seat in self._losing_order if self.game.counts[seat] > self._situation.counts[seat]), None
        )

    def roll(self, round_number: int, counts: list[int]) -> list[Hand]:
        faces = range(1, 7) if self._next_to_lose() is None else range(2, 6)  # so that a bid of all sixes is false
        self._hands = [tuple(sorted(self._random.choices(faces, k=count))) for count in counts]
        if self._situation.rivals_bid_the_most and self._next_to_lose() is None and not self._is_reached:
            self._hands = [(self._top_face,) * count for count in counts]
        return self._hands

    def move(self, turn: bytes, *, is_bot: bool) -> protocol.Move:
        game = self.game
        all_sixes = Bid(game.total, 6)
        if (loser := self._next_to_lose()) is not None:
            if game.standing == all_sixes:
                return "challenge"
            return all_sixes if game.turn == loser else min(bid for bid in game.raises if bid.face != 1)
        if is_bot:
            self._is_reached |= not (self._situation.rivals_bid_the_most and game.raises)
            return self._bot.ask(turn)
        if self._is_reached and time.monotonic() > self._deadline:
            raise Foul("crash", _RIVAL_LEFT)
        if self._situation.rivals_bid_the_most and game.raises and not self._is_reached:
            return all_sixes if game.rules.ones == "halve" and not game.standing else Bid(game.total, self._top_face)
        return self._ordinary_move()

    def _ordinary_move(self) -> protocol.Move:
        game = self.game
        if not game.standing:
            return self._random.choice(game.raises)
        chance = chance_true(game.standing, self._hands[game.turn], game.total, game.rules.ones)
        if game.raises and not self._is_reached:  # The smallest step, so that the bidding gets to the bot.
            return min([bid for bid in game.raises if bid.face != 1] or game.raises)
        if game.raises and chance > 0.5:
            return self._random.choice(game.raises)
        return "spot_on" if game.rules.spot_on and self._random.random() < 0.2 else "challenge"


class _ScriptedSeat:
    """A seat that the script plays. If it is the bot's, the bot hears all that happens."""

    def __init__(self, script: _Script, bot: Seat | None) -> None:
        self._script, self._bot = script, bot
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
