import json
from itertools import cycle

from arena.game import Rules
from arena.game.rules import ONES_OPTIONS
from arena.sdk import CHALLENGE, Turn

# Every seat count and every option. Seven dice take two random numbers to roll.
TABLES = [
    (seats, Rules(dice, ones, spot_on))
    for (seats, dice), (ones, spot_on) in zip(
        [(2, 5), (3, 2), (4, 2), (5, 1), (6, 1), (7, 1), (8, 2), (2, 7)],
        cycle((ones, spot_on) for ones in ONES_OPTIONS for spot_on in (True, False)),
    )
]


def turn_of(game, seat):
    """What a bot in that seat of a RefereedGame would be given."""
    return Turn(json.loads(game.turn_line(seat)), game.state.rules, None)


def elo_reward(places, seat):
    """A point for each rival behind and half for a shared place, as a share, scaled from -1 to 1."""
    points = sum((places[seat] < other) + (places[seat] == other) / 2 for other in places) - 0.5
    return 2 * points / (len(places) - 1) - 1


def dicey(turn):
    return turn.random.choice([*turn.raises, *[CHALLENGE] * (3 if turn.bid else 0)])
