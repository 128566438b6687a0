"""How often `arena review` raises a false alarm, whether it names planted leaks, and what its advice is worth."""

from functools import cache
from importlib import import_module
from statistics import mean

import numpy as np
from tabulate import tabulate

from arena.game import Rules
from arena.lab.review.clusters import Clusters
from arena.lab.review.leaks import find_leaks
from arena.lab.review.turns import Turns
from arena.referee.advice import MOVES
from arena.store.games import PlayedGame
from benchmarks.planted_leaks import NAME, PLANTED, blind, following, leaks_in, plant, play_games, sound, wins

_READER = import_module("bots.reader").play  # mypy knows that file as a script, under another name
_RULES = Rules(dice=3)  # for speed
_GAMES = 600
_REVIEWS = 5
_NULL_REVIEWS = 100


def luck_alone(seed: int) -> bool:
    """The hardest case for a false alarm, where a change gains exactly nothing in every group of turns.

    The bids and what the bot knows are real. But whatever it did, a coin decides the result, once for a whole deal.
    """
    games, coins = _games_of_readers(), np.random.default_rng(seed)
    turns, clusters = Turns(games, NAME, _RULES), Clusters(games)
    turns.result = coins.choice([-1.0, 1.0], len(games))[clusters.deal[turns.game]]
    turns.would_bring = {move: coins.choice([-1.0, 1.0], len(games))[clusters.deal[turns.game]] for move in MOVES}
    return any(find_leaks(turns, games, _RULES, clusters))


@cache
def _games_of_readers() -> list[PlayedGame]:
    return play_games([_READER] * 2, _GAMES, 0, _RULES)


def false_alarms() -> str:
    rows = []
    for seats in 2, 4:
        bots, rules = [sound, *[blind] * (seats - 1)], Rules(dice=6 // seats + 1)
        alarms = sum(bool(leaks_in(play_games(bots, 200, seed, rules), rules)) for seed in range(_NULL_REVIEWS))
        rows.append([f"a sound bot at {seats} seats", _NULL_REVIEWS, alarms])
    rows.append(["results by coin", 2 * _NULL_REVIEWS, sum(map(luck_alone, range(2 * _NULL_REVIEWS)))])
    return tabulate(rows, ["No leak to find", "Reviews", "False alarms"])


def planted_leaks() -> str:
    rows = []
    for seats in 2, 3:
        for leak, mend in PLANTED.items():
            among_blind, among_readers = [], []
            bot, readers = plant(leak, _READER), [_READER] * (seats - 1)
            for seed in range(_REVIEWS):
                games = play_games([plant(leak, sound), *[blind] * (seats - 1)], _GAMES, seed, _RULES)
                among_blind.append([(each["move"], each["instead"]) for each in leaks_in(games, _RULES)[:1]] == [mend])
                first = leaks_in(games := play_games([bot, *readers], _GAMES, seed, _RULES), _RULES)[:1]
                mended = play_games([following(bot, first), *readers], _GAMES // 2, 1000 + seed, _RULES)
                among_readers.append(([each["move"] for each in first] == [mend[0]], wins(games), wins(mended)))
            named, before, after = zip(*among_readers, strict=True)
            gained = sum(later > earlier for earlier, later in zip(before, after, strict=True))
            counts = [f"{count} of {_REVIEWS}" for count in (sum(among_blind), sum(named), gained)]
            rows.append([leak.__name__, seats, *counts, f"{mean(before):.0%}", f"{mean(after):.0%}"])
    header = ["Leak", "Seats", "First among blind", "First among readers", "Advice won more", "Wins before", "After"]
    return tabulate(rows, header)


def main() -> None:
    print(false_alarms(), flush=True)
    print(planted_leaks())


if __name__ == "__main__":
    main()
