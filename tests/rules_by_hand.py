"""The start of a game that meets every option, with dice and moves chosen by hand."""

from arena.game import Bid, Game, Rules
from arena.referee.refereed_game import RefereedGame
from arena.store.games import PlayedGame

EVERY_OPTION = Rules(3, "opening", opener="winner", stakes="difference", calza=True, palifico=True, foul="die")
NAMES = ["ann", "bo", "cy"]
_ROUNDS = [
    ([(1, 1, 2), (3, 4, 5), (2, 6, 6)], [Bid(1, 1), Bid(3, 4), "challenge"]),
    ([(1, 2, 3), (5,), (1, 2, 5)], [Bid(2, 5), "spot_on"]),
    ([(2, 2, 3), (5,), (3, 4, 5)], [Bid(1, 7)]),
    ([(1, 2, 6), (6,), (3, 4)], [Bid(1, 3), Bid(2, 6), Bid(3, 6), "spot_on"]),
    ([(2, 2, 3), (5,), (3, 4, 5)], ["challenge"]),
]


def game_under_every_option(game_id="abcdef012345"):
    game = RefereedGame(Game([3] * 3, EVERY_OPTION), 0, lambda number, _: _ROUNDS[number % len(_ROUNDS)][0])
    for _, moves in _ROUNDS:
        for move in moves:
            game.move(move)
    return PlayedGame(game_id, NAMES, 0, 0, game.rounds, [1, 3, 2])


PERUDO = Rules(2, "halve", calza=True, palifico=True)


def game_of_perudo(game_id="abcdef012345"):
    """It has a round with halved ones, and then bo's palifico round, which ends in cy's calza."""
    hands = [[(1, 6), (2, 3), (4, 6)], [(1, 5), (5,), (2, 3)]]
    game = RefereedGame(Game([2] * 3, PERUDO), 0, lambda number, _: hands[min(number, 1)])
    for move in Bid(4, 6), Bid(2, 1), "challenge", Bid(2, 5), "spot_on":
        game.move(move)
    return PlayedGame(game_id, NAMES, 0, 0, game.rounds, [1, 3, 2])
