"""Asks bots the same turns.

Stand-ins play some games. A bot follows seat 0, and is asked on each of its turns, but the stand-in's move is the one
that is made. So every bot is sent the same lines, whatever it answers.
"""

import itertools
import random
import time
from functools import partial
from typing import NamedTuple

from arena import protocol
from arena.game import Bid, Game, Ones, chance_true
from arena.game.dice import Dealer, Hand, bot_seed, derive
from arena.program import Program
from arena.referee.block import Conditions, match_key
from arena.referee.bot_seat import BotSeat
from arena.referee.records import Fault, Notes
from arena.referee.refereed_game import RefereedGame
from arena.referee.table import STRIKES, Foul
from arena.sandbox.host import Host

_TURNS = 1000
_SECONDS = 10  # after which a slow bot is asked no more

Answers = list[protocol.Move | None]  # None where the bot gave none


class Question(NamedTuple):
    game: int
    events: bytes  # since the last question
    turn: bytes
    hand: Hand
    total: int
    standing: Bid | None
    ones: Ones


class Questionnaire:
    """The turns that every bot is asked. They follow from the conditions and the table's size."""

    def __init__(self, conditions: Conditions, seats: int) -> None:
        self.questions: list[Question] = []
        self.rules = conditions.rules
        self._limits = conditions.limits
        self._seats = seats
        self._key = derive(match_key(conditions, ()), "questions")[:32]
        dealer = Dealer(self._key, seats)
        chooser = random.Random(self._key)
        events = b""
        for number in itertools.count():
            state = Game([self.rules.dice] * seats, self.rules, number % seats)
            game = RefereedGame(state, number, partial(dealer.hands, number))
            while not state.over:
                hand = dealer.hands(number, state.round, state.counts)[state.turn]
                if state.turn == 0:
                    asked = Question(number, events, game.turn_line(0), hand, state.total, state.standing, state.ones)
                    self.questions.append(asked)
                    events = b""
                if game.move(_stand_in_move(state, hand, chooser)):
                    events += game.reveal_line()
            events += game.game_over_line()
            if len(self.questions) >= _TURNS:
                del self.questions[_TURNS:]
                break

    def ask(self, host: Host, program: Program, attempt: int) -> Answers:
        """Put the questions to a bot, and return its answers.

        Each attempt gives the bot another seed. After a fault it starts again with the next game, a few times.
        """
        limits = self._limits
        seed = bot_seed(self._key, 0, 0, attempt)
        hello = protocol.hello(0, self._seats, self.rules, limits.move_ms, seed, limits.average_ms)
        bot = BotSeat(host, program, limits, Notes(bot=0, leg=0))
        deadline = time.monotonic() + _SECONDS
        answers: Answers = [None] * len(self.questions)
        faults = 0
        first_game = 0
        is_ready = False
        for position, question in enumerate(self.questions):
            if faults >= STRIKES or time.monotonic() > deadline:
                break
            if question.game < first_game:
                continue
            try:
                if is_ready:
                    bot.tell(question.events)
                else:
                    bot.start(hello)
                    is_ready = True
                answers[position] = bot.ask(question.turn)
            except Foul as foul:
                bot.dismiss(Fault(0, foul.kind, foul.detail, "turn" if is_ready else "start"))
                faults += 1
                first_game = question.game + 1
                is_ready = False
        bot.leave()
        return answers


def _stand_in_move(game: Game, hand: Hand, chooser: random.Random) -> protocol.Move:
    """Choose a move that is bolder and more patient than most bots', since close calls tell bots apart."""
    chance = partial(chance_true, hand=hand, total=game.total, ones=game.ones)
    if game.standing and (not game.raises or chance(game.standing) < chooser.uniform(0, 0.4)):
        return "spot_on" if game.rules.spot_on and chooser.random() < 0.1 else "challenge"
    quantity, face = max(game.raises, key=lambda bid: chance(bid) + chooser.uniform(0, 0.5))
    jump = Bid(max(quantity, chooser.randint(0, game.total // 3)), face)
    return jump if chooser.random() < 0.5 else Bid(quantity, face)
