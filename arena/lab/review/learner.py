"""Counts what a rival wins once it has learnt a bot, which shows how readable that bot is."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from arena.ratings.comparison import Comparison
from arena.ratings.tally import Counts
from arena.referee.block import BLOCK_DEALS, Block
from arena.referee.records import Record

CHAMPION = "house:champion"
GAMES_TO_LEARN = BLOCK_DEALS // 2  # at the start of each leg. They aren't counted.


class Learner(NamedTuple):
    """The rival's shares of the games that were counted and of their rounds, with the rounds' 95% interval."""

    games: int
    games_won: float
    rounds_won: float
    low: float
    high: float


class LaterGames(NamedTuple):
    """The first bot's results in the later games of a block, each as `[deal, leg]`. A game with a fault has zeros."""

    games_won: Counts
    rounds_won: Counts
    rounds: Counts


def later_games(block: Block, records: Sequence[Record]) -> LaterGames:
    """Count the later games of a block at two seats. One with a fault is left out, since no reading won it."""
    shape = len(block.deals) - GAMES_TO_LEARN, block.seats
    counted = LaterGames(np.zeros(shape, int), np.zeros(shape, int), np.zeros(shape, int))
    for game in records:
        deal = game.deal - block.deals.start - GAMES_TO_LEARN
        if deal < 0 or game.faults:
            continue
        seat = block.seatings[game.leg].index(0)
        # A calza costs nobody a die, and is its caller's round.
        won = [seat not in played.losers if played.losers else seat == played.caller for played in game.rounds]
        counted.games_won[deal, game.leg] = game.places[seat] == 1
        counted.rounds_won[deal, game.leg] = sum(won)
        counted.rounds[deal, game.leg] = len(won)
    return counted


def learner_from(blocks: Sequence[LaterGames]) -> Learner:
    """Add up blocks, in which at least one game must have been counted."""
    games = sum(int(np.count_nonzero(block.rounds)) for block in blocks)
    games_won = sum(int(block.games_won.sum()) for block in blocks)
    rounds = sum(int(block.rounds.sum()) for block in blocks)
    share = sum(int(block.rounds_won.sum()) for block in blocks) / rounds
    mean_rounds = rounds / sum(block.rounds.size for block in blocks)
    comparison = Comparison()
    for block in blocks:
        # Games differ in length, so each is scored by how far it moves the share of all rounds.
        comparison.add(share + (block.rounds_won - share * block.rounds) / mean_rounds)
    estimate = comparison.share()
    return Learner(games, games_won / games, share, estimate.low, estimate.high)
