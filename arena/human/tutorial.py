"""Teaches the game in four rounds, at the terminal and on the site.

The dice and the rival's moves are scripted, and the referee is the real one.
"""

from collections.abc import Iterator
from typing import NamedTuple

from arena import protocol
from arena.game import Bid, Game, Rules
from arena.game.dice import Hand
from arena.human.games import PERSON
from arena.human.sight import Sight, SightedSeat
from arena.protocol import Move
from arena.referee.records import Fault, Round
from arena.referee.table import Seat, play_game

NAMES = ["You", "Tutor"]
WELCOME = (
    "Everyone rolls their dice in secret. You then take turns to bid on what the whole table holds, until someone "
    "calls the last bid. Whoever was wrong loses a die, and the last player with dice wins. "
    "Here are four short rounds against a tutor."
)
_RULES = Rules(dice=4)


class Lesson(NamedTuple):
    title: str
    move: Move | None  # None once the game is over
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
                "Bidding",
                Bid(2, 4),
                '"Two 4s" says that at least two of all eight dice show a 4. Count what you hold first: you have two '
                "yourself, so that bid is safe.",
            ),
            Lesson(
                "Raising",
                Bid(3, 4),
                "A bid must beat the last: the same quantity of a higher face, as the tutor's did, or a higher "
                "quantity of any face. Expect a third of the rest to match, since 1s count too: the tutor's four dice "
                "should add one 4 to your two.",
            ),
        ],
        [Bid(2, 5), "challenge"],
    ),
    ScriptedRound(
        [(1, 3, 5, 5), (2, 2, 6)],
        [
            Lesson(
                "Wild ones",
                Bid(3, 5),
                "The tutor challenged a true bid, so it lost a die, and the loser opens the next round. Now look at "
                "your 1: ones count as any face, though they can't be bid. So you hold three 5s.",
            )
        ],
        [Bid(2, 2), "challenge"],
    ),
    ScriptedRound(
        [(2, 3, 3, 4), (4, 6)],
        [
            Lesson(
                "Bluffing",
                Bid(2, 6),
                "If you only bid what you hold, your bids give your hand away. So bluff now and then. You hold no 6, "
                "but the tutor doesn't know that.",
            ),
            Lesson(
                "A challenge",
                "challenge",
                "The tutor believed you. Instead of raising, you can say that the last bid is too high. If it is, the "
                "bidder loses a die; if not, you do. You hold no 6 and no 1, and the tutor has only two dice.",
            ),
        ],
        [Bid(1, 4), Bid(3, 6)],
    ),
    ScriptedRound(
        [(1, 2, 3, 6), (3,)],
        [
            Lesson(
                "Spot on",
                "spot_on",
                "You can also say that the last bid is exactly right. If it is, everyone else loses a die; if not, you "
                "do. Read the bids: players mostly bid what they hold, so the tutor's die is probably a 3. With your 3 "
                "and your wild 1, that makes three.",
            )
        ],
        [Bid(3, 3)],
    ),
]
FAREWELL = Lesson(
    "Going out",
    None,
    "The tutor lost its last die, so it is out. At a larger table the others would play on. Remember: count what you "
    "hold, expect a third of the rest, read the bids, and bluff now and then.",
)


def walk_through() -> list[tuple[Sight, Lesson]]:
    """What the pupil sees at each lesson, having followed those before it."""
    lessons, steps = all_lessons(), []

    def follow(sight: Sight) -> Move:
        steps.append((sight, lesson := next(lessons)))
        assert lesson.move
        return lesson.move

    rounds, places = play_script(SightedSeat(follow))
    return [*steps, (Sight(_RULES, rounds, places=places), FAREWELL)]


def all_lessons() -> Iterator[Lesson]:
    """Give the lessons in order: one for each of the pupil's turns."""
    return (lesson for each in _SCRIPT for lesson in each.lessons)


def play_script(pupil: Seat) -> tuple[list[Round], list[int]]:
    """Play the scripted game, and return its rounds and its places."""
    pupil.start(protocol.hello(PERSON, 2, _RULES, move_ms=0, seed=0))
    tutor, game = _Tutor(move for each in _SCRIPT for move in each.tutor_moves), Game([_RULES.dice] * 2, _RULES)
    return play_game([pupil, tutor], game, 0, lambda number, _: _SCRIPT[number].hands), game.places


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
