"""Bots with known leaks and without, and quick seeded games between them in this process."""

import random
from collections.abc import Callable, Sequence
from typing import Any

from arena import sdk
from arena.game import Game, Rules
from arena.lab.review.review import review_games
from arena.lab.review.review_json import review_as_json
from arena.referee.block import BLOCK_DEALS
from arena.referee.records import Round
from arena.sdk import CHALLENGE, SPOT_ON, Move, Turn
from arena.store.games import PlayedGame

Play = Callable[[Turn], Move]
NAME = "bot0"


def blind(turn: Turn) -> Move:
    """Opens at random and challenges everything. So its bids tell nothing, and the best reply to it is known."""
    if turn.bid:
        return CHALLENGE
    return turn.random.randint(1, (turn.total + 1) // 2), turn.random.choice(turn.raises).face


def _worth(turn: Turn) -> dict[Move, float]:
    """What each move brings on average among blind rivals."""
    a_rivals_die = 1 / (sum(map(bool, turn.counts)) - 1)
    right: dict[Move, float] = {bid: turn.chance(bid) for bid in turn.raises}
    if turn.bid:
        right[CHALLENGE] = 1 - turn.chance(turn.bid)
    worth = {move: chance * a_rivals_die - (1 - chance) for move, chance in right.items()}
    if turn.bid and turn.rules.spot_on:
        worth[SPOT_ON] = 2 * turn.chance_exact(turn.bid) - 1
    return worth


def sound(turn: Turn) -> Move:
    """Among blind rivals no other move gains dice, so any leak that is found in it is a false alarm."""
    worth = _worth(turn)
    return max(worth, key=worth.__getitem__)


def never_spot_on(turn: Turn, move: Move) -> Move:
    return CHALLENGE if move == SPOT_ON else move


def eager_spot_on(turn: Turn, move: Move) -> Move:
    return SPOT_ON if turn.bid and turn.chance_exact(turn.bid) > 0.2 and turn.chance(turn.bid) > 0.6 else move


def trusting(turn: Turn, move: Move) -> Move:
    return max(turn.raises, key=turn.chance) if move in (CHALLENGE, SPOT_ON) and turn.raises else move


def suspicious(turn: Turn, move: Move) -> Move:
    return CHALLENGE if turn.bid and move != SPOT_ON and turn.chance(turn.bid) < 0.95 else move


# Each leak, with the move that it makes too often and the one that mends it among blind rivals.
PLANTED = {
    never_spot_on: ("challenge", "spot_on"),
    eager_spot_on: ("spot_on", "raise"),
    trusting: ("raise", "challenge"),
    suspicious: ("challenge", "raise"),
}


def plant(leak: Callable[[Turn, Move], Move], bot: Play) -> Play:
    return lambda turn: leak(turn, bot(turn))


def play_games(bots: Sequence[Play], games: int, seed: int, rules: Rules) -> list[PlayedGame]:
    """As in a league, each deal is played once with the bots in each seat. The first bot is called NAME."""
    seats, played, choices = len(bots), [], random.Random(f"choices {seed}")
    for deal in range(games // seats):
        for leg in range(seats):
            order = [(seat - leg) % seats for seat in range(seats)]
            game, dice = Game([rules.dice] * seats, rules, deal % seats), random.Random(f"{seed} {deal}")
            rounds = []
            while not game.over:
                hands = [tuple(sorted(dice.choices(range(1, 7), k=rules.dice)[:count])) for count in game.counts]
                rounds.append(_play_round(game, deal % BLOCK_DEALS, hands, [bots[bot] for bot in order], choices))
            played.append(PlayedGame(f"{deal}-{leg}", [f"bot{bot}" for bot in order], deal, leg, rounds, game.places))
    return played


def _play_round(
    game: Game, number: int, hands: list[tuple[int, ...]], seated: list[Play], choices: random.Random
) -> Round:
    bids = game.bids
    message: dict[str, Any] = {"game": number, "round": game.round, "counts": game.counts, "bids": []}
    while True:
        message |= {"seat": game.turn, "dice": list(hands[game.turn]), "raises": []}
        turn = Turn(message, game.rules, choices)
        turn.raises = list(game.raises)
        move = seated[game.turn](turn)
        if isinstance(move, str):
            return Round(hands, bids, *(game.challenge(hands) if move == CHALLENGE else game.spot_on(hands)))
        game.bid(*move)
        message["bids"].append(bids[-1]._asdict())


def leaks_in(games: Sequence[PlayedGame], rules: Rules) -> list[dict[str, Any]]:
    leaks: list[dict[str, Any]] = review_as_json(review_games(games, NAME, len(games[0].bots), rules))["leaks"]
    return leaks


def following(bot: Play, leaks: Sequence[dict[str, Any]]) -> Play:
    """The bot, with the code of these leaks pasted in."""
    tests = [f"    if {leak['python']['if']}: return {leak['python']['return']}" for leak in leaks]
    names: dict[str, Any] = {**vars(sdk), "before": bot}
    exec("\n".join(["def mended(turn):", "    move = before(turn)", *tests, "    return move"]), names)
    mended: Play = names["mended"]
    return mended


def wins(games: Sequence[PlayedGame]) -> float:
    return sum(game.places[game.bots.index(NAME)] == 1 for game in games) / len(games)
