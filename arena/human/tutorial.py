"""Teaches the game in four rounds. The dice and the rival's moves are scripted; the referee is the real one."""

import contextlib
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from arena import protocol
from arena.game import Bid, Game, Rules
from arena.game.dice import Hand
from arena.human.narrator import PERSON
from arena.human.person import PersonSeat
from arena.human.terminal import PersonLeft, Terminal
from arena.human.words import spoken
from arena.protocol import Move
from arena.referee.records import Fault
from arena.referee.table import play_game
from arena.sdk import Turn

_RULES = Rules(dice=4)
_WELCOME = (
    "Everyone rolls their dice in secret. You then take turns to bid on what the whole table holds, until someone "
    "calls the last bid. Whoever was wrong loses a die, and the last player with dice wins. "
    "Here are four short rounds against a tutor. Type quit to leave."
)
_FAREWELL = (
    "Going out. The tutor lost its last die, so it is out. At a larger table the others would play on. "
    "A real game starts with five dice each. To play one, with the odds shown: arena play --hints"
)


class Lesson(NamedTuple):
    move: Move
    text: str


class ScriptedRound(NamedTuple):
    hands: list[Hand]  # the person's and the tutor's
    lessons: list[Lesson]
    tutor_moves: list[Move]


_SCRIPT = [
    ScriptedRound(
        [(2, 4, 4, 6), (3, 4, 5, 5)],
        [
            Lesson(
                Bid(2, 4),
                'Bidding. "Two 4s" says that at least two of all eight dice show a 4. You hold two yourself, so it '
                "is safe. Type the quantity and then the face: 2 4, 2x4 or two fours.",
            ),
            Lesson(
                Bid(3, 4),
                "Raising. Each bid must beat the last: the same quantity of a higher face, as the tutor just did, or "
                "a higher quantity of any face. The tutor's four dice may well hold one more 4. Type 3 4.",
            ),
        ],
        [Bid(2, 5), "challenge"],
    ),
    ScriptedRound(
        [(1, 3, 5, 5), (2, 2, 6)],
        [
            Lesson(
                Bid(3, 5),
                "Wild ones. The tutor called a true bid, so it lost a die, and the loser opens the next round. Now "
                "look at your 1: ones count as any face, though they can't be bid. So you hold three 5s. Type 3 5.",
            )
        ],
        [Bid(2, 2), "challenge"],
    ),
    ScriptedRound(
        [(2, 3, 3, 4), (4, 6)],
        [
            Lesson(
                "challenge",
                "A challenge. Instead of raising, you can say that the last bid is too high. If it is, the bidder "
                "loses a die; if not, you do. You hold no 6 and no 1, and the tutor has only two dice. Type liar.",
            )
        ],
        [Bid(3, 6)],
    ),
    ScriptedRound(
        [(1, 2, 3, 6), (3,)],
        [
            Lesson(
                "spot_on",
                "Spot on. You can also say that the last bid is exactly right. If it is, everyone else loses a die; "
                "if not, you do. Your 3 and your wild 1 make two, and the tutor's bid suggests that its last die "
                "makes three. Type spot on, or prikk.",
            )
        ],
        [Bid(3, 3)],
    ),
]


def teach(terminal: Terminal, *, show_hints: bool) -> None:
    terminal.say(textwrap.fill(_WELCOME, 78))
    pupil = _Pupil(terminal, (lesson for each in _SCRIPT for lesson in each.lessons), show_hints)
    pupil.start(protocol.hello(PERSON, 2, _RULES, move_ms=0, seed=0))
    tutor = _Tutor(move for each in _SCRIPT for move in each.tutor_moves)
    with contextlib.suppress(PersonLeft):
        play_game([pupil, tutor], Game([_RULES.dice] * 2, _RULES), 0, lambda number, _: _SCRIPT[number].hands)
        terminal.say(_set_off(_FAREWELL))


class _Pupil(PersonSeat):
    def __init__(self, terminal: Terminal, lessons: Iterator[Lesson], show_hints: bool) -> None:
        super().__init__(terminal, ["You", "Tutor"], show_hints=show_hints)
        self._lessons = lessons

    def choose(self, turn: Turn) -> Move:
        lesson = next(self._lessons)
        self.terminal.say(_set_off(lesson.text))
        while super().choose(turn) != lesson.move:
            self.terminal.say(f"  That is legal, but this lesson goes on from another move: {spoken(lesson.move)}.")
        return lesson.move


class _Tutor:
    wants_events = False

    def __init__(self, moves: Iterator[Move]) -> None:
        self._moves = moves

    def start(self, hello: bytes) -> None:
        pass

    def ask(self, turn: bytes) -> Move:
        return next(self._moves)

    def tell(self, event: bytes) -> None:
        pass

    def dismiss(self, fault: Fault) -> None:
        raise AssertionError(f"the tutor's script is illegal: {fault.detail}")


def _set_off(text: str) -> str:
    return f"\n{textwrap.fill(text, 78, initial_indent='  > ', subsequent_indent='  > ')}\n"
